//! Where iterations start, and the adaptors that keep a cursor.

use super::POINT;
use differentiable::prelude::*;
use std::iter;
use tests::check_around;

#[test]
fn windows_backwards() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.windows(2).rev().fold(0.3, |y, w| (y * w[0]).sin() + w[1])
    }
    check_around!(f, POINT);
}

#[test]
fn short_last_chunk_first() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.chunks(4).rev().fold(0.3, |y, c| y.cos() * c[0] + c[c.len() - 1])
    }
    check_around!(f, POINT);
}

#[test]
fn strided() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.iter().rev().skip(1).step_by(2).take(2).copied().fold(0.3, |y, a| y.sin() * a + a)
    }
    check_around!(f, POINT);
}

#[test]
fn skipped_past_the_end() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.iter().skip(9).rev().fold(x[0] * x[1], |y, a| y * a)
    }
    check_around!(f, POINT);
}

#[test]
fn from_both_ends() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut items = x.iter();
        let last = items.next_back().unwrap();
        let first = items.next().unwrap();
        let inner = items.nth_back(1).unwrap();
        items.fold(first * last.sin(), |y, a| y * inner + a)
    }
    check_around!(f, POINT);
}

#[test]
fn borrowed_and_reversed() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut items = x.iter();
        let tail: f64 = items.by_ref().rev().take(2).product();
        items.fold(tail, |y, a| y.sin() + a)
    }
    check_around!(f, POINT);
}

#[test]
fn array_by_value() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut items = [x[0] * x[1], x[2].sin(), x[3]].into_iter();
        let first = items.next().unwrap();
        items.rev().fold(first, |y, a| y * a + a)
    }
    check_around!(f, POINT);
}

#[test]
fn mutable_chunks() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        for chunk in v.chunks_mut(4).rev() {
            chunk[0] *= chunk[1];
        }
        let rest = v.chunks_exact_mut(4).into_remainder();
        rest[1] *= rest[0];
        v.iter().product()
    }
    check_around!(f, POINT);
}

#[test]
fn options() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut a = Some(x[0] * x[1]);
        for value in a.iter_mut() {
            *value *= x[2];
        }
        let none: Option<f64> = None;
        a.iter().chain(&none).copied().chain(Some(x[3].sin())).product()
    }
    check_around!(f, POINT);
}

#[test]
fn drained_then_refilled() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        let taken = v.drain(1..3).rev().fold(0.3, |y, a| y * a + a);
        v.extend([taken, 2.0]);
        v.extend(&x[..2]);
        v.extend((0..2).map(|i| i as f64));
        v.iter().fold(0.1, |y, a| y.sin() + a * y)
    }
    check_around!(f, POINT);
}

#[test]
fn generated() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut level = x[0];
        let halves = iter::from_fn(|| {
            level *= x[1];
            Some(level)
        });
        let steps = iter::repeat(x[2]).skip(1).take(2).chain(iter::repeat_n(x[3], 2));
        iter::zip(halves, steps)
            .map(|(a, b)| a * b)
            .chain(iter::repeat_with(|| x[4].sin()).take(2))
            .sum()
    }
    check_around!(f, POINT);
}

#[test]
fn successors_and_once() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let powers = iter::successors(Some(x[0]), |a| Some(a * x[1])).take(4);
        iter::once(x[2]).chain(powers).fold(0.3, |y, a| y.sin() * a + a)
    }
    check_around!(f, POINT);
}

#[test]
#[expect(clippy::into_iter_on_ref, reason = "this form is under test")]
fn remainders() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (chunks, fixed) = (x.chunks_exact(4), [0.5, 1.5, 2.5]);
        let rest = chunks.remainder();
        let mut y = rest[0] * rest[1];
        for chunk in chunks {
            y *= chunk[3] * fixed.chunks_exact(2).remainder()[0];
        }
        x.into_iter().fold(y, |y, a| y * a + a)
    }
    check_around!(f, POINT);
}
