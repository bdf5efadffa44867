use differentiable::prelude::*;
use std::cell::Cell;

struct Memo {
    last: Cell<f64>,
}

impl Memo {
    fn changed(&self, value: f64) -> bool {
        self.last.replace(value) != value
    }
}

#[differentiable(wrt(x))]
fn remembered(x: f64, memo: &Memo) -> f64 {
    if memo.changed(x) { memo.last.get() } else { x } //~ puts a float into a cell
}

fn main() {}
