//! An operand is the one that it was before the later operands ran.

use differentiable::prelude::*;

#[derive(Differentiable)]
struct Tank {
    level: f64,
    time: usize,
}

#[differentiable]
impl Tank {
    fn step(&mut self, inflow: f64) -> f64 {
        self.time += 1;
        self.level *= inflow;
        self.level
    }
}

#[test]
fn a_constant_receiver_is_indexed_first() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let (caps, mut tank) = ([9.0_f64, -9.0], Tank { level: x, time: 0 });
        caps[tank.time].min(tank.step(x))
    }
    assert_eq!(value_with_gradient!(at: 2.0, in: f), (4.0, 4.0));
}

#[test]
fn the_left_side_of_a_comparison_is_indexed_first() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let (mut limits, mut tank) = ([0.0, 9.0], Tank { level: x, time: 0 });
        limits[0] -= 9.0;
        if limits[tank.time] < tank.step(x) { tank.level } else { x }
    }
    assert_eq!(value_with_gradient!(at: 2.0, in: f), (4.0, 4.0));
}

#[test]
fn the_start_of_a_range_is_indexed_first() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let (starts, mut tank, mut sum) = ([0, 3], Tank { level: x, time: 0 }, 0.0);
        for _ in starts[tank.time]..tank.step(x) as usize {
            sum += tank.level;
        }
        sum
    }
    assert_eq!(value_with_gradient!(at: 2.0, in: f), (16.0, 16.0));
}
