use differentiable::prelude::*;

#[derive(Differentiable)]
struct Squares(f64);

#[differentiable]
impl Iterator for Squares {
    type Item = f64;
    fn next(&mut self) -> Option<f64> {
        self.0 *= self.0;
        Some(self.0)
    }
    fn nth(&mut self, _: usize) -> Option<f64> { //~ calls only `next`
        self.next()
    }
}

fn main() {}
