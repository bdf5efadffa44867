//! The gradient of each objective, taking the objective's own arguments.

use differentiable::prelude::*;

use crate::gmm::{Component, ComponentTangentVector, WishartPrior, log_posterior};
use crate::lstm::{Model, ModelTangentVector, State, loss};
use crate::{det::determinant, hello::square, llsq::squared_error};
use crate::{
    lse::log_sum_exp,
    ode::{last_component, sum_of_components},
};

pub fn hello(x: f64) -> f64 {
    gradient!(at: x, in: square)
}

pub fn llsq(coefficients: &[f64], points: usize) -> Vec<f64> {
    gradient!(at: coefficients, in: |coefficients| squared_error(coefficients, points))
}

pub fn lse(values: &[f64]) -> Vec<f64> {
    gradient!(at: values, in: log_sum_exp)
}

pub fn gmm(
    components: &[Component],
    points: &[Vec<f64>],
    prior: &WishartPrior,
) -> Vec<ComponentTangentVector> {
    gradient!(at: components, in: |components| log_posterior(components, points, prior))
}

pub fn lstm(model: &Model, initial_states: &[State], sequence: &[Vec<f64>]) -> ModelTangentVector {
    gradient!(at: model, in: |model| loss(model, initial_states, sequence))
}

pub fn ode(rates: &[f64], steps: usize) -> Vec<f64> {
    gradient!(at: rates, in: |rates| last_component(rates, steps))
}

pub fn odesum(rates: &[f64], steps: usize) -> Vec<f64> {
    gradient!(at: rates, in: |rates| sum_of_components(rates, steps))
}

pub fn det(matrix: &[f64], size: usize) -> Vec<f64> {
    gradient!(at: matrix, in: |matrix| determinant(matrix, size))
}
