//! Fields, literals and patterns of derived types.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[derive(Clone, Copy, Differentiable)]
struct Litres(f64);

#[derive(Clone, Differentiable)]
struct Tank {
    volume: Litres,
    salts: [f64; 2],
    valves: u32,
    #[no_derivative]
    leak: f64,
}

#[differentiable]
impl Tank {
    fn new(x: &[f64]) -> Self {
        Self { volume: Litres(x[0]), salts: [x[1], x[2]], valves: 2, leak: 0.25 }
    }

    fn load(&self) -> f64 {
        self.volume.0 * (self.salts[0] + self.leak * self.salts[1]) * f64::from(self.valves)
    }
}

#[test]
fn nested_fields_are_written() {
    #[differentiable]
    fn refill(x: &[f64]) -> f64 {
        let mut tank = Tank::new(x);
        tank.salts[1] *= tank.volume.0;
        tank.volume = Litres(tank.load() + x[3]);
        tank.valves += 1;
        tank.load()
    }
    check!(refill, A, B);
}

#[test]
fn update_syntax_and_patterns() {
    #[differentiable]
    fn dilute(x: &[f64]) -> f64 {
        let old = Tank::new(x);
        let new = Tank { volume: Litres(x[3] * x[0]), ..old };
        let Tank { volume: Litres(volume), salts: [_, second], .. } = &new;
        volume * second + old.load() * new.load()
    }
    check!(dilute, A, B);
}

#[test]
fn a_clone_is_independent() {
    #[differentiable]
    fn compare(x: &[f64]) -> f64 {
        let mut tank = Tank::new(x);
        let before = tank.clone();
        tank.salts[0] = x[3].exp();
        tank.load() * before.load()
    }
    check!(compare, A, B);
}

#[test]
fn the_gradient_mirrors_the_struct() {
    let tank = Tank::new(&[3.0, 1.0, 8.0]);
    assert_eq!(
        gradient!(at: &tank, in: Tank::load),
        TankTangentVector { volume: LitresTangentVector(6.0), salts: [6.0, 1.5], valves: () }
    );
}

#[test]
fn a_no_derivative_field_cuts_off_what_it_is_given() {
    #[differentiable]
    fn leaky(leak: f64) -> f64 {
        let tank = Tank { volume: Litres(1.0), salts: [0.0; 2], valves: 0, leak };
        tank.leak * leak
    }
    assert_eq!(value_with_gradient!(at: 3.0, in: leaky), (9.0, 3.0));
}
