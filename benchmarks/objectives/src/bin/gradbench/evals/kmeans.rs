use objectives::kmeans::{cost, newton_direction};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::unknown_function;
use crate::timing::{Evaluation, Repetition};
use crate::{Result, sizes};

#[derive(Deserialize)]
struct Input {
    points: Vec<Vec<f64>>,
    centroids: Vec<Vec<f64>>,
}

pub fn evaluate(function: &str, input: &RawValue) -> Result<Evaluation> {
    let Input { points, centroids } = Input::deserialize(input)?;
    let repetition = Repetition::deserialize(input)?;
    sizes::at_least("the length of centroids", centroids.len(), 1)?;
    let dimension = centroids[0].len();
    sizes::matrix("centroids", &centroids, centroids.len(), dimension)?;
    sizes::matrix("points", &points, points.len(), dimension)?;
    match function {
        "cost" => Ok(repetition.time(|| cost(&centroids, &points))),
        "dir" => Ok(repetition.time(|| newton_direction(&centroids, &points))),
        _ => unknown_function(function),
    }
}
