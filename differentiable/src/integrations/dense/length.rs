//! Euclidean lengths whose squares may leave the range of the floats.

use super::total;
use crate::Scalar;

/// A length, as `scaled / factor`.
#[derive(Clone, Copy)]
pub struct Length<T> {
    pub factor: T,
    pub scaled: T,
}

impl<T: Scalar> Length<T> {
    /// That of the vector with these `count` components.
    #[inline]
    pub fn of(count: usize, component: impl Fn(usize) -> T + Copy) -> Self {
        Self::given(total(count, move |k| square(component(k))).sqrt(), count, component)
    }

    /// The same, given the `norm` that a plain sum of squares leads to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn given(norm: T, count: usize, component: impl Fn(usize) -> T + Copy) -> Self {
        if norm.is_finite() && square(norm) * T::epsilon() > T::min_positive_value() {
            return Self { factor: T::one(), scaled: norm };
        }
        Self::rescaled(count, component)
    }

    #[cold]
    fn rescaled(count: usize, component: impl Fn(usize) -> T + Copy) -> Self {
        let sizes = (0..count).map(|k| T::unperturbed(component(k)).abs());
        let factor = normalizer(sizes.fold(T::zero(), T::max));
        Self { factor, scaled: total(count, move |k| square(component(k) * factor)).sqrt() }
    }

    /// `component / length`, which is the length's partial derivative. At the origin it is 0, as for
    /// `hypot`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn direction(self, component: T) -> T {
        if self.scaled.is_zero() { T::zero() } else { component * self.factor / self.scaled }
    }
}

/// A power of two that brings `size` near 1, and so loses no digits.
pub fn normalizer<T: Scalar>(size: T) -> T {
    if !size.is_finite() {
        return T::one();
    }
    (-size.max(T::min_positive_value()).log2().floor()).exp2()
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn square<T: Scalar>(x: T) -> T {
    x * x
}
