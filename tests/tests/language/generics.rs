//! Type parameters, const parameters and traits.

use crate::{A, B};
use differentiable::prelude::*;
use num_traits::Float;
use tests::check;

#[test]
fn one_function_at_both_precisions() {
    #[differentiable]
    fn parallel<T: Float>(a: T, b: T) -> T {
        a * b / (a + b)
    }
    assert_eq!(gradient!(at: 1.0_f32, 3.0_f32, in: parallel), (0.5625, 0.0625));
    assert_eq!(gradient!(at: 1.0_f64, 3.0_f64, in: parallel), (0.5625, 0.0625));
}

#[test]
fn a_const_parameter() {
    #[differentiable]
    fn powers<const N: usize>(base: f64) -> [f64; N] {
        let mut table = [1.0; N];
        for i in 1..N {
            table[i] = table[i - 1] * base;
        }
        table
    }
    #[differentiable]
    fn monomial(x: &[f64]) -> f64 {
        powers::<3>(x[0])[2] * powers::<5>(x[1])[3]
    }
    check!(monomial, A, B);
}

#[differentiable]
trait Potential {
    fn energy(&self, position: f64) -> f64;

    fn work(&self, from: f64, to: f64) -> f64 {
        self.energy(to) - self.energy(from)
    }
}

#[derive(Differentiable)]
struct Well(f64);

#[differentiable]
impl Potential for Well {
    fn energy(&self, position: f64) -> f64 {
        self.0 * position * position
    }
}

#[derive(Differentiable)]
struct Shifted<P> {
    inner: P,
    offset: f64,
}

#[differentiable]
impl<P: Potential> Potential for Shifted<P> {
    fn energy(&self, position: f64) -> f64 {
        self.inner.energy(position - self.offset)
    }
}

#[test]
fn a_provided_method_of_a_generic_impl() {
    #[differentiable]
    fn climb(x: &[f64]) -> f64 {
        Shifted { inner: Well(x[0]), offset: x[1] }.work(x[2], x[3])
    }
    check!(climb, A, B);
}

#[test]
fn a_trait_object() {
    #[differentiable]
    fn lift(potential: &dyn Potential, height: f64) -> f64 {
        potential.work(0.5, height)
    }
    #[differentiable]
    fn both(x: &[f64]) -> f64 {
        lift(&Well(x[0]), x[1]) * lift(&Shifted { inner: Well(2.0), offset: x[2] }, x[3])
    }
    check!(both, A, B);
}
