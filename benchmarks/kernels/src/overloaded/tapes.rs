//! A gradient from each tape crate, asked for as its documentation shows.

use reverse::Gradient;

use super::{Number, Overloaded};

pub fn aad(kernel: &impl Overloaded, at: &[f64]) -> Vec<f64> {
    let tape = aad::Tape::default();
    let inputs: Vec<_> = tape.create_variables_iter(at).collect();
    let adjoints = kernel.evaluate(&inputs).compute_gradients().expect("a recorded result");
    adjoints.get_gradients_iter(&inputs).map(|slope| slope.expect("a recorded input")).collect()
}

pub fn echidna(kernel: &impl Overloaded, at: &[f64]) -> Vec<f64> {
    echidna::grad(|inputs| kernel.evaluate(inputs), at)
}

pub fn reverse(kernel: &impl Overloaded, at: &[f64]) -> Vec<f64> {
    let tape = reverse::Tape::new();
    let inputs = tape.add_vars(at);
    kernel.evaluate(&inputs).grad().wrt(&inputs)
}

impl Number for aad::Variable<'_, f64> {
    #[inline]
    fn constant(self, value: f64) -> Self {
        Self::constant(value)
    }

    #[inline]
    fn value(self) -> f64 {
        self.into()
    }

    #[inline]
    fn sqrt(self) -> Self {
        self.sqrt()
    }

    #[inline]
    fn ln(self) -> Self {
        self.ln()
    }

    #[inline]
    fn tanh(self) -> Self {
        self.tanh()
    }
}

impl Number for echidna::Reverse64 {
    #[inline]
    fn constant(self, value: f64) -> Self {
        Self::constant(value)
    }

    #[inline]
    fn value(self) -> f64 {
        echidna::Scalar::value(&self)
    }

    #[inline]
    fn sqrt(self) -> Self {
        num_traits::Float::sqrt(self)
    }

    #[inline]
    fn ln(self) -> Self {
        num_traits::Float::ln(self)
    }

    #[inline]
    fn tanh(self) -> Self {
        num_traits::Float::tanh(self)
    }
}

impl Number for reverse::Var<'_> {
    #[inline]
    fn constant(self, value: f64) -> Self {
        self.tape.add_var(value)
    }

    #[inline]
    fn value(self) -> f64 {
        self.val
    }

    #[inline]
    fn sqrt(self) -> Self {
        reverse::Var::sqrt(&self)
    }

    #[inline]
    fn ln(self) -> Self {
        reverse::Var::ln(&self)
    }

    #[inline]
    fn tanh(self) -> Self {
        reverse::Var::tanh(&self)
    }
}
