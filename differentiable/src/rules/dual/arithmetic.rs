//! The operators of dual numbers, from the partial derivatives that the rules use.

use crate::engine::op;
use crate::engine::scalar::Total;
use crate::engine::scalar::{Dual, Perturbation, Scalar};
use crate::rules::Partials;
use alloc::borrow::ToOwned;
use core::{iter, ops};

macro_rules! operators {
    ($($op:ident $method:ident $assign:ident $assign_method:ident;)*) => {$(
        impl<T: Scalar, P: Perturbation<T>> ops::$op for Dual<T, P> {
            type Output = Self;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, other: Self) -> Self {
                let (a, b) = (self.value, other.value);
                let left = P::mapped(self.perturbation, |d| op::$op::left(d, a, b));
                let right = P::mapped(other.perturbation, |d| op::$op::right(d, a, b));
                Self { value: a.$method(b), perturbation: P::plus(left, right) }
            }
        }

        operators!(@borrowed $op $method: Dual<T, P>, &Dual<T, P>);
        operators!(@borrowed $op $method: &Dual<T, P>, Dual<T, P>);
        operators!(@borrowed $op $method: &Dual<T, P>, &Dual<T, P>);
        operators!(@assign $assign $assign_method $op $method: Self);
        operators!(@assign $assign $assign_method $op $method: &Self);
    )*};
    (@borrowed $op:ident $method:ident: $left:ty, $right:ty) => {
        impl<T: Scalar, P: Perturbation<T>> ops::$op<$right> for $left {
            type Output = Dual<T, P>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, other: $right) -> Dual<T, P> {
                ops::$op::$method(self.to_owned(), other.to_owned())
            }
        }
    };
    (@assign $assign:ident $assign_method:ident $op:ident $method:ident: $right:ty) => {
        impl<T: Scalar, P: Perturbation<T>> ops::$assign<$right> for Dual<T, P> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $assign_method(&mut self, other: $right) {
                *self = ops::$op::$method(*self, other);
            }
        }
    };
}
operators! {
    Add add AddAssign add_assign;
    Sub sub SubAssign sub_assign;
    Mul mul MulAssign mul_assign;
    Div div DivAssign div_assign;
    Rem rem RemAssign rem_assign;
}

impl<T: Scalar, P: Perturbation<T>> ops::Neg for Dual<T, P> {
    type Output = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn neg(self) -> Self {
        Self { value: -self.value, perturbation: P::mapped(self.perturbation, |d| -d) }
    }
}

impl<T: Scalar, P: Perturbation<T>> ops::Neg for &Dual<T, P> {
    type Output = Dual<T, P>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn neg(self) -> Dual<T, P> {
        -*self
    }
}

macro_rules! totals {
    ($([$($lifetime:lifetime)?] $item:ty),*) => {$(
        impl<$($lifetime,)? T: Scalar, P: Perturbation<T>> iter::Sum<$item> for Dual<T, P> {
            #[inline]
            fn sum<I: Iterator<Item = $item>>(terms: I) -> Self {
                terms.fold(Self::empty_sum(), |sum, term| sum + term)
            }
        }

        impl<$($lifetime,)? T: Scalar, P: Perturbation<T>> iter::Product<$item> for Dual<T, P> {
            #[inline]
            fn product<I: Iterator<Item = $item>>(factors: I) -> Self {
                factors.fold(Self::empty_product(), |product, factor| product * factor)
            }
        }
    )*};
}
totals!([] Self, ['a] &'a Self);
