//! A write through a `&mut` is seen, wherever that has been kept.

use differentiable::prelude::*;
use std::collections::BTreeMap;

#[differentiable]
fn halve(value: &mut f64) -> bool {
    *value *= 0.5;
    *value > 0.0
}

#[test]
fn in_a_field() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut map = BTreeMap::new();
        map.insert(0, x);
        for entry in &mut map {
            assert!(halve(entry.1));
        }
        map[&0]
    }
    assert_eq!(gradient!(at: 3.0, in: f), 0.5);
}

#[test]
fn since_an_earlier_iteration() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut values, mut previous) = (x.to_vec(), None);
        for value in &mut values {
            if let Some(previous) = previous {
                assert!(halve(previous));
            }
            previous = Some(value);
        }
        values.iter().sum()
    }
    assert_eq!(gradient!(at: &[1.0, 2.0][..], in: f), [0.5, 1.0]);
}

#[test]
fn from_plain_code() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (offsets, mut sum) = (Box::leak(Box::new((0, 0))), 0.0);
        for i in 0..x.len() {
            sum += x[i - offsets.0];
            let (first, _) = offsets;
            *first += 1;
        }
        sum
    }
    assert_eq!(gradient!(at: &[1.0, 2.0, 3.0][..], in: f), [3.0, 0.0, 0.0]);
}

#[test]
fn as_an_operand() {
    #[derive(Differentiable)]
    struct Total(f64);
    #[differentiable]
    impl std::ops::Add<f64> for &mut Total {
        type Output = f64;
        fn add(self, term: f64) -> f64 {
            self.0 += term;
            self.0
        }
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut total = Total(1.0);
        assert!(&mut total + x > 0.0);
        total.0 * total.0
    }
    assert_eq!(gradient!(at: 2.0, in: f), 6.0);
}

#[test]
fn as_the_first_argument_of_add_assign() {
    fn next(count: &mut usize) -> usize {
        *count += 1;
        *count - 1
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut sums, mut count) = ([0.0; 2], 0);
        std::ops::AddAssign::add_assign(&mut sums[next(&mut count)], x[next(&mut count)]);
        sums[0]
    }
    assert_eq!(gradient!(at: &[1.0, 2.0][..], in: f), [0.0, 1.0]);
}

#[test]
fn bits_change_beside_a_float() {
    #[differentiable]
    fn flagged(x: f64) -> f64 {
        let mut items = vec![(x, 1_u32)];
        items[0].1 |= 4;
        items[0].1 <<= 1;
        items[0].0 * f64::from(items[0].1)
    }
    assert_eq!(gradient!(at: 1.0, in: flagged), 10.0);
}

#[test]
fn a_compound_assignment_changes_its_right_side() {
    #[derive(Differentiable)]
    struct Drain(f64);

    #[differentiable]
    impl std::ops::AddAssign<&mut f64> for Drain {
        fn add_assign(&mut self, level: &mut f64) {
            *level *= self.0;
        }
    }
    #[differentiable]
    fn drained(mut level: f64) -> f64 {
        let mut drain = Drain(0.5);
        drain += &mut level;
        level
    }
    assert_eq!(gradient!(at: 1.0, in: drained), 0.5);
}

#[test]
fn a_typed_let_binds_into_its_place() {
    #[differentiable]
    fn squared(x: f64) -> f64 {
        let mut pair = (x, "label");
        let (ref mut value, _): (f64, &str) = pair;
        *value *= x;
        pair.0
    }
    assert_eq!(gradient!(at: 3.0, in: squared), 6.0);
}
