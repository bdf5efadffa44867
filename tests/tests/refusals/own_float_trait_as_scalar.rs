use differentiable::prelude::*;

trait Real: Copy {
    fn sin(self) -> Self;
}

#[differentiable(where(F: Scalar))]
fn wave<F: Real>(x: F) -> F {
    x.sin() //~ multiple applicable items
}

fn main() {}
