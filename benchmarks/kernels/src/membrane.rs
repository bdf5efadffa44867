//! Indirect indices and small arrays: the area of a triangle mesh, by its vertices.

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

#[differentiable]
fn edge(positions: &[f64], from: usize, to: usize) -> [f64; 3] {
    let (p, q) = (&positions[3 * from..3 * from + 3], &positions[3 * to..3 * to + 3]);
    [q[0] - p[0], q[1] - p[1], q[2] - p[2]]
}

#[differentiable]
fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[differentiable(wrt(positions))]
fn area(positions: &[f64], triangles: &[[usize; 3]]) -> f64 {
    let mut total = 0.0;
    for &[a, b, c] in triangles {
        let normal = cross(edge(positions, a, b), edge(positions, a, c));
        total += 0.5 * normal.iter().map(|x| x * x).sum::<f64>().sqrt();
    }
    total
}

fn hand_written(positions: &[f64], triangles: &[[usize; 3]]) -> Vec<f64> {
    let mut gradient: Vec<f64> = vec![0.0; positions.len()];
    let (d_vertices, _) = gradient.as_chunks_mut::<3>();
    for &[a, b, c] in triangles {
        let (u, v): ([f64; 3], [f64; 3]) = (edge(positions, a, b), edge(positions, a, c));
        let normal: [f64; 3] = cross(u, v);
        let factor: f64 = 0.5 / normal.iter().map(|x| x * x).sum::<f64>().sqrt();
        let d_normal: [f64; 3] = normal.map(|x| factor * x);
        let (d_u, d_v): ([f64; 3], [f64; 3]) = (cross(v, d_normal), cross(d_normal, u));
        for axis in 0..3 {
            d_vertices[a][axis] -= d_u[axis] + d_v[axis];
            d_vertices[b][axis] += d_u[axis];
            d_vertices[c][axis] += d_v[axis];
        }
    }
    gradient
}

pub struct Membrane {
    positions: Vec<f64>,
    triangles: Vec<[usize; 3]>,
}

impl Kernel for Membrane {
    const NAME: &str = "membrane";

    fn generate(generator: &mut Generator) -> Self {
        let side: usize = 50;
        let corners = (0..side * (side - 1)).filter(|at| at % side != side - 1);
        let halves = |at: usize| [[at, at + 1, at + side], [at + 1, at + side + 1, at + side]];
        Self {
            positions: generator.vector(3 * side * side, -1.0..1.0),
            triangles: corners.flat_map(halves).collect(),
        }
    }

    with_respect_to!(area(positions, triangles));
}
