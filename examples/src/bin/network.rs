//! Trains a small neural network, built from plain structs, with Adam.
//!
//! Run with `cargo run --release --bin network`.

use differentiable::prelude::*;
use examples::{Series, plot};
use rand::{Rng, SeedableRng, rngs::StdRng};
use std::error::Error;

#[derive(Differentiable)]
struct Neuron {
    weights: Vec<f64>,
    bias: f64,
}

#[derive(Differentiable)]
struct Network {
    hidden: Vec<Vec<Neuron>>,
    output: Neuron,
}

#[differentiable]
impl Neuron {
    fn respond(&self, inputs: &[f64]) -> f64 {
        self.bias + self.weights.iter().zip(inputs).map(|(w, x)| w * x).sum::<f64>()
    }
}

#[differentiable]
impl Network {
    fn predict(&self, input: f64) -> f64 {
        let mut signal = vec![input];
        for layer in &self.hidden {
            signal = layer.iter().map(|neuron| neuron.respond(&signal).tanh()).collect();
        }
        self.output.respond(&signal)
    }

    #[differentiable(wrt(self))]
    fn loss(&self, samples: &[(f64, f64)]) -> f64 {
        let total: f64 = samples.iter().map(|&(x, y)| (self.predict(x) - y).powi(2)).sum();
        total / samples.len() as f64
    }
}

fn random_network(width: usize) -> Network {
    let mut random = StdRng::seed_from_u64(1);
    let mut neuron = |inputs: usize| {
        let mut draw = || random.random_range(-1.0..1.0) / (inputs as f64).sqrt();
        Neuron { weights: (0..inputs).map(|_| draw()).collect(), bias: draw() }
    };
    let hidden = [1, width].map(|inputs| (0..width).map(|_| neuron(inputs)).collect());
    Network { hidden: hidden.into(), output: neuron(width) }
}

fn train(samples: &[(f64, f64)]) -> Network {
    let mut network = random_network(8);
    let (mut mean, mut square) = (network.zero_tangent(), network.zero_tangent());
    for step in 1..=1000 {
        let (loss, gradient) = value_with_gradient!(at: &network, in: |net| net.loss(samples));
        mean = mean.zip_tangent(&gradient, |m: f64, g| 0.9 * m + 0.1 * g);
        square = square.zip_tangent(&gradient, |v: f64, g| 0.999 * v + 0.001 * g * g);
        let unbiasing = (1.0 - 0.999_f64.powi(step)).sqrt() / (1.0 - 0.9_f64.powi(step));
        let rate = 0.04 * 0.998_f64.powi(step) * unbiasing;
        network.move_by(&mean.zip_tangent(&square, |m: f64, v| -rate * m / (v.sqrt() + 1e-8)));
        if step % 100 == 0 {
            println!("step {step:4}  loss {loss:.3e}");
        }
    }
    network
}

fn target(x: f64) -> f64 {
    (3.0 * x).sin() * (-0.3 * x * x).exp()
}

/// `function` at evenly spaced points from -2 to 2.
fn sample(function: impl Fn(f64) -> f64, intervals: u32) -> Vec<(f64, f64)> {
    let inputs = (0..=intervals).map(|i| 4.0 * f64::from(i) / f64::from(intervals) - 2.0);
    inputs.map(|x| (x, function(x))).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let samples = sample(target, 24);
    let network = train(&samples);
    let curve = sample(|x| network.predict(x), 200);
    let series = [Series::Line("network", curve), Series::Dots("training samples", samples)];
    plot("network", "A network trained with Adam", ["input", "output"], &series)
}

#[test]
fn learns_the_curve_between_its_samples() {
    let network = train(&sample(target, 24));
    for (x, y) in sample(target, 101) {
        assert!((network.predict(x) - y).abs() < 0.03, "at {x}");
    }
}
