use differentiable::prelude::*;

#[differentiable]
fn f(x: f64) -> f64 {
    let g = |y: f64| y * x;
    g(x) + {
        #[differentiable]
        fn g(y: f64) -> f64 {
            y * y * y
        }
        g(x) //~ imports cannot refer to local variables
    }
}

fn main() {}
