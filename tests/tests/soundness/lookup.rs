//! A derivative calls the function that rustc would, and finds the types that rustc does.

use differentiable::prelude::*;
use num_traits::{Float, ToPrimitive};
use tests::check;

#[differentiable]
trait Geometric: Float {
    fn midpoint(self, other: Self) -> Self {
        (self * other).sqrt()
    }
    fn pow(self, n: i32) -> Self {
        self.abs().powi(n)
    }
    fn to_f64(self) -> f64;
}

#[differentiable]
impl Geometric for f64 {
    fn to_f64(self) -> f64 {
        2.0 * self
    }
}

#[test]
fn a_bound_wins_over_a_method_that_only_the_primitives_have() {
    #[differentiable]
    fn generic<T: Geometric>(a: T, b: T) -> f64 {
        #[allow(unused_imports)]
        use num_traits::Pow;
        (T::add(a.midpoint(b), (-a).pow(3))).to_f64()
    }
    check!(by_path, [0.7, 1.3]);
    #[differentiable]
    fn by_path(x: &[f64]) -> f64 {
        generic(x[0], x[1]) * ToPrimitive::to_f64(&x[0]).unwrap()
    }
}

#[test]
#[allow(non_snake_case)]
fn a_capitalised_name_in_each_alternative_is_a_variable() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let T = x[2];
        if let (Some(T), p, _) | (_, p, Some(T)) = (Some(x[0]), x[1], None) { T * p } else { T }
    }
    check!(f, [0.7, 1.3, 2.1]);
}

mod plain {
    #[allow(dead_code)]
    pub struct Body {
        pub mass: f64,
    }
    #[allow(dead_code)]
    pub type Length = f64;
}

mod with_units {
    use differentiable::prelude::*;

    #[derive(Clone, Copy, Differentiable)]
    pub struct Kilograms(pub f64);

    #[derive(Differentiable)]
    pub struct Body {
        pub mass: Kilograms,
    }

    pub const PI: Kilograms = Kilograms(3.0);

    #[differentiable]
    impl std::ops::Mul<f64> for Kilograms {
        type Output = Self;
        fn mul(self, factor: f64) -> Self {
            Self(self.0 * factor)
        }
    }

    #[differentiable]
    pub fn twice<Length: std::ops::Mul<f64, Output = Length>>(length: Length) -> Length {
        length * 2.0
    }
}

#[test]
fn a_namesake_elsewhere_does_not_make_a_value_a_float() {
    use with_units::{Body, Kilograms, PI, twice};
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let body = Body { mass: Kilograms(x[0]) };
        twice(body.mass * x[1]).0 * (PI * x[1]).0
    }
    check!(f, [0.7, 1.3]);
}
