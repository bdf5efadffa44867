use objectives::gradients;
use objectives::lstm::{Layer, Model, ModelTangentVector, State, loss};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::unknown_function;
use crate::timing::{Evaluation, Repetition};
use crate::{Result, sizes};

#[derive(Deserialize)]
struct Input {
    main_params: Vec<Vec<f64>>,
    extra_params: [Vec<f64>; 3],
    state: Vec<Vec<f64>>,
    sequence: Vec<Vec<f64>>,
}

pub fn evaluate(function: &str, input: &RawValue) -> Result<Evaluation> {
    let repetition = Repetition::deserialize(input)?;
    let input = Input::deserialize(input)?;
    input.check()?;
    let (model, states, sequence) = (&input.model(), &input.states(), &input.sequence);
    match function {
        "objective" => Ok(repetition.time(|| loss(model, states, sequence))),
        "jacobian" => Ok(repetition.time_then(|| gradients::lstm(model, states, sequence), encode)),
        _ => unknown_function(function),
    }
}

impl Input {
    fn check(&self) -> Result<()> {
        let layers = self.main_params.len().div_ceil(2);
        let width = self.extra_params[0].len();
        sizes::at_least("the width of extra_params", width, 1)?;
        sizes::at_least("the length of sequence", self.sequence.len(), 2)?;
        sizes::matrix("main_params", &self.main_params, 2 * layers, 4 * width)?;
        sizes::matrix("extra_params", &self.extra_params, 3, width)?;
        sizes::matrix("state", &self.state, 2 * layers, width)?;
        sizes::matrix("sequence", &self.sequence, self.sequence.len(), width)
    }

    fn model(&self) -> Model {
        let layers = self
            .main_params
            .chunks(2)
            .map(|rows| Layer { weights: rows[0].clone(), biases: rows[1].clone() })
            .collect();
        let [input_weights, output_weights, output_biases] = self.extra_params.clone();
        Model { layers, input_weights, output_weights, output_biases }
    }

    fn states(&self) -> Vec<State> {
        self.state
            .chunks(2)
            .map(|rows| State { hidden: rows[0].clone(), cell: rows[1].clone() })
            .collect()
    }
}

fn encode(gradient: ModelTangentVector) -> Vec<f64> {
    let main = gradient.layers.into_iter().flat_map(|layer| [layer.weights, layer.biases]);
    let extra = [gradient.input_weights, gradient.output_weights, gradient.output_biases];
    main.chain(extra).flatten().collect()
}
