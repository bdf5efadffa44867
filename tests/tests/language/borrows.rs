//! References that are chosen, returned and stored.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[test]
fn a_write_through_a_chosen_reference() {
    #[differentiable]
    fn sort_into_bins(x: &[f64]) -> f64 {
        let (mut gains, mut losses) = (1.0, 2.0);
        for &change in x {
            let bin = if change > 0.0 { &mut gains } else { &mut losses };
            *bin *= change;
        }
        gains / losses
    }
    check!(sort_into_bins, A, B);
}

#[test]
fn a_returned_mutable_reference() {
    #[differentiable]
    fn lighter<'a>(left: &'a mut f64, right: &'a mut f64) -> &'a mut f64 {
        if *left < *right { left } else { right }
    }
    #[differentiable]
    fn balance(x: &[f64]) -> f64 {
        let (mut left, mut right) = (x[0], x[1]);
        *lighter(&mut left, &mut right) += x[2] * x[2];
        *lighter(&mut left, &mut right) *= x[3];
        left * right.exp()
    }
    check!(balance, A, B);
}

#[test]
fn two_halves_of_one_slice() {
    #[differentiable]
    fn butterfly(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        let (low, high) = v.split_at_mut(2);
        for i in 0..2 {
            low[i] *= high[i];
            high[1 - i] -= low[i];
        }
        v[0] * v[3] + v[1] * v[2]
    }
    check!(butterfly, A, B);
}

#[test]
fn overlapping_shared_arguments() {
    #[differentiable]
    fn correlate(a: &[f64], b: &[f64]) -> f64 {
        let mut sum = 0.0;
        for i in 0..b.len() {
            sum += a[i] * b[i];
        }
        sum
    }
    #[differentiable]
    fn autocorrelation(x: &[f64]) -> f64 {
        correlate(x, &x[1..]) / correlate(x, x)
    }
    check!(autocorrelation, A, B);
}

#[test]
fn a_struct_that_borrows() {
    #[derive(Differentiable)]
    struct Tail<'a> {
        values: &'a [f64],
        scale: &'a f64,
    }
    #[differentiable]
    fn last_two(x: &[f64]) -> f64 {
        let tail = Tail { values: &x[2..], scale: &x[2] };
        tail.values[0] * tail.values[1] * tail.scale
    }
    check!(last_two, A, B);
}

type Row<'a> = &'a mut [f64];

#[derive(Differentiable)]
struct View<'a> {
    values: &'a [f64],
}

#[derive(Differentiable)]
struct Series(Vec<f64>);

#[differentiable]
impl Series {
    #[allow(mismatched_lifetime_syntaxes)]
    fn after(&self, skipped: &[f64]) -> View {
        View { values: &self.0[skipped.len()..] }
    }
}

#[test]
#[allow(mismatched_lifetime_syntaxes)]
fn types_may_hide_their_lifetimes() {
    #[differentiable]
    fn scale(row: Row, factor: f64) -> f64 {
        row[1] *= factor;
        row[0]
    }
    #[differentiable]
    fn view(values: &[f64]) -> View {
        View { values }
    }
    #[differentiable]
    fn rest(view: View) -> &[f64] {
        &view.values[1..]
    }
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        let mut series = Series(x.to_vec());
        let first = scale(&mut series.0, x[2]);
        first * rest(view(&series.0))[0] + Series::after(&series, &[0.0]).values[1]
    }
    check!(case, A);
}

#[test]
fn the_sole_owner_of_an_rc_writes_to_it() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut shared = std::rc::Rc::new(x[0]);
        *std::rc::Rc::get_mut(&mut shared).unwrap() *= x[1];
        let other = shared.clone();
        assert!(std::rc::Rc::get_mut(&mut shared).is_none());
        *shared * other.sin()
    }
    check!(f, A, B);
}
