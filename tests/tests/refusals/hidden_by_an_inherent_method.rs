use differentiable::prelude::*;

#[derive(Differentiable, Clone)]
struct Disc<T>(T);

#[differentiable]
trait Shape {
    fn size(&self) -> f64;
    fn area(&self) -> f64 {
        self.size() * self.size()
    }
}

#[differentiable]
impl Shape for Disc<f64> {
    fn size(&self) -> f64 {
        Self::size(self) //~ `size` has no derivative
    }
}

#[differentiable]
impl From<f64> for Disc<f64> {
    fn from(radius: f64) -> Self {
        Self(radius)
    }
}

#[differentiable]
trait Solid {
    fn volume(&self) -> f64;
}

#[differentiable]
impl<S: Shape> Solid for S {
    fn volume(&self) -> f64 {
        self.area() * self.size()
    }
}

impl Disc<f64> {
    fn volume(&self) -> f64 {
        0.0
    }
    fn size(&self) -> f64 {
        2.0 * self.0
    }
    fn area(&self) -> f64 {
        3.0 * self.0 * self.0
    }
    fn clone(&self) -> Self {
        Self(-self.0)
    }
    fn from(diameter: f64) -> Self {
        Self(0.5 * diameter)
    }
}

#[differentiable]
fn f(disc: &Disc<f64>) -> f64 {
    let required = disc.size(); //~ `size` has no derivative
    let default = disc.area(); //~ `area` has no derivative
    let of_std = disc.clone().0; //~ `clone` has no derivative
    let converted = Disc::<f64>::from(disc.0).0; //~ an inherent function without a derivative
    let blanket = disc.volume(); //~ `volume` has no derivative
    blanket + required + default + of_std + converted
}

fn main() {}
