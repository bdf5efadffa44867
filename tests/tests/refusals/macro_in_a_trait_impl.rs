use differentiable::prelude::*;

#[differentiable]
trait Activation {
    fn apply(&self, x: f64) -> f64 {
        x
    }
}

#[derive(Differentiable)]
struct Square;

macro_rules! square {
    () => {
        fn apply(&self, x: f64) -> f64 {
            x * x
        }
    };
}

#[differentiable]
impl Activation for Square {
    square!(); //~ an item that a macro writes
}

fn main() {}
