//! The rules for `Option` and `Result`.

use crate::{POINT, weigh};
use differentiable::prelude::*;
use tests::check_around;

#[test]
fn unwrapping() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let some = Some(x[0] * x[1]);
        let none = if x[0] > 9.0 { Some(x[2]) } else { None };
        some.expect("present") * some.unwrap_or(x[2])
            + none.unwrap_or(x[3]) * none.unwrap_or(2.0)
            + none.unwrap_or_default()
            + none.unwrap_or_else(|| x[4].sin())
    }
    check_around!(f, POINT);
}

#[test]
fn mapping() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let some = Some(x[0] * x[1]);
        let none = if x[0] > 9.0 { Some(x[2]) } else { None };
        some.map(|a| a * x[2]).and_then(|a| Some(a.sin())).unwrap() * some.map_or(x[3], |a| a.exp())
            + none.map_or(x[4], |a| a.exp()) * none.map_or_else(|| x[5].cos(), |a| a * a)
    }
    check_around!(f, POINT);
}

#[test]
fn choosing() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let some = Some(x[0] * x[1]);
        let none = if x[0] > 9.0 { Some(x[2]) } else { None };
        let (a, b) = none.or(some).zip(none.or_else(|| Some(x[3]))).unwrap();
        a * b.sin()
            + some.xor(none).unwrap() * some.and(Some(x[4])).unwrap()
            + some.filter(|a| *a > 9.0).unwrap_or(x[5])
            + Some(some).flatten().unwrap()
    }
    check_around!(f, POINT);
}

#[test]
fn results() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let ok: Result<f64, u8> = Ok(x[0] * x[1]);
        let err: Result<f64, u8> = if x[0] > 9.0 { Ok(x[2]) } else { Err(3) };
        ok.map(|a| a.sin()).map_err(|e| e + 1).unwrap()
            * err.unwrap_or_else(|e| x[3] * f64::from(e))
            + err.or(ok).ok().ok_or(1).unwrap() * err.ok().ok_or_else(|| x.len()).unwrap_or(x[4])
    }
    check_around!(f, POINT);
}

#[test]
fn in_place() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let some = Some(x[0] * x[1]);
        let none = if x[0] > 9.0 { Some(x[2]) } else { None };
        let (mut a, mut b) = (some, none);
        *b.get_or_insert(x[2]) *= x[3];
        *b.get_or_insert(x[4]) *= a.take().unwrap();
        *a.get_or_insert_with(|| x[5].sin()) *= x[0];
        let old = a.replace(x[1]).unwrap();
        *b.as_mut().unwrap() *= old;
        *a.insert(x[2]) *= x[4];
        a.as_ref().unwrap() * b.unwrap()
    }
    check_around!(f, POINT);
}

#[test]
fn references() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = Some(x.to_vec());
        let copy = v.as_ref().cloned().unwrap();
        v.as_deref_mut().unwrap()[0] *= x[1];
        weigh(v.as_deref().unwrap()) * weigh(&copy)
    }
    check_around!(f, POINT);
}

#[test]
fn from_bool() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        (x[0] < 9.0).then(|| x[1].sin()).unwrap()
            * (x[0] > 9.0).then_some(x[2]).unwrap_or(x[3])
            * (x[0] < 9.0).then_some(x[4]).unwrap()
    }
    check_around!(f, POINT);
}

#[test]
fn constant_option_with_active_closure() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let scale = Some(2.0_f64);
        let index = Some(1_usize);
        scale.map(|s| s * x[0]).unwrap() * index.map_or(x[2], |i| x[i]) * scale.unwrap_or(x[3])
    }
    check_around!(f, POINT);
}

#[test]
fn tests_pick_a_branch() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let some = Some(x[0] * x[1]);
        let ok: Result<f64, u8> = Ok(x[2]);
        let all = some.is_some_and(|a| a < 0.0)
            && some.is_none_or(|a| a < 9.0)
            && ok.is_ok_and(|a| a > 0.0);
        if all { some.unwrap() * ok.expect("present") } else { 0.0 }
    }
    check_around!(f, POINT);
}

#[test]
fn results_recovered() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let ok: Result<f64, u8> = Ok(x[0] * x[1]);
        let mut err: Result<f64, u8> = if x[0] > 9.0 { Ok(x[2]) } else { Err(3) };
        let mut y = err.map_or_else(|e| x[2] * f64::from(e), |a| a * a)
            * ok.map_or_else(|_| x[3], |a| a.sin());
        y += err.unwrap_or_default() + ok.and_then(|a| Ok(a * x[4])).and(ok).unwrap_or(x[5]);
        err = err.or_else(|e| if e > 0 { Ok(x[3].exp()) } else { Err(e) });
        *err.as_mut().unwrap() *= x[4];
        y * err.as_ref().unwrap() * err.iter().sum::<f64>()
    }
    check_around!(f, POINT);
}

#[test]
fn a_default_replaces_what_was_taken() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut a = Some(x[0]);
        let taken = a.take().unwrap();
        *a.get_or_insert_default() += x[1];
        *a.get_or_insert_default() *= taken;
        a.unwrap()
    }
    check_around!(f, POINT);
}

#[test]
fn behind_pointers() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut boxed = Some(Box::new(x[0]));
        *boxed.as_deref_mut().unwrap() *= x[1];
        let mut named = (Some(String::from("ab")), Box::new(Some(x[2])));
        let length = named.0.as_deref().map_or(0, |name| name.len());
        let lent = &mut *named.1;
        let constant = Some(&2.0).cloned().unwrap_or(x[3]);
        boxed.as_deref().unwrap() * lent.unwrap() * named.1.unwrap() * x[length] * constant
    }
    check_around!(f, POINT);
}
