//! An operator inside differentiated code.

use super::Arguments;
use crate::emit::place::Reach;
use crate::emit::{Emitter, Use};
use crate::ir::{Call, Expr};
use crate::operators::nested::{Given, Nested};
use proc_macro2::TokenStream;

impl Emitter<'_> {
    pub(super) fn nested_operator(
        &mut self,
        call: &Call,
        nested: &Nested,
        arguments: &mut Arguments,
    ) -> TokenStream {
        let (given, captured) = call.operands.split_at(nested.arguments().len());
        let given: Vec<_> = given.iter().map(|expr| self.nested_operand(expr, arguments)).collect();
        let captured: Vec<_> = (captured.iter())
            .map(|expr| {
                self.needs_shadow(expr, Use::Value).then(|| self.nested_operand(expr, arguments))
            })
            .collect();
        nested.rule(&given, &captured).unwrap_or_else(syn::Error::into_compile_error)
    }

    fn nested_operand(&mut self, expr: &Expr, arguments: &mut Arguments) -> Given {
        let operand = self.expr(expr, Use::Value);
        if !self.needs_shadow(expr, Use::Value) {
            return (self.hold(operand).value(), None);
        }
        let operand = self.hold_canonical(operand);
        let reached = self.reach(operand, Reach::Shared);
        self.add_argument(&reached, arguments);
        (reached.value, arguments.shadows.last().cloned())
    }
}
