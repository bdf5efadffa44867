use differentiable::prelude::*;
use std::{cell::Cell, rc::Rc};

#[derive(PartialEq)]
struct Window(Rc<Cell<f64>>);

impl Window {
    fn contains(&self, value: f64) -> bool {
        self.0.set(value);
        value > 0.0
    }
}

#[differentiable]
fn f(x: f64) -> f64 {
    let window = Window(Rc::new(Cell::new(0.0)));
    if window.contains(x) { window.0.get() } else { 0.0 } //~ `contains`
}

fn main() {}
