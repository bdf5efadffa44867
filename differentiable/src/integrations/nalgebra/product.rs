//! The matrix products that derivatives are made of.

use super::kept::Kept;
use super::na::{ClosedAddAssign, ClosedMulAssign, DMatrixView, DMatrixViewMut, Dim, Dyn};
use super::shadow::Run;
use crate::Scalar;
use crate::integrations::dense::{BLOCK, add_pairwise, needs_guards, total};
use crate::rules::scale;
use core::{any::TypeId, ops::Range};

/// A scalar that nalgebra can multiply matrices of.
pub trait Ring: Scalar + ClosedAddAssign + ClosedMulAssign {}
impl<T: Scalar + ClosedAddAssign + ClosedMulAssign> Ring for T {}

/// Up to this size nalgebra multiplies with loops of its own, which need adjacent rows.
const SMALL: usize = 5;

/// Floats in column-major order as a matrix, or as its transpose.
#[derive(Clone, Copy)]
pub struct Factor<'a, T> {
    floats: &'a [T],
    pub rows: usize,
    pub columns: usize,
    transposed: bool,
}

impl<'a, T: Ring> Factor<'a, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(floats: &'a [T], rows: usize, columns: usize) -> Self {
        Self { floats, rows, columns, transposed: false }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of<V: Run<T>, R: Dim, C: Dim>(kept: &'a Kept<T, V, R, C>) -> Self {
        Self::new(kept, kept.rows(), kept.columns())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn transposed_if(self, wanted: bool) -> Self {
        if !wanted {
            return self;
        }
        Self { rows: self.columns, columns: self.rows, transposed: !self.transposed, ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn strides(self) -> (usize, usize) {
        if self.transposed { (self.columns, 1) } else { (1, self.rows) }
    }

    fn view(self) -> DMatrixView<'a, T, Dyn, Dyn> {
        let (down, across) = self.strides();
        DMatrixView::from_slice_with_strides(self.floats, self.rows, self.columns, down, across)
    }

    /// `sum += self * right`, where the product of a zero and any other element is 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add_product(self, right: Self, sum: &mut [T]) {
        let (rows, inner, columns) = (self.rows, self.columns, right.columns);
        let is_primitive = [TypeId::of::<f32>(), TypeId::of::<f64>()].contains(&TypeId::of::<T>());
        let is_large = is_primitive && rows.min(inner).min(columns) > SMALL;
        if is_large && !needs_guards(self.floats) && !needs_guards(right.floats) {
            let mut sum = DMatrixViewMut::from_slice(sum, rows, columns);
            return sum.gemm(T::one(), &self.view(), &right.view(), T::one());
        }
        let (down, across) = right.strides();
        let weight = move |k: usize, j: usize| right.floats[k * down + j * across];
        if !self.transposed {
            return add_pairwise(
                sum,
                inner,
                BLOCK,
                #[cfg_attr(not(debug_assertions), inline(always))]
                move |terms: Range<usize>, sum: &mut [T]| {
                    for j in 0..columns {
                        for k in terms.clone() {
                            add_scaled(
                                &mut sum[j * rows..][..rows],
                                &self.floats[k * rows..][..rows],
                                weight(k, j),
                            );
                        }
                    }
                },
            );
        }
        for j in 0..columns {
            for (i, sum) in sum[j * rows..][..rows].iter_mut().enumerate() {
                let row = &self.floats[i * inner..][..inner];
                *sum += if down == 1 {
                    dot(row, &right.floats[j * across..][..inner])
                } else {
                    total(inner, |k| scale(row[k], weight(k, j)))
                };
            }
        }
    }
}

/// `sum += column * weight`. Only a weight that is 0 or not finite needs the guards.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn add_scaled<T: Ring>(sum: &mut [T], column: &[T], weight: T) {
    let pairs = sum.iter_mut().zip(column);
    if weight.is_zero() || needs_guards([&weight]) {
        pairs.for_each(|(sum, a)| *sum += scale(*a, weight));
    } else {
        pairs.for_each(|(sum, a)| *sum += *a * weight);
    }
}

/// Guards only ever change a NaN, so the bare product is tried first.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn dot<T: Ring>(a: &[T], b: &[T]) -> T {
    const RUN: usize = 8 * BLOCK;
    let bare = |run: usize| {
        let (start, len) = (run * RUN, RUN.min(a.len() - run * RUN));
        let column = |floats| super::na::DVectorView::from_slice(floats, len);
        column(&a[start..]).dot(&column(&b[start..]))
    };
    let sum = match a.len() {
        ..=SMALL => total(a.len(), |k| a[k] * b[k]),
        len => total(len.div_ceil(RUN), bare),
    };
    if T::IS_DUAL || sum.is_nan() { total(a.len(), |k| scale(a[k], b[k])) } else { sum }
}
