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

#[differentiable] //~ whose field is no `Vec`
impl std::ops::Deref for Screen {
    type Target = [f64];
    fn deref(&self) -> &[f64] {
        self.0.as_slice()
    }
}

fn main() {}
