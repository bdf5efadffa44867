use differentiable::prelude::*;

#[derive(Differentiable)]
struct Gain(f64);

#[differentiable]
impl Gain {
    fn edit(&mut self) -> &mut Self {
        self
    }
}

#[differentiable]
impl std::ops::Mul<f64> for &mut Gain {
    type Output = ();
    fn mul(self, factor: f64) {
        self.0 *= factor;
    }
}

#[differentiable]
fn f(x: f64, y: f64) -> f64 {
    let mut gain = Gain(x);
    let () = gain.edit() * y; //~ may write through a `&mut`
    gain.0
}

fn main() {}
