use differentiable::prelude::*;

#[derive(Differentiable)]
struct Frozen(f64);

#[differentiable]
impl Clone for Frozen {
    fn clone(&self) -> Self {
        Frozen(without_derivative(self.0)) //~ in a `Clone`
    }
}

fn main() {}
