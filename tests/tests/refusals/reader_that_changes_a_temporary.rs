use differentiable::prelude::*;

#[derive(Differentiable)]
struct Tank(f64);

impl Tank {
    fn is_empty(&mut self) -> bool {
        self.0 *= 0.5;
        self.0 == 0.0
    }
}

#[differentiable]
fn leaking(tanks: &mut [Tank]) -> f64 {
    if tanks.last_mut().unwrap().is_empty() { 0.0 } else { tanks[0].0 } //~ `is_empty` has no derivative
}

fn main() {}
