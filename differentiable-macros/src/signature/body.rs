//! The body of a derivative: the transformed function, between what its signature asks for.

use super::{Owner, Rule, indexing, inlining, rehearsal};
use crate::codegen::Derivative;
use crate::names::code;
use crate::{analysis, compile, lower, names, syntax};
use proc_macro2::{Span, TokenStream};
use syn::Ident;

/// A derivative's body, and the type of its pullback.
pub struct Body {
    /// Needs `tape`, `shadows` and the arguments, and leaves `value`, `shadow` and `pullback`.
    pub statements: TokenStream,
    pub erased: bool,
    /// The attributes that say how eagerly to inline it.
    pub inline: TokenStream,
    /// See [`Tuning::heeds_constants`](crate::ir::Tuning::heeds_constants).
    pub heeds_constants: bool,
    pub errors: TokenStream,
}

impl Rule {
    fn lowered(&self, block: &syn::Block) -> analysis::Program {
        let mut block = block.clone();
        crate::attribute::hide_companions(&mut block);
        let source = syn::Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block });
        lower::lower(&self.parameters, &source, Some(&self.result), &self.context)
    }

    /// Also says whether the function may be recursive.
    fn transform(&self, block: &syn::Block) -> (syn::Result<Derivative>, bool) {
        let program = self.lowered(block);
        let result = self.flows.result.is_none().then(|| self.result_shadow.clone());
        let (derivative, callees) = compile::demanded(&program, result, &self.demand);
        let is_conditional = |callee| program.conditional_calls.contains(&syntax::name(callee));
        (derivative, callees.iter().any(is_conditional))
    }

    /// The calls in the body whose derivatives this one needs.
    pub fn callees(&self, block: &syn::Block) -> Vec<Ident> {
        match self.custom {
            Some(_) => Vec::new(),
            None => compile::callees(&self.lowered(block)),
        }
    }

    /// See [`rehearsal`]. A hand-written rule does not repeat the body, so it needs none.
    pub fn rehearse(
        &self,
        (signature, block): (&syn::Signature, &syn::Block),
        owner: &Owner,
        statements: TokenStream,
    ) -> (Option<TokenStream>, TokenStream) {
        match self.custom {
            Some(_) => (None, statements),
            None => rehearsal::rehearse(signature, block, owner, statements),
        }
    }

    /// A body that cannot be differentiated still gets a derivative, so that its callers do not fail too.
    pub fn body(&self, block: &syn::Block) -> Body {
        let (derivative, may_recurse) = match &self.custom {
            Some(custom) => (custom.derivative(), false),
            None => self.transform(block),
        };
        let inline = inlining::attributes(block);
        let (runtime, prologue, span) = (names::runtime(), &self.prologue, Span::call_site());
        let Derivative { statements, value, shadow, pullback, tuning } = match derivative {
            Ok(derivative) => derivative,
            Err(errors) => {
                let statements = code!(span => let (value, shadow, pullback): (_, _, #runtime::Erased<_, _>) = #runtime::conjure(););
                return Body {
                    statements,
                    erased: true,
                    inline,
                    heeds_constants: false,
                    errors: errors.into_compile_error(),
                };
            }
        };
        let erased = self.captures.is_none() || may_recurse;
        let pullback = match (erased, prologue.is_empty()) {
            (false, _) => pullback,
            (true, true) => code!(span => #runtime::erase(tape, #pullback)),
            (true, false) => {
                let rest: Vec<_> = (1..self.shadows.len()).map(names::shadow).collect();
                code!(span => { let pullback = #pullback; #runtime::erased(tape, move |seed| {
                    let (this, #(#rest,)*) = #runtime::Pullback::run(pullback, seed);
                    #runtime::reflow(receiver, &mut #runtime::zero(), this);
                    (#runtime::zero(), #(#rest,)*)
                }) })
            }
        };
        let names = (0..self.shadows.len()).map(names::shadow);
        let (entries, exits) = (self.flows.prologue(), self.flows.epilogue(self.shadows.len()));
        let slices =
            self.custom.is_none().then(|| indexing::prologue(&self.parameters, &self.types, block));
        let statements = code!(span =>
            let (#(#names,)*) = shadows;
            #slices
            #prologue
            #entries
            #statements
            let (value, shadow, pullback) = (#value, #shadow, #pullback);
            #exits
        );
        let statements = self.widened(tuning.widens, statements);
        Body {
            statements,
            erased,
            inline,
            heeds_constants: tuning.heeds_constants,
            errors: TokenStream::new(),
        }
    }
}
