//! Adaptors that run lazily, with the closures that they call.

use super::POINT;
use differentiable::prelude::*;
use std::collections::BTreeMap;
use tests::check_around;

#[test]
fn mapped_then_reversed() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.iter()
            .map(|a| a * x[0])
            .enumerate()
            .rev()
            .skip(1)
            .fold(0.3, |y, (i, a)| y.sin() * a + i as f64)
    }
    check_around!(f, POINT);
}

#[test]
fn effects_of_skipped_items() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut total = 0.0;
        let rest: f64 = x
            .iter()
            .map(|a| {
                total += a * a;
                a.sin()
            })
            .skip(4)
            .sum();
        total * rest
    }
    check_around!(f, POINT);
}

#[test]
fn effects_of_filtered_items() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut total = 0.0;
        let mut kept = x
            .iter()
            .map(|a| {
                total += a * a;
                *a
            })
            .filter(|a| *a > 9.0);
        let none = kept.next();
        total + none.unwrap_or(1.0)
    }
    check_around!(f, POINT);
}

#[test]
fn stopped_early() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.iter()
            .map_while(|a| (*a > 0.0).then(|| a.ln()))
            .inspect(|a| assert!(a.is_finite()))
            .fuse()
            .sum()
    }
    check_around!(f, POINT);
}

#[test]
fn cycled() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.iter().map(|a| a.sin()).cycle().step_by(4).take(5).fold(0.3, |y, a| y * a + a)
    }
    check_around!(f, POINT);
}

#[test]
fn constants_in_a_chain() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        (0..2)
            .map(f64::from)
            .chain(x.iter().copied())
            .chain([0.5])
            .fold(0.3, |y, a| y.sin() + a * y)
    }
    check_around!(f, POINT);
}

#[test]
fn flattened_backwards() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let rows = vec![[x[0], x[1] * x[2]], [x[3], x[4]]];
        rows.into_iter().flatten().rev().fold(0.3, |y, a| y.sin() * a + a)
    }
    check_around!(f, POINT);
}

#[test]
fn cloned_rows_are_separate() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let rows = [x.to_vec(), vec![x[0]]];
        let changed: f64 = rows
            .iter()
            .cloned()
            .rev()
            .map(|mut row| {
                row[0] *= x[1];
                row[0]
            })
            .sum();
        changed * rows[0][0]
    }
    check_around!(f, POINT);
}

#[test]
fn cloned_iterators_are_separate() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let rows = vec![x.to_vec(), vec![x[2]]].into_iter().enumerate();
        let changed: f64 = rows
            .clone()
            .map(|(_, mut row)| {
                row[0] *= x[1];
                row[0]
            })
            .sum();
        rows.fold(changed, |y, (_, row)| y * row[0])
    }
    check_around!(f, POINT);
}

#[test]
fn looking_ahead() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut items = x.iter().map(|a| a * x[0]).peekable();
        let mut y = *items.peek().unwrap();
        while let Some(a) = items.next_if(|a| *a > 0.0) {
            y = y.sin() + a;
        }
        y * items.last().unwrap()
    }
    check_around!(f, POINT);
}

#[test]
fn nested_by_flat_map() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let n = x.len();
        (0..n)
            .flat_map(|i| (i + 1..n).map(move |j| x[i] * x[j]))
            .filter(|a| *a > 0.0)
            .fold(0.3, |y, a| y.sin() + a)
    }
    check_around!(f, POINT);
}

#[test]
fn break_leaves_a_flat_map() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut y = 0.3;
        for a in x.iter().flat_map(|a| [a.sin(), *a]) {
            if a < 0.0 {
                break;
            }
            y = y * a + a;
        }
        y
    }
    check_around!(f, POINT);
}

#[test]
fn entries_of_a_map() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut map = BTreeMap::new();
        map.insert(1, x[0]);
        map.insert(2, x[1] * x[2]);
        map.iter().skip(1).map(|(_, a)| a.sin()).sum::<f64>()
            * map.values().rev().fold(0.3, |y, a| y * a + a)
    }
    check_around!(f, POINT);
}

#[test]
fn flat_map_of_adaptors_in_a_zip() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let products = (0..3).flat_map(|i| x.iter().skip(i).map(move |a| a * x[i]));
        products.zip(x.iter().cycle()).map(|(a, b)| a * b.sin()).sum()
    }
    check_around!(f, POINT);
}

#[test]
fn resumed_after_a_break() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        let mut items = v.iter_mut().enumerate().skip(1);
        for (i, a) in &mut items {
            *a *= *a;
            if i == 2 {
                break;
            }
        }
        for (_, a) in items {
            *a = a.sin();
        }
        v.iter().product()
    }
    check_around!(f, POINT);
}

#[test]
fn stored_sieves() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let items = x.iter();
        let logs = items.clone().filter_map(|a| if *a > 0.0 { Some(a.ln()) } else { None });
        let middle = items.clone().skip_while(|a| **a > 0.0).take_while(|a| **a != 0.0);
        let start = items.map_while(|a| if *a > 0.0 { Some(a * x[0]) } else { None });
        logs.sum::<f64>() * middle.product::<f64>() * start.sum::<f64>()
    }
    check_around!(f, POINT);
}

#[test]
fn stored_scan() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let items = x.iter();
        let running = items.scan(x[0], |state, a| {
            *state = state.sin() + a;
            (*a > 0.0).then_some(*state * a)
        });
        running.fold(0.3, |y, a| y * a + a)
    }
    check_around!(f, POINT);
}

#[test]
fn constants_zipped_with_floats() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let fixed = [0.5, 1.5, 2.5];
        let items = x.iter();
        let pairs = items.zip(fixed.iter().rev().chain(fixed.chunks_exact(2).remainder()));
        let (left, right): (Vec<f64>, Vec<f64>) = pairs.map(|(a, b)| (a * b, *b)).unzip();
        left[0] * left[3] * right[1]
    }
    check_around!(f, POINT);
}
