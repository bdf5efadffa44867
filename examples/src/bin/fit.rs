//! Fits a damped oscillation to samples of it, by gradient descent.
//!
//! Run with `cargo run --release --bin fit`.

use differentiable::prelude::*;

#[derive(Clone, Debug, Differentiable)]
struct Oscillation {
    amplitude: f64,
    damping: f64,
    frequency: f64,
    phase: f64,
}

#[differentiable]
impl Oscillation {
    fn position(&self, time: f64) -> f64 {
        self.amplitude * (-self.damping * time).exp() * (self.frequency * time + self.phase).cos()
    }
}

struct Sample {
    time: f64,
    position: f64,
}

#[differentiable(wrt(model))]
fn mean_squared_error(model: &Oscillation, samples: &[Sample]) -> f64 {
    let mut total = 0.0;
    for sample in samples {
        total += (model.position(sample.time) - sample.position).powi(2);
    }
    total / samples.len() as f64
}

fn fit(samples: &[Sample]) -> Oscillation {
    let learning_rate = 0.2;
    let mut model = Oscillation { amplitude: 1.0, damping: 0.2, frequency: 2.5, phase: 0.0 };
    for step in 0..=1000 {
        let (loss, gradient) =
            value_with_gradient!(at: &model, in: |model| mean_squared_error(model, samples));
        if step % 100 == 0 {
            println!("step {step:4}  loss {loss:.3e}");
        }
        model.move_by(&(gradient * -learning_rate));
    }
    model
}

const TRUTH: Oscillation = Oscillation { amplitude: 2.0, damping: 0.5, frequency: 3.0, phase: 0.4 };

fn measure(oscillation: &Oscillation) -> Vec<Sample> {
    (0..100)
        .map(|i| f64::from(i) * 0.04)
        .map(|time| Sample { time, position: oscillation.position(time) })
        .collect()
}

fn main() {
    let fitted = fit(&measure(&TRUTH));
    println!("fitted {fitted:.4?}");
    println!("truth  {TRUTH:.4?}");
}

#[test]
fn recovers_the_parameters_behind_the_samples() {
    let fitted = fit(&measure(&TRUTH));
    let errors = [
        fitted.amplitude - TRUTH.amplitude,
        fitted.damping - TRUTH.damping,
        fitted.frequency - TRUTH.frequency,
        fitted.phase - TRUTH.phase,
    ];
    assert!(errors.iter().all(|error| error.abs() < 1e-6), "{fitted:?}");
}
