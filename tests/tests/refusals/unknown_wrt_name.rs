use differentiable::prelude::*;

#[differentiable(wrt(raduis))] //~ `area` has no such parameter
fn area(radius: f64) -> f64 {
    radius * radius
}

fn main() {}
