//! The operations that are not linear, on symbols, for derivatives beyond the first. A matrix is its elements in
//! column-major order.

use crate::engine::scalar::{Orders, Symbol};
use crate::integrations::dense::{Length, Mean, normalizer};
use alloc::{vec, vec::Vec};
use num_traits::{Float, One, Zero};

pub type Number = Symbol<f64>;

fn constant(value: f64) -> Number {
    Number::constant(value)
}

fn sum(terms: impl Iterator<Item = Number>) -> Number {
    terms.fold(Number::zero(), |sum, term| sum + term)
}

/// An operand of one element goes with each of the other's.
pub fn each(a: &[Number], b: &[Number], operator: fn(Number, Number) -> Number) -> Vec<Number> {
    a.iter().zip(b.iter().cycle()).map(|(&a, &b)| operator(a, b)).collect()
}

pub fn dot(a: &[Number], b: &[Number]) -> Number {
    sum(a.iter().zip(b).map(|(&a, &b)| a * b))
}

pub fn cross(a: &[Number], b: &[Number]) -> Vec<Number> {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).to_vec()
}

pub fn transposed(a: &[Number], rows: usize) -> Vec<Number> {
    (0..rows).flat_map(|row| a.iter().skip(row).step_by(rows).copied()).collect()
}

/// `a b`, of this shape.
pub fn product(a: &[Number], b: &[Number], (rows, columns): (usize, usize)) -> Vec<Number> {
    let inner: usize = b.len().checked_div(columns).unwrap_or(0);
    let element =
        |at: usize| sum((0..inner).map(|k| a[at % rows + k * rows] * b[k + at / rows * inner]));
    (0..rows * columns).map(element).collect()
}

/// At 0 its slope is 0. Its square has a second derivative there, which no slope would give, so that is NaN.
pub fn length(a: &[Number]) -> Number {
    if a.iter().all(|x| x.value == 0.0) {
        let is_higher: bool = a.iter().find_map(|x| x.graph()).is_some_and(|it| it.order() > 1);
        let slope: Number = constant(if is_higher { f64::NAN } else { 0.0 });
        return sum(a.iter().map(|&x| Number::along(x, slope)));
    }
    let Length { factor, scaled } = Length::of(a.len(), |k| a[k]);
    scaled / factor
}

pub fn lp_length(a: &[Number], p: i32) -> Number {
    let factor: Number =
        constant(normalizer(a.iter().fold(0.0, |size: f64, x| size.max(x.value.abs()))));
    // An even power has no kink at 0.
    let size = |x: Number| if p % 2 == 0 { x } else { x.abs() };
    sum(a.iter().map(|&x| size(x * factor).powi(p))).powf(constant(f64::from(p).recip())) / factor
}

pub fn normalized(a: &[Number]) -> Vec<Number> {
    let length: Length<Number> = Length::of(a.len(), |k| a[k]);
    a.iter().map(|&x| length.direction(x)).collect()
}

/// By Kahan's formula, which keeps its digits at any angle.
pub fn angle(a: &[Number], b: &[Number]) -> Number {
    let (a, b): (Vec<Number>, Vec<Number>) = (normalized(a), normalized(b));
    length(&each(&a, &b, |a, b| a - b)).atan2(length(&each(&a, &b, |a, b| a + b))) * constant(2.0)
}

pub fn variance(a: &[Number]) -> Number {
    let mean: Mean<Number> = Mean::of(a.len(), |k| a[k]);
    sum(a.iter().map(|&x| mean.deviation(x).powi(2))) / constant(a.len() as f64)
}

/// The `x` of `a x = b`, given its value and the `inverse` of `a`'s. Each round of
/// `x = x₀ + a₀⁻¹ (δb - δa x)` makes one more of the `order` derivatives right.
pub fn solution(
    inverse: &[f64],
    [a, b]: [&[Number]; 2],
    value: &[f64],
    side: usize,
    order: usize,
) -> Vec<Number> {
    let change = |symbols: &[Number]| {
        symbols.iter().map(|&x| Number::along(x, Number::one())).collect::<Vec<_>>()
    };
    let constants = |floats: &[f64]| floats.iter().copied().map(constant).collect::<Vec<_>>();
    let (da, db, inverse, start) = (change(a), change(b), constants(inverse), constants(value));
    let shape: (usize, usize) = (side, value.len().checked_div(side).unwrap_or(0));
    (0..order).fold(start.clone(), |x, _| {
        let rest: Vec<Number> = each(&db, &product(&da, &x, shape), |a, b| a - b);
        each(&start, &product(&inverse, &rest, shape), |a, b| a + b)
    })
}

/// By elimination with complete pivoting, so that the small pivots of a singular matrix are not divided by. If all
/// that is left is zero, a product of more than `order` of its elements has no derivative that counts.
pub fn determinant(a: &[Number], order: usize) -> Number {
    let side: usize = a.len().isqrt();
    let minor = |row: usize, column: usize, element: &dyn Fn(usize, usize) -> Number| {
        let others = |gone: usize| (0..side).filter(move |&k| k != gone);
        let rest: Vec<Number> =
            others(column).flat_map(|j| others(row).map(move |i| element(i, j))).collect();
        if (row + column).is_multiple_of(2) {
            determinant(&rest, order)
        } else {
            -determinant(&rest, order)
        }
    };
    let at = |i: usize, j: usize| a[i + j * side];
    let Some(largest) = (0..a.len()).max_by(|&p, &q| a[p].value.abs().total_cmp(&a[q].value.abs()))
    else {
        return Number::one();
    };
    let (row, column, pivot) = (largest % side, largest / side, a[largest]);
    if pivot.is_zero() && side > order {
        Number::zero()
    } else if pivot.is_zero() || side <= 3 {
        sum((0..side).map(|i| at(i, 0) * minor(i, 0, &at)))
    } else {
        let multiples: Vec<Number> = (0..side).map(|i| at(i, column) / pivot).collect();
        pivot * minor(row, column, &|i, j| at(i, j) - multiples[i] * at(row, j))
    }
}

/// The `L` of `a = L Lᵀ`.
pub fn cholesky(a: &[Number]) -> Vec<Number> {
    let (side, mut l) = (a.len().isqrt(), vec![Number::zero(); a.len()]);
    for (i, j) in (0..side).flat_map(|j| (j..side).map(move |i| (i, j))) {
        let rest: Number = a[i + j * side] - sum((0..j).map(|k| l[i + k * side] * l[j + k * side]));
        l[i + j * side] = if i == j { rest.sqrt() } else { rest / l[j + j * side] };
    }
    l
}

pub fn ln_determinant(a: &[Number]) -> Number {
    sum(cholesky(a).into_iter().step_by(a.len().isqrt() + 1).map(Float::ln)) * constant(2.0)
}
