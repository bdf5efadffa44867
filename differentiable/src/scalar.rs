//! The real numbers that derivatives are taken over.

use crate::runtime::{Mirror, Number, Real, StdFloat, Total};
use crate::{Differentiable, MoveBy, Tangent};

/// A real number: `f32` or `f64`.
///
/// `#[differentiable]` adds this bound to the derivative wherever it sees `T: Float`. Where the
/// float bound hides behind a supertrait or another name, write
/// `#[differentiable(where(T: Scalar))]`.
pub trait Scalar:
    num_traits::Float
    + Differentiable<TangentVector = Self>
    + MoveBy
    + Tangent
    + Mirror<Shadow = Real<Self>>
    + Number<Self>
    + StdFloat
    + Total
    + Send
    + Sync
    + 'static
{
}

impl Scalar for f32 {}
impl Scalar for f64 {}
