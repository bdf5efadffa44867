//! A crate without std. Select it alone, with `-p no-std`: the other members turn `std` on.

#![no_std]

extern crate alloc;

use alloc::{boxed::Box, collections::BTreeMap, vec, vec::Vec};
use differentiable::{Matrix, prelude::*};
use num_traits::Float;

/// With `--cfg bare`, this clashes with std's if anything links std.
#[cfg(bare)]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[derive(Clone, Differentiable)]
pub struct Filter {
    pub taps: Vec<f64>,
    pub gains: BTreeMap<u8, f64>,
}

#[differentiable]
impl Filter {
    pub fn response(&self, x: f64) -> f64 {
        let gain: Box<dyn Fn(f64) -> f64> = Box::new(|y| y * self.gains[&0]);
        let mut state = vec![x, Float::sin(x)];
        for tap in &self.taps {
            state.push(gain(tap * state[state.len() - 2]).sqrt());
        }
        state.iter().map(|y| y * y).sum()
    }
}

#[differentiable]
fn wave<T: Scalar>(x: T) -> T {
    x * x.sin()
}

#[differentiable]
pub fn slope(x: f64) -> f64 {
    gradient!(at: x, in: wave)
}

pub fn descend(filter: &mut Filter, x: f64) {
    let gradient = gradient!(at: &*filter, in: |filter| filter.response(x));
    filter.move_by(&(gradient * -0.1));
}

pub fn curvature(x: f64) -> Matrix {
    hessian!(at: x, in: wave)
}

#[test]
fn threads_do_not_disturb_each_other() {
    extern crate std;
    let check = |x: f64| {
        let filter = Filter { taps: vec![0.3, 0.7, 1.1], gains: [(0, 1.5)].into() };
        check_gradient!(at: &filter, x, in: |filter, x| filter.response(x) * slope(x));
    };
    std::thread::scope(|scope| {
        for thread in 0..4 {
            scope.spawn(move || (0..10).for_each(|i| check(f64::from(1 + thread + i) / 8.0)));
        }
    });
}
