use differentiable::prelude::*;

macro_rules! squared {
    ($x:expr) => {
        $x * $x
    };
}

#[differentiable]
fn energy(speed: f64) -> f64 {
    0.5 * squared!(speed) //~ cannot differentiate inside the macro `squared!`
}

fn main() {}
