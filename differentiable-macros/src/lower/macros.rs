//! Macros in a body. A few of std's are understood; any other must not touch a derivative.

use super::{Lowerer, Position, assertion::split, desugar};
use crate::source::{self, Declaration};
use crate::syntax::{detach, formulas, macro_arguments, request::Request};
use crate::tree::{Callee, Expr, Facts, Form, Kind, Lending, Path, Refusal, Var, Vars};
use crate::{names, syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use std::collections::HashSet;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr as E, Token, parse::ParseStream, punctuated::Punctuated, spanned::Spanned};

const WRITING_RESIDUAL: &str = "cannot differentiate a residual that writes to a `Cell` or a `RefCell`, as only \
                                the derivative runs it: use a local variable";

/// The expressions that a macro's arguments start with. A name before one is left out.
fn leading_arguments(call: &syn::Macro) -> Vec<E> {
    let parser = |input: ParseStream| {
        let mut arguments = Vec::new();
        while let Ok(argument) = input.fork().parse::<E>().and_then(|_| input.parse::<E>()) {
            arguments.push(if let E::Assign(named) = argument { *named.right } else { argument });
            if input.parse::<Option<Token![,]>>()?.is_none() {
                break;
            }
        }
        input.parse::<TokenStream>().map(|_| arguments)
    };
    call.parse_body_with(parser).unwrap_or_default()
}

/// Another crate's `bail!` or `ensure!`, with its `return` written out. A derivative returns more than its function.
fn as_return(name: &str, call: &syn::Macro) -> Option<E> {
    let (runtime, span, error) = (names::runtime(), call.path.span(), names::local("error", 0));
    let (mut path, never) = (call.path.segments.clone(), quote!(::core::unreachable!()));
    // In edition 2015, an import of the user's own tokens would start at the crate's root.
    path.iter_mut().for_each(|it| it.ident.set_span(names::generated(it.ident.span())));
    let returning = |kind: TokenStream, arguments: &TokenStream, passed: TokenStream| -> E {
        desugar!(span => match #runtime::macros::returned!(#kind, #path, #arguments) {
            ::core::result::Result::Ok(()) => #passed,
            ::core::result::Result::Err(#error) => return ::core::result::Result::Err(#error),
        })
    };
    Some(match name {
        _ if source::declares(Declaration::Macro, name) => return None,
        "bail" => returning(quote!(bail), &call.tokens, never),
        "ensure" if let Some((test, message)) = needs_branch(call) => {
            let failure: E = returning(quote!(failed), &message, never);
            desugar!(span => if !(#test) { #failure })
        }
        "ensure" => returning(quote!(ensure), &call.tokens, quote!(())),
        _ => return None,
    })
}

/// The test and the message of anyhow's `ensure!`, if the closure around it would move a variable or catch a jump.
fn needs_branch(call: &syn::Macro) -> Option<(E, TokenStream)> {
    let (tests, message) = call.parse_body_with(|input: ParseStream| split(input, 1)).ok()?;
    let is_variable = |it: &E| matches!(it, E::Path(it) if it.path.get_ident().is_some_and(|name| !syntax::is_capitalised(&syntax::name(name))));
    let is_call = |it: &E| matches!(it, E::Call(_) | E::MethodCall(_));
    let may_move: bool = match &leading_arguments(call)[..] {
        [_, E::Lit(_), values @ ..] => values.iter().any(|it| syntax::contains(it, is_call)),
        [_, error] => is_variable(error),
        _ => false,
    };
    let test: E = tests.into_iter().next()?;
    let is_needed: bool = !message.is_empty() && (may_move || formulas::may_return(&test));
    (is_needed && vocabulary::foreign::is_dependency("anyhow")).then_some((test, message))
}

/// `izip!(a, b, c)` of itertools as `a.zip(b).zip(c)`, with flat tuples.
fn as_zip(call: &syn::Macro) -> Option<E> {
    let sources = call.parse_body_with(Punctuated::<E, Token![,]>::parse_terminated).ok()?;
    let items: Vec<syn::Ident> = (0..sources.len()).map(|i| names::local("zipped", i)).collect();
    let nested: TokenStream =
        items.iter().map(|it| quote!(#it)).reduce(|left, right| quote!((#left, #right)))?;
    let flat: Option<TokenStream> =
        (items.len() > 2).then(|| quote!(.map(|#nested| (#(#items),*))));
    let (first, rest) = (sources.first()?, sources.iter().skip(1));
    Some(
        desugar!(call.span() => ::core::iter::IntoIterator::into_iter(#first) #(.zip(#rest))* #flat),
    )
}

/// Puts each `stringify!` in a `const` block, where no macro of that name could read a variable.
pub(super) fn fix_texts(body: &mut E) {
    struct Texts;
    impl VisitMut for Texts {
        fn visit_expr_mut(&mut self, expr: &mut E) {
            match &*expr {
                E::Macro(call)
                    if syntax::segment(&call.mac.path, 0).is_some_and(|it| it == "stringify") =>
                {
                    *expr = desugar!(call.span() => (const { #call }));
                }
                _ => visit_mut::visit_expr_mut(self, expr),
            }
        }
        fn visit_item_mut(&mut self, _: &mut syn::Item) {}
    }
    Texts.visit_expr_mut(body);
}

impl Lowerer {
    pub(super) fn mentions(&self, tokens: TokenStream) -> Vars {
        let names = syntax::identifiers(tokens.clone());
        let mut mentions: Vars = names.iter().filter_map(|name| self.resolve(name)).collect();
        if names.iter().any(|name| name == "include") {
            let visible = self.scope.iter().filter(|(name, _)| source::may_include(&tokens, name));
            mentions.extend(visible.filter_map(|(_, variables)| variables.last()?.1));
        }
        // A macro may use one that is defined after it.
        let (mut pending, mut seen): (Vec<_>, _) =
            (names.iter().map(syntax::name).collect(), HashSet::new());
        while let Some(name) = pending.pop() {
            if let Some((variables, names)) =
                self.local_macros.get(&name).filter(|_| seen.insert(name))
            {
                mentions.extend(variables);
                pending.extend(names.iter().cloned());
            }
        }
        mentions
    }

    /// The facts of code that may do anything with these variables.
    pub(super) fn tangled(&mut self, mentions: Vars) -> Facts {
        let mut facts = Facts { flows: mentions.clone(), ..Facts::default() };
        facts.lends = mentions.iter().copied().filter(|&var| self.is_mutable(var)).collect();
        for var in facts.lends.clone() {
            self.dependencies.flow(var, &mentions);
            self.change(Path::whole(var), &mut facts.effects);
            facts.lending = Lending::Parts;
        }
        mentions.iter().for_each(|var| self.variables[var.0].moves += 1);
        facts.effects.exposes.extend(mentions.iter().copied().map(Path::whole));
        facts.effects.mentions = mentions;
        facts
    }

    /// A macro that is a statement may declare items, and variables of the names that it is given.
    pub(super) fn note_declarations(&mut self, call: &syn::Macro) {
        let name = syntax::segment(&call.path, 0).unwrap_or_default();
        if !vocabulary::is_assertion(&name) && !["checkpoint", "implicit"].contains(&&*name) {
            self.has_items |= !vocabulary::is_observer(&name, call);
            self.redeclared
                .extend(syntax::identifiers(call.tokens.clone()).iter().map(syntax::name));
        }
    }

    /// Whether `path` seems to be such a variable. It is a constant, as that macro was given nothing active.
    pub(super) fn is_declared_by_macro(&self, path: &syn::ExprPath) -> bool {
        path.path.get_ident().map(syntax::name).is_some_and(|name| {
            self.redeclared.contains(&name) && !source::declares(Declaration::Function, &name)
        })
    }

    pub(super) fn macro_call(&mut self, source: &E, call: &syn::Macro, position: Position) -> Expr {
        let name = syntax::segment(&call.path, 0).unwrap_or_default();
        let mentions = self.mentions(quote!(#call));
        if name == "thread_local" {
            self.errors.push(syn::Error::new_spanned(call, super::statics::DUPLICATED));
        }
        let is_std = !self.local_macros.contains_key(&name);
        if is_std
            && name == "vec"
            && let Some((kind, facts)) = self.vector(call)
        {
            return self.node(source, kind, facts);
        }
        if is_std
            && !mentions.is_empty()
            && let Some(lowered) = self.nalgebra_macro(source, &name, call, position)
        {
            return lowered;
        }
        if is_std
            && !mentions.is_empty()
            && let Some(lowered) = self.foreign_macro(source, &name, call, position)
        {
            return lowered;
        }
        if is_std && let Ok(request) = Request::parse(&name, call.tokens.clone()) {
            return self.nested(source, request, position);
        }
        if is_std
            && name == "implicit"
            && let Ok(solved) = crate::syntax::implicit::desugar(call.tokens.clone())
        {
            let solution: Expr = self.instead(source, &detach::marked(solved));
            if matches!(&solution.kind, Kind::Call(it) if it.operands.iter().any(|it| it.facts.writes_cells))
            {
                self.errors.push(syn::Error::new_spanned(call, WRITING_RESIDUAL));
            }
            return solution;
        }
        let arguments = leading_arguments(call);
        if let (true, [value]) = (detach::is_mark(&call.path), &arguments[..]) {
            let (kind, facts) = self.opaque([value], Form::Detached, None);
            return self.node(source, kind, facts);
        }
        if let (true, "checkpoint", [marked]) = (is_std, name.as_str(), &arguments[..]) {
            return self.checkpoint(source, marked, position);
        }
        if let (true, "dbg", [value]) = (is_std, name.as_str(), &arguments[..]) {
            // It prints its line and its argument's text, which should not be the generated code's.
            let name = match value {
                E::Path(path)
                    if self.resolve_path(path).is_some() && !path.path.is_ident("self") =>
                {
                    quote!(#path)
                }
                _ => quote_spanned!(Span::mixed_site() => value),
            };
            let path = &call.path;
            let print = quote_spanned!(path.span() => #path!(#name));
            let (kind, facts) =
                self.transparent(value, Form::Bound { variable: name, then: print });
            return self.node(source, kind, facts);
        }
        if is_std
            && let Some(desugared) = super::as_match(call).or_else(|| self.assertion(&name, call))
        {
            return self.instead(source, &desugared);
        }
        if is_std
            && name == "izip"
            && vocabulary::foreign::is_dependency("itertools")
            && let Some(desugared) = as_zip(call)
        {
            return self.instead(source, &desugared);
        }
        if let Some(desugared) = as_return(&name, call) {
            return self.expr_at(&desugared, position);
        }
        if is_std && vocabulary::is_observer(&name, call) {
            let mut read: Vec<E> = Vec::new();
            macro_arguments::rewrite_logged(&mut call.clone(), |it| read.push(it.clone()));
            // What is written to has a check of its own.
            if let (true, Some(E::Reference(writer))) = (name.starts_with("write"), read.first()) {
                read[0] = (*writer.expr).clone();
            }
            let mut observer = self.observer(source, &read);
            observer.facts.effects.mentions.extend(&mentions);
            observer.facts.effects.exposes.extend(mentions.iter().copied().map(Path::whole));
            // The body may read a float back from a text, or from the context of an error.
            let is_context: bool = matches!(arguments.first(), Some(E::Path(it)) if name == "returned" && it.path.is_ident("context"));
            if let (true, Kind::Observer { encodes, .. }) =
                (name == "format" || is_context, &mut observer.kind)
            {
                (*encodes, observer.facts.flows) = (true, mentions);
            }
            return observer;
        }
        self.unknown_macro(source, &name, mentions, position)
    }

    fn vector(&mut self, call: &syn::Macro) -> Option<(Kind, Facts)> {
        let (runtime, span) = (names::runtime(), call.span());
        let repeated = |input: ParseStream| {
            Ok((input.parse::<E>()?, input.parse::<Token![;]>()?, input.parse::<E>()?))
        };
        let (rule, arguments): (TokenStream, Vec<E>) = match call.parse_body_with(repeated) {
            Ok((value, _, count)) => (
                quote!(repeat_vec),
                vec![value, desugar!(span => #runtime::without_derivative(#count))],
            ),
            Err(_) => {
                let elements =
                    call.parse_body_with(Punctuated::<E, Token![,]>::parse_terminated).ok()?;
                (quote!(vec_from_array), vec![desugar!(span => [#elements])])
            }
        };
        let callee = Callee::Builtin(desugar!(span => #runtime::functions::#rule));
        let (kind, mut facts) =
            self.calling(callee, &arguments.iter().collect::<Vec<_>>(), Position::default());
        if let Kind::Call(call) = &kind {
            facts.on_demand = call.operands[0].facts.on_demand;
        }
        Some((kind, facts))
    }

    fn unknown_macro(
        &mut self,
        source: &E,
        name: &str,
        mentions: Vars,
        position: Position,
    ) -> Expr {
        // It may call any closure that it names.
        let mentions: Vars = &mentions | &self.changed_by_closures(&mentions);
        let mut facts = self.tangled(mentions.clone());
        // Where it was defined, it may have seen the variables around an operator.
        facts
            .effects
            .exposes
            .extend((0..self.context.surrounding.len()).map(|i| Path::whole(Var(i))));
        if position.discarded {
            facts.effects.escapes.extend(&mentions);
            self.dependencies.outputs.extend(&mentions);
        }
        let operands = mentions.iter().map(|&var| {
            let place =
                crate::tree::Place { root: crate::tree::Root::Variable(var), steps: Vec::new() };
            let name = &self.variables[var.0].name;
            Expr {
                span: source.span(),
                ..self.node(&syn::parse_quote!(#name), Kind::Place(place), self.reading(var))
            }
        });
        let refusal = Refusal {
            message: format!("cannot differentiate inside the macro `{name}!`"),
            advice: Refusal::MACRO_ADVICE,
        };
        let kind = Kind::Opaque {
            operands: operands.collect(),
            form: Form::Written(quote!(#source)),
            refusal: Some(refusal),
        };
        self.node(source, kind, facts)
    }
}
