use differentiable::prelude::*;

struct Point(f64);

impl Point {
    #[differentiable]
    fn new(x: f64) -> Self { //~ put `#[differentiable]` on the `impl`
        Self(x)
    }
}

fn main() {}
