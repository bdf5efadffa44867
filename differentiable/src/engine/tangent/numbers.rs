//! The tangents that have no parts.

use super::{Combine, Shape, Tangent, floats::convert};
use crate::Scalar;
use crate::engine::scalar::{Dual, Perturbation};
use alloc::vec::Vec;

macro_rules! float_tangent {
    ($([$($generics:tt)*] $float:ty => $name:literal;)*) => {$(
        impl<$($generics)*> Tangent for $float {
            #[inline]
            fn default_tangent() -> Self {
                num_traits::zero()
            }
            #[inline]
            fn shapes_agree(_: &Self, _: &Self, _: bool) -> bool {
                true
            }
            #[inline]
            fn read_floats<S: Scalar>(this: &Self, other: Option<&Self>, read: &mut impl FnMut(S, S)) {
                read(convert(*this), other.map_or_else(S::zero, |other| convert(*other)));
            }
            #[inline]
            fn update_floats(this: &mut Self, other: Option<&Self>, how: &mut impl Combine) {
                *this = how.combine(*this, other.copied().unwrap_or_else(Self::default_tangent));
            }
            fn shape_of(_: &Self) -> Shape {
                Shape::Float($name)
            }
        }
    )*};
}
float_tangent! {
    [] f32 => "f32";
    [] f64 => "f64";
    [T: Scalar, P: Perturbation<T>] Dual<T, P> => "float";
}

impl Tangent for () {
    #[inline]
    fn default_tangent() {}
    #[inline]
    fn shapes_agree((): &(), (): &(), _: bool) -> bool {
        true
    }
    #[inline]
    fn read_floats<S: Scalar>((): &(), _: Option<&()>, _: &mut impl FnMut(S, S)) {}
    #[inline]
    fn update_floats((): &mut (), _: Option<&()>, _: &mut impl Combine) {}
    fn shape_of((): &()) -> Shape {
        Shape::Tuple(Vec::new())
    }
}
