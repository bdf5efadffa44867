//! Workloads for the passes that the kernels do not show. Compare runs with different `DIFFERENTIABLE_PASSES`.

use crate::memory::with_peak;
use differentiable::prelude::*;
use harness::{Generator, best_seconds, run, units};
use std::hint::black_box;

#[differentiable]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Short-range repulsion between points on a line.
#[differentiable]
fn cut_off_pairs(x: &[f64]) -> f64 {
    let mut energy: f64 = 0.0;
    for i in 0..x.len() {
        for j in 0..i {
            let distance: f64 = (x[i] - x[j]).abs();
            if distance < 0.02 {
                energy += (0.02 - distance).powi(2);
            }
        }
    }
    energy
}

/// Power iteration on a diagonal matrix, with two new vectors in each step.
#[differentiable]
fn power_iteration(diagonal: &[f64]) -> f64 {
    let mut v: Vec<f64> = vec![1.0; diagonal.len()];
    for _ in 0..200 {
        let product: Vec<f64> = diagonal.iter().zip(&v).map(|(d, v)| d * v).collect();
        let length: f64 = dot(&product, &product).sqrt();
        for i in 0..v.len() {
            v[i] = product[i] / length;
        }
    }
    dot(&v, diagonal)
}

#[derive(Differentiable)]
struct Image {
    pixels: Vec<f64>,
    width: usize,
}

#[differentiable]
impl Image {
    fn at(&self, row: usize, column: usize) -> f64 {
        self.pixels[row * self.width + column]
    }

    /// The sum of the squared differences between neighbouring rows.
    fn roughness(&self) -> f64 {
        let mut sum: f64 = 0.0;
        for row in 1..self.pixels.len() / self.width {
            for column in 0..self.width {
                let step: f64 = self.at(row, column) - self.at(row - 1, column);
                sum += step * step;
            }
        }
        sum
    }
}

/// The moment of inertia of points about a centre.
#[differentiable]
fn inertia(points: &[[f64; 3]], centre: [f64; 3]) -> f64 {
    let mut sum: f64 = 0.0;
    for point in points {
        for axis in 0..3 {
            sum += (point[axis] - centre[axis]) * (point[axis] - centre[axis]);
        }
    }
    sum
}

/// The chance of the first of three states, after a step of a Markov chain for each rate.
#[differentiable]
fn markov_chain(rates: &[f64]) -> f64 {
    let mut chances: [f64; 3] = [1.0, 0.0, 0.0];
    for &rate in rates {
        let stay: f64 = 1.0 - rate;
        let step: [[f64; 3]; 3] = [[stay, rate, 0.0], [0.0, stay, rate], [0.5, 0.0, 0.5]];
        let mut next: [f64; 3] = [0.0; 3];
        for from in 0..3 {
            for to in 0..3 {
                next[to] += chances[from] * step[from][to];
            }
        }
        chances = next;
    }
    chances[0]
}

pub fn report() {
    let x: Vec<f64> = Generator::default().vector(1000, 0.0..1.0);
    let row = |name: &str, gradient: &(dyn Fn(&[f64]) -> Vec<f64> + Sync)| {
        let (_, peak) = with_peak(|| gradient(&x));
        let seconds: f64 = best_seconds(&[run(|| gradient(black_box(&x)))])[0];
        println!("| {name} | {} | {} |", units::time(seconds), units::memory(peak));
    };
    println!("\n| Gradient | Time | Peak memory |\n|---|---|---|");
    row("cut_off_pairs", &|x| gradient!(at: x, in: cut_off_pairs));
    row("power_iteration", &|x| gradient!(at: x, in: power_iteration));
    let image = Image { pixels: x.repeat(200), width: x.len() };
    row("roughness", &|_| gradient!(at: &image, in: |image| image.roughness()).pixels);
    let points: Vec<[f64; 3]> = x.windows(3).map(|it| [it[0], it[1], it[2]]).collect();
    row("inertia", &|_| gradient!(at: &points[..], in: |it| inertia(it, [0.5; 3])).concat());
    row("markov_chain", &|x| gradient!(at: x, in: markov_chain));
}
