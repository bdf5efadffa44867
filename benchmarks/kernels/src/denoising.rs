//! A grid with its own `Index`: the total variation of an image and its misfit, by its pixels.

use std::iter::zip;
use std::ops::Index;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

const SIDE: usize = 64;

#[derive(Differentiable)]
struct Image {
    pixels: Vec<f64>,
}

#[differentiable]
impl Index<(usize, usize)> for Image {
    type Output = f64;
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.pixels[row * SIDE + column]
    }
}

#[differentiable(wrt(pixels))]
fn energy(pixels: &[f64], noisy: &[f64]) -> f64 {
    let image = Image { pixels: pixels.to_vec() };
    let mut total: f64 = zip(pixels, noisy).map(|(a, b)| (a - b) * (a - b)).sum();
    for i in 0..SIDE - 1 {
        for j in 0..SIDE - 1 {
            let (down, across) =
                (image[(i + 1, j)] - image[(i, j)], image[(i, j + 1)] - image[(i, j)]);
            total += (down * down + across * across + 0.01).sqrt();
        }
    }
    total
}

fn hand_written(pixels: &[f64], noisy: &[f64]) -> Vec<f64> {
    let mut gradient: Vec<f64> = zip(pixels, noisy).map(|(a, b)| 2.0 * (a - b)).collect();
    for i in 0..SIDE - 1 {
        for at in i * SIDE..(i + 1) * SIDE - 1 {
            let (down, across): (f64, f64) =
                (pixels[at + SIDE] - pixels[at], pixels[at + 1] - pixels[at]);
            let factor: f64 = (down * down + across * across + 0.01).sqrt().recip();
            gradient[at] -= factor * (down + across);
            gradient[at + 1] += factor * across;
            gradient[at + SIDE] += factor * down;
        }
    }
    gradient
}

pub struct Denoising {
    pixels: Vec<f64>,
    noisy: Vec<f64>,
}

impl Kernel for Denoising {
    const NAME: &str = "denoising";

    fn generate(generator: &mut Generator) -> Self {
        let [pixels, noisy] = [(); 2].map(|()| generator.vector(SIDE * SIDE, 0.0..1.0));
        Self { pixels, noisy }
    }

    with_respect_to!(energy(pixels, noisy));
}
