use differentiable::prelude::*;

#[differentiable]
fn counted<T: Scalar>(x: T) -> T {
    let mut calls = 0;
    let slope = gradient!(at: x, in: |y: T| { calls += 1; y * y }); //~ closure changes `calls`
    slope * T::from(calls).unwrap()
}

fn main() {}
