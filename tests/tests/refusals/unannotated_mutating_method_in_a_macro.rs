use differentiable::prelude::*;

#[derive(Differentiable)]
struct Tank {
    level: f64,
}

impl Tank {
    fn drain(&mut self) -> bool {
        self.level *= 0.5;
        true
    }
}

#[differentiable]
fn left(mut tank: Tank) -> f64 {
    assert!(tank.drain()); //~ as mutable
    tank.level
}

fn main() {}
