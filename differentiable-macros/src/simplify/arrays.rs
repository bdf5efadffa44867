//! `array::from_fn(|i| formula)` becomes a loop. Without optimisation that would take three times the stack.

use crate::names::{self, desugar};
use crate::source::{self, Declaration};
use crate::syntax::{self, formulas};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, spanned::Spanned};

pub fn fill_in_loops(body: &mut Expr) {
    Calls.visit_expr_mut(body);
}

struct Calls;

impl VisitMut for Calls {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let Some(filled) = filled(expr) {
            *expr = filled;
        }
    }
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

/// What arithmetic gives is differentiable as a whole, as a variable's contents must be.
fn filled(expr: &Expr) -> Option<Expr> {
    let Expr::Call(syn::ExprCall { attrs, func, args, .. }) = expr else { return None };
    let (Expr::Path(function), Expr::Closure(closure)) = (&**func, args.first()?) else {
        return None;
    };
    let (index, body) = (closure.inputs.first()?, &closure.body);
    let applies: bool = function.path.segments.last()?.arguments.is_none()
        && [1, 0].map(|back| syntax::segment(&function.path, back).unwrap_or_default())
            == ["array", "from_fn"]
        && !source::declares(Declaration::Function, "from_fn")
        && attrs.is_empty()
        && closure.capture.is_none()
        && closure.output == syn::ReturnType::Default
        && formulas::is_arithmetic(body)
        && !formulas::may_return(body);
    let (runtime, [slots, at]): (_, [Ident; 2]) =
        (names::runtime(), ["slots", "at"].map(|it| names::local(it, 0)));
    applies.then(|| desugar!(func.span() => ({
        const { #runtime::are_one(#function::<(), 0, fn(usize)>, ::core::array::from_fn::<(), 0, fn(usize)>) };
        let mut #slots = const { #runtime::plain_functions::slots() };
        for #at in 0..#slots.len() {
            let #index = #at;
            #slots[#at] = ::core::option::Option::Some(#body);
        }
        #runtime::plain_functions::unwrap_slots(#slots)
    })))
}
