use differentiable::prelude::*;

mod softplus {
    #[differentiable::differentiable]
    pub fn softplus(x: f64) -> f64 {
        x.exp().ln_1p()
    }
}
pub use softplus::softplus; //~ the name `softplus` is defined multiple times

fn main() {
    let _ = without_derivative(1.0);
}
