//! Checks that code without a derivative loses none.

mod carriers;
mod cells;
mod cut_off;
mod frozen;
mod namesakes;
mod paste;
mod predicates;
mod text;
mod verdict;
mod watch;

pub(super) use carriers::Leaks;
pub(super) use cells::Exposure;
pub(super) use frozen::read_only;
pub use verdict::Demand;
pub(super) use verdict::{Blame, Fault};

use super::place::Reach;
use super::{Emitter, Operand, Use, code, forward};
use crate::ir::{Expr, Rebuild, Refusal};
use proc_macro2::{Span, TokenStream};

pub(super) const ACTIVE: &str = "depends on a differentiated parameter";

impl Emitter<'_> {
    pub(super) fn require_constant(&mut self, operand: Operand, refusal: &Refusal) {
        self.require_constants([operand], refusal, Blame::at(self.span));
    }

    fn require_constants(
        &mut self,
        operands: impl IntoIterator<Item = Operand>,
        Refusal { message, advice }: &Refusal,
        blame: Blame,
    ) {
        let mut verdicts = Vec::new();
        for operand in operands.into_iter().filter(|operand| operand.slot.is_some()) {
            let place = self.reach(operand, Reach::Undecided).place;
            verdicts.push(code!(self.span => rt::question(rt::kind(&#place)).verdict()));
        }
        let fault = Fault { wanted: "Constant", message, label: ACTIVE, advice, blame };
        let check = self.check(&fault, &verdicts);
        forward!(self, #check);
    }

    /// A change through a parameter would go unseen if its type hid a `&mut`.
    pub(super) fn require_no_hidden_borrow(&mut self, ty: &syn::Type) {
        let (name, argument) = crate::syntax::type_head(ty).unwrap_or_default();
        let rest = if argument.is_some() { ", .." } else { "" };
        let fault = Fault {
            wanted: "Explicit",
            message: &format!("`{name}` hides a lifetime here: write `{name}<'_{rest}>`"),
            label: "may hold a `&mut`",
            advice: "a derivative follows the changes through a parameter only if its type shows that it borrows",
            blame: Blame::of(ty),
        };
        let verdict = code!(self.span => rt::question(rt::unknown::<(fn(*const #ty), *const #ty)>()).lends_nothing());
        let check = self.check(&fault, &[verdict]);
        forward!(self, #check);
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
        self.require_constants(operands, refusal, Blame::of(&expr.source));
        self.evaluated(rebuild(&values))
    }

    /// The shadow of the `value` of a plain call of `name`, given the `judge` of its operands.
    /// `stores` are the operands in which the callee might leave a float.
    pub(super) fn plain_result(
        &self,
        name: &str,
        span: Span,
        usage: Use,
        stores: &[Exposure],
    ) -> TokenStream {
        let usage = match usage {
            Use::Value => code!(self.span => Used),
            Use::Observed => code!(self.span => Observed),
            Use::Discarded => code!(self.span => Discarded),
        };
        let mut verdicts = vec![
            code!(self.span => rt::question((judge, rt::type_of(&value), rt::#usage)).verdict()),
        ];
        verdicts
            .extend(self.cell_verdicts(stores, |store| code!(self.span => judge.beside(&#store))));
        let fault = Fault {
            wanted: "Constant",
            message: &format!("`{name}` has no derivative"),
            label: &format!("is given a value that {ACTIVE}"),
            advice: if crate::vocabulary::starts_parallel_iteration(name) {
                "if this is rayon's, turn on the feature `rayon`, and write the chain as one expression that ends in `sum`, `collect` or `for_each`"
            } else {
                "add `#[differentiable]` to it, or wrap its arguments in `without_derivative(..)` to treat them as constants"
            },
            blame: Blame::at(span),
        };
        let check = self.check(&fault, &verdicts);
        code!(self.span => { #check rt::probe_result(judge, &value).shadow() })
    }
}
