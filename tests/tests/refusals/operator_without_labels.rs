use differentiable::prelude::*;

fn main() {
    let _ = gradient!(1.0, |x: f64| x * x); //~ a derivative is asked for as
}
