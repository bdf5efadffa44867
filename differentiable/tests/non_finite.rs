use differentiable::{find_non_finite, prelude::*};

const SQRT_LINE: usize = line!() as usize + 4;
#[differentiable]
fn length(v: &[f64]) -> f64 {
    let square: f64 = v.iter().map(|x| x * x).sum();
    square.sqrt()
}

const QUOTIENT_LINE: usize = line!() as usize + 4;
#[differentiable]
fn loss(v: &[f64]) -> f64 {
    let shifted = v[0] + 1.0;
    let quotient = shifted / (v[1] - 2.0);
    3.0 * length(v) + quotient
}

fn line<T: std::fmt::Debug>(work: impl FnOnce() -> T) -> usize {
    let found = find_non_finite(work).unwrap_err();
    assert!(found.file.ends_with("non_finite.rs"), "{found}");
    found.line
}

#[test]
fn names_the_operation_in_both_modes() {
    assert_eq!(line(|| gradient!(at: &[0.0, 0.0][..], in: loss)), SQRT_LINE);
    assert_eq!(line(|| gradient!(at: &[1.0, 2.0][..], in: loss)), QUOTIENT_LINE);
    assert_eq!(
        line(|| derivative!(at: &[1.0, 2.0][..], along: vec![1.0, 1.0], in: loss)),
        QUOTIENT_LINE
    );
    assert_eq!(line(|| derivative!(at: 0.0, in: |x: f64| x.sqrt())), line!() as usize);
}

#[test]
fn a_finite_derivative_is_returned_even_after_a_failure() {
    assert!(find_non_finite(|| gradient!(at: &[0.0][..], in: length)).is_err());
    assert_eq!(find_non_finite(|| gradient!(at: &[-2.0][..], in: length)), Ok(vec![-1.0]));
}
