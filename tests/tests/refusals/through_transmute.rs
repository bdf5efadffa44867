use differentiable::prelude::*;

#[differentiable]
fn first(pair: (f64, f64)) -> f64 {
    let array: [f64; 2] = unsafe { std::mem::transmute(pair) }; //~ `transmute` has no derivative
    array[0]
}

fn main() {}
