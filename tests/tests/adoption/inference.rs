//! Generic numbers, and types that only later code settles.

use differentiable::prelude::*;
use num_traits::{FromPrimitive, float::FloatCore, real::Real};
use std::ops::{Add, RangeInclusive, Sub};
use std::{borrow::Borrow, iter::Sum};

#[differentiable]
fn steps(lengths: &[f64], step: f64) -> f64 {
    let total = lengths.iter().sum();
    let count = (total / step) as usize;
    f64::sqrt(total) * count as f64
}

#[test]
fn a_later_line_settles_a_sum() {
    check_gradient!(at: &[1.0, 2.2][..], in: |lengths| steps(lengths, 0.5));
}

#[differentiable]
fn narrowed<A: Real, B: FloatCore + FromPrimitive>(x: A, y: f64) -> B {
    let (sin, cos) = Real::sin_cos(x);
    B::from(num_traits::cast::<A, f64>(sin * cos).unwrap()).unwrap() * B::from_f64(y).unwrap()
}

#[test]
fn numbers_are_cast_under_any_bound() {
    check_gradient!(at: 0.3, 2.0, in: |x, y| narrowed::<f64, f64>(x, y));
}

#[differentiable]
fn squares<I>(values: I) -> f64
where
    I: IntoIterator,
    I::Item: Into<f64>,
{
    values.into_iter().map(Into::into).map(|x: f64| x * x).sum()
}

#[differentiable]
fn spread<T: Clone + PartialOrd + Add<Output = T> + Sub<Output = T>>(
    values: &mut [T],
    limits: impl Into<RangeInclusive<T>>,
) -> T {
    values.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let (low, high) = limits.into().into_inner();
    values[1..].iter().cloned().fold(high - low, |sum, value| sum.add(value))
}

#[test]
fn items_and_ends_may_be_generic() {
    check_gradient!(at: 0.3, 2.0, in: |x: f64, y: f64| squares([x, y]) * spread(&mut [y, x, x * y], x..=y));
}

#[test]
fn a_plain_macro_declares_a_constant() {
    macro_rules! constant {
        ($name:ident = $value:expr) => {
            let $name: f64 = $value;
        };
    }
    #[differentiable]
    fn power(x: f64) -> f64 {
        constant!(base = 2.0);
        base.powf(f64::clone(&x)) * base
    }
    check_gradient!(at: 0.3, in: power);
}

#[differentiable]
fn norm(order: i32) -> impl Fn(f64) -> f64 {
    move |x| x.powi(order)
}

#[differentiable]
fn differences<T: Copy + Sub<Output = T>>(values: &[T]) -> impl Iterator<Item = T> {
    values.windows(2).map(|pair| pair[1] - pair[0])
}

#[differentiable]
fn rise<T: Copy + Add<Output = T> + Sub<Output = T> + Sum>(values: impl Borrow<[T]>) -> T {
    differences(values.borrow()).sum()
}

#[test]
fn closures_and_iterators_come_from_calls() {
    check_gradient!(at: 0.3, 2.0, in: |x: f64, y: f64| {
        let cube = norm(3);
        cube(rise(vec![x, 1.0, y * x]))
    });
}

#[test]
fn a_float_has_the_methods_of_the_traits_in_scope() {
    use num_traits::{AsPrimitive, Inv, Pow};
    #[differentiable]
    trait Doubled {
        fn to_f64(self) -> f64;
    }
    #[differentiable]
    impl Doubled for f64 {
        fn to_f64(self) -> f64 {
            2.0 * self
        }
    }
    check_gradient!(at: 1.3, in: |x: f64| {
        let same: f64 = x.pow(x).as_();
        same.inv() + x.pow(3_i32).to_f64() * num_traits::ToPrimitive::to_f64(&x).unwrap()
    });
}

#[test]
fn a_bound_converts_floats_and_integers() {
    #[differentiable]
    fn product<A, B>(a: A, b: B) -> f64
    where
        f64: From<A> + From<B>,
    {
        f64::from(a) * <f64 as From<B>>::from(b)
    }
    assert_eq!(gradient!(at: 2.0_f32, in: |x| product(x, 3)), 3.0);
}

#[test]
fn references_are_coerced_inside_literal_arguments() {
    #[differentiable]
    fn picked(rows: &[(&[f64], usize)], scale: Option<&[f64]>) -> f64 {
        rows[0].0[rows[0].1] * rows[1].0[rows[1].1] * scale.unwrap()[0]
    }
    let gradient = gradient!(at: 2.0, in: |x: f64| {
        let pair = [x, x * x];
        picked(&[(&pair, 1), (&[3.0], 0)], Some(&[x]))
    });
    assert_eq!(gradient, 36.0);
}

#[test]
fn an_integer_in_an_error_may_be_computed_with() {
    #[differentiable]
    fn below_one(x: f64) -> Result<f64, i32> {
        if x < 1.0 { Ok(x) } else { Err(x as i32) }
    }
    let slope = gradient!(at: 2.5, in: |x: f64| match below_one(x) {
        Ok(x) => x,
        Err(whole) => x.powi(1 + whole),
    });
    assert_eq!(slope, 18.75);
}

#[differentiable]
fn squared_as<T: From<f64>>(value: f64) -> T {
    T::from(value * value)
}

#[test]
fn later_code_settles_the_result_of_a_generic_function() {
    #[differentiable]
    fn looks_positive<T: Into<f64> + Copy>(value: &T) -> bool {
        (*value).into() > 0.0
    }

    #[differentiable]
    fn positive_square<T: From<f64> + Into<f64> + Copy>(value: f64) -> Vec<T> {
        let square = squared_as(value);
        if looks_positive(&square) { vec![square] } else { Vec::new() }
    }
    assert_eq!(gradient!(at: 3.0, in: |x| positive_square::<f64>(x)[0]), 6.0);
}
