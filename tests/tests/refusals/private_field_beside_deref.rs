use differentiable::prelude::*;

#[derive(Differentiable)]
struct Inner {
    pub gain: f64,
}

#[derive(Differentiable)]
struct Outer {
    gain: f64, //~ derefs to a field of the same name
    inner: Inner,
}

impl std::ops::Deref for Outer {
    type Target = Inner;
    fn deref(&self) -> &Inner {
        &self.inner
    }
}

fn main() {}
