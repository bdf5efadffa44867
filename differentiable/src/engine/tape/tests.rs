//! What the tape hands out is tested in the checked build.

use super::{Pullback, Reverse, erased};
use crate::engine::{Column, Formula, Real, Values, Yes};

#[test]
#[should_panic(expected = "internal error: an access to 8 bytes at offset 24 of a buffer of 24")]
fn a_cell_is_not_reached_from_the_buffer_before_it() {
    let tape = Reverse::new();
    let (first, _second) = (tape.cells::<Real<f64>>(3), tape.cells::<Real<f64>>(3));
    first.at(3).add(Real(1.0));
}

#[test]
#[should_panic(expected = "internal error: an access to 8 bytes at offset 8 of a buffer of 8")]
fn a_constant_has_only_its_own_part_of_the_sink() {
    let tape = Reverse::new();
    tape.sink::<Real<f64>>(100);
    tape.sink::<Real<f64>>(1).at(1).get();
}

#[test]
#[should_panic(expected = "internal error: an access to a tape that is gone")]
fn a_cell_ends_with_its_tape_although_the_next_has_its_memory() {
    let cell = Reverse::new().cell(Real(1.0));
    let next = Reverse::new();
    next.cell(Real(2.0));
    cell.get();
}

#[test]
#[should_panic(expected = "internal error: an access to a tape that is gone")]
fn a_pullback_ends_with_its_tape() {
    let factor = 2.0;
    let pullback = erased(&Reverse::new(), move |seed: f64| factor * seed);
    pullback.run(1.0);
}

#[test]
#[should_panic(expected = "internal error: an access to 8 bytes at offset 16 of a buffer of 16")]
fn a_column_ends_after_its_trips() {
    let tape = Reverse::new();
    let source = Values::of(&[1.0, 2.0, 3.0], false);
    let column = Column::<Yes>::new::<Real<f64>>(&tape, true, source, 2);
    assert_eq!(column.at(1).value::<f64>(), 2.0);
    column.at(2).value::<f64>();
}
