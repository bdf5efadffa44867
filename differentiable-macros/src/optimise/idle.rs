//! Dead records: an iteration that has changed nothing outside itself has no way back, and leaves none.
//!
//! That is asked where it is likely: if all the changes are under one condition, as with a cut-off, or are
//! like `least = least.min(x)`. No iteration may hand a carry to the next.

use crate::ir::{
    self, Callee, Function, Idle, Initial, Loop, Name, Namer, Op, Region, ReverseLoop, Stored,
};
use crate::{syntax, vocabulary};
use proc_macro2::Span;
use std::collections::HashSet;

pub fn run(function: &mut Function, names: &mut Namer) {
    let span: Span = function.span;
    ir::each_loop(function, &mut |forward, reverse| {
        let mut regions: HashSet<Region> = HashSet::new();
        ir::scan(&mut forward.body, &mut |it, region| {
            regions.extend(matches!(it.op, Op::Effect {}).then_some(region))
        });
        let mut is_coupled: bool = reverse.ascends.is_some();
        ir::each_statement(&reverse.body, &mut |it| {
            is_coupled |= matches!(it.op, Op::Flush { .. })
        });
        if regions.len() <= 1 && !regions.contains(&None) && !is_coupled {
            skip_idle(forward, reverse, names.fresh("changed", span), span);
        }
    });
}

fn skip_idle(forward: &mut Loop, reverse: &mut ReverseLoop, changed: Name, span: Span) {
    let mut has_inner_records: bool = false;
    ir::scan(&mut forward.body, &mut |statement, _| match statement.op {
        Op::Effect {} => statement.op = Op::Store { variable: changed, value: Stored::True },
        Op::Extreme { record, ref previous, position } => {
            let (value, previous) = (record.with_role("v"), previous.clone());
            statement.op = Op::NoteExtreme { changed, record, value, previous, position };
        }
        Op::Call { ref it, .. } => has_inner_records |= !is_of_floats(&it.callee),
        Op::Loop { .. } => has_inner_records = true,
        _ => {}
    });
    let step =
        |op: &Op| if let Op::Draw { item, .. } = op { item.map(|(_, step)| step) } else { None };
    let steps: Vec<Name> = forward.head.iter().filter_map(|it| step(&it.op)).collect();
    let number: Name = changed.with_role("number");
    forward.head.push(Op::Declare { variable: changed, initial: Initial::False }.at(span));
    forward.head.push(Op::Count { number }.at(span));
    reverse.body.insert(0, Op::Renumber { number }.at(span));
    forward.idle = Some(Idle { changed, steps, has_inner_records });
}

fn is_of_floats(callee: &Callee) -> bool {
    matches!(callee, Callee::Method { name, .. } | Callee::Float { name, .. } if vocabulary::is_float_method(&syntax::name(name)))
}
