//! A function that only reads has nothing to do for a zero seed, as when `min` did not choose its result.
//! Asking is worth it if it has a loop. Its parameters' types say whether it only reads.

use crate::ir::{self, Function, Name, Namer, Op};

pub fn run(function: &mut Function, names: &mut Namer) {
    let mut has_loop: bool = false;
    ir::each_loop(function, &mut |_, _| has_loop = true);
    if has_loop && !function.parameters.is_empty() {
        let (flag, seed): (Name, Name) =
            (names.fresh("may_skip", function.span), function.shadow.adjoint());
        function.forward.push(
            Op::OnlyReads { flag, parameters: function.parameters.clone() }.at(function.span),
        );
        // After the seed.
        function.reverse.insert(1, Op::SkipIfZero { flag, seed }.at(function.span));
    }
}
