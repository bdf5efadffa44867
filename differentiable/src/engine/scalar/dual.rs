//! The scalar that a derivative's own code runs on, in order to be differentiated in turn.
//!
//! The inner derivative is in the shadows and the outer one in the scalar's type, so the two cannot
//! be confused.

use super::{Orders, Perturbation, Scalar};
use crate::engine::{Mirror, Number, Real, scalar::Total};
use core::{any::Any, cmp::Ordering, fmt};

/// A value with a perturbation. It compares and prints as its value does.
pub type Dual<T, P> = DualNeedsGenericScalar<T, P>;

/// The name of [`Dual`] in rustc's errors, which is the advice where it meets a fixed `f64`.
#[derive(Clone, Copy)]
pub struct DualNeedsGenericScalar<T, P> {
    pub(crate) value: T,
    pub(crate) perturbation: P,
}

impl<T: Scalar, P: Perturbation<T>> Dual<T, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn constant(value: T) -> Self {
        Self { value, perturbation: P::none() }
    }

    /// The value, for a use that would lose the perturbation.
    #[inline]
    #[track_caller]
    pub(crate) fn plain(self) -> T {
        assert!(
            P::is_none(self.perturbation),
            "cannot take a higher derivative through `to_f64`, `to_f32`, `NumCast` or the bits of \
             a float: compute in the generic scalar, or wrap the value in `without_derivative(..)`"
        );
        self.value
    }
}

impl<T: Scalar, P: Perturbation<T>> Scalar for Dual<T, P> {}

impl<T: Scalar, P: Perturbation<T>> Orders for Dual<T, P> {
    type LowerOrder = T;
    const IS_DUAL: bool = true;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lower_order(this: Self) -> T {
        this.value
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with_lower_order(this: Self, value: T) -> Self {
        Self { value, ..this }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn vanishes(this: Self) -> bool {
        T::vanishes(this.value) && P::is_zero_throughout(this.perturbation)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unperturbed(this: Self) -> Self {
        Self::constant(T::unperturbed(this.value))
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_scalar<S: Scalar>(scalar: S) -> Self {
        let same = (&scalar as &dyn Any).downcast_ref();
        same.copied().unwrap_or_else(|| Self::constant(T::from_scalar(scalar)))
    }
}

impl<T: Scalar, P: Perturbation<T>> Mirror for Dual<T, P> {
    type Shadow = Real<Self>;
    #[inline]
    fn digest_into(this: &Self, digest: &mut crate::engine::Digest) {
        digest.part(&this.value);
    }
    #[inline]
    fn tag_floats(this: &mut Self, tags: &mut crate::engine::Tags) {
        T::tag_floats(&mut this.value, tags);
    }
}

impl<T: Scalar, P: Perturbation<T>> Number<Self> for Dual<T, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&self) -> Self {
        *self
    }
}

impl<T: Scalar, P: Perturbation<T>> Total for Dual<T, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty_sum() -> Self {
        Self::constant(T::empty_sum())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty_product() -> Self {
        Self::constant(T::empty_product())
    }
}

impl<T: Scalar, P: Perturbation<T>> Default for Dual<T, P> {
    fn default() -> Self {
        Self::constant(T::zero())
    }
}

impl<T: Scalar, P> PartialEq for Dual<T, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

macro_rules! comparisons {
    ($($name:ident -> $result:ty),*) => {
        impl<T: Scalar, P> PartialOrd for Dual<T, P> {
            $(#[cfg_attr(not(debug_assertions), inline(always))]
            fn $name(&self, other: &Self) -> $result {
                self.value.$name(&other.value)
            })*
        }
    };
}
comparisons!(partial_cmp -> Option<Ordering>, lt -> bool, le -> bool, gt -> bool, ge -> bool);

macro_rules! formats {
    ($($format:ident)*) => {$(
        impl<T: fmt::$format, P> fmt::$format for Dual<T, P> {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                fmt::$format::fmt(&self.value, formatter)
            }
        }
    )*};
}
formats!(Debug Display LowerExp UpperExp);

macro_rules! conversions {
    ($($from:ty)*) => {$(
        impl<T: Scalar + From<$from>, P: Perturbation<T>> From<$from> for Dual<T, P> {
            #[inline]
            fn from(number: $from) -> Self {
                Self::constant(number.into())
            }
        }
    )*};
}
conversions!(f32 f64 u8 u16 u32 i8 i16 i32);
