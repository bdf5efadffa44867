//! Traits of which not every impl has a derivative, so that plain code must not notice the attribute.

use differentiable::prelude::*;
use num_traits::Float;
use std::ops::{Add, Mul};

#[derive(Clone, Copy, Differentiable)]
pub struct Pair<T>(T, T);

#[differentiable]
pub trait Coordinate: Float + Add<Output = Self> {}
impl<T: Float> Coordinate for T {}

#[differentiable]
pub trait Euclidean: Copy + Mul<Self::Field, Output = Self>
where
    Self: Sized,
{
    type Field: Float;
    fn dot(&self, other: Self) -> Self::Field;
    fn unit(self) -> Self {
        self * self.dot(self).sqrt().recip()
    }
}

#[differentiable]
impl<T: Coordinate> Mul<T> for Pair<T> {
    type Output = Self;
    fn mul(self, factor: T) -> Self {
        Pair(self.0 * factor, self.1 * factor)
    }
}

#[differentiable]
impl<T: Coordinate> Euclidean for Pair<T> {
    type Field = T;
    fn dot(&self, other: Self) -> Self::Field {
        self.0 * other.0 + self.1 * other.1
    }
}

#[differentiable]
fn cosine<V: Euclidean>(a: V, b: V) -> V::Field {
    Euclidean::dot(&a.unit(), V::unit(b))
}

#[differentiable]
fn tilt<T: Coordinate>(x: T) -> T {
    cosine(Pair(x, T::one()), Pair(x * x, x).unit())
}

#[test]
fn a_generic_impl_keeps_its_bounds() {
    fn plain<T: Float>(x: T) -> T {
        Pair(x, x).dot(Pair(x, x))
    }
    assert_eq!(plain(2.0), 8.0);
    check_gradient!(at: -0.7, in: |x: f64| tilt(x));
    check_gradient!(at: Pair(1.0, 2.0), in: |a: Pair<f64>| cosine(a, Pair(3.0, a.0)));
}

mod statistics {
    #[differentiable::differentiable]
    pub trait Moments<T> {
        fn second(&self) -> T;
    }
}

#[differentiable]
impl<T: Float> statistics::Moments<T> for [T] {
    fn second(&self) -> T {
        match self {
            [] => T::zero(),
            [first, rest @ ..] => *first * *first + rest.second(),
        }
    }
}

impl statistics::Moments<f64> for std::time::Duration {
    fn second(&self) -> f64 {
        self.as_secs_f64().powi(2)
    }
}

#[test]
fn an_impl_that_is_not_differentiated_needs_no_attribute() {
    use statistics::Moments;
    let wait = std::time::Duration::from_secs(2);
    assert_eq!(gradient!(at: &[1.0, 2.0][..], in: |x| x.second() * wait.second()), [8.0, 16.0]);
}

mod numbers {
    mod widening {
        #[differentiable::differentiable]
        pub trait Widening: Copy {
            fn wide(self) -> f64;
            fn from<T: Widening>(other: T) -> Self;
        }
    }
    #[differentiable::differentiable]
    pub use widening::Widening;
}

#[differentiable]
impl numbers::Widening for f64 {
    fn wide(self) -> f64 {
        self
    }
    fn from<T: numbers::Widening>(other: T) -> f64 {
        2.0 * other.wide()
    }
}

impl numbers::Widening for char {
    fn wide(self) -> f64 {
        0.0
    }
    fn from<T: numbers::Widening>(_: T) -> char {
        '0'
    }
}

#[test]
fn a_trait_of_a_private_module_has_a_from_of_its_own() {
    #[differentiable]
    fn converted<T: numbers::Widening>(x: T) -> T {
        T::from(x)
    }
    assert_eq!(gradient!(at: 1.0, in: converted), 2.0);
}

#[differentiable]
trait Length {
    fn length(self) -> f64;
}

#[differentiable]
impl<I: Iterator<Item = f64>> Length for I {
    fn length(self) -> f64 {
        self.fold(0.0, f64::hypot)
    }
}

#[test]
fn a_trait_extends_iterators() {
    check_gradient!(at: [0.7, 1.1], in: |x: [f64; 2]| x.iter().map(|v| v.sin()).length());
}

mod gauges {
    mod hidden {
        #[differentiable::differentiable]
        pub trait Gauge {
            fn reading(self) -> f64;
        }
    }
    pub use self::hidden::*;
}

#[test]
fn a_glob_exports_the_second_trait() {
    #[differentiable]
    impl gauges::Gauge for f64 {
        fn reading(self) -> f64 {
            2.0 * self
        }
    }
    impl gauges::Gauge for char {
        fn reading(self) -> f64 {
            0.0
        }
    }
    assert_eq!(gradient!(at: 1.0, in: |x: f64| gauges::Gauge::reading(x)), 2.0);
}
