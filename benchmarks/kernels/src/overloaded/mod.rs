//! Some kernels once more, over a number type with overloaded operators, as tape crates need them.

mod functions;
#[cfg(feature = "tapes")]
pub mod tapes;

use std::ops::{Add, Div, Mul, Sub};

use crate::{
    Kernel, arithmetic, cholesky, dense, generate, pair_forces, short_loops, stencil, steps, update,
};

/// Something to be done with every kernel that has such a copy.
pub trait Visitor {
    fn visit<K: Overloaded>(&mut self, kernel: K);
}

pub fn visit_all(visitor: &mut impl Visitor) {
    visitor.visit::<arithmetic::Arithmetic>(generate());
    visitor.visit::<dense::Dense>(generate());
    visitor.visit::<stencil::Stencil>(generate());
    visitor.visit::<pair_forces::PairForces>(generate());
    visitor.visit::<cholesky::Cholesky>(generate());
    visitor.visit::<steps::Steps>(generate());
    visitor.visit::<short_loops::ShortLoops>(generate());
    visitor.visit::<update::InPlace>(generate());
    visitor.visit::<update::Functional>(generate());
}

pub trait Overloaded: Kernel {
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
