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

#[test]
#[expect(clippy::useless_asref, reason = "under test")]
fn as_ref_and_to_owned() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        let all: &mut [f64] = v.as_mut_slice().as_mut();
        all[0] *= x[1].to_owned();
        let shared = (Rc::new(x[2]), Arc::new(x[3]));
        weigh(v.as_slice().as_ref()) * shared.0.as_ref() * shared.1.as_ref()
    }
    check_around!(f, POINT);
}

#[test]
fn conversions_into_pointers() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let one: (Box<f64>, Rc<f64>, Arc<f64>, Option<f64>) =
            (x[0].into(), x[1].into(), x[2].into(), x[3].into());
        type Slices = (Box<[f64]>, Rc<[f64]>, Arc<[f64]>);
        let copied: Slices = (x[1..].into(), x[2..].into(), x[3..].into());
        let moved: (Rc<[f64]>, Arc<[f64]>) = (x[..2].to_vec().into(), x[..3].to_vec().into());
        let pair: Box<[f64]> = [x[4], x[5]].into();
        *one.0 * *one.1 * *one.2 * one.3.unwrap()
            + weigh(&copied.0) * weigh(&copied.1) * weigh(&copied.2)
            + weigh(&moved.0) * weigh(&moved.1) * weigh(&Vec::from(pair))
    }
    check_around!(f, POINT);
}

#[test]
fn casts_of_num_traits() {
    use num_traits::{Float, NumCast, ToPrimitive};

    #[differentiable]
    fn cast<A: Float, B: Float>(value: A) -> B {
        B::from(value).unwrap()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let wide: f64 = NumCast::from(x[0] * x[1]).unwrap();
        let count: f64 = NumCast::from(x.len()).unwrap();
        wide * x[2].to_f64().unwrap() * count * cast::<f64, f64>(x[3])
    }
    check_around!(f, POINT);
}

#[test]
#[expect(clippy::unnecessary_to_owned, reason = "under test")]
fn as_ref_and_into_as_bounds() {
    #[differentiable]
    fn scaled(values: impl AsRef<[f64]>, factor: impl Into<f64>) -> f64 {
        weigh(values.as_ref()) * factor.into()
    }

    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        scaled(x, x[0])
            + scaled(x[1..].to_vec(), 2_u8) * scaled([x[2], x[3]], x[4])
            + scaled(Box::<[f64]>::from(x), 0.5)
    }
    check_around!(f, POINT);
}
