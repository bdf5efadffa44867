use differentiable::prelude::*;

#[differentiable]
fn total(values: Vec<f64>) -> f64 {
    values[0] * values[1]
}

#[differentiable]
fn consumed(x: &[f64]) -> f64 {
    let mut batch = vec![x[0], x[1]];
    let job = || total(batch);
    batch = vec![x[2], x[3]]; //~ unless_the_closure_is_move
    job() + total(batch)
}

#[differentiable]
fn swapped(x: &[f64]) -> f64 {
    let (mut old, mut new) = x.split_at(2);
    let at = |i: usize| old[i];
    std::mem::swap(&mut old, &mut new); //~ also borrowed
    at(0) * at(1) + old[0]
}

#[differentiable]
fn advance(rest: &mut &[f64]) -> usize {
    *rest = &rest[1..];
    0
}

#[differentiable]
fn indexed(mut rest: &[f64]) -> f64 {
    let head = rest[..2][advance(&mut rest)]; //~ also borrowed
    head * rest[0]
}

fn main() {}
