//! Options, results and tuples.

use crate::Differentiable;
use crate::engine::{Maybe, Shadow, Tape, for_each_tuple};

#[inline]
fn clear_optional<T: Differentiable>(value: Option<&T>, tangent: &mut Option<T::TangentVector>) {
    match (value, tangent) {
        (Some(value), Some(tangent)) => T::clear_tangent(value, tangent),
        (value, tangent) => *tangent = value.map(T::zero_tangent),
    }
}

impl<T: Differentiable> Differentiable for Option<T> {
    type TangentVector = Option<T::TangentVector>;
    #[inline]
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
        this.as_ref().map(T::tangent_like::<ZERO>)
    }
    #[inline]
    fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
        clear_optional(this.as_ref(), tangent);
    }
    #[inline]
    fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
        self.as_ref().map_or_else(Maybe::zero, |value| Maybe(T::new_shadow(value, tape, frozen)))
    }
    #[inline]
    fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
        if let Some(tangent) = tangent {
            T::seed_shadow(&mut shadow.0, tangent);
        }
    }
    #[inline]
    fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
        if let Some(tangent) = tangent {
            T::read_shadow(&shadow.0, tangent);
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
    fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
        clear_optional(this.as_ref().ok(), tangent);
    }
    #[inline]
    fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
        self.as_ref()
            .map_or_else(|_| Maybe::zero(), |value| Maybe(T::new_shadow(value, tape, frozen)))
    }
    #[inline]
    fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
        Option::<T>::seed_shadow(shadow, tangent);
    }
    #[inline]
    fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
        Option::<T>::read_shadow(shadow, tangent);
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
            fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
                $($type::clear_tangent(&this.$index, &mut tangent.$index);)*
            }
            #[inline]
            fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
                ($($type::new_shadow(&self.$index, tape, frozen),)*)
            }
            #[inline]
            fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
                $($type::seed_shadow(&mut shadow.$index, &tangent.$index);)*
            }
            #[inline]
            fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
                $($type::read_shadow(&shadow.$index, &mut tangent.$index);)*
            }
        }
    };
}
for_each_tuple!(tuple);
