use differentiable::prelude::*;

fn main() {
    let _ = gradient!(at: 1.0, in: |x: f64, y: f64| x * y); //~ `at:` gives 1
}
