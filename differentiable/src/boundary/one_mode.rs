//! Makes one mode's custom rule serve the other.

use crate::engine::tangent::Combine;
use crate::{Scalar, Tangent};

/// `Lᵀ x` for a linear function `L` on tangents of this `shape`. It calls `L` once for each float.
pub fn transposed<X: Tangent, Y: Tangent>(shape: &Y, x: &X, linear: impl Fn(Y) -> X) -> Y {
    let mut product = shape.clone();
    Y::update_floats(&mut product, None, &mut Rows { shape, x, linear, row: 0 });
    product
}

struct Rows<'a, X, Y, L> {
    shape: &'a Y,
    x: &'a X,
    linear: L,
    row: isize,
}

impl<X: Tangent, Y: Tangent, L: Fn(Y) -> X> Combine for Rows<'_, X, Y, L> {
    fn combine<F: Scalar>(&mut self, _: F, _: F) -> F {
        let mut unit = self.shape.clone();
        Y::update_floats(&mut unit, None, &mut OneAfter(self.row));
        self.row += 1;
        let (column, mut sum): (X, f64) = ((self.linear)(unit), 0.0);
        column.assert_fits(self.x);
        X::read_floats(self.x, Some(&column), &mut |x: f64, partial| {
            sum += crate::rules::scale(x, partial);
        });
        F::from_scalar(sum)
    }
}

/// Writes this many zeros, a one, and zeros again.
struct OneAfter(isize);

impl Combine for OneAfter {
    fn combine<F: Scalar>(&mut self, _: F, _: F) -> F {
        self.0 -= 1;
        if self.0 == -1 { F::one() } else { F::zero() }
    }
}

/// Says that two types are the same as a bound, whose failure can have a message of its own.
pub trait Is<T> {
    fn same(self) -> T;
}

impl<T> Is<T> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn same(self) -> T {
        self
    }
}

pub fn zero_like<V: Tangent>(tangent: &V) -> V {
    let mut zero = V::default_tangent();
    crate::engine::tangent::take_shape(&mut zero, tangent);
    zero
}
