//! `checkpoint!(code)`: the code as it is, and a program that replays a stretch of it.

use super::{Context, Lowerer, Parameter, Position, desugar};
use crate::tree::{Checkpoint, Expr, Kind, Lending, Saved, Saving, Var};
use crate::{names, syntax};
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Expr as E, spanned::Spanned};

impl Lowerer {
    pub(super) fn checkpoint(&mut self, source: &E, marked: &E, position: Position) -> Expr {
        let marked = syntax::ungrouped(marked);
        if let Some(hoisted) = self.with_hoisted_range(source, marked) {
            return self.instead(source, &hoisted);
        }
        let first_own = self.variables.len();
        let recorded = self.expr_at(marked, position);
        let mut facts = recorded.facts.clone();
        if !facts.effects.jumps.is_empty() {
            let message = "cannot differentiate a jump out of `checkpoint!`: `break` out of its loop, and jump after it";
            self.errors.push(syn::Error::new(marked.span(), message));
        }
        let changed = |var: &Var| recorded.facts.effects.changes_variable(*var);
        if let E::ForLoop(counted) = marked
            && self.mentions(counted.expr.to_token_stream()).iter().any(changed)
        {
            let message = "cannot differentiate this `checkpoint!`: its loop changes what it iterates over, so iterate over indices";
            self.errors.push(syn::Error::new(counted.expr.span(), message));
        }
        let used = recorded.facts.effects.mentions.iter().filter(|var| var.0 < first_own);
        let saved: Vec<_> = used.map(|var| self.saved(*var, changed(var), source)).collect();
        saved.iter().for_each(|it| facts.effects.extend(&it.borrow.facts.effects));

        let (this, result) = (names::local("this", 0), names::local("marked", 0));
        let parameters: Vec<_> = saved.iter().map(|it| replay_parameter(it, &this)).collect();
        let state = saved.iter().filter(|it| it.how != Saving::Read).map(|it| &it.name);
        let stretch = stretch_of(marked);
        let replay =
            without_self(quote!({ let #result = #stretch; (#result, #(#state,)*) }), &this);
        let context =
            Context { surrounding: vec![names::local("iterations", 0)], ..self.context.clone() };
        let checkpoint = Checkpoint {
            recorded,
            saved,
            parameters,
            replay: desugar!(source.span() => #replay),
            context,
        };
        self.node(source, Kind::Checkpoint(Box::new(checkpoint)), facts)
    }

    /// The ends of a range are evaluated once, so they may depend on what the loop changes.
    fn with_hoisted_range(&mut self, source: &E, marked: &E) -> Option<E> {
        let (E::ForLoop(counted), E::Macro(call)) = (marked, syntax::ungrouped(source)) else {
            return None;
        };
        let path = &call.mac.path;
        let mut counted = counted.clone();
        let E::Range(range) = leftmost(&mut counted.expr) else { return None };
        let mut hoisted = TokenStream::new();
        for end in [&mut range.start, &mut range.end].into_iter().flatten() {
            let is_hoisted = matches!(&**end, E::Path(it) if it.path.get_ident().is_some_and(|it| it.to_string().starts_with("range_end")));
            if !is_hoisted && !self.mentions(end.to_token_stream()).is_empty() {
                self.fresh_names += 1;
                let name = names::local("range_end", self.fresh_names);
                hoisted.extend(quote!(let #name = #end;));
                **end = desugar!(end.span() => #name);
            }
        }
        (!hoisted.is_empty()).then(|| desugar!(source.span() => { #hoisted #path!(#counted) }))
    }

    fn saved(&mut self, var: Var, changed: bool, source: &E) -> Saved {
        let (name, span) = (self.variables[var.0].name.clone(), source.span());
        let (how, borrow): (_, E) = match (changed, self.variables[var.0].assignable) {
            (false, _) => (Saving::Read, desugar!(span => &#name)),
            (true, true) => (Saving::Changed, desugar!(span => &mut #name)),
            (true, false) => (Saving::ChangedBehind, desugar!(span => &mut *#name)),
        };
        Saved { var, name, how, borrow: self.expr(&borrow) }
    }
}

fn replay_parameter(saved: &Saved, this: &Ident) -> Parameter {
    let name = if saved.name == "self" { this } else { &saved.name };
    let is_reference = saved.how == Saving::ChangedBehind;
    Parameter {
        pattern: if saved.how == Saving::Changed {
            syn::parse_quote!(mut #name)
        } else {
            syn::parse_quote!(#name)
        },
        differentiated: true,
        lending: if is_reference { Lending::Itself } else { Lending::No },
        is_reference,
        ty: None,
        unclear_types: Vec::new(),
    }
}

/// The start of a chain of method calls.
fn leftmost(expr: &mut E) -> &mut E {
    match expr {
        E::MethodCall(call) => leftmost(&mut call.receiver),
        E::Paren(inner) => leftmost(&mut inner.expr),
        other => other,
    }
}

/// The marked code, of which a loop makes only the `iterations`.
fn stretch_of(marked: &E) -> TokenStream {
    let iterations = names::local("iterations", 0);
    let counter = quote!((#iterations.start..#iterations.end));
    match marked {
        E::ForLoop(syn::ExprForLoop { label, pat, expr, body, .. }) => {
            let rest = skipped(expr, &quote!(#iterations.start));
            quote!(#label for (_, #pat) in #counter.zip(#rest) #body)
        }
        E::While(syn::ExprWhile { label, cond, body, .. }) => {
            quote!(#label for _ in #counter { if #cond #body else { break } })
        }
        E::Loop(syn::ExprLoop { label, body, .. }) => quote!(#label for _ in #counter #body),
        other => other.to_token_stream(),
    }
}

/// `iterable` without its first `count` items. Skipping inside a `zip` keeps it O(1) for slices.
fn skipped(iterable: &E, count: &TokenStream) -> TokenStream {
    let E::MethodCall(call) = syntax::ungrouped(iterable) else {
        return quote!((#iterable).into_iter().skip(#count));
    };
    let rest = || skipped(&call.receiver, count);
    match (syntax::name(&call.method).as_str(), call.args.first()) {
        ("zip", Some(other)) => {
            let (left, right) = (rest(), skipped(other, count));
            quote!(#left.zip(#right))
        }
        ("enumerate", None) => {
            let rest = rest();
            quote!((#count..).zip(#rest))
        }
        _ => quote!(#call.into_iter().skip(#count)),
    }
}

/// A copy of the receiver cannot be called `self`.
fn without_self(tokens: TokenStream, this: &Ident) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let renamed = std::iter::from_fn(|| {
        Some(match (tokens.next()?, tokens.peek()) {
            (path @ TokenTree::Ident(_), Some(TokenTree::Punct(next))) if next.as_char() == ':' => {
                path
            }
            (TokenTree::Ident(name), _) if name == "self" => this.clone().into(),
            (TokenTree::Group(group), _) => {
                let mut renamed = Group::new(group.delimiter(), without_self(group.stream(), this));
                renamed.set_span(group.span());
                renamed.into()
            }
            (other, _) => other,
        })
    });
    renamed.collect()
}
