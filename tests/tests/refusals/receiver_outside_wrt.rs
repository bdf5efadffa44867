use differentiable::prelude::*;

#[derive(Differentiable)]
struct Spring {
    stiffness: f64,
}

impl Spring {
    #[differentiable(wrt(stretch))]
    fn force(&self, stretch: f64) -> f64 {
        self.stiffness * stretch
    }
}

#[differentiable]
fn load(spring: &Spring) -> f64 {
    spring.force(0.1) //~ `force` is not differentiated with respect to `self`
}

fn main() {}
