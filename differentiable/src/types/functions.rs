//! Functions and trait objects where the derive cannot see them, as behind an alias. Their insides have no
//! type to be a tangent of.

use crate::Differentiable;
use crate::engine::differentiable::Advance;
use crate::engine::tangent::Combine;
use crate::engine::{Mirror, for_each_function};

/// The items of such an impl of `Differentiable`, given the path to the engine's names.
#[doc(hidden)]
#[macro_export]
macro_rules! __no_tangent {
    ($($engine:tt)*) => {
        type TangentVector = ();
        fn tangent_like<const ZERO: bool>(_: &Self) {}
        fn new_shadow(
            &self,
            _: &$($engine)*::Tape,
            _: bool,
        ) -> <Self as $($engine)*::Mirror>::Shadow {
            $($engine)*::Shadow::zero()
        }
        fn seed_shadow(_: &mut <Self as $($engine)*::Mirror>::Shadow, _: &()) {}
        fn read_shadow(_: &<Self as $($engine)*::Mirror>::Shadow, _: &mut ()) {}
    };
}

macro_rules! function {
    ([$($generics:ident $(: ?$sized:ident)?),*] $shadows:ty; $function:ty) => {
        #[allow(coherence_leak_check)]
        impl<$($generics: Mirror $(+ ?$sized)?,)* R: Mirror> Differentiable for $function {
            __no_tangent!(crate::engine);
        }

        #[allow(coherence_leak_check)]
        impl<$($generics $(: ?$sized)?,)* R> Advance<()> for $function {
            fn admits(_: &Self, (): &()) -> bool {
                true
            }
            fn advance(_: &mut Self, (): &(), _: &mut impl Combine) {}
        }
    };
}
for_each_function!(function);
