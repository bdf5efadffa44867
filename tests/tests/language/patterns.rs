//! Bindings that are hard to find the way to, and guards that have derivatives.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[derive(Differentiable, Clone, Copy)]
enum Shape {
    Circle(f64),
    Square(f64),
    Slab(usize, f64, f64),
}

#[differentiable]
fn shape(x: &[f64]) -> Shape {
    if x[0] > 0.0 { Shape::Square(x[1]) } else { Shape::Slab(1, x[2], x[3]) }
}

#[test]
fn alternatives_at_any_depth() {
    #[differentiable]
    fn in_arms(x: &[f64]) -> f64 {
        let first = match (Some(shape(x)), x[0]) {
            (Some(Shape::Circle(r) | Shape::Square(r) | Shape::Slab(_, _, r)), k) => r * k,
            (None, k) => k,
        };
        // The guard is tried for each alternative in turn.
        match ((x[0], x[1]), 1) {
            ((v, _) | (_, v), 0 | 1) if v < 0.0 => v * first,
            _ => first,
        }
    }
    #[differentiable]
    fn elsewhere(x: &[f64]) -> f64 {
        let (Shape::Circle(mut a) | Shape::Square(mut a) | Shape::Slab(_, mut a, _)) = shape(x);
        a *= x[0];
        let (Shape::Square(b) | Shape::Slab(1, _, b)) = shape(x) else { return 0.0 };
        let mut shapes = vec![shape(x), Shape::Circle(x[3])];
        if let Some(Shape::Square(c) | Shape::Slab(_, c, _)) = shapes.first_mut() {
            *c *= b;
        }
        for &(Shape::Circle(d) | Shape::Square(d) | Shape::Slab(_, d, _)) in &shapes {
            a += d * d;
        }
        while let Some(Shape::Circle(e) | Shape::Square(e)) = shapes.pop() {
            a *= e;
        }
        a + Some(shape(x))
            .map(|(Shape::Circle(f) | Shape::Square(f) | Shape::Slab(.., f))| f)
            .unwrap()
    }
    check!(in_arms, A, B);
    check!(elsewhere, A, B);
}

#[test]
fn after_the_rest_of_a_tuple() {
    #[derive(Differentiable)]
    struct Triple(f64, #[no_derivative] f64, f64);
    #[differentiable]
    fn last(x: &[f64]) -> f64 {
        let (a, .., b, c) = (x[0], 1, x[3], x[1], x[2]);
        let mut triple = Triple(x[0], 2.0, x[3]);
        let Triple(.., constant, d) = &mut triple;
        *d *= a * *constant;
        let (.., mut e) = (x[1], x[2]);
        (.., e) = (1.0, e * x[0]);
        if let Shape::Slab(.., f) = shape(x) { f * b } else { b * c * triple.2 * e }
    }
    check!(last, A, B);
}

#[test]
fn the_rest_of_an_array() {
    #[differentiable]
    fn middle(x: &[f64]) -> f64 {
        let mut all = [x[0], x[1], x[2], x[3]];
        let [first, rest @ ..] = all;
        let [_, inner @ .., last] = &mut all;
        inner[1] *= first * *last;
        let [borrowed @ .., _] = &all;
        let [_, moved @ ..] = [vec![x[0]], vec![x[1], x[3]]];
        rest[0] * rest[2] + borrowed.iter().product::<f64>() + moved[0][1]
    }
    check!(middle, A, B);
}

#[test]
fn guards_bind_and_change() {
    #[differentiable]
    fn root(v: f64) -> Option<f64> {
        if v > 0.0 { Some(v.sqrt()) } else { None }
    }
    #[differentiable]
    fn binds(x: &[f64]) -> f64 {
        let mut sum = 0.0;
        let shapes = [shape(x), Shape::Circle(x[0]), Shape::Circle(x[1])];
        for i in 0..3 {
            sum += match shapes[i] {
                Shape::Slab(0, ..) => continue,
                Shape::Circle(v) | Shape::Square(v)
                    if let Some(r) = root(v)
                        && r > 0.1 =>
                {
                    r * v
                }
                Shape::Slab(_, v, w) if let Some(r) = root(v * w) => r,
                Shape::Circle(v) | Shape::Square(v) | Shape::Slab(_, v, _) => v * v,
            };
        }
        sum * match root(x[2]) {
            Some(a) if let Some(b) = root(x[1]) => a * b,
            other => other.unwrap(),
        }
    }
    #[differentiable]
    fn changes(x: &[f64]) -> f64 {
        let mut total = x[0];
        let chosen = match shape(x) {
            Shape::Square(v) | Shape::Slab(_, v, _)
                if {
                    total *= v;
                    total > 0.0
                } =>
            {
                v
            }
            _ => x[3],
        };
        total * chosen
    }
    check!(binds, A, B);
    check!(changes, A, B);
}
