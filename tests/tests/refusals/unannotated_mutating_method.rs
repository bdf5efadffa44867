use differentiable::prelude::*;

#[derive(Differentiable)]
struct Tank {
    level: f64,
}

impl Tank {
    fn drain(&mut self) -> usize {
        self.level *= 0.5;
        1
    }
}

#[differentiable]
fn left(mut tank: Tank) -> f64 {
    let steps = tank.drain(); //~ MethodNeedsDifferentiableAttribute
    tank.level * steps as f64
}

fn main() {}
