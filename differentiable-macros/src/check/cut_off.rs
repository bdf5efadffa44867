//! `without_derivative` must not hand plain code a way to change a value under its shadow.

use super::Checker;
use super::carriers::{Names, origin};
use super::{Blame, Fault, Setting};
use crate::names::code;
use crate::syntax;
use crate::syntax::detach;
use proc_macro2::TokenStream;
use syn::Expr;

impl Checker<'_> {
    /// The check of `expr`, if it is the marked argument of `without_derivative`.
    pub fn cut_off_check(&self, expr: &Expr, setting: Setting) -> TokenStream {
        let Some(value) = detach::unmarked(expr) else { return TokenStream::new() };
        let unshared: TokenStream = self.unshared_check(&value, setting);
        if !self.may_lend_active(&value) {
            return unshared;
        }
        let fault = Fault {
            wanted: "Constant",
            message: "cannot differentiate `without_derivative` of what may hold a `&mut`",
            label: "a change through this would keep the old derivative",
            advice: "give it a `&` or a copy, and assign the result: `x = without_derivative(x)`",
            blame: Blame::of(&value),
        };
        let judgement = code!(self.span => {
            let value = #value;
            rt::question((rt::probe(&value).may_lend(), rt::unknown::<rt::Yes>())).judgement()
        });
        [unshared, self.check(&fault, &[judgement])].into_iter().collect()
    }

    fn may_lend_active(&self, value: &Expr) -> bool {
        let is_from = |names: &Names, part: &Expr| origin(part).is_some_and(|it| names.own(it));
        syntax::contains(value, |part| {
            let borrows = match part {
                Expr::Reference(borrow) => borrow.mutability.is_some(),
                _ => matches!(part, Expr::MethodCall(_)),
            };
            is_from(&self.leaks.lending, part) || (borrows && is_from(&self.leaks.assignable, part))
        })
    }
}
