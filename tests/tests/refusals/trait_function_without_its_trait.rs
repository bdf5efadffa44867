use differentiable::prelude::*;

#[differentiable]
trait Activation {
    fn apply(x: f64) -> f64;
}

#[derive(Differentiable)]
struct Tanh;

#[differentiable]
impl Activation for Tanh {
    fn apply(x: f64) -> f64 {
        x.tanh()
    }
}

#[differentiable]
fn neuron(x: f64) -> f64 {
    Tanh::apply(x) //~ multiple applicable items
}

fn main() {}
