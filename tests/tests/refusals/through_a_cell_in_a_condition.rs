use differentiable::prelude::*;
use std::cell::Cell;

fn is_record(best: &Cell<f64>, score: f64) -> bool {
    best.replace(score) < score
}

#[differentiable]
fn best_score(x: f64) -> f64 {
    let best = Cell::new(0.0);
    if is_record(&best, x * x) { best.get() } else { x } //~ `is_record` has no derivative
}

fn main() {}
