use differentiable::prelude::*;
use std::cell::Cell;

struct Log(Cell<f64>);

impl std::ops::Mul<f64> for &Log {
    type Output = bool;
    fn mul(self, term: f64) -> bool {
        self.0.set(term);
        true
    }
}

#[differentiable]
fn f(x: f64) -> f64 {
    let log = Log(Cell::new(0.0));
    if &log * x { log.0.get() } else { x } //~ puts a float into a cell
}

fn main() {}
