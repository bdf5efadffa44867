//! The loss of an LSTM with diagonal weights that predicts each element of a sequence.

use differentiable::prelude::*;

#[derive(Clone, Debug, Differentiable)]
pub struct Model {
    pub layers: Vec<Layer>,
    pub input_weights: Vec<f64>,
    pub output_weights: Vec<f64>,
    pub output_biases: Vec<f64>,
}

/// Each field holds four blocks: the forget, input and output gates, then the candidate.
#[derive(Clone, Debug, Differentiable)]
pub struct Layer {
    pub weights: Vec<f64>,
    pub biases: Vec<f64>,
}

/// What one layer carries from step to step.
#[derive(Clone, Debug, Differentiable)]
pub struct State {
    pub hidden: Vec<f64>,
    pub cell: Vec<f64>,
}

/// The mean cross-entropy of the predictions. The sequence has at least two elements.
#[differentiable(wrt(model))]
pub fn loss(model: &Model, initial_states: &[State], sequence: &[Vec<f64>]) -> f64 {
    let mut states = initial_states.to_vec();
    let mut total = 0.0;
    for t in 1..sequence.len() {
        let logits = model.predict(&mut states, &sequence[t - 1]);
        let sum: f64 = logits.iter().map(|logit| logit.exp()).sum();
        // The 2 is part of ADBench's definition.
        let normalizer = (2.0 + sum).ln();
        for (target, logit) in sequence[t].iter().zip(&logits) {
            total += target * (logit - normalizer);
        }
    }
    -total / (model.input_weights.len() * (sequence.len() - 1)) as f64
}

#[differentiable]
impl Model {
    fn predict(&self, states: &mut [State], input: &[f64]) -> Vec<f64> {
        let mut signal: Vec<f64> =
            input.iter().zip(&self.input_weights).map(|(x, weight)| x * weight).collect();
        for (layer, state) in self.layers.iter().zip(states) {
            layer.step(state, &mut signal);
        }
        (0..signal.len())
            .map(|i| signal[i] * self.output_weights[i] + self.output_biases[i])
            .collect()
    }
}

#[differentiable]
impl Layer {
    /// Replaces `signal`, the layer's input, with its output.
    fn step(&self, state: &mut State, signal: &mut [f64]) {
        let width = signal.len();
        for (i, value) in signal.iter_mut().enumerate() {
            let (input, hidden) = (*value, state.hidden[i]);
            let forget_gate = sigmoid(self.affine(i, input));
            let input_gate = sigmoid(self.affine(width + i, hidden));
            let output_gate = sigmoid(self.affine(2 * width + i, input));
            let candidate = self.affine(3 * width + i, hidden).tanh();
            state.cell[i] = state.cell[i] * forget_gate + input_gate * candidate;
            state.hidden[i] = output_gate * state.cell[i].tanh();
            *value = state.hidden[i];
        }
    }

    fn affine(&self, unit: usize, x: f64) -> f64 {
        x * self.weights[unit] + self.biases[unit]
    }
}

#[differentiable]
fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}
