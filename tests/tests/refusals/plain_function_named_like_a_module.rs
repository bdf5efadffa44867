use differentiable::prelude::*;

mod kelvin {
    pub fn kelvin(celsius: f64) -> f64 {
        celsius + 273.15
    }
}
use kelvin::kelvin;

#[differentiable]
fn pressure(celsius: f64) -> f64 {
    8.314 * kelvin(celsius) //~ `kelvin` has no derivative
}

fn main() {}
