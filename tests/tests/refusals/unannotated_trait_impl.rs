use differentiable::prelude::*;

#[differentiable(required)]
trait Potential {
    fn energy(&self, x: f64) -> f64 {
        x * x
    }
}

#[derive(Differentiable)]
struct Well;

impl Potential for Well {} //~ add_the_differentiable_attribute_to_this_impl

fn main() {}
