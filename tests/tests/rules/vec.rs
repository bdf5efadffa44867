//! The rules that change the length of a vector.

use crate::{POINT, weigh};
use differentiable::prelude::*;
use tests::check_around;

#[test]
fn push_outgrows_its_cells() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = vec![x[0]];
        for i in 0..70 {
            v.push((v[i] + v[i / 2] * x[i % 6]).sin());
        }
        weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn push_onto_constants() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = vec![1.0, 2.0];
        v.reserve(9);
        v.push(x[0]);
        v.shrink_to_fit();
        weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn cells_are_reused() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        let a = v.pop().unwrap();
        v.push(a * x[0]);
        let mut y = weigh(&v);
        v.truncate(2);
        v.push(x[3]);
        y *= weigh(&v);
        v.clear();
        v.push(2.0);
        v.resize(4, x[1]);
        y * weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn insert_and_remove() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        v.insert(1, x[0] * x[2]);
        let a = v.remove(3);
        let b = v.swap_remove(0);
        let c = v.swap_remove(4);
        v.insert(4, a * b);
        weigh(&v) * c
    }
    check_around!(f, POINT);
}

#[test]
fn resize_clones_deeply() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut m = vec![x[..2].to_vec(); 2];
        m.resize(3, vec![x[2]; 2]);
        m.resize_with(4, || vec![x[3], x[4]]);
        m[0][1] *= x[5];
        weigh(&m.concat())
    }
    check_around!(f, POINT);
}

#[test]
fn retain_and_dedup() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        v.retain(|e| *e > 0.0);
        v.push(x[1]);
        let y = weigh(&v);
        v.dedup_by_key(|e| *e > 1.0);
        y * weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn join_and_cut() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        let mut tail = v.split_off(4);
        tail.extend_from_slice(&x[1..4]);
        tail.append(&mut v);
        v.push(x[0]);
        weigh(&tail) * weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn boxed_slices() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut b = x.to_vec().into_boxed_slice();
        b[0] *= x[1];
        let mut v = b.into_vec();
        v.push(x[2]);
        weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn starts_with_a_capacity() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = Vec::with_capacity(x.len());
        for e in x {
            v.push(e * x[0]);
        }
        weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn holds_references() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = vec![&x[0], &x[1]];
        v.push(&x[2]);
        v.swap(0, 2);
        v[0] * v.pop().unwrap().sin()
    }
    check_around!(f, POINT);
}

#[test]
fn equal_neighbours_are_dropped() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = vec![x[0], x[0], x[1], 2.0, 2.0, x[2]];
        v.reserve_exact(9);
        v.dedup();
        if v.capacity() > 9 { weigh(&v) } else { 0.0 }
    }
    check_around!(f, POINT);
}
