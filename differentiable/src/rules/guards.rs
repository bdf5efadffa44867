//! Keeps an infinity or a NaN that does not reach the result out of the derivative.

use super::slope::{Slope, is_in_range};
use crate::Scalar;
use crate::engine::Hints;

/// `seed * partial`, and 0 if either is. So a value that does not reach the result cannot poison it,
/// nor can the infinite slope of a root whose argument has underflowed.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn scale<T: Scalar>(seed: T, partial: T) -> T {
    zero_if(T::vanishes(seed) | T::vanishes(partial), || seed * partial)
}

/// On floats it has no branch, which would keep a loop from being vectorised.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn zero_if<T: Scalar>(condition: bool, otherwise: impl FnOnce() -> T) -> T {
    match (T::IS_DUAL, condition) {
        (false, _) => core::hint::select_unpredictable(condition, T::zero(), otherwise()),
        (true, true) => T::zero(),
        (true, false) => otherwise(),
    }
}

/// `d` times `slope`, with its guard only if it is `GUARDED`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn guard<T: Scalar, const GUARDED: bool>(d: T, slope: impl Slope<T>) -> T {
    if GUARDED { slope.times(d) } else { slope.unguarded(d) }
}

/// The `guarded` value. Guards only ever change a NaN, so `serial` code, which is not vectorised
/// anyway, first tries the `bare` one. The next operation then need not wait for any test.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn optimistic<T: Scalar>(
    serial: bool,
    bare: impl FnOnce() -> T,
    guarded: impl FnOnce() -> T,
) -> T {
    if serial && !T::IS_DUAL {
        let bare = bare();
        if !bare.is_nan() {
            return bare;
        }
        core::hint::cold_path();
    }
    guarded()
}

/// `partial(d)`. A product with a known factor drops its guard, once the compiler finds that it
/// is neither zero nor infinite.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn applied<T: Scalar, H: Hints>(d: T, partial: impl Fn(T) -> T) -> T {
    if H::KNOWN && is_in_range(partial(T::one())) { d * partial(T::one()) } else { partial(d) }
}
