//! Tangents and pullbacks can move to other threads.

use differentiable::prelude::*;
use std::collections::{BTreeMap, VecDeque};
use std::{rc::Rc, thread};

#[derive(Differentiable)]
struct Model {
    weights: Vec<f64>,
    shared: Rc<f64>,
    history: VecDeque<f64>,
    table: BTreeMap<u8, f64>,
}

fn model() -> Model {
    let (history, table) = ([5.0].into(), [(1, 7.0)].into());
    Model { weights: vec![1.0, 2.0], shared: Rc::new(3.0), history, table }
}

#[differentiable]
fn power(x: f64, n: u32) -> f64 {
    if n == 0 { 1.0 } else { x * power(x, n - 1) }
}

#[differentiable]
fn loss(model: &Model) -> f64 {
    let mut squares = Vec::new();
    for weight in &model.weights {
        squares.push(power(*weight, 2));
    }
    squares.sort_by(f64::total_cmp);
    let scaled = squares.iter().map(|square| square * *model.shared);
    scaled.sum::<f64>() + model.history[0] * model.table[&1]
}

const GRADIENT: [f64; 5] = [6.0, 12.0, 5.0, 7.0, 5.0];

#[test]
fn a_tangent_is_send_and_sync_even_if_its_value_is_not() {
    let gradient = thread::spawn(|| gradient!(at: &model(), in: loss)).join().unwrap();
    thread::scope(|scope| {
        scope.spawn(|| assert_eq!(gradient.flatten_tangent::<f64>(), GRADIENT));
    });
}

#[test]
fn a_pullback_outlives_its_thread_and_its_input() {
    let pullback = thread::spawn(|| pullback!(at: &model(), in: loss)).join().unwrap();
    assert_eq!(pullback(1.0).flatten_tangent::<f64>(), GRADIENT);
    let again = thread::spawn(move || pullback(1.0)).join().unwrap();
    assert_eq!(again.flatten_tangent::<f64>(), GRADIENT);
}
