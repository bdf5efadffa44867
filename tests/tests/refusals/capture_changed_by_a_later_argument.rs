use differentiable::prelude::*;

#[differentiable]
fn apply(f: impl Fn(f64) -> f64, x: f64) -> f64 {
    f(x)
}

#[differentiable]
fn double(time: &mut f64) -> f64 {
    *time *= 2.0;
    *time
}

#[differentiable]
fn f(mut time: f64) -> f64 {
    apply(move |v| v * time, double(&mut time)) //~ copies what a later argument changes
}

fn main() {}
