//! Chooses the cheapest form of each operator's guard against NaN.
//!
//! It is a select where the code may be vectorised, and elsewhere a branch that waits for a NaN. A product
//! with a constant needs none, if that turns out to be finite and not zero. No choice changes a result,
//! but for the rounding of `1.0 / b`, whose slope then takes no division.

use crate::ir::{self, Block, Constancy, Function, Hints, Motion, Op, Operand, Step};
use crate::tree::Operator;

pub fn run(function: &mut Function) {
    // A plain formula may be inlined into a loop that is vectorised, but not one on parts of values.
    hint(&mut function.forward, function.calls, function.calls || function.has_parts);
    ir::each_loop(function, &mut |it, _| {
        // The way back sums over the loop, for an element that stays still.
        let mut sums_back: bool = false;
        ir::scan(&mut it.body, &mut |statement, region| {
            if let Op::Walk { steps, course, hoist: Some(_), .. } = &statement.op {
                let is_element: bool = steps.iter().any(|step| matches!(step, Step::Index { .. }));
                sums_back |= is_element
                    && course.unchanged
                    && course.motion == Some(Motion::By(0))
                    && region.is_none();
            }
        });
        hint(
            &mut it.body,
            it.facts.is_serial() || it.facts.sums(),
            it.facts.is_serial() || sums_back,
        );
    });
}

/// The flags say that the frame is unlikely to be vectorised, forward and back.
fn hint(frame: &mut Block, serial_forward: bool, serial_back: bool) {
    ir::scan(frame, &mut |statement, _| {
        let Op::Operator { op, operands, hints, .. } = &mut statement.op else { return };
        let is_named = |it: &Operand| matches!(it.constancy, Constancy::Named(_));
        let known: bool = op.unassigned() == Operator::Mul && operands.iter().any(is_named);
        let is_guarded: bool = matches!(op.unassigned(), Operator::Mul | Operator::Div) && !known;
        *hints = Hints {
            known,
            reciprocal: *op == Operator::Div && is_one(&operands[0].constancy),
            serial_forward: is_guarded && serial_forward,
            serial_back: is_guarded && serial_back,
        };
    });
}

fn is_one(operand: &Constancy) -> bool {
    let Constancy::Named(constant) = operand else { return false };
    syn::parse2::<syn::LitFloat>(constant.clone())
        .is_ok_and(|it| it.base10_parse().ok() == Some(1.0))
}
