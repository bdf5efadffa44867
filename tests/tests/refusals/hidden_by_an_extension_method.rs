use differentiable::prelude::*;

#[derive(Differentiable)]
struct Disc(f64);

#[differentiable]
impl Disc {
    fn area(&self) -> f64 {
        self.0 * self.0
    }
    fn grow(&mut self) -> f64 {
        self.0 *= 2.0;
        self.0
    }
}

trait Extension {
    fn first(&self) -> f64 {
        1.0
    }
    fn last_mut(&mut self) -> f64 {
        1.0
    }
    fn abs(&self) -> f64 {
        1.0
    }
    fn area(&self) -> f64 {
        1.0
    }
    fn grow(&self) -> f64 {
        1.0
    }
}
impl Extension for Vec<f64> {}
impl Extension for [f64; 2] {}
impl Extension for f64 {}
impl Extension for Disc {}
impl Extension for Box<Disc> {}

#[differentiable]
fn f(x: &f64, mut all: Vec<f64>, pair: [f64; 2], boxed: Box<Disc>, disc: Disc) -> f64 {
    let on_vector = all.first(); //~ `first` has no derivative
    let on_array = pair.first(); //~ `first` has no derivative
    let on_reference = x.abs(); //~ `abs` has no derivative
    let on_box = boxed.area(); //~ `area` has no derivative
    let before_unique = disc.grow(); //~ `grow` has no derivative
    let unique = all.last_mut(); //~ `last_mut` has no derivative
    on_vector + on_array + on_reference + on_box + before_unique + unique
}

fn main() {}
