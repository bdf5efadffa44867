use differentiable::prelude::*;

#[derive(Differentiable)]
struct Point(f64);

#[differentiable]
impl Clone for Point { //~ an impl of `Clone` cannot be differentiated
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

fn main() {}
