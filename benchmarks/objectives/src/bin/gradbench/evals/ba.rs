use objectives::ba::{Camera, Observation, Scene};
use objectives::jacobians::{self, SparseMatrix};
use objectives::vector::Vector;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::unknown_function;
use crate::timing::{Evaluation, Repetition};
use crate::{Result, sizes};

/// Keeps every index of the Jacobian within 32 bits.
const MAX_COUNT: usize = 100_000_000;

#[derive(Deserialize)]
struct Input {
    n: usize,
    m: usize,
    p: usize,
    cam: [f64; 11],
    x: [f64; 3],
    w: f64,
    feat: [f64; 2],
}

pub fn evaluate(function: &str, input: &RawValue) -> Result<Evaluation> {
    let repetition = Repetition::deserialize(input)?;
    let input = Input::deserialize(input)?;
    for (name, count) in [("n", input.n), ("m", input.m), ("p", input.p)] {
        sizes::at_least(name, count, 1)?;
        sizes::below(name, count, MAX_COUNT)?;
    }
    let scene = input.scene();
    match function {
        "objective" => Ok(repetition.time_then(|| scene.errors(), encode_errors)),
        "jacobian" => Ok(repetition.time_then(|| jacobians::ba(&scene), encode_jacobian)),
        _ => unknown_function(function),
    }
}

impl Input {
    fn scene(&self) -> Scene {
        let Self { n, m, p, cam, x, w, feat } = *self;
        let camera = Camera {
            rotation: Vector::new(cam[0], cam[1], cam[2]),
            center: Vector::new(cam[3], cam[4], cam[5]),
            focal_length: cam[6],
            principal_point: [cam[7], cam[8]],
            distortion: [cam[9], cam[10]],
        };
        let observation = |i| Observation { camera: i % n, point: i % m, weight: w, feature: feat };
        Scene {
            cameras: vec![camera; n],
            points: vec![x.into(); m],
            observations: (0..p).map(observation).collect(),
        }
    }
}

fn encode_errors((reprojection, weight): (Vec<[f64; 2]>, Vec<f64>)) -> Value {
    json!({
        "reproj_error": { "elements": reprojection[0], "repeated": reprojection.len() },
        "w_err": { "element": weight[0], "repeated": weight.len() },
    })
}

fn encode_jacobian(matrix: SparseMatrix) -> Value {
    fn abridged<T>(list: &[T]) -> Vec<&T> {
        list.iter().take(30).chain(list.last()).collect()
    }
    json!({
        "rows": abridged(&matrix.row_starts),
        "cols": abridged(&matrix.columns),
        "vals": abridged(&matrix.values),
    })
}
