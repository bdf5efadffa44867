use differentiable::prelude::*;

fn main() {
    let _ = derivative!(at: 1.0, 2.0, in: |x: f64, y: f64| x * y); //~ needs `along:`
}
