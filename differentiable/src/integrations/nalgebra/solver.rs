//! The derivatives of solutions, inverses and determinants, from factors that are already known.

use super::jacobian::{Jacobian, Product, jacobian};
use super::kept::OnTape;
use super::product::Factor;
use crate::Scalar;
use alloc::vec;
use nalgebra::{DMatrix, DMatrixView, DMatrixViewMut, RealField};

/// A scalar that nalgebra can factor matrices of.
pub trait Factorable: Scalar + RealField {}
impl<T: Scalar + RealField> Factorable for T {}

fn view<T: Scalar>(kept: &OnTape<T>) -> DMatrixView<'_, T> {
    DMatrixView::from_slice(kept, kept.rows(), kept.columns())
}

/// A matrix `A` as triangular factors.
#[derive(Clone, Copy)]
pub enum Solver<T: Scalar> {
    Lower(OnTape<T>),
    Upper(OnTape<T>),
    /// `A = L Lᵀ`. What is above the diagonal of `L` is not read.
    Cholesky(OnTape<T>),
    Lu(Permuted<T>),
}

/// Row `i` of `lower * upper` is row `order[i]` of the matrix.
#[derive(Clone, Copy)]
pub struct Permuted<T: Scalar> {
    pub lower: OnTape<T>,
    pub upper: OnTape<T>,
    pub order: OnTape<T>,
}

impl<T: Factorable> Permuted<T> {
    pub fn product(&self) -> DMatrix<T> {
        permuted(&self.order, true, &(view(&self.lower) * view(&self.upper)))
    }
}

impl<T: Factorable> Solver<T> {
    /// Overwrites `b` with `A⁻¹ b`, or with `A⁻ᵀ b`.
    pub fn solve(self, transposed: bool, b: &mut DMatrix<T>) {
        let solved = match (self, transposed) {
            (Self::Lower(l), false) => view(&l).solve_lower_triangular_mut(b),
            (Self::Lower(l), true) => view(&l).tr_solve_lower_triangular_mut(b),
            (Self::Upper(u), false) => view(&u).solve_upper_triangular_mut(b),
            (Self::Upper(u), true) => view(&u).tr_solve_upper_triangular_mut(b),
            (Self::Cholesky(l), _) => {
                Self::Lower(l).solve(false, b);
                return Self::Lower(l).solve(true, b);
            }
            (Self::Lu(Permuted { lower, upper, order }), false) => {
                *b = permuted(&order, false, b);
                Self::Lower(lower).solve(false, b);
                return Self::Upper(upper).solve(false, b);
            }
            (Self::Lu(Permuted { lower, upper, order }), true) => {
                Self::Upper(upper).solve(true, b);
                Self::Lower(lower).solve(true, b);
                return *b = permuted(&order, true, b);
            }
        };
        // A zero on the diagonal: the derivative does not exist.
        if !solved {
            b.fill(T::nan());
        }
    }

    /// Sets to zero the elements of a change of `A` that a solve does not read.
    fn restrict(self, change: &mut DMatrix<T>) {
        match self {
            Self::Lower(_) => change.fill_upper_triangle(T::zero(), 1),
            Self::Upper(_) => change.fill_lower_triangle(T::zero(), 1),
            Self::Cholesky(_) | Self::Lu(_) => {}
        }
    }

    /// The Jacobians of `x = A⁻¹ b` in `A` and in `b`: `dx = A⁻¹ (db - dA x)`.
    pub fn solution(self, x: OnTape<T>) -> (impl Jacobian<T>, impl Jacobian<T>) {
        let (n, columns) = (x.rows(), x.columns());
        let in_a = jacobian(move |j: &mut Product<T>| {
            if j.forward {
                let mut change = DMatrix::from_column_slice(n, n, j.from);
                self.restrict(&mut change);
                let mut dx = -(change * view(&x));
                self.solve(false, &mut dx);
                add(j.to, &dx);
            } else {
                let mut db = DMatrix::from_column_slice(n, columns, j.from);
                self.solve(true, &mut db);
                let mut change = -db * view(&x).transpose();
                self.restrict(&mut change);
                add(j.to, &change);
            }
        });
        let in_b = jacobian(move |j: &mut Product<T>| {
            let mut change = DMatrix::from_column_slice(n, columns, j.from);
            self.solve(!j.forward, &mut change);
            add(j.to, &change);
        });
        (in_a, in_b)
    }
}

/// `P b`, or `Pᵀ b`.
fn permuted<T: Factorable>(order: &[T], transposed: bool, b: &DMatrix<T>) -> DMatrix<T> {
    let mut result = b.clone();
    for (i, source) in order.iter().filter_map(|row| row.to_usize()).enumerate() {
        let (to, from) = if transposed { (source, i) } else { (i, source) };
        result.set_row(to, &b.row(from));
    }
    result
}

fn add<T: Factorable>(sum: &mut [T], term: &DMatrix<T>) {
    let mut sum = DMatrixViewMut::from_slice(sum, term.nrows(), term.ncols());
    sum += term;
}

/// The Jacobian of `Y = A⁻¹`: `dY = -Y dA Y`, `dA = -Yᵀ dY Yᵀ`.
pub fn inversion<T: Factorable>(inverse: OnTape<T>) -> impl Jacobian<T> {
    jacobian(move |j| {
        let (n, y) = (inverse.rows(), Factor::of(&inverse).transposed_if(!j.forward));
        let mut half = vec![T::zero(); n * n];
        y.add_product(Factor::new(j.from, n, n), &mut half);
        half.iter_mut().for_each(|float| *float = -*float);
        Factor::new(&half, n, n).add_product(y, j.to);
    })
}

/// The Jacobian of a determinant: the cofactors, which a singular matrix has too.
pub fn cofactors<T: Factorable>(a: OnTape<T>) -> impl Jacobian<T> {
    jacobian(move |j| {
        let n = a.rows();
        let at = |row: usize, column: usize| a[row % n + column % n * n];
        let inverted = || {
            let lu = view(&a).lu();
            Some(lu.try_inverse()? * lu.determinant())
        };
        let adjugate = if n > 3 { inverted() } else { None };
        for (r, c) in (0..n * n).map(|k| (k % n, k / n)) {
            let sign = if (r + c) % 2 == 0 { T::one() } else { -T::one() };
            let cofactor = match (n, &adjugate) {
                (_, Some(adjugate)) => adjugate[(c, r)],
                (1, _) => T::one(),
                (2, _) => sign * at(r + 1, c + 1),
                (3, _) => at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1),
                _ => sign * view(&a).remove_row(r).remove_column(c).determinant(),
            };
            j.entry(0, r + c * n, cofactor);
        }
    })
}

/// The Jacobian of the factor `L` in the symmetric `A = L Lᵀ`: `dL = L Φ(L⁻¹ dA L⁻ᵀ)`, where `Φ`
/// keeps what is below the diagonal and half of the diagonal.
pub fn cholesky_factor<T: Factorable>(l: OnTape<T>) -> impl Jacobian<T> {
    let phi = |mut m: DMatrix<T>| {
        m.fill_upper_triangle(T::zero(), 1);
        (0..m.nrows()).for_each(|i| m[(i, i)] /= T::one() + T::one());
        m
    };
    let on_both_sides = move |transposed, mut m: DMatrix<T>| {
        for _ in 0..2 {
            Solver::Lower(l).solve(transposed, &mut m);
            m.transpose_mut();
        }
        m
    };
    jacobian(move |j| {
        let from = DMatrix::from_column_slice(l.rows(), l.rows(), j.from);
        let change = if j.forward {
            view(&l) * phi(on_both_sides(false, from))
        } else {
            on_both_sides(true, phi(view(&l).transpose() * from))
        };
        add(j.to, &change);
    })
}
