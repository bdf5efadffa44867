//! The rules for clones, smart pointers, `mem` and conversions.

use crate::{POINT, weigh};
use differentiable::prelude::*;
use std::{mem, rc::Rc, sync::Arc};
use tests::check_around;

#[test]
fn clones_are_independent() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut a = x.to_owned();
        let mut b = a.clone();
        a[0] *= x[1];
        b[1] *= x[2];
        let y = weigh(&a);
        a.clone_from(&b);
        b[2] = 0.0;
        y * weigh(&a) * weigh(&b)
    }
    check_around!(f, POINT);
}

#[test]
fn boxes() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut a = Box::new(x[0]);
        let b = a.clone();
        *a.as_mut() *= x[1];
        a.as_ref().sin() * *b
    }
    check_around!(f, POINT);
}

#[test]
fn make_mut_unshares() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut a = Rc::new(x.to_vec());
        let b = Rc::clone(&a);
        Rc::make_mut(&mut a)[0] *= x[1];
        let mut c = Arc::new(x[2]);
        *Arc::make_mut(&mut c) *= x[3];
        weigh(&a) * weigh(&b) * *c
    }
    check_around!(f, POINT);
}

#[test]
fn mem_functions() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut a, mut b) = (x[0], x[1] * x[2]);
        mem::swap(&mut a, &mut b);
        let c = mem::replace(&mut a, x[3]);
        let mut v = x.to_vec();
        let w = mem::take(&mut v);
        drop(v);
        std::hint::black_box(a) * b.sin() + std::convert::identity(c) * weigh(&w)
    }
    check_around!(f, POINT);
}

#[test]
fn conversions() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let pair: [f64; 2] = (x[0], x[1]).into();
        let (a, b): (f64, f64) = pair.into();
        let mut v = Vec::from([a * b, x[2]]);
        v.append(&mut Vec::from(&x[3..]));
        let all: Box<[f64]> = v.into();
        weigh(&all) * f64::from(x.len() as u32)
    }
    check_around!(f, POINT);
}
