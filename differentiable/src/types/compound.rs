//! Options, results and tuples.

use crate::Differentiable;
use crate::runtime::{Maybe, Shadow, Tape, for_each_tuple};

impl<T: Differentiable> Differentiable for Option<T> {
    type TangentVector = Option<T::TangentVector>;
    #[inline]
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
        this.as_ref().map(T::tangent_like::<ZERO>)
    }
    #[inline]
    fn shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
        self.as_ref().map_or_else(Maybe::zero, |value| Maybe(T::shadow(value, tape, frozen)))
    }
    #[inline]
    fn seed(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
        if let Some(tangent) = tangent {
            T::seed(&mut shadow.0, tangent);
        }
    }
    #[inline]
    fn read(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
        if let Some(tangent) = tangent {
            T::read(&shadow.0, tangent);
        }
    }
}

/// An error is a constant, so a result has the tangent of an option.
impl<T: Differentiable, E> Differentiable for Result<T, E> {
    type TangentVector = Option<T::TangentVector>;
    #[inline]
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
        this.as_ref().ok().map(T::tangent_like::<ZERO>)
    }
    #[inline]
    fn shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
        self.as_ref().map_or_else(|_| Maybe::zero(), |value| Maybe(T::shadow(value, tape, frozen)))
    }
    #[inline]
    fn seed(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
        Option::<T>::seed(shadow, tangent);
    }
    #[inline]
    fn read(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
        Option::<T>::read(shadow, tangent);
    }
}

macro_rules! tuple {
    ($($type:ident $index:tt)*) => {
        impl<$($type: Differentiable),*> Differentiable for ($($type,)*) {
            type TangentVector = ($($type::TangentVector,)*);
            #[inline]
            fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
                ($($type::tangent_like::<ZERO>(&this.$index),)*)
            }
            #[inline]
            fn shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
                ($($type::shadow(&self.$index, tape, frozen),)*)
            }
            #[inline]
            fn seed(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
                $($type::seed(&mut shadow.$index, &tangent.$index);)*
            }
            #[inline]
            fn read(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
                $($type::read(&shadow.$index, &mut tangent.$index);)*
            }
        }
    };
}
for_each_tuple!(tuple);
