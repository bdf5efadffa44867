//! The methods that borrow parts of a slice, and so also of a vector or an array.

use super::region::{Borrowed, Part, Parts};
use crate::engine::{
    Maybe, Mirror, Mut, Nil, Nothing, Ref, ShadowOf, Slice, compare_plainly, nothing, pass, root,
};
use core::slice::{self, GetDisjointMutError, SliceIndex};
use differentiable_macros::rules;

pub type Shared<T> = Ref<Slice<ShadowOf<T>>>;

/// Each line is a signature of std's, without the word `self`.
macro_rules! views {
    (
        impl[$($outer:tt)*] $rules:ident[$($given:tt)*] for $slice:ty;
        $(fn $name:ident $([$($generics:tt)*])? (&$($mut:ident)? $(, $value:ident: $type:ty)*) -> $result:ty $(as $shadow:ty)?;)*
        $(iter $start:ident $([$($closure:tt)*])? (&$($its_mut:ident)? $(, $argument:ident: $kind:ty)*) -> $iterator:ident $(<$f:ident>)?;)*
        $({ $($others:tt)* })?
    ) => {
        #[rules]
        impl<$($outer)*> $rules<$($given)*> for $slice {
            $(#[primitive(this, .. => Borrowed $(as $shadow)?)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            #[track_caller]
            fn $name<$($($generics)*)?>(&$($mut)? self $(, $value: $type)*) -> $result {
                this.region(tape, self).view(tape, self.$name($($value),*))
            })*

            $(#[primitive(this, .., mut last => Nothing as Parts<T, &$($its_mut)? [T]>)]
            #[result(SameItems)]
            #[track_caller]
            fn $start<$($($closure)*)?>(&$($its_mut)? self $(, $argument: $kind)*) -> slice::$iterator<'_, T $(, $f)?> {
                // Many types have a `split`, so the name does not make a closure a predicate. This does.
                let _: (Nil, _) = pass(tape, root(&mut last));
                let parts = this.region(tape, self).parts();
                (self.$start($($argument),*), parts, nothing())
            })*

            $($($others)*)?
        }
    };
}

views! {
    impl[T: Mirror] SliceRules[T] for [T];

    fn get[I: SliceIndex<[T], Output: Part>](&, index: I) -> Option<&I::Output> as Maybe<Ref<ShadowOf<I::Output>>>;
    fn get_mut[I: SliceIndex<[T], Output: Part>](&mut, index: I) -> Option<&mut I::Output> as Maybe<Mut<ShadowOf<I::Output>>>;
    fn get_disjoint_mut[const N: usize](&mut, indices: [usize; N]) -> Result<[&mut T; N], GetDisjointMutError>;
    fn first(&) -> Option<&T>;
    fn first_mut(&mut) -> Option<&mut T>;
    fn last(&) -> Option<&T>;
    fn last_mut(&mut) -> Option<&mut T>;
    fn split_first(&) -> Option<(&T, &[T])>;
    fn split_first_mut(&mut) -> Option<(&mut T, &mut [T])>;
    fn split_last(&) -> Option<(&T, &[T])>;
    fn split_last_mut(&mut) -> Option<(&mut T, &mut [T])>;
    fn split_at(&, mid: usize) -> (&[T], &[T]);
    fn split_at_mut(&mut, mid: usize) -> (&mut [T], &mut [T]);
    fn split_at_checked(&, mid: usize) -> Option<(&[T], &[T])>;
    fn split_at_mut_checked(&mut, mid: usize) -> Option<(&mut [T], &mut [T])>;
    fn first_chunk[const N: usize](&) -> Option<&[T; N]>;
    fn first_chunk_mut[const N: usize](&mut) -> Option<&mut [T; N]>;
    fn last_chunk[const N: usize](&) -> Option<&[T; N]>;
    fn last_chunk_mut[const N: usize](&mut) -> Option<&mut [T; N]>;
    fn split_first_chunk[const N: usize](&) -> Option<(&[T; N], &[T])>;
    fn split_first_chunk_mut[const N: usize](&mut) -> Option<(&mut [T; N], &mut [T])>;
    fn split_last_chunk[const N: usize](&) -> Option<(&[T], &[T; N])>;
    fn split_last_chunk_mut[const N: usize](&mut) -> Option<(&mut [T], &mut [T; N])>;
    fn as_array[const N: usize](&) -> Option<&[T; N]>;
    fn as_mut_array[const N: usize](&mut) -> Option<&mut [T; N]>;
    fn as_chunks[const N: usize](&) -> (&[[T; N]], &[T]);
    fn as_chunks_mut[const N: usize](&mut) -> (&mut [[T; N]], &mut [T]);
    fn as_rchunks[const N: usize](&) -> (&[T], &[[T; N]]);
    fn as_rchunks_mut[const N: usize](&mut) -> (&mut [T], &mut [[T; N]]);

    iter rchunks(&, size: usize) -> RChunks;
    iter rchunks_mut(&mut, size: usize) -> RChunksMut;
    iter rchunks_exact(&, size: usize) -> RChunksExact;
    iter rchunks_exact_mut(&mut, size: usize) -> RChunksExactMut;
    iter chunk_by[F: FnMut(&T, &T) -> bool](&, joins: F) -> ChunkBy<F>;
    iter chunk_by_mut[F: FnMut(&T, &T) -> bool](&mut, joins: F) -> ChunkByMut<F>;
    iter split[F: FnMut(&T) -> bool](&, separates: F) -> Split<F>;
    iter split_mut[F: FnMut(&T) -> bool](&mut, separates: F) -> SplitMut<F>;
    iter split_inclusive[F: FnMut(&T) -> bool](&, separates: F) -> SplitInclusive<F>;
    iter split_inclusive_mut[F: FnMut(&T) -> bool](&mut, separates: F) -> SplitInclusiveMut<F>;
    iter rsplit[F: FnMut(&T) -> bool](&, separates: F) -> RSplit<F>;
    iter rsplit_mut[F: FnMut(&T) -> bool](&mut, separates: F) -> RSplitMut<F>;
    iter splitn[F: FnMut(&T) -> bool](&, most: usize, separates: F) -> SplitN<F>;
    iter splitn_mut[F: FnMut(&T) -> bool](&mut, most: usize, separates: F) -> SplitNMut<F>;
    iter rsplitn[F: FnMut(&T) -> bool](&, most: usize, separates: F) -> RSplitN<F>;
    iter rsplitn_mut[F: FnMut(&T) -> bool](&mut, most: usize, separates: F) -> RSplitNMut<F>;

    {
        #[primitive(this => Nothing as Parts<T, &[T; N]>)]
        fn array_windows<const N: usize>(&self) -> slice::ArrayWindows<'_, T, N> {
            (self.array_windows(), this.region(tape, self).parts(), nothing())
        }

        /// It checks the bounds, as does the next.
        #[primitive(this, .. => Borrowed as Ref<ShadowOf<I::Output>>)]
        #[track_caller]
        fn get_unchecked<I: SliceIndex<[T], Output: Part>>(&self, index: I) -> &I::Output {
            this.region(tape, self).view(tape, &self[index])
        }

        #[primitive(this, .. => Borrowed as Mut<ShadowOf<I::Output>>)]
        #[track_caller]
        fn get_unchecked_mut<I: SliceIndex<[T], Output: Part>>(&mut self, index: I) -> &mut I::Output {
            this.region(tape, self).view(tape, &mut self[index])
        }

        #[primitive(this, _ => Borrowed)]
        fn strip_prefix(&self, prefix: &[T]) -> Option<&[T]> where T: PartialEq {
            compare_plainly::<T::Shadow>();
            this.region(tape, self).view(tape, self.strip_prefix(prefix))
        }

        #[primitive(this, _ => Borrowed)]
        fn strip_suffix(&self, suffix: &[T]) -> Option<&[T]> where T: PartialEq {
            compare_plainly::<T::Shadow>();
            this.region(tape, self).view(tape, self.strip_suffix(suffix))
        }

        #[primitive(this => Nothing)]
        fn as_slice(&self) -> &[T] {
            (self, this, nothing())
        }

        #[primitive(this => Nothing)]
        fn as_mut_slice(&mut self) -> &mut [T] {
            (self, this, nothing())
        }

        fn repeat(&self, times: usize) -> alloc::vec::Vec<T> where T: Copy {
            let len: usize = self.len().checked_mul(times).expect("capacity overflow");
            let mut copies = alloc::vec::Vec::with_capacity(len);
            for i in 0..len {
                copies.push(self[i % self.len()]);
            }
            copies
        }
    }
}

views! {
    impl[T: Mirror, const N: usize] FlattenRules[T, N] for [[T; N]];

    fn as_flattened(&) -> &[T];
    fn as_flattened_mut(&mut) -> &mut [T];
}
