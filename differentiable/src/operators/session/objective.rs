//! The results that have a gradient: a float, perhaps beside other output, perhaps fallible.

use super::Inputs;
use crate::Scalar;
use crate::engine::{Maybe, NIL, Nil, Pullback, Real, Shadow, Tape, recast};

/// The function returns its loss.
pub struct LossAlone;
/// The function returns `(loss, auxiliary)`.
pub struct LossWithAux;

#[diagnostic::on_unimplemented(
    message = "a gradient is the derivative of a float, and this function returns `{Self}`",
    note = "reduce the result to one number, or use `jacobian!` or `pullback!`",
    note = "`aux: true` goes with a result `(loss, auxiliary)`, and only with that"
)]
pub trait Objective<Form> {
    /// What is inside the `Result` or the `Option`.
    type Value;
    /// The same `Result` or `Option` of an `X`.
    type Wrapped<X>;
    type Seed: Shadow;
    /// 1 for the loss.
    fn seed() -> Self::Seed;
    fn map<X>(self, finish: impl FnOnce(Self::Value) -> X) -> Self::Wrapped<X>;
}

macro_rules! objectives {
    ($([$($generics:tt)*] $type:ty, $form:ty: $value:ty, $wrapped:ty, $shadow:ty = $seed:expr, |$this:ident, $finish:ident| $map:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Objective<$form> for $type {
            type Value = $value;
            type Wrapped<X> = $wrapped;
            type Seed = $shadow;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn seed() -> $shadow {
                $seed
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn map<X>(self, $finish: impl FnOnce($value) -> X) -> $wrapped {
                let $this = self;
                $map
            }
        }
    )*};
}
objectives! {
    [T: Scalar] T, LossAlone: T, X, Real<T> = Real(T::one()), |this, finish| finish(this);
    [T: Scalar, A] (T, A), LossWithAux: Self, X, (Real<T>, Nil) = (Real(T::one()), NIL), |this, finish| finish(this);
    [O: Objective<F>, E, F] Result<O, E>, F: O::Value, Result<O::Wrapped<X>, E>, Maybe<O::Seed> = Maybe(O::seed()),
        |this, finish| this.map(|value| value.map(finish));
    [O: Objective<F>, F] Option<O>, F: O::Value, Option<O::Wrapped<X>>, Maybe<O::Seed> = Maybe(O::seed()),
        |this, finish| this.map(|value| value.map(finish));
}

/// Runs the pullback, unless the function has failed. `finish` gets the value and the gradient.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn gradient<Form, O: Objective<Form>, S: Shadow, I: Inputs, X>(
    _tape: &Tape,
    (_, value, _shadow): (Form, O, S),
    pullback: impl Pullback<Seed = S, Back = I::Shadows>,
    inputs: I,
    finish: impl FnOnce(O::Value, I::Tangents) -> X,
) -> O::Wrapped<X> {
    value.map(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |value| finish(value, inputs.into_tangents(pullback.run(recast(O::seed())))),
    )
}
