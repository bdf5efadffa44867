//! The operands of a call, for both of its arms.

use super::handover::Handover;
use crate::emit::place::{Reach, Reached};
use crate::emit::{Emitter, Operand, Use, code, forward};
use crate::ir::{Expr, Kind, Lending, Path};
use proc_macro2::{Span, TokenStream};
use syn::Ident;

/// The operands of a call, evaluated.
#[derive(Default)]
pub(super) struct Arguments {
    /// Their values, for the plain call and for the rule.
    pub plain: Vec<TokenStream>,
    pub ruled: Vec<TokenStream>,
    /// The types of the shadows that a plain call could get at.
    pub kinds: Vec<TokenStream>,
    pub shadows: Vec<Ident>,
    pub adjoints: Vec<Ident>,
    pub back: TokenStream,
    pub has_closure: bool,
    /// The call is made for its effects, so that a plain callee cannot be taken to only read.
    pub discarded: bool,
    /// The plain call needs the gates `as_written` or `read_only`.
    pub gated: bool,
    /// Where the callee's name is.
    pub callee: Option<Span>,
    /// The type of the result, if it is known and nothing else could be coerced to it.
    pub result: Option<syn::Type>,
    /// The operands that may be cells.
    pub stores: Vec<crate::emit::plain::Exposure>,
    /// One for each operand, if they are to be checked.
    pub handovers: Option<Vec<Handover>>,
}

impl Arguments {
    /// The [`Self::kinds`] as `(first, (second, ()))`.
    pub fn kind_list(&self, span: Span) -> TokenStream {
        self.kinds.iter().rev().fold(code!(span => ()), |rest, kind| code!(span => (#kind, #rest)))
    }
}

impl Emitter<'_> {
    pub(super) fn add_argument(&mut self, reached: &Reached, arguments: &mut Arguments) {
        let (adjoint, place) = (self.name("argument_adjoint"), &reached.place);
        let (shadow, back) = match &mut arguments.handovers {
            Some(handovers) => self.hand_over(reached, &adjoint, handovers),
            None => self.pass(reached, &adjoint),
        };
        arguments.kinds.push(code!(self.span => rt::kind(&#place)));
        arguments.plain.push(reached.value.clone());
        arguments.ruled.push(reached.value.clone());
        arguments.shadows.push(shadow);
        arguments.adjoints.push(adjoint);
        arguments.back.extend(back);
    }

    /// Evaluates all but closure literals, which are left for [`Self::add_arguments`].
    pub(super) fn evaluate(&mut self, receiver: Option<&Expr>, exprs: &[Expr]) -> Vec<Operand> {
        self.operands_with(
            receiver.and_then(Expr::path).as_ref(),
            exprs,
            Use::Value,
            |this, expr, _| match expr.kind {
                Kind::Closure(_) => Operand::constant(TokenStream::new(), expr.span),
                _ => this.expr(expr, Use::Value),
            },
        )
    }

    /// Whether `expr` is a variable that is declared as a `&mut`, or as a reference that leads to one.
    pub(in crate::emit) fn is_unique_reference(&self, expr: &Expr) -> bool {
        let whole = expr.path().filter(|path| *path == Path::whole(path.root));
        let variable = whole.map(|path| &self.program.variables[path.root.0]);
        variable.is_some_and(|variable| variable.reference && variable.lending != Lending::No)
    }

    /// A `&mut` that is active reaches a plain callee as a `&`, which is all that most of them want.
    pub(super) fn offer_read_only(&self, expr: &Expr, arguments: &mut Arguments) {
        if self.is_unique_reference(expr)
            && !arguments.discarded
            && let (Some(value), Some(kind)) =
                (arguments.plain.last_mut(), arguments.kinds.last_mut())
        {
            *value = code!(expr.span => read_only.lend(&mut *#value));
            *kind = code!(expr.span => rt::shared_kind(#kind));
            arguments.gated = true;
        }
    }

    /// In an arm that has no rule, nothing would tell a predicate the types of its parameters. So its
    /// copy there takes them from the plain arm's, through a constant that it need not borrow.
    fn type_predicate(&mut self, expr: &Expr, arguments: &mut Arguments) {
        let (Kind::Observer { .. }, syn::Expr::Closure(_), Some(plain), Some(ruled)) =
            (&expr.kind, &expr.source, arguments.plain.last_mut(), arguments.ruled.last_mut())
        else {
            return;
        };
        let Ok(mut closure) = syn::parse2::<syn::ExprClosure>(plain.clone()) else { return };
        let (mut ties, mut bindings) = (TokenStream::new(), TokenStream::new());
        for input in closure.inputs.iter_mut().filter(|input| !matches!(input, syn::Pat::Type(_))) {
            let (witness, value) = (self.name("witness"), self.name("argument"));
            forward!(self, let #witness = &::core::marker::PhantomData;);
            ties.extend(code!(self.span => rt::tie(*#witness, &#value);));
            bindings.extend(code!(self.span => let #input = #value;));
            *input = syn::parse_quote!(#value);
        }
        let syn::ExprClosure { capture, inputs, output, body, .. } = &closure;
        *plain = code!(self.span => #capture |#inputs| #output {
            if false { rt::SHUT.enter(); #ties }
            #bindings
            #body
        });
        ruled.clone_from(plain);
    }

    pub(super) fn add_arguments(
        &mut self,
        exprs: &[Expr],
        operands: Vec<Operand>,
        beside_plain: bool,
        arguments: &mut Arguments,
    ) {
        for (expr, operand) in exprs.iter().zip(operands) {
            let Kind::Closure(closure) = &expr.kind else {
                let reached = self.reach(operand, Reach::Shared);
                self.add_argument(&reached, arguments);
                self.offer_read_only(expr, arguments);
                if beside_plain {
                    self.type_predicate(expr, arguments);
                }
                continue;
            };
            let wanted = arguments.handovers.is_some().then(|| self.name("wanted"));
            let inline = self.at(expr.span, |this| {
                this.inline_closure(expr, closure, beside_plain, wanted.as_ref())
            });
            let reached = self.reach(inline.operand, Reach::Shared);
            self.add_argument(&Reached { value: inline.derivative, ..reached }, arguments);
            if let (Some(wanted), Some(shadow)) = (wanted, arguments.shadows.last()) {
                forward!(self, let #wanted = rt::type_of(&#shadow););
            }
            arguments.plain.pop();
            arguments.plain.push(inline.plain);
            arguments.kinds.pop();
            arguments.kinds.extend(inline.captures);
            arguments.has_closure = true;
        }
    }

    pub(super) fn arguments(
        &mut self,
        exprs: &[Expr],
        beside_plain: bool,
        arguments: &mut Arguments,
    ) {
        let operands = self.evaluate(None, exprs);
        self.add_arguments(exprs, operands, beside_plain, arguments);
    }
}
