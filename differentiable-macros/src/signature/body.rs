//! The body of a derivative: the transformed function, between what its signature asks for.

use super::inlining::Inlining;
use super::{Owner, Rule, chains, foresight, indexing, iterators, precheck};
use crate::codegen::Derivative;
use crate::names::code;
use crate::{analysis, compile, lower, names, operators, syntax};
use proc_macro2::{Span, TokenStream};
use std::borrow::Cow;
use std::collections::BTreeSet;
use syn::Ident;

/// A derivative's body, and the type of its pullback.
pub struct Body {
    /// Needs `tape`, `shadows` and the arguments, and leaves `value`, `shadow` and `pullback`.
    pub statements: TokenStream,
    pub erased: bool,
    /// The attributes that say how eagerly to inline it.
    pub inline: TokenStream,
    pub errors: TokenStream,
}

impl Rule {
    /// `block`, with the names that its parameters have in the derivative.
    fn as_lowered<'b>(&self, block: &'b syn::Block) -> Cow<'b, syn::Block> {
        let refused = |error: syn::Error| {
            let error: TokenStream = error.into_compile_error();
            syn::parse_quote!({ #error })
        };
        match self.flows.this {
            Some(_) => Cow::Owned(iterators::with_other_self(block).unwrap_or_else(refused)),
            None => Cow::Borrowed(block),
        }
    }

    fn lowered(&self, block: &syn::Block) -> analysis::Program {
        let block: syn::Block = block.clone();
        let source = syn::Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block });
        lower::lower(&self.parameters, &source, Some(&self.result), &self.context)
    }

    /// Also gives the names of the callees, and says whether the function may be recursive.
    fn transform(&self, block: &syn::Block) -> (syn::Result<Derivative>, BTreeSet<String>, bool) {
        let program = self.lowered(block);
        let result = self.flows.result.is_none().then(|| self.result_shadow.clone());
        let (derivative, callees) =
            compile::demanded(&program, result, &self.demand, operators::apply);
        let callees: BTreeSet<String> = callees.iter().map(syntax::name).collect();
        let may_recurse: bool = callees.iter().any(|it| program.conditional_calls.contains(it));
        (derivative, callees, may_recurse)
    }

    /// The calls in the body whose derivatives this one needs.
    pub fn callees(&self, block: &syn::Block) -> Vec<Ident> {
        match self.custom {
            Some(_) => Vec::new(),
            None => compile::callees(&self.lowered(&self.as_lowered(block)), operators::apply),
        }
    }

    /// See [`precheck`]. A hand-written rule does not repeat the body, so it needs none.
    pub fn precheck(
        &self,
        (signature, block): (&syn::Signature, &syn::Block),
        owner: &Owner,
        statements: TokenStream,
    ) -> (Option<TokenStream>, TokenStream) {
        match self.custom {
            Some(_) => (None, statements),
            None => precheck::precheck(signature, block, owner, statements),
        }
    }

    /// A body that cannot be differentiated still gets a derivative, so that its callers do not fail too.
    pub fn body(&self, block: &syn::Block) -> Body {
        let block: &syn::Block = &self.as_lowered(block);
        let (copy, tied): (Option<TokenStream>, Option<syn::Block>) = self
            .custom
            .is_none()
            .then(|| foresight::foresee(&self.parameters, &self.result, block))
            .flatten()
            .unzip();
        let (derivative, callees, may_recurse) = match &self.custom {
            Some(custom) => (custom.derivative(&self.context), BTreeSet::new(), false),
            None => self.transform(tied.as_ref().unwrap_or(block)),
        };
        let inlining = Inlining::of(block, || chains::INLINED.admits(&self.name, &callees));
        let inline: TokenStream = inlining.attributes();
        let (runtime, prologue, span) = (names::runtime(), &self.prologue, Span::call_site());
        let Derivative { statements, value, shadow, pullback, tuning } = match derivative {
            Ok(derivative) => derivative,
            Err(errors) => {
                let statements = code!(span => let (value, shadow, pullback): (_, _, #runtime::Erased<_, _>) = #runtime::conjure(););
                return Body {
                    statements,
                    erased: true,
                    inline,
                    errors: errors.into_compile_error(),
                };
            }
        };
        let erased = self.captures.is_none()
            || may_recurse
            || !chains::PULLBACKS.admits(&self.name, &callees);
        let pullback = match (erased, prologue.is_empty()) {
            (false, _) if inlining == Inlining::Never => {
                code!(span => #runtime::Outlined(#pullback))
            }
            (false, _) => pullback,
            (true, true) => code!(span => #runtime::erase(tape, #pullback)),
            (true, false) => {
                let all: TokenStream =
                    names::tuple((0..self.shadows.len()).map(names::shadow), span);
                let this: Ident = names::shadow(0);
                code!(span => { let pullback = #pullback; #runtime::erased(tape, move |seed| {
                    let #all = #runtime::Pullback::run(pullback, seed);
                        let #this = receiver.back(#this);
                        #all
                }) })
            }
        };
        let names: TokenStream = names::tuple((0..self.shadows.len()).map(names::shadow), span);
        let (entries, exits) = (self.flows.prologue(), self.flows.epilogue(self.shadows.len()));
        let slices =
            self.custom.is_none().then(|| indexing::prologue(&self.parameters, &self.types, block));
        let (this, first) = (self.flows.this.iter(), names::argument(0));
        let statements = code!(span =>
            #(let #first = #this;)*
            #copy
            let #names = shadows;
            #slices
            #prologue
            #entries
            #statements
            let (value, shadow, pullback) = (#value, #shadow, #pullback);
            #exits
        );
        let kept = (!prologue.is_empty()).then(|| code!(span => receiver.confirm_kept(tape);));
        let statements = self.widened(tuning.widens, code!(span => #statements #kept));
        Body { statements, erased, inline, errors: self.refuse_overshadowed(block) }
    }

    fn refuse_overshadowed(&self, block: &syn::Block) -> TokenStream {
        if self.overshadowed.is_empty() || self.custom.is_some() {
            return TokenStream::new();
        }
        let refuse = |name: &Ident| {
            let message: String = format!(
                "cannot differentiate `{name}`, as a float has another of that name in a derivative: rename your trait's"
            );
            syn::Error::new(name.span(), message).into_compile_error()
        };
        let callees: Vec<Ident> = syntax::callees(block);
        callees
            .iter()
            .filter(|it| self.overshadowed.contains(&syntax::name(it)))
            .map(refuse)
            .collect()
    }
}
