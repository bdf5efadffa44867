use differentiable::prelude::*;

fn main() {
    let _ = gradient!(at: 1.0, along: 2.0, in: |x: f64| x * x); //~ takes no `along:`
}
