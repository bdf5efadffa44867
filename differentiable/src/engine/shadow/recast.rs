//! Between two shadows of one value, which differ in the parts that are known to be constant.

use super::Shadow;
use core::any::Any;

/// For example from `(Real<f64>, Nil)` to `(Real<f64>, Real<f64>)`. It is its own reverse.
///
/// A trait could not say this: "the same shadow" and "element by element" would overlap.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn recast<From: Shadow, To: Shadow>(from: From) -> To {
    match (&from as &dyn Any).downcast_ref() {
        Some(same) => *same,
        None if From::INERT || To::INERT => To::zero(),
        None => To::assemble(from),
    }
}

#[cold]
pub(super) fn refuse() -> ! {
    panic!(
        "cannot differentiate items that borrow a partly constant tuple: bind the tuple to a \
         variable with its type written out"
    )
}
