use differentiable::prelude::*;

#[derive(Differentiable)]
struct Disc(f64);

#[differentiable]
impl Disc {
    fn area(&self) -> f64 {
        self.0 * self.0
    }
}

trait Extension {
    fn area(self) -> f64;
}

impl Extension for Disc {
    fn area(self) -> f64 {
        3.0 * self.0 * self.0
    }
}

#[differentiable]
fn f(disc: Disc) -> f64 {
    disc.area() //~ multiple applicable items
}

fn main() {}
