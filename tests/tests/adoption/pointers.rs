//! Closures and associated functions where a `fn` pointer is wanted.

use differentiable::prelude::*;
use std::collections::HashMap;
use tests::check;

const POINT: [f64; 3] = [0.7, 1.3, -0.4];

type Binary = fn(f64, f64) -> f64;

#[differentiable]
fn on_diagonal(function: Binary, at: f64) -> f64 {
    function(at, at)
}

#[differentiable]
fn activation(kind: usize) -> fn(f64) -> f64 {
    match kind {
        0 => |x| x * x,
        1 => f64::sin,
        _ => |x| x.exp(),
    }
}

#[test]
fn closures_as_arguments_results_and_variables() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let product: Binary = |a, b| a * b;
        let chosen = if x[1] > 0.0 { |x: f64| x + x } else { |x: f64| x * x };
        on_diagonal(product, x[0])
            + on_diagonal(|a, b| a / b.exp(), x[1])
            + activation(2)(chosen(x[2]))
    }
    check!(f, POINT);
}

#[test]
fn closures_get_their_types_from_a_collection() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut named: HashMap<&str, fn(f64) -> f64> = HashMap::new();
        named.insert("cube", |x| x.powi(3));
        let mut boxed: Vec<Box<dyn Fn(f64) -> f64>> = Vec::new();
        let scale = x[0];
        boxed.push(Box::new(move |x| x.sin() * scale));
        named["cube"](x[1]) * boxed[0](x[2])
    }
    check!(f, POINT);
}

#[derive(Differentiable)]
struct Neuron {
    weight: f64,
    response: fn(f64) -> f64,
}

#[differentiable]
impl Neuron {
    fn squared(input: f64) -> f64 {
        input * input
    }
    fn with_weight(weight: f64) -> Self {
        Self { weight, response: Self::squared }
    }
    fn at_rest(&self) -> f64 {
        (self.response)(self.weight)
    }
}

#[test]
fn associated_functions_as_values() {
    #[differentiable]
    fn measured(measure: impl Fn(&Neuron) -> f64, neuron: &Neuron) -> f64 {
        measure(neuron)
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        measured(Neuron::at_rest, &Neuron::with_weight(x[0]))
    }
    check!(f, POINT);
}

#[test]
fn a_constant_option_is_given_a_closure_in_a_variable() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (scaled, constant) = (|value: f64| value * x[0], Some(2.0));
        constant.map(scaled).unwrap_or(1.0)
    }
    check!(f, POINT);
}
