//! Lays out the records: the names of the way forward that the way back uses.
//!
//! The records of a run of statements become one tuple, a *pack*, which is a record of the block
//! around it. Those of a loop's body are pushed on the tape, and the pullback captures the function's.

mod outline;
mod pack;
mod unpack;

use crate::ir::{Function, Name, Namer};
use std::collections::HashMap;

pub fn lay_out(function: &mut Function, names: &mut Namer) {
    let layout: Layout = pack::run(function, names);
    unpack::run(function, layout, names);
    let results: Vec<Name> = function.parameters.iter().map(|it| it.adjoint()).collect();
    outline::run(&mut function.reverse, &results);
}

#[derive(Default)]
struct Layout {
    /// The pack that each record is in.
    homes: HashMap<Name, Name>,
    /// The records of each pack, and whether it is in a slot.
    packs: HashMap<Name, (Vec<Name>, bool)>,
    /// The records of an iteration, by the loop's run.
    iterations: HashMap<Name, Vec<Name>>,
    /// How many loops are around the definition of each record, and of each adjoint's shadow.
    depths: HashMap<Name, usize>,
}
