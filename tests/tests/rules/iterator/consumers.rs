//! The methods that end an iteration.

use super::POINT;
use differentiable::prelude::*;
use std::{collections::BTreeSet, rc::Rc, sync::Arc};
use tests::check_around;

#[test]
fn extremes_by_key() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let least = x.iter().min_by_key(|a| (**a * 10.0) as i32).unwrap();
        let most = x.iter().map(|a| a * least).max_by_key(|a| (*a * 10.0) as i32).unwrap();
        most.sin()
    }
    check_around!(f, POINT);
}

#[test]
fn positions() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let third = x.iter().map(|a| a.exp()).nth(2).unwrap();
        let loss = x.iter().rfind(|a| **a < 0.0).unwrap();
        let all = x.iter().all(|a| a.is_finite());
        if all { third * loss } else { 0.0 }
    }
    check_around!(f, POINT);
}

#[test]
fn zero_factors() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let shifted = [x[0], x[1] - x[1], x[2]];
        shifted.iter().product::<f64>() + x.iter().map(|a| a - 0.9).product::<f64>()
    }
    check_around!(f, POINT);
}

#[test]
fn optional_sum() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let logs: Option<f64> = x.iter().map(|a| (*a > -9.0).then(|| a.sin())).sum();
        logs.unwrap()
    }
    check_around!(f, POINT);
}

#[test]
fn short_circuit() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut total = 0.0;
        let roots: Result<Vec<f64>, usize> = x
            .iter()
            .map(|a| {
                total += a * a;
                if *a > 0.0 { Ok(a.sqrt()) } else { Err(0) }
            })
            .collect();
        roots.map_or(total, |roots| roots[0])
    }
    check_around!(f, POINT);
}

#[test]
fn pairs_with_constants() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let pairs: Box<[(f64, f64)]> = x.iter().copied().zip([0.5, 1.5]).collect();
        pairs[0].0 * pairs[1].1 + pairs[1].0.sin()
    }
    check_around!(f, POINT);
}

#[test]
fn discrete_items() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let signs: BTreeSet<bool> = x.iter().map(|a| *a > 0.0).collect();
        let longest = x.chunks(4).map(|chunk| chunk.len()).max().unwrap();
        x[longest] * x[signs.len()]
    }
    check_around!(f, POINT);
}

#[test]
fn rows_partitioned() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let rows = x.chunks(2).map(|row| row.to_vec());
        let (gains, losses): (Vec<_>, Vec<_>) = rows.partition(|row| row[1] > 0.0);
        gains[0][0] * losses[0][1]
    }
    check_around!(f, POINT);
}

#[test]
fn reduced_from_one() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.iter().take(1).map(|a| a.sin()).reduce(|a, b| a * b).unwrap()
            * x.iter().copied().reduce(f64::hypot).unwrap()
    }
    check_around!(f, POINT);
}

#[test]
fn searches_of_a_stored_iterator() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut items = x.iter().map(|a| a * x[0]).cycle();
        let loss = items.find(|a| *a < 0.0).unwrap();
        let root = items.find_map(|a| (a < 0.0).then(|| (-a).sqrt())).unwrap();
        let index = items.position(|a| a < 0.0).unwrap();
        let mixed = items.any(|a| a < 0.0) && !items.all(|a| a > 0.0);
        if mixed { loss * root * x[index] * items.next().unwrap() } else { 0.0 }
    }
    check_around!(f, POINT);
}

#[test]
fn extremes_of_a_stored_iterator() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let items = x.iter().map(|a| a.sin());
        items.clone().min_by(|a, b| a.total_cmp(b)).unwrap() * items.max_by(f64::total_cmp).unwrap()
    }
    check_around!(f, POINT);
}

#[test]
fn effects_of_a_stored_iterator() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut total, mut y) = (0.0, 0.3);
        let items = x.iter().map(|a| {
            total += a * a;
            a.sin()
        });
        let count = items.count();
        let items = x.iter().rev();
        items.for_each(|a| y = y * a + a);
        total * y * count as f64
    }
    check_around!(f, POINT);
}

#[test]
fn folded_from_the_right() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let items = x.iter();
        items.rfold(x[0], |y, a| y.sin() * a + a)
    }
    check_around!(f, POINT);
}

#[test]
fn unzipped() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let pairs = x.iter().map(|a| (a.sin(), a * x[0]));
        let (sines, products): (Vec<f64>, Vec<f64>) = pairs.unzip();
        let (_, constants): (Vec<usize>, Vec<f64>) = (0..2).map(|i| (i, 0.5)).unzip();
        sines[1] * products[2] * constants[0]
    }
    check_around!(f, POINT);
}

#[test]
fn collected_into_shared_slices() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (a, b): (Rc<[f64]>, Arc<[f64]>) =
            (x.iter().copied().collect(), x.iter().map(|a| a.sin()).collect());
        let all: Option<Vec<f64>> = x.iter().map(|a| (*a > -9.0).then(|| a.exp())).collect();
        a[0] * b[1] * all.unwrap()[2]
    }
    check_around!(f, POINT);
}

#[test]
fn gathered_by_a_fused_chain() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let squares: Vec<f64> = x.iter().map(|a| a * a).collect();
        let gains = x.iter().filter(|a| **a > 0.0).map(|a| a.ln()).collect::<Vec<_>>();
        let rows = x.chunks(2).map(|row| row.to_vec()).collect::<Vec<Vec<f64>>>();
        squares[1] * gains[3] * rows[2][1]
    }
    check_around!(f, POINT);
}
