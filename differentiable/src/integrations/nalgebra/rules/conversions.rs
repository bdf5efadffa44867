//! Between matrices and std's sequences.

use super::super::direct::Identity;
use super::super::jacobian::derived;
use super::super::na::{DVector, SMatrix, SVector};
use super::super::shadow::{Dynamic, Fixed};
use crate::Scalar;
use crate::engine::scalar::Total;
use crate::engine::{Buffer, Mode, Real, ShadowOf, erased};
use crate::rules::cells::Outcome;
use crate::rules::{FromRule, Varying};
use alloc::vec::Vec;

impl<T: Scalar, const R: usize, const C: usize> Varying for Fixed<T, R, C> {}
impl<T: Scalar> Varying for Dynamic<T> {}

/// Each line converts the shadow, and converts the adjoint back.
macro_rules! conversions {
    ($([$($generics:tt)*] $from:ty => $to:ty, $there:expr, $back:expr;)*) => {$(
        impl<T: Scalar, $($generics)*> FromRule<$from> for $to where Self: From<$from> {
            type From = ShadowOf<$from>;
            type Shadow = ShadowOf<$to>;
            #[inline]
            fn from_rule(tape: &impl Mode, shadow: ShadowOf<$from>, value: $from)
            -> Outcome<Self, ShadowOf<$to>, (ShadowOf<$from>,)> {
                let there: fn(ShadowOf<$from>) -> ShadowOf<$to> = $there;
                let back: fn(ShadowOf<$to>) -> ShadowOf<$from> = $back;
                (Self::from(value), there(shadow), erased(tape, move |seed| (back(seed),)))
            }
        }
    )*};
}
conversions! {
    [const N: usize] [T; N] => SVector<T, N>, |column| Fixed([column]), |Fixed([column])| column;
    [const N: usize] SVector<T, N> => [T; N], |Fixed([column])| column, |column| Fixed([column]);
    [const R: usize, const C: usize] [[T; R]; C] => SMatrix<T, R, C>, Fixed, |matrix| matrix.0;
    [const R: usize, const C: usize] SMatrix<T, R, C> => [[T; R]; C], |matrix| matrix.0, Fixed;
}

impl<T: Scalar> FromRule<Vec<T>> for DVector<T> {
    type From = Buffer<Real<T>>;
    type Shadow = Dynamic<T>;
    fn from_rule(
        tape: &impl Mode,
        shadow: Buffer<Real<T>>,
        value: Vec<T>,
    ) -> Outcome<Self, Dynamic<T>, (Buffer<Real<T>>,)> {
        derived(tape, Self::from(value), (shadow,), (Identity(),))
    }
}

impl<T: Scalar, const R: usize, const C: usize> Total for SMatrix<T, R, C> {
    #[inline]
    fn empty_sum() -> Self {
        Self::zeros()
    }
    #[inline]
    fn empty_product() -> Self {
        Self::identity()
    }
}
