//! References and smart pointers, which have the tangent of what they point to.

use crate::Differentiable;
use crate::engine::differentiable::Backing;
use crate::engine::{Address, Boxed, Flag, Mut, Ref, Shadow, Tape};
use alloc::borrow::{Cow, ToOwned};
use alloc::{boxed::Box, rc::Rc, sync::Arc};

/// Lends the shadow at `address` to `work`, unless it is that of a constant.
#[inline]
fn with_pointee<S: Shadow>(address: Address, work: impl FnOnce(&mut S)) {
    if address.is_null() {
        return;
    }
    // A slice's shadow is in no cell. It has no floats of its own, so a copy serves.
    if S::Floats::SET { address.cell().with(work) } else { work(&mut S::fetch(address)) }
}

impl<T: Differentiable + ?Sized> Differentiable for &T {
    type TangentVector = T::TangentVector;
    #[inline]
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
        T::tangent_like::<ZERO>(this)
    }
    #[inline]
    fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
        T::clear_tangent(this, tangent);
    }
    #[inline]
    fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
        let pointee = T::new_shadow(self, tape, frozen);
        Ref::new(|| pointee, || T::Shadow::shared_address(pointee.settle(tape)))
    }
    #[inline]
    fn shadow_over(
        &self,
        backing: Backing<Self::TangentVector>,
        tape: &Tape,
    ) -> Option<Self::Shadow> {
        T::shadow_over(self, backing, tape)
            .map(|pointee| Ref::new(|| pointee, || pointee.settle(tape)))
    }
    #[inline]
    fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
        if let Some(copy) = shadow.copy.get_mut() {
            T::seed_shadow(copy, tangent);
        } else if let Some(address) = shadow.address.get() {
            with_pointee(address, |pointee| T::seed_shadow(pointee, tangent));
        }
    }
    #[inline]
    fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
        match shadow.address.get() {
            Some(address) => with_pointee(address, |pointee| T::read_shadow(pointee, tangent)),
            None => T::read_shadow(&shadow.floats(), tangent),
        }
    }
}

macro_rules! pointers {
    ($($pointer:ty $([$bound:ident])? => $shadow:ident, can_freeze: $can_freeze:literal;)*) => {$(
        impl<T: Differentiable + ?Sized $(+ $bound)?> Differentiable for $pointer {
            type TangentVector = T::TangentVector;
            #[inline]
            fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
                T::tangent_like::<ZERO>(this)
            }
            #[inline]
            fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
                T::clear_tangent(this, tangent);
            }
            #[inline]
            fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
                $shadow::new(T::new_shadow(self, tape, frozen && $can_freeze).settle(tape))
            }
            #[inline]
            fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
                with_pointee(shadow.0, |pointee| T::seed_shadow(pointee, tangent));
            }
            #[inline]
            fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
                with_pointee(shadow.0, |pointee| T::read_shadow(pointee, tangent));
            }
        }
    )*};
}
pointers! {
    &mut T => Mut, can_freeze: false;
    Box<T> => Boxed, can_freeze: true;
    Rc<T> => Boxed, can_freeze: true;
    Arc<T> => Boxed, can_freeze: true;
    Cow<'_, T> [ToOwned] => Boxed, can_freeze: true;
}
