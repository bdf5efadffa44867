//! The tangents that have no parts.

use super::Tangent;
use alloc::string::String;

macro_rules! float_tangent {
    ($($float:ident)*) => {$(
        impl Tangent for $float {
            #[inline]
            fn default_tangent() -> Self {
                0.0
            }
            #[inline]
            fn shapes_agree(_: &Self, _: &Self, _: bool) -> bool {
                true
            }
            #[inline]
            fn add_unchecked(this: &mut Self, other: &Self, subtract: bool) {
                *this += if subtract { -other } else { *other };
            }
            #[inline]
            fn multiply_floats(this: &mut Self, factor: f64) {
                *this *= factor as $float;
            }
            fn describe_shape(_: &Self) -> String {
                stringify!($float).into()
            }
        }
    )*};
}
float_tangent!(f32 f64);

impl Tangent for () {
    #[inline]
    fn default_tangent() {}
    #[inline]
    fn shapes_agree((): &(), (): &(), _: bool) -> bool {
        true
    }
    #[inline]
    fn add_unchecked((): &mut (), (): &(), _: bool) {}
    #[inline]
    fn multiply_floats((): &mut (), _: f64) {}
    fn describe_shape((): &()) -> String {
        "()".into()
    }
}
