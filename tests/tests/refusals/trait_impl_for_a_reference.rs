use differentiable::prelude::*;

#[differentiable]
trait Norm {
    fn norm(&self) -> f64;
}

#[differentiable]
impl Norm for &f64 { //~ cannot be differentiated for a reference
    fn norm(&self) -> f64 {
        self.abs()
    }
}

fn main() {}
