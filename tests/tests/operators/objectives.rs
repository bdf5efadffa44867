//! Losses that come with other output, that can fail, and whose gradient the caller keeps.

use differentiable::prelude::*;

#[derive(Debug, PartialEq)]
struct Report {
    worst: f64,
    label: String,
}

#[derive(Debug, PartialEq)]
struct Negative(usize);

#[differentiable]
fn reported(x: &[f64]) -> (f64, Report) {
    let worst = without_derivative(x[0].max(x[1]));
    (x[0] * x[1], Report { worst, label: "product".into() })
}

#[differentiable]
fn root(x: &[f64], at: usize) -> Result<f64, Negative> {
    if x[at] < 0.0 {
        return Err(Negative(at));
    }
    Ok(x[at].sqrt())
}

#[differentiable]
fn fallible(x: &[f64]) -> Result<(f64, Report), Negative> {
    let (product, report) = reported(x);
    Ok((product + root(x, 0)?, report))
}

#[test]
fn auxiliary_output() {
    let report = || Report { worst: 3.0, label: "product".into() };
    assert_eq!(gradient!(at: &[2.0, 3.0], in: reported, aux: true), ([3.0, 2.0], report()));
    assert_eq!(
        value_with_gradient!(at: &[2.0, 3.0], in: reported, aux: true),
        ((6.0, report()), [3.0, 2.0])
    );
    let with_floats = gradient!(at: 3.0, aux: true, in: |x: f64| (x * x, vec![x, x * x * x]));
    assert_eq!(with_floats, (6.0, vec![3.0, 27.0]));
    let with_text = gradient!(at: 3.0, aux: true, in: |x: f64| (x * x, format!("{x}")));
    assert_eq!(with_text, (6.0, "3".to_owned()));
}

#[test]
fn failure() {
    assert_eq!(gradient!(at: &[4.0, -1.0], in: |x| root(x, 0)), Ok([0.25, 0.0]));
    assert_eq!(value_with_gradient!(at: &[4.0, -1.0], in: |x| root(x, 1)), Err(Negative(1)));
    let both = |x: &[f64]| gradient!(at: x, in: |x: &[f64]| -> Result<f64, Negative> { Ok(root(x, 0)? * root(x, 1)?) });
    assert_eq!((both(&[4.0, 1.0]), both(&[4.0, -1.0])), (Ok(vec![0.25, 1.0]), Err(Negative(1))));

    let first = value_with_gradient!(of: |x: &[f64]| x.first().map(|x| x * x));
    assert_eq!((first(&[3.0]), first(&[])), (Some((9.0, vec![6.0])), None));
}

#[test]
fn failure_with_auxiliary_output() {
    let (gradient, report) = gradient!(at: &[4.0, 3.0], in: fallible, aux: true).unwrap();
    assert_eq!((gradient, report.worst), ([3.25, 4.0], 4.0));
    assert_eq!(gradient!(at: &[-4.0, 3.0], in: fallible, aux: true), Err(Negative(0)));
}

#[test]
fn into_overwrites_whatever_was_there() {
    let (x, mut by_x, mut by_k) = (vec![2.0, 3.0], vec![9.0; 5], 9.0);
    for _ in 0..2 {
        let value = value_with_gradient!(at: &x, 5.0, into: &mut by_x, &mut by_k, in: |x: &[f64], k: f64| k * x[0]);
        assert_eq!((value, &by_x[..], by_k), (10.0, &[5.0, 0.0][..], 2.0));
    }
    assert_eq!(gradient!(at: &vec![-1.0], into: &mut by_x, in: |x| root(x, 0)), Err(Negative(0)));
    assert_eq!(by_x, [0.0]);
}
