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

struct Clock(f64);

impl Clock {
    fn get(&mut self) -> f64 {
        self.0 += 1.0;
        self.0
    }
}

#[test]
fn a_constant_is_read_before_a_later_call_changes_it() {
    #[differentiable]
    fn product(a: f64, b: f64) -> f64 {
        a * b
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut clock = Clock(2.0);
        product(clock.0, x * clock.get())
    }
    assert_eq!(value_with_gradient!(at: 2.0, in: f), (12.0, 6.0));
}

#[test]
fn the_sides_of_an_assignment_come_in_the_order_that_their_types_give() {
    thread_local!(static COUNT: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    fn next() -> usize {
        COUNT.replace(1 - COUNT.get())
    }
    #[differentiable]
    fn overloaded<T: Scalar + std::ops::AddAssign>(x: [T; 2]) -> T {
        let mut sums = [T::zero(); 2];
        sums[next()] += x[next()];
        sums[0]
    }
    #[differentiable]
    fn built_in(x: [f64; 2]) -> f64 {
        let mut sums = [0.0; 2];
        sums[next()] += x[next()];
        sums[1]
    }
    let x = [2.0, 3.0];
    assert_eq!((overloaded(x), built_in(x)), (3.0, 2.0));
    assert_eq!(value_with_gradient!(at: x, in: overloaded), (3.0, [0.0, 1.0]));
    assert_eq!(value_with_gradient!(at: x, in: built_in), (2.0, [1.0, 0.0]));
}

#[test]
fn a_receiver_stays_in_its_place_before_a_jump() {
    #[differentiable]
    fn picked(x: &[f64]) -> Option<f64> {
        let mut state = ([0, 1], vec![0]);
        state.1.push(state.1.last()? + 1);
        state.0.swap(0, state.1.pop()?);
        Some(x[state.0[0]])
    }
    assert_eq!(gradient!(at: &[1.0, 2.0][..], in: |x| picked(x).unwrap()), [0.0, 1.0]);
}

#[test]
fn a_macro_writes_before_a_later_operand_reads() {
    use std::fmt::Write;

    #[differentiable]
    fn scaled(x: f64) -> f64 {
        let mut text = String::new();
        let (_, length, square) = (write!(text, "ab"), text.len() + 1, x * x);
        square * length as f64
    }
    assert_eq!(gradient!(at: 1.0, in: scaled), 6.0);
}

#[test]
fn no_operand_overtakes_an_earlier_one() {
    #[differentiable]
    fn scaled(x: f64) -> f64 {
        let (mut queue, mut factor, mut at) = (vec![1.0, 2.0, 3.0], 1.0, 0);
        let parts = (x, queue.remove(0), queue[0], queue.len());
        let pair = ({ factor *= 5.0 }, move |y: f64| y * factor * x);
        let product = |a: f64, b: f64, (): ()| a * b;
        product(pair.1(parts.2), queue[at], at += 1) * at as f64
    }
    assert_eq!(gradient!(at: 1.0, in: scaled), 20.0);
}

#[test]
fn an_operator_reads_and_copies_its_captures_as_a_closure_does() {
    let mut factor = 2.0;
    let slope = gradient!(at: 3.0, in: move |x: f64| {
        let pair = [factor, { factor *= 5.0; x }];
        pair[0] * pair[1]
    });
    factor += 1.0;
    assert_eq!((slope, factor), (2.0, 3.0));
}
