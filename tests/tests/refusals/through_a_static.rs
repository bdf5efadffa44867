use differentiable::prelude::*;

static mut LAST: f64 = 0.0;

#[differentiable]
fn remembered(x: f64) -> f64 {
    unsafe { LAST = x }; //~ a derivative would be lost in `LAST`
    unsafe { LAST }
}

fn main() {}
