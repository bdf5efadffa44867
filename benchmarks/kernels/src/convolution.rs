//! Four nested loops with computed indices: the energy of a filtered and rectified image, by the filter.

use std::iter::zip;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

const SIDE: usize = 64;
const WIDTH: usize = 5;

#[differentiable(wrt(filter))]
fn response(filter: &[f64], image: &[f64], row: usize, column: usize) -> f64 {
    let mut sum = 0.0;
    for i in 0..WIDTH {
        for j in 0..WIDTH {
            sum += filter[i * WIDTH + j] * image[(row + i) * SIDE + column + j];
        }
    }
    sum
}

#[differentiable(wrt(filter))]
fn energy(filter: &[f64], image: &[f64]) -> f64 {
    let mut total = 0.0;
    for row in 0..=SIDE - WIDTH {
        for column in 0..=SIDE - WIDTH {
            total += response(filter, image, row, column).max(0.0).powi(2);
        }
    }
    total
}

fn hand_written(filter: &[f64], image: &[f64]) -> Vec<f64> {
    let mut gradient: Vec<f64> = vec![0.0; filter.len()];
    for row in 0..=SIDE - WIDTH {
        for column in 0..=SIDE - WIDTH {
            let d_response: f64 = 2.0 * response(filter, image, row, column).max(0.0);
            for (i, d_row) in gradient.chunks_exact_mut(WIDTH).enumerate() {
                let pixels: &[f64] = &image[(row + i) * SIDE + column..][..WIDTH];
                zip(d_row, pixels).for_each(|(d, pixel)| *d += d_response * pixel);
            }
        }
    }
    gradient
}

pub struct Convolution {
    filter: Vec<f64>,
    image: Vec<f64>,
}

impl Kernel for Convolution {
    const NAME: &str = "convolution";

    fn generate(generator: &mut Generator) -> Self {
        Self {
            filter: generator.vector(WIDTH * WIDTH, -1.0..1.0),
            image: generator.vector(SIDE * SIDE, -1.0..1.0),
        }
    }

    with_respect_to!(energy(filter, image));
}
