use differentiable::prelude::*;
use std::{cell::Cell, fmt::Write};

#[derive(Differentiable)]
struct Clock(f64);

impl Write for Clock {
    fn write_str(&mut self, _: &str) -> std::fmt::Result {
        self.0 *= 2.0;
        Ok(())
    }
}

#[differentiable]
fn written(x: f64) -> f64 {
    let mut clock = Clock(x);
    write!(clock, "tick").unwrap(); //~ writing text to a value that has a derivative
    clock.0
}

#[differentiable]
fn counted(x: f64, calls: &Cell<usize>) -> f64 {
    implicit!(at: x.sqrt(), in: |y: f64| { calls.set(1); y * y - x }) //~ a residual that writes
}

macro_rules! first {
    ($pairs:expr) => {
        $pairs[0]
    };
}

#[differentiable]
fn counting(x: f64, count: &mut u8) -> f64 {
    *count += 1;
    x
}

#[differentiable]
fn behind_a_macro(x: f64) -> f64 {
    let mut counts = [0];
    counting(x, &mut first!(counts)) * f64::from(counts[0]) //~ as mutable
}

#[differentiable]
fn copied_first(mut x: Vec<f64>) -> f64 {
    use std::ops::Add;
    x[0].add(x.remove(0)) //~ cannot borrow `x` as mutable
}

struct Log(Result<(), f64>);

#[differentiable]
fn logged(x: f64) -> f64 {
    let log = Log(Err(x)); //~ `Log` is not differentiable
    if let Err(reported) = log.0 { reported * x } else { x }
}

macro_rules! info {
    (target: $target:expr, $value:expr) => {
        println!("{} {}", $target, $value)
    };
}

#[differentiable]
fn after_a_label(mut x: f64) -> f64 {
    info!(target: "solver", std::mem::replace(&mut x, 1.0)); //~ a change or a jump
    x
}

fn main() {}
