use differentiable::prelude::*;

struct Units;

impl Units {
    fn metres(feet: f64) -> f64 {
        0.3048 * feet
    }
}

#[differentiable]
fn height(feet: f64) -> f64 {
    Units::metres(feet) //~ `metres` has no derivative
}

fn main() {}
