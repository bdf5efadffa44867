//! The terms that the second way back of [`Kind::Second`] adds to the first.
//!
//! The tangent of `slope * adjoint` is `slope * d(adjoint) + d(slope) * adjoint`. So the second way back is the
//! first one again, plus `d(slope)` times the adjoint that the first has left behind. Both wait on the tape in a
//! *bend*: the adjoint, and then each operand's `d(slope)`. If one of those is NaN or out of range, all are NaN,
//! and two factors of each follow.

use super::elementary::{Elementary, wide};
use super::guards::scale;
use super::slope::{Factors, Slope};
use crate::Scalar;
use crate::engine::scalar::Dual;
use crate::engine::{And, Flag, Kind, Mode, Tape, When, always_copy, rare};
use crate::raw::Ptr;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn bend(
    function: impl Elementary,
    tape: &Tape,
    at: [f64; 2],
    tangents: [f64; 2],
    has_second: bool,
) -> Ptr<f64> {
    let [a, b]: [Dual<f64, f64>; 2] =
        [0, 1].map(|i| Dual { value: at[i], perturbation: tangents[i] });
    let first: Factors<Dual<f64, f64>> = function.by_first(a, b).factors();
    let second: Factors<Dual<f64, f64>> =
        if has_second { function.by_second(a, b).factors() } else { (Dual::constant(0.0), None) };
    let [p, q]: [f64; 2] = [first.0.perturbation, second.0.perturbation];
    if first.1.is_some() || second.1.is_some() || p.is_nan() || q.is_nan() {
        let factors = |(varying, constants): Factors<Dual<f64, f64>>| match constants {
            None => [1.0, varying.perturbation],
            Some([p, q]) => [q.value, scale(varying.perturbation, p.value)],
        };
        let mut bend: Ptr<f64> = Ptr::NULL;
        bend_in_factors(tape, &[factors(first), factors(second)], &mut bend);
        return bend;
    }
    if has_second { tape.attempted([0.0, p, q]).part(0) } else { tape.attempted([0.0, p]).part(0) }
}

rare! {
    fn bend_in_factors(tape: &Tape, &[[a, b], [c, d]]: &[[f64; 2]; 2], bend: &mut Ptr<f64>) {
        *bend = tape.attempted([0.0, f64::NAN, f64::NAN, a, b, c, d]).part(0);
    }
}

rare! {
    // The term of one operand, where a zero wins over an infinity or a NaN.
    fn guarded(bend: &Ptr<f64>, operand: usize, adjoint: f64) -> f64 {
        let change: f64 = bend.get_at(1 + operand);
        if !change.is_nan() {
            return scale(adjoint, change);
        }
        scale(scale(adjoint, bend.get_at(3 + 2 * operand)), bend.get_at(4 + 2 * operand))
    }
}

/// What a pullback holds of a bend: nothing at all, unless its operation `IsCurved` and its mode may need one.
pub struct Curvature<M: Mode, IsCurved: Flag = crate::engine::Yes>(
    When<And<IsCurved, M::MayBeSecond>, Ptr<f64>>,
);
always_copy!([M: Mode, IsCurved: Flag] Curvature<M, IsCurved>);

impl<M: Mode, IsCurved: Flag> Curvature<M, IsCurved> {
    pub const IS_KEPT: bool = IsCurved::SET && M::MayBeSecond::SET;

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn none() -> Self {
        Self(When::of(Ptr::NULL))
    }

    /// Only if it [is kept](Self::IS_KEPT).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new<T: Scalar>(
        tape: &M,
        function: impl Elementary,
        at: [T; 2],
        tangents: [T; 2],
        has_second: bool,
    ) -> Self {
        if !matches!(tape.kind(), Kind::Second) {
            return Self::none();
        }
        let (at, tangents) = ([wide(at[0]), wide(at[1])], [wide(tangents[0]), wide(tangents[1])]);
        if M::VARIES {
            core::hint::cold_path();
            return Self(When::of(function.bend(tape, at, tangents, has_second)));
        }
        Self(When::of(bend(function, tape, at, tangents, has_second)))
    }

    /// Adds its terms to the operands' `adjoints`, which come from `seed`. Only if it is kept.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn added<T: Scalar>(self, seed: T, adjoints: [T; 2], has_second: bool) -> [T; 2] {
        let bend: Ptr<f64> = self.0.value();
        if M::VARIES {
            let [first, second]: [T; 2] = adjoints;
            return if bend.is_null() {
                adjoints
            } else {
                added_apart(bend, seed, first, second, has_second).into()
            };
        }
        added(bend, seed, adjoints, has_second)
    }
}

/// An array would be passed in memory, and so stay there for the sake of this call.
#[cold]
fn added_apart<T: Scalar>(
    bend: Ptr<f64>,
    seed: T,
    first: T,
    second: T,
    has_second: bool,
) -> (T, T) {
    added(bend, seed, [first, second], has_second).into()
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn added<T: Scalar>(bend: Ptr<f64>, seed: T, [first, second]: [T; 2], has_second: bool) -> [T; 2] {
    let earlier: f64 = bend.get();
    bend.set(wide(seed));
    let mut terms: [f64; 2] =
        [earlier * bend.get_at(1), if has_second { earlier * bend.get_at(2) } else { 0.0 }];
    if terms[0].is_nan() || terms[1].is_nan() {
        terms = [
            guarded(&{ bend }, 0, earlier),
            if has_second { guarded(&{ bend }, 1, earlier) } else { 0.0 },
        ];
    }
    [
        first + T::from_scalar(terms[0]),
        if has_second { second + T::from_scalar(terms[1]) } else { second },
    ]
}
