//! Ways of writing that are common in published numeric crates.

use differentiable::prelude::*;
use std::ops::{Add, Mul, Neg};
use tests::check;

#[derive(Clone, Copy, Differentiable)]
struct Pair {
    left: f64,
    right: f64,
}

#[differentiable]
impl From<(f64, f64)> for Pair {
    fn from((left, right): (f64, f64)) -> Self {
        Self { left, right }
    }
}

#[test]
fn a_parameter_that_converts() {
    #[differentiable]
    fn area<P: Into<Pair>>(sides: P, scale: impl Into<f64>) -> f64 {
        let sides = sides.into();
        sides.left * sides.right * scale.into()
    }
    #[differentiable]
    fn doubled(sides: impl Into<Pair>) -> f64 {
        area(sides, 2u8)
    }
    #[differentiable]
    fn squares<T: Into<f64> + Copy>(values: &[T]) -> f64 {
        let first: f64 = values[0].into();
        values.iter().map(|&value| value.into() * first).sum()
    }
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        area((x[0], x[1]), x[2]) + doubled(Pair { left: x[1], right: x[2] }) + squares(x)
    }
    check!(case, [0.3, -1.2, 0.7]);
}

#[test]
fn an_element_that_converts() {
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        let sides = [(x[0], x[1]), (x[1], x[2])];
        let pair: Pair = sides[1].into();
        pair.left * pair.right
    }
    check!(case, [0.3, -1.2, 0.7]);
}

#[derive(Differentiable)]
enum Few {
    One([f64; 1]),
    Two([f64; 2]),
}

#[differentiable]
impl AsRef<[f64]> for Few {
    fn as_ref(&self) -> &[f64] {
        match self {
            Self::One(values) => values,
            Self::Two(values) => values,
        }
    }
}

#[test]
fn a_type_that_views_as_a_slice() {
    #[differentiable]
    fn product(values: impl AsRef<[f64]>) -> f64 {
        values.as_ref().iter().product()
    }
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        let (one, two) = (Few::One([x[0].sin()]), Few::Two([x[1], x[2]]));
        one.as_ref()[0] * product(&two)
            + product(two)
            + product(x)
            + product([x[0], x[0]])
            + product(vec![x[1], x[1]])
    }
    check!(case, [0.3, -1.2, 0.7]);
}

#[differentiable]
trait Ring: Copy + Add<Output = Self> + Mul<Output = Self> + Neg<Output = Self> {
    fn wave(self) -> Self;

    #[differentiable(where(Self: Neg<Output = Self>))]
    fn trough(self) -> Self {
        -self.wave()
    }
}

#[differentiable]
impl Ring for f64 {
    fn wave(self) -> Self {
        self.sin()
    }
}

#[test]
fn a_number_trait_of_the_crate_itself() {
    #[differentiable(where(R: Add<Output = R> + Mul<Output = R> + Neg<Output = R>))]
    fn mix<R: Ring>(a: R, b: R) -> R {
        a * a + b.trough() * a
    }
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        mix(x[0], x[1])
    }
    check!(case, [0.3, -1.2]);
}

#[derive(Differentiable)]
struct Record {
    best: f64,
}

#[differentiable]
impl Record {
    fn is_beaten_by(&mut self, score: f64) -> bool {
        let beaten = score > self.best;
        self.best = self.best.max(score);
        beaten
    }
}

#[test]
fn a_question_that_changes_its_receiver() {
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        let mut record = Record { best: x[0] };
        if record.is_beaten_by(x[1]) { record.best * x[0] } else { record.best }
    }
    check!(case, [0.3, 1.2], [1.2, 0.3]);
}

#[test]
fn an_error_type_that_the_caller_chooses() {
    #[differentiable]
    fn twice<E>(step: impl Fn(f64) -> Result<f64, E>, start: f64) -> Result<f64, E> {
        step(step(start)?)
    }
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        twice(|t| Ok::<_, std::convert::Infallible>(t.sin() * x[1]), x[0]).unwrap()
    }
    check!(case, [0.3, 1.2]);
}
