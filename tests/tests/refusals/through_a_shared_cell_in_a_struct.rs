use differentiable::prelude::*;

use std::{cell::Cell, rc::Rc};

struct Stop(Rc<Cell<f64>>);

impl Stop {
    fn improved(&self, loss: f64) -> bool {
        loss < self.0.replace(loss)
    }
}

#[differentiable(wrt(x))]
fn f(x: f64, stop: &Stop) -> f64 {
    if stop.improved(x) { stop.0.get() } else { x } //~ into a cell
}

fn main() {}
