//! `ArrayVec` and `SmallVec`, which have the shadow and the tangent of a `Vec`.

use crate::Differentiable;
use crate::engine::differentiable::Advance;
use crate::engine::tangent::Combine;
use crate::engine::{
    Buffer, Cell, Container, Dereferences, Digest, Streams, Tags, Tape, Walk, recast, tag_each,
};
use crate::rules::conversion::from_std::{conversions, stored};
use crate::rules::sequence::resize::{Reserves, needed::*, resizing};
use crate::rules::sequence::stack::{needed::*, stack};
use alloc::vec::Vec;

macro_rules! vector {
    ($resizing:ident $stacking:ident for $vector:ty, $items:ty, $drain:ty) => {
        impl<T: Mirror, const N: usize> Mirror for $vector {
            type Shadow = Buffer<T::Shadow>;
            fn digest_into(this: &Self, digest: &mut Digest) {
                digest.sequence(this.iter());
            }
            fn tag_floats(this: &mut Self, tags: &mut Tags) {
                tag_each(this, tags);
            }
        }

        impl<T: Differentiable, const N: usize> Differentiable for $vector {
            type TangentVector = Vec<T::TangentVector>;
            fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
                <[T]>::tangent_like::<ZERO>(this)
            }
            fn new_shadow(&self, tape: &Tape, _: bool) -> Self::Shadow {
                // Its elements move with it, so a loop cannot count on their address.
                Buffer::new(<[T]>::new_shadow(self, tape, false))
            }
            fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
                Vec::<T>::seed_shadow(shadow, tangent);
            }
            fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
                Vec::<T>::read_shadow(shadow, tangent);
            }
        }

        impl<T: Advance<D>, D, const N: usize> Advance<Vec<D>> for $vector {
            fn admits(this: &Self, direction: &Vec<D>) -> bool {
                <[T]>::admits(this, direction)
            }
            fn advance(this: &mut Self, direction: &Vec<D>, how: &mut impl Combine) {
                <[T]>::advance(this, direction, how);
            }
        }

        impl<T, const N: usize> Dereferences for $vector {
            type Elements = [T];
        }

        impl<T, const N: usize> Reserves for $vector {}

        impl<T: Mirror, E: Shadow, const N: usize> Collection<T, E> for $vector {
            type Element = T::Shadow;
            type Shadow = Buffer<T::Shadow>;
            type Kept = ();
            fn enter(_: &T, item: E) -> (T::Shadow, ()) {
                (recast(item), ())
            }
            fn leave((): (), adjoint: T::Shadow) -> E {
                recast(adjoint)
            }
            fn holding(_: &Tape, elements: Slice<T::Shadow>) -> Self::Shadow {
                Buffer::new(elements)
            }
        }

        impl<T, S: Shadow, const N: usize> Container<$items> for Buffer<S> {
            type Iterator = Cursor<S, EachValue, No>;
            fn start(mut self, tape: &Tape, items: &$items) -> (Self::Iterator, Cell<Self>) {
                (scattered(tape, self.filled(items.len(), tape)), Cell::NULL)
            }
        }

        impl<T, S: Shadow, const N: usize> Streams<$items> for Buffer<S> {
            type Stream = Walk<Self, S, EachValue, No>;
            fn stream(self, tape: &impl Mode, items: &$items) -> Self::Stream {
                Container::start(self, tape, items).0.walk(items.len())
            }
        }

        conversions! {
            [T: Mirror, const N: usize] [T; N] => $vector, |tape, array| stored(tape, array, Buffer::new);
        }

        stack!($stacking<T, N> for $vector);

        resizing! {
            $resizing<T, N> for $vector, Buffer, $drain;

            fn as_slice(&self) -> &[T] {
                &self[..]
            }

            fn as_mut_slice(&mut self) -> &mut [T] {
                &mut self[..]
            }
        }
    };
}

#[cfg(feature = "arrayvec")]
vector!(ArrayVecResizing ArrayVecStacking for arrayvec::ArrayVec<T, N>, arrayvec::IntoIter<T, N>, arrayvec::Drain<'_, T, N>);

#[cfg(feature = "smallvec")]
vector!(SmallVecResizing SmallVecStacking for smallvec::SmallVec<[T; N]>, smallvec::IntoIter<[T; N]>, smallvec::Drain<'_, [T; N]>);

#[cfg(feature = "smallvec")]
mod indexing {
    use crate::engine::{Buffer, Indexed, Lens, Place, Shadow, Tape};
    use smallvec::SmallVec;

    /// Unlike an `ArrayVec`, it has an `Index` of its own.
    impl<T, I, S: Shadow, const N: usize> Indexed<SmallVec<[T; N]>, I> for Buffer<S>
    where
        Self: Indexed<[T], I>,
    {
        type Lens<L: Lens<Target = Self>> = <Self as Indexed<[T], I>>::Lens<L>;
        fn index<L: Lens<Target = Self>>(
            tape: &Tape,
            place: Place<L>,
            base: &SmallVec<[T; N]>,
            index: &I,
        ) -> Place<Self::Lens<L>> {
            <Self as Indexed<[T], I>>::index(tape, place, base, index)
        }
    }
}

pub mod prelude {
    #[cfg(feature = "arrayvec")]
    pub use super::{ArrayVecResizing as _, ArrayVecStacking as _};
    #[cfg(feature = "smallvec")]
    pub use super::{SmallVecResizing as _, SmallVecStacking as _};
}
