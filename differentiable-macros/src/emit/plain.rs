//! Checks that code without a derivative loses none. Only types can tell, so each check is a local
//! trait, whose error message speaks of the user's own names.

use super::place::Reach;
use super::{Emitter, Operand, Use, code, forward};
use crate::ir::{Expr, Rebuild, Refusal};
use proc_macro2::TokenStream;

impl Emitter<'_> {
    /// A function that takes the type of any `T: #bound`, and fails with `refusal` for another.
    fn checker(&self, refusal: &Refusal, bound: TokenStream) -> TokenStream {
        let Refusal { message, advice } = refusal;
        code!(self.span => {
            #[diagnostic::on_unimplemented(
                message = #message,
                label = "depends on a differentiated parameter",
                note = #advice
            )]
            trait KeepsDerivative {}
            #[diagnostic::do_not_recommend]
            impl<T: #bound> KeepsDerivative for T {}
            #[inline(always)]
            fn check<T: KeepsDerivative>(_: ::core::marker::PhantomData<T>) {}
            check
        })
    }

    pub(super) fn require_constant(&mut self, operand: Operand, refusal: &Refusal) {
        if operand.slot.is_some() {
            let place = self.reach(operand, Reach::Undecided).place;
            let check = self.checker(refusal, code!(self.span => rt::Inert));
            forward!(self, (#check)(rt::kind(&#place)););
        }
    }

    pub(super) fn opaque(
        &mut self,
        expr: &Expr,
        exprs: &[Expr],
        rebuild: &Rebuild,
        refusal: Option<&Refusal>,
        usage: Use,
    ) -> Operand {
        let matters = usage == Use::Value || self.changes_active(expr) || usage == Use::Discarded;
        let Some(refusal) = refusal.filter(|_| matters) else {
            return self.rebuilt(exprs, rebuild);
        };
        let operands = self.operands(exprs, Use::Value);
        let values: Vec<_> = operands.iter().map(Operand::value).collect();
        operands.into_iter().for_each(|operand| self.require_constant(operand, refusal));
        self.evaluated(rebuild(&values))
    }

    /// The shadow of the `value` of a plain call of `name`, given the `judge` of its operands.
    pub(super) fn plain_result(&self, name: &str, usage: Use) -> TokenStream {
        let refusal = Refusal {
            message: format!("`{name}` has no derivative"),
            advice: "add `#[differentiable]` to it, or wrap its arguments in `without_derivative(..)` to treat them as constants",
        };
        let check = self.checker(&refusal, code!(self.span => rt::Allowed));
        let usage = match usage {
            Use::Value => code!(self.span => Used),
            Use::Observed => code!(self.span => Observed),
            Use::Discarded => code!(self.span => Discarded),
        };
        code!(self.span => { (#check)(rt::type_of(&(judge, rt::type_of(&value), rt::#usage))); rt::probe_result(judge, &value).shadow() })
    }
}
