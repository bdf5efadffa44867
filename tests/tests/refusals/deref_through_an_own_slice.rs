use differentiable::prelude::*;

#[derive(Differentiable)]
struct Buffers {
    front: Vec<f64>,
    back: Vec<f64>,
}

impl Buffers {
    fn as_slice(&self) -> &[f64] {
        &self.back
    }
}

#[derive(Differentiable)]
struct Screen(Buffers);

#[differentiable]
impl std::ops::Deref for Screen {
    type Target = [f64]; //~ whose field is no `Vec`
    fn deref(&self) -> &[f64] {
        self.0.as_slice()
    }
}

fn main() {}
