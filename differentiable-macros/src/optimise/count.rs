//! Ends a loop over several sources by one counter, as std's `zip` does. LLVM unrolls no loop that has
//! an exit for each. The types say whether all the iterators are std's own, whose lengths are certain.

use crate::ir::{self, Function};

pub fn run(function: &mut Function) {
    ir::each_loop(function, &mut |it, _| {
        it.counts = it.iterators.len() > 1 && it.facts.is_innermost
    });
}
