//! The kernels once more, over a number type with overloaded operators, as tape crates need them.

mod functions;
#[cfg(feature = "tapes")]
pub mod tapes;

use std::ops::{Add, Div, Mul, Sub};

pub trait Overloaded {
    /// The differentiated input, in the order of the flattened gradient.
    fn parameters(&self) -> Vec<f64>;

    fn evaluate<N: Number>(&self, parameters: &[N]) -> N;
}

pub trait Number:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    /// A constant that can be combined with `self`.
    fn constant(self, value: f64) -> Self;
    fn value(self) -> f64;
    fn sqrt(self) -> Self;
    fn ln(self) -> Self;
    fn tanh(self) -> Self;
}
