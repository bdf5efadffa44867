use differentiable::prelude::*;

#[derive(Differentiable)]
struct Point {
    x: f64,
    y: f64,
}

#[differentiable]
fn f(point: Point, x: f64) -> f64 {
    let Point { #[cfg(false)] x, y, .. } = point; //~ cannot differentiate a `cfg` here
    x * y
}

fn main() {}
