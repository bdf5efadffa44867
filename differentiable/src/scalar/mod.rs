//! The real numbers that derivatives are taken over.

mod arithmetic;
mod dual;
mod float;
mod map;
mod perturbation;
mod std_float;

pub use dual::*;
pub use map::*;
pub use perturbation::*;
pub use std_float::StdFloat;

use crate::runtime::{Mirror, Number, Primitive, Real, Total};
use crate::{Differentiable, MoveBy, Tangent};

/// A real number: `f32`, `f64`, or the dual numbers that second derivatives are taken with.
///
/// `#[differentiable]` adds this bound to the derivative wherever it sees `T: Float`. Where the
/// float bound hides behind a supertrait or another name, write
/// `#[differentiable(where(T: Scalar))]`. Only this library implements it.
///
/// ```
/// use differentiable::prelude::*;
///
/// #[differentiable]
/// fn half_square<T: Scalar>(x: T) -> T {
///     T::from(0.5).unwrap() * x * x
/// }
///
/// assert_eq!(gradient!(at: 3.0_f32, in: half_square), 3.0);
/// ```
pub trait Scalar:
    num_traits::Float
    + Differentiable<TangentVector = Self>
    + MoveBy
    + Tangent
    + Mirror<Shadow = Real<Self>>
    + Number<Self>
    + Primitive
    + core::panic::RefUnwindSafe
    + StdFloat
    + Total
    + Orders
    + Send
    + Sync
    + 'static
{
}

/// What sets a dual number apart from its value, which is all that `==` and `is_zero` look at.
pub trait Orders: Copy {
    /// The scalar without its outermost perturbation. That of a float is the float.
    type LowerOrder: Scalar;
    const IS_DUAL: bool = false;
    fn lower_order(this: Self) -> Self::LowerOrder;
    /// The outermost perturbation of `this`, beside another value.
    fn with_lower_order(this: Self, value: Self::LowerOrder) -> Self;
    /// Whether it is zero to every order. Only then may a product with it be skipped.
    fn vanishes(this: Self) -> bool;
    /// The value alone: a constant to every order.
    fn unperturbed(this: Self) -> Self;
    /// A conversion that keeps every perturbation, or panics.
    fn from_scalar<S: Scalar>(scalar: S) -> Self;
}

macro_rules! floats {
    ($($float:ident $convert:ident),*) => {$(
        impl Scalar for $float {}

        impl Orders for $float {
            type LowerOrder = Self;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn lower_order(this: Self) -> Self {
                this
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn with_lower_order(_: Self, value: Self) -> Self {
                value
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn vanishes(this: Self) -> bool {
                this == 0.0
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn unperturbed(this: Self) -> Self {
                this
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_scalar<S: Scalar>(scalar: S) -> Self {
                scalar.$convert().unwrap_or(Self::NAN)
            }
        }
    )*};
}
floats!(f32 to_f32, f64 to_f64);
