use differentiable::prelude::*;

#[derive(Differentiable)]
struct Path(f64);

#[differentiable(vjp = length_vjp)]
fn length(scale: f64, path: &Path) -> f64 { //~ named like one of std's
    scale * path.0
}

fn length_vjp(scale: f64, path: &Path) -> (f64, impl Fn(f64) -> f64 + use<>) {
    let unscaled = path.0;
    (scale * unscaled, move |seed| seed * unscaled)
}

fn main() {}
