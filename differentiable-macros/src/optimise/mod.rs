//! Passes from IR to IR. Each only proposes: the types, or a test at run time, confirm what it assumes.

mod ascend;
mod carry;
mod count;
mod dead_code;
mod guards;
mod hoist;
mod idle;
mod recompute;
mod refresh;
mod widen;

use crate::ir::{self, Function, Namer, Op};
use crate::passes::{Pass, Passes};

pub fn optimise(function: &mut Function, passes: Passes, names: &mut Namer) {
    for pass in passes.each() {
        match pass {
            Pass::Hoist => hoist::run(function, names),
            Pass::Recompute => recompute::run(function, names),
            Pass::Ascend => ascend::run(function, names),
            Pass::Carry => carry::run(function, names),
            Pass::Count => count::run(function),
            Pass::Idle => idle::run(function, names),
            Pass::Guards => guards::run(function),
            Pass::Refresh => refresh::run(function),
            Pass::Widen => widen::run(function),
            Pass::Unroll | Pass::Inline | Pass::Recycle => {}
        }
    }
    if !passes.has(Pass::Recycle) {
        for block in [&mut function.forward, &mut function.reverse] {
            ir::retain(block, &mut |op| !matches!(op, Op::Release { .. } | Op::Clear { .. }));
        }
    }
    dead_code::run(function);
}
