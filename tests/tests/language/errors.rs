//! An error may report a value that has a derivative. It is a constant there.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[derive(Debug, PartialEq)]
enum Error {
    Negative { value: f64, position: usize },
    Large(f64),
    Inner(Box<Error>),
}

#[differentiable]
fn root(x: f64, position: usize) -> Result<f64, Error> {
    if x < 0.0 { Err(Error::Negative { value: x, position }) } else { Ok(x.sqrt()) }
}

#[differentiable]
fn bounded(x: f64) -> Result<(), Error> {
    if x > 1.8 {
        return Err(Error::Large(x * 2.0));
    }
    Ok(())
}

#[differentiable]
fn both(x: &[f64]) -> Result<Vec<f64>, Error> {
    bounded(x[2])?;
    match root(x[1], 1) {
        Ok(root) => Ok(vec![root, x[0]]),
        Err(error) => Err(Error::Inner(Box::new(error))),
    }
}

#[test]
fn an_error_passes_through() {
    #[differentiable]
    fn recovered(x: &[f64]) -> f64 {
        let first = match root(x[0], 2) {
            Ok(root) => root,
            Err(Error::Negative { position, value }) if value < 0.0 => {
                x[position] * position as f64
            }
            Err(error) => panic!("{error:?}"),
        };
        let second = if bounded(x[2]).is_ok() { x[2] } else { x[3] };
        first * second
            + both(x).map(|all| all[0] * all[1]).unwrap_or(x[3])
            + root(x[1], 0).unwrap_or_else(|_| x[0])
    }
    check!(recovered, A, B);
}

#[test]
#[expect(clippy::unnecessary_lazy_evaluations)]
fn other_ways_to_make_one() {
    #[differentiable]
    fn made(x: &[f64]) -> Result<f64, Error> {
        let a = x.first().ok_or(Error::Large(x[1]))?;
        let b = x.get(2).ok_or_else(|| Error::Negative { value: *a, position: 2 })?;
        let c = Some(x[3]).ok_or(()).map_err(|()| Error::Large(x[0]))?;
        Ok(a * b).and_then(|v| if v > 50.0 { Err(Error::Large(v)) } else { Ok(v * c) })
    }
    #[differentiable]
    fn unwrapped(x: &[f64]) -> f64 {
        made(x).unwrap()
    }
    check!(unwrapped, A, B);
}

#[test]
fn an_error_keeps_its_value() {
    let (value, _) = value_with_pullback!(at: -2.0, in: |x: f64| root(x, 7));
    assert_eq!(value, Err(Error::Negative { value: -2.0, position: 7 }));
}

#[test]
fn the_value_may_be_of_a_plain_type() {
    enum Regime {
        Slow,
    }
    #[differentiable]
    fn regime(speed: f64) -> Result<Regime, Error> {
        if speed > 1.0 { Err(Error::Large(speed)) } else { Ok(Regime::Slow) }
    }
    #[differentiable]
    fn drag(x: &[f64]) -> f64 {
        match regime(x[2]) {
            Ok(Regime::Slow) => x[2],
            Err(_) => x[2] * x[2],
        }
    }
    check!(drag, A, B);
}
