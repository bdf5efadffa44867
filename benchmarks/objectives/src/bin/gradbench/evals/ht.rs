use differentiable::Matrix;
use objectives::ht::{BONES, Bone, Hand, Measurement, POSE_LENGTH, Transform, Vertex, residuals};
use objectives::jacobians;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::unknown_function;
use crate::timing::{Evaluation, Repetition};
use crate::{Result, sizes};

#[derive(Deserialize)]
struct Input {
    theta: [f64; POSE_LENGTH],
    us: Vec<[f64; 2]>,
    data: Data,
}

#[derive(Deserialize)]
struct Data {
    model: Model,
    points: Vec<[f64; 3]>,
    correspondences: Vec<usize>,
}

#[derive(Deserialize)]
struct Model {
    parents: [isize; BONES],
    base_relatives: [Transform; BONES],
    inverse_base_absolutes: [Transform; BONES],
    base_positions: Vec<[f64; 4]>,
    weights: Vec<Vec<f64>>,
    triangles: Vec<[usize; 3]>,
    is_mirrored: bool,
}

pub fn evaluate(function: &str, input: &RawValue) -> Result<Evaluation> {
    let repetition = Repetition::deserialize(input)?;
    let input = Input::deserialize(input)?;
    input.check()?;
    let Input { theta, us, data } = input;
    let (measurements, hand) = (&data.measurements(), &data.model.into_hand());
    match function {
        "objective" => Ok(repetition.time(|| residuals(&theta, &us, hand, measurements))),
        "jacobian" => {
            Ok(repetition.time_then(|| jacobians::ht(&theta, &us, hand, measurements), encode))
        }
        _ => unknown_function(function),
    }
}

impl Input {
    fn check(&self) -> Result<()> {
        let Data { model, points, correspondences } = &self.data;
        let vertices = model.base_positions.len();
        sizes::matrix("weights", &model.weights, vertices, BONES)?;
        sizes::length("correspondences", correspondences, points.len())?;
        if !self.us.is_empty() {
            sizes::length("us", &self.us, points.len())?;
        }
        for (bone, &parent) in model.parents.iter().enumerate() {
            if !(-1..bone as isize).contains(&parent) {
                return Err(
                    format!("the parent of bone {bone} must be an earlier one or -1").into()
                );
            }
        }
        for &corner in model.triangles.as_flattened() {
            sizes::below("a corner of a triangle", corner, vertices)?;
        }
        let targets = if self.us.is_empty() { vertices } else { model.triangles.len() };
        correspondences.iter().try_for_each(|&c| sizes::below("a correspondence", c, targets))
    }
}

impl Data {
    fn measurements(&self) -> Vec<Measurement> {
        let pairs = self.points.iter().zip(&self.correspondences);
        pairs.map(|(&point, &target)| Measurement { point: point.into(), target }).collect()
    }
}

impl Model {
    fn into_hand(self) -> Hand {
        let bones = (0..BONES).map(|b| Bone {
            parent: self.parents[b].try_into().ok(),
            rest: self.base_relatives[b],
            inverse_rest: self.inverse_base_absolutes[b],
        });
        let vertices = self.base_positions.into_iter().zip(self.weights);
        Hand {
            bones: bones.collect(),
            vertices: vertices.map(|(rest, weights)| Vertex { rest, weights }).collect(),
            triangles: self.triangles,
            is_mirrored: self.is_mirrored,
        }
    }
}

fn encode(jacobian: Matrix<f64>) -> Vec<Vec<f64>> {
    (0..jacobian.rows()).map(|row| jacobian.row(row).to_vec()).collect()
}
