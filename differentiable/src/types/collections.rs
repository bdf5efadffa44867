//! Queues, whose tangent is a `Vec`, and maps, whose tangent is a `BTreeMap`.
//!
//! A `HashMap` would not do as a tangent: two of them flatten in different orders.

use super::sequences::{clear_each, shadow_each};
use crate::Differentiable;
use crate::engine::differentiable::Advance;
use crate::engine::tangent::Combine;
use crate::engine::{Shadow, Tape};
use crate::rules::{Queue, Table, fingerprint};
use alloc::collections::{BTreeMap, BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::fmt::Debug;
use core::hash::Hash;
use core::iter::zip;
#[cfg(feature = "std")]
use std::{collections::HashMap, hash::BuildHasher};

macro_rules! queues {
    ($($queue:ident $(: $bound:ident)?),*) => {$(
        impl<T: Differentiable> Differentiable for $queue<T> {
            type TangentVector = Vec<T::TangentVector>;
            fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
                this.iter().map(T::tangent_like::<ZERO>).collect()
            }
            #[inline]
            fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
                clear_each(this.iter(), tangent);
            }
            fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
                Queue::new(shadow_each(self.iter(), tape, frozen))
            }
            fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector) {
                <[T]>::seed_shadow(&mut shadow.elements(), tangent);
            }
            fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector) {
                <[T]>::read_shadow(&shadow.elements(), tangent);
            }
        }

        impl<T: Advance<D> $(+ $bound)?, D> Advance<Vec<D>> for $queue<T> {
            fn admits(this: &Self, direction: &Vec<D>) -> bool {
                (direction.is_empty() || this.len() == direction.len())
                    && zip(this, direction).all(|(element, step)| T::admits(element, step))
            }
            fn advance(this: &mut Self, direction: &Vec<D>, how: &mut impl Combine) {
                let mut elements: Vec<T> = core::mem::take(this).into();
                <[T]>::advance(&mut elements, direction, how);
                *this = elements.into();
            }
        }
    )*};
}
queues!(VecDeque, BinaryHeap: Ord);

macro_rules! maps {
    ($($map:ident $($hasher:ident)?),*) => {$(
        impl<K, V: Differentiable $(, $hasher)?> Differentiable for $map<K, V $(, $hasher)?>
        where
            K: Clone + Debug + Hash + Ord + 'static,
        {
            type TangentVector = BTreeMap<K, V::TangentVector>;
            fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector {
                this.iter().map(|(key, value)| (key.clone(), V::tangent_like::<ZERO>(value))).collect()
            }
            #[inline]
            fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
                if this.len() != tangent.len() || !this.keys().all(|key| tangent.contains_key(key)) {
                    *tangent = this.zero_tangent();
                }
                for (key, value) in this {
                    tangent.get_mut(key).into_iter().for_each(|part| V::clear_tangent(value, part));
                }
            }
            fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow {
                let mut table = Table::zero();
                for (key, value) in self {
                    table.add(tape, fingerprint(key)).set(V::new_shadow(value, tape, frozen));
                }
                table
            }
            fn seed_shadow(table: &mut Self::Shadow, tangent: &Self::TangentVector) {
                for (key, part) in tangent {
                    if let Some(cell) = table.find(fingerprint(key)) {
                        cell.with(|shadow| V::seed_shadow(shadow, part));
                    }
                }
            }
            fn read_shadow(table: &Self::Shadow, tangent: &mut Self::TangentVector) {
                for (key, part) in tangent {
                    if let Some(cell) = table.find(fingerprint(key)) {
                        V::read_shadow(&cell.get(), part);
                    }
                }
            }
        }

        impl<K: Hash + Ord, V: Advance<D>, D $(, $hasher: BuildHasher)?> Advance<BTreeMap<K, D>> for $map<K, V $(, $hasher)?> {
            fn admits(this: &Self, direction: &BTreeMap<K, D>) -> bool {
                (direction.is_empty() || this.len() == direction.len())
                    && direction.iter().all(|(key, step)| this.get(key).is_some_and(|value| V::admits(value, step)))
            }
            fn advance(this: &mut Self, direction: &BTreeMap<K, D>, how: &mut impl Combine) {
                for (key, step) in direction {
                    if let Some(value) = this.get_mut(key) {
                        V::advance(value, step, how);
                    }
                }
            }
        }
    )*};
}
maps!(BTreeMap);
#[cfg(feature = "std")]
maps!(HashMap H);
