//! `Cow`, borrowed and owned.

use crate::{A, B};
use differentiable::prelude::*;
use std::borrow::Cow;
use tests::check;

#[derive(Differentiable, Clone)]
struct Point(f64, f64);

#[derive(Differentiable, Clone)]
struct Signal<'a> {
    name: Cow<'a, str>,
    samples: Cow<'a, [f64]>,
}

#[differentiable]
fn rectified(values: &[f64]) -> Cow<'_, [f64]> {
    if values[0] > 0.0 {
        Cow::Borrowed(values)
    } else {
        Cow::Owned(values.iter().map(|v| v * v).collect())
    }
}

#[differentiable]
fn total(values: &[f64]) -> f64 {
    values.iter().product()
}

#[test]
fn of_a_slice() {
    #[differentiable]
    fn slices(x: &[f64]) -> f64 {
        let mut values = rectified(x);
        let before = values.clone();
        for i in 0..values.len() {
            values.to_mut()[i] *= x[1];
        }
        values.to_mut().push(x[2]);
        let signal = Signal { name: Cow::Owned(format!("{}", x[0])), samples: Cow::from(&x[1..]) };
        let owned: Cow<[f64]> = vec![x[3], 2.0].into();
        let mut sum = 0.0;
        for v in signal.samples.iter() {
            sum += v * signal.name.len().min(1) as f64;
        }
        total(&values) + before[2] * total(owned.as_ref()) + before.into_owned()[1] * sum + x[0]
    }
    check!(slices, A, B);
}

#[test]
fn of_a_sized_value() {
    #[differentiable]
    fn sized(x: &[f64]) -> f64 {
        let point = Point(x[0], x[1]);
        let mut cow = Cow::Borrowed(&point);
        if x[0] > 0.0 {
            cow.to_mut().0 *= x[2];
        }
        let number: Cow<f64> = Cow::Owned(x[3]);
        cow.0 * point.0 + number.sin() * *number + cow.into_owned().1
    }
    check!(sized, A, B);
}

#[test]
fn an_argument_has_the_tangent_of_its_contents() {
    let samples = [2.0, 3.0];
    let mut signal = Signal { name: "a".into(), samples: Cow::Borrowed(&samples) };
    let gradient = gradient!(at: &signal, in: |it: &Signal| total(&it.samples));
    assert_eq!(gradient.samples, [3.0, 2.0]);
    signal.move_by(&gradient);
    assert_eq!((&*signal.samples, samples), (&[5.0; 2][..], [2.0, 3.0]));
}
