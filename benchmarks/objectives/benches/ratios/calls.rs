//! Spellings that cost a call for each element, against the loops that they stand for.

use differentiable::prelude::*;
use harness::{Generator, Table, run};

#[differentiable]
fn cubes(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x * x).sum()
}

#[differentiable]
fn sum_of(term: impl Fn(f64) -> f64, x: &[f64]) -> f64 {
    x.iter().map(|&x| term(x)).sum()
}

#[differentiable]
fn cubes_by_argument(x: &[f64]) -> f64 {
    sum_of(|x| x * x * x, x)
}

#[differentiable]
fn cubes_by_chain(x: &[f64]) -> f64 {
    let (left, right) = x.split_at(x.len() / 2);
    left.iter().chain(right).map(|x| x * x * x).sum()
}

pub fn compare(table: &mut Table) {
    let x: &[f64] = &Generator::default().vector(10_000, -1.0..1.0);
    let fused = || run(|| gradient!(at: x, in: cubes));
    table.row("closure argument", &[fused(), run(|| gradient!(at: x, in: cubes_by_argument))]);
    table.row("chain", &[fused(), run(|| gradient!(at: x, in: cubes_by_chain))]);
}
