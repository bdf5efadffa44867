//! `len` and `is_empty`, which ask nothing of the elements or their shadows.

use super::cells::View;
use crate::engine::{Mode, Skip, nothing};
use alloc::collections::{BTreeMap, VecDeque};
use differentiable_macros::rules;

macro_rules! lengths {
    ($($rules:ident [$($generics:ident)*] $collection:ty;)*) => {$(
        #[rules]
        impl<$($generics),*> $rules for $collection {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn len<M: Mode>(&self, _: &M, _: (Skip,)) -> View<usize, (), (Skip,)> {
                (self.len(), (), nothing())
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn is_empty<M: Mode>(&self, _: &M, _: (Skip,)) -> View<bool, (), (Skip,)> {
                (self.is_empty(), (), nothing())
            }
        }
    )*};
}
lengths! {
    SliceLength [T] [T];
    DequeLength [T] VecDeque<T>;
    BTreeMapLength [K V] BTreeMap<K, V>;
}
#[cfg(feature = "std")]
lengths!(HashMapLength [K V H] std::collections::HashMap<K, V, H>;);
