//! Functions of linear cost. Most lend a large value to a cheap call again and again, which is
//! quadratic if the derivative copies, clears or compares all that is lent.

use std::collections::VecDeque;

use differentiable::prelude::*;

pub struct Workload {
    pub name: &'static str,
    pub function: fn(&[f64]) -> f64,
    pub gradient: fn(&[f64]) -> Vec<f64>,
}

macro_rules! workloads {
    ($($function:ident),*) => {
        [$(Workload {
            name: stringify!($function),
            function: $function,
            gradient: |x| gradient!(at: x, in: $function),
        }),*]
    };
}

pub const ALL: &[Workload] = &workloads![
    overlapping_arguments,
    slice_getter,
    element_setter,
    changing_window,
    early_exit,
    long_zip,
    captured_vector,
    moved_vector,
    growing_vector,
    halving,
    queue
];

#[differentiable]
fn neighbor_product(a: &[f64], b: &[f64], i: usize) -> f64 {
    a[i] * b[i - 1]
}

#[differentiable]
fn overlapping_arguments(x: &[f64]) -> f64 {
    let v = x.to_vec();
    let mut total = 0.0;
    for i in 1..v.len() {
        total += neighbor_product(&v, &v, i);
    }
    total
}

#[derive(Differentiable)]
struct Series {
    values: Vec<f64>,
}

#[differentiable]
impl Series {
    fn values(&self) -> &[f64] {
        &self.values
    }

    fn relax(&mut self, i: usize) {
        self.values[i] *= 1.0 - self.values[i - 1];
    }
}

#[differentiable]
fn slice_getter(x: &[f64]) -> f64 {
    let series = Series { values: x.to_vec() };
    let mut total = 0.0;
    for i in 1..x.len() {
        total += series.values()[i] * series.values()[i - 1];
    }
    total
}

#[differentiable]
fn element_setter(x: &[f64]) -> f64 {
    let mut series = Series { values: x.to_vec() };
    for i in 1..x.len() {
        series.relax(i);
    }
    series.values().iter().sum()
}

#[differentiable]
#[allow(clippy::needless_range_loop, reason = "indexing the whole vector is what is measured")]
fn window_energy(v: &[f64], start: usize) -> f64 {
    let mut energy = 0.0;
    for i in start..start + 3 {
        energy += v[i] * v[i];
    }
    energy
}

/// A short loop reads a vector that changes between calls.
#[differentiable]
fn changing_window(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    for i in 3..v.len() {
        v[i] += 0.05 * window_energy(&v, i - 3);
    }
    v.iter().sum()
}

#[differentiable]
fn energy_up_to(v: &[f64], limit: f64) -> f64 {
    let mut energy = 0.0;
    for value in v {
        energy += value * value;
        if energy > limit {
            break;
        }
    }
    energy
}

/// A loop over a long slice ends after a few elements.
#[differentiable]
fn early_exit(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    for i in 0..v.len() {
        v[i] = energy_up_to(&v[i..], 1.0);
    }
    v.iter().sum()
}

/// A long slice is zipped with a short one.
#[differentiable]
fn long_zip(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    for i in 0..v.len() {
        v[i] = v[i..].iter().zip(&x[..3]).map(|(a, b)| a * b).sum();
    }
    v.iter().sum()
}

#[differentiable]
fn captured_vector(x: &[f64]) -> f64 {
    let v = x.to_vec();
    let product = |i: usize| v[i] * v[i - 1];
    (1..v.len()).map(product).sum()
}

#[differentiable]
fn relaxed(mut v: Vec<f64>, i: usize) -> Vec<f64> {
    v[i] *= 1.0 - v[i - 1];
    v
}

#[differentiable]
fn moved_vector(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    for i in 1..x.len() {
        v = relaxed(v, i);
    }
    v.iter().sum()
}

#[differentiable]
fn growing_vector(x: &[f64]) -> f64 {
    let mut v = vec![0.5; 3];
    for value in x {
        let next = value + 0.05 * window_energy(&v, v.len() - 3);
        v.push(next);
    }
    v.iter().sum()
}

#[differentiable]
fn halving(x: &[f64]) -> f64 {
    if x.len() == 1 {
        return x[0];
    }
    let (left, right) = x.split_at(x.len() / 2);
    halving(left).hypot(halving(right))
}

#[differentiable]
fn queue(x: &[f64]) -> f64 {
    let mut queue = VecDeque::new();
    for &value in x {
        queue.push_back(value);
    }
    for _ in 0..x.len() {
        if let Some(front) = queue.pop_front() {
            queue.push_back(front * front);
        }
    }
    queue.iter().sum()
}
