//! Lengths, capacities and searches, which ask nothing of the elements or their shadows.
//!
//! Capacity is not mirrored: a buffer takes that of its vector when it grows. A search has a rule to
//! give its closure a type.

use super::cells::View;
use crate::engine::{Flow, Mode, Nil, Shadow, Skip, nothing};
use alloc::collections::{BTreeMap, BinaryHeap, TryReserveError, VecDeque};
use alloc::vec::Vec;
use core::cmp::Ordering;
use differentiable_macros::rules;

/// Each line is a signature of std's, without the word `self`. Before them come the lists that apply.
macro_rules! sizes {
    (len $($more:ident)* { $($impl:tt)* } $($rest:tt)*) => { sizes! { $($more)* { $($impl)* } $($rest)*
        fn len(&) -> usize as ();
        fn is_empty(&) -> bool as ();
    }};
    (capacity $($more:ident)* { $($impl:tt)* } $($rest:tt)*) => { sizes! { $($more)* { $($impl)* } $($rest)*
        fn capacity(&) -> usize as ();
        fn reserve(&mut, more: usize) -> () as ();
        fn try_reserve(&mut, more: usize) -> Result<(), TryReserveError> as Nil;
        fn shrink_to(&mut, least: usize) -> () as ();
        fn shrink_to_fit(&mut) -> () as ();
    }};
    (exact $($more:ident)* { $($impl:tt)* } $($rest:tt)*) => { sizes! { $($more)* { $($impl)* } $($rest)*
        fn reserve_exact(&mut, more: usize) -> () as ();
        fn try_reserve_exact(&mut, more: usize) -> Result<(), TryReserveError> as Nil;
    }};
    (search { $($impl:tt)* } $($rest:tt)*) => { sizes! { { $($impl)* } $($rest)*
        fn partition_point(&, before: impl FnMut(&T) -> bool) -> usize as Nil;
        fn binary_search_by(&'a, compare: impl FnMut(&'a T) -> Ordering) -> Result<usize, usize> as Nil;
        fn binary_search_by_key<K: Ord>(&'a, wanted: &K, key: impl FnMut(&'a T) -> K) -> Result<usize, usize> as Nil;
    }};
    ({ $($impl:tt)* } $(fn $name:ident $(<$key:ident: Ord>)? (&$($a:lifetime)? $(mut $(@$mut:tt)?)? $(, $value:ident: $type:ty)*) -> $result:ty as $shadow:ty;)*) => {
        #[rules]
        $($impl)* {$(
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $name<$($a,)? $($key: Ord,)? M: Mode>(
                &$($a)? $(mut $($mut)?)? self, _: &M, _: (Skip, $(sizes!(@nil $value),)*), $($value: $type),*
            ) -> View<$result, $shadow, (Skip, $(sizes!(@nil $value),)*)> $(where T: $a)? {
                (self.$name($($value),*), Shadow::zero(), nothing())
            }
        )*}
    };
    (@nil $_:ident) => { Nil };
}
sizes!(len search { impl<T> SliceSizes<T> for [T] });
sizes!(capacity exact { impl<T> VecSizes for Vec<T> });
sizes!(len capacity exact search { impl<T> DequeSizes<T> for VecDeque<T> });
sizes!(len capacity exact { impl<T> HeapSizes for BinaryHeap<T> });
#[cfg(feature = "smallvec")]
sizes!(len { impl<A: smallvec::Array> SmallVecSizes for smallvec::SmallVec<A> });
#[cfg(feature = "arrayvec")]
sizes!(len { impl<T, const N: usize> ArrayVecSizes for arrayvec::ArrayVec<T, N> });
sizes!(len { impl<K, V> BTreeMapSizes for BTreeMap<K, V> });
#[cfg(feature = "std")]
sizes!(len { impl<K, V, H> HashMapSizes for std::collections::HashMap<K, V, H> });
#[cfg(feature = "std")]
sizes!(capacity {
    impl<K: Eq + core::hash::Hash, V, H: core::hash::BuildHasher> HashMapCapacity for std::collections::HashMap<K, V, H>
});

/// Its rule tells it from a user's `contains`, which could keep what it is given.
#[rules]
impl<T> ContainsRule<T> for [T] {
    fn contains<M: Mode>(&self, _: &M, _: (Skip, Skip), wanted: &T) -> View<bool, (), (Skip, Skip)>
    where
        T: PartialEq,
    {
        (self.contains(wanted), (), nothing())
    }
}

#[rules]
impl<P> FlowSizes for Flow<'_, P>
where
    Self: ExactSizeIterator,
{
    fn len<M: Mode>(&self, _: &M, _: (Skip,)) -> View<usize, (), (Skip,)> {
        (ExactSizeIterator::len(self), (), nothing())
    }
}
