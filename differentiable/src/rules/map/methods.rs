//! The methods of maps and of their entries.

use super::iteration::{Entries, MapValues, values};
use super::table::{Fingerprint, Table, fingerprint};
use crate::engine::{
    Cell, Digest, EachMut, EachRef, EachValue, Function, InSlice, Indexed, Inert, Lens, Live,
    Maybe, Mirror, Mode, Mut, NIL, Nil, No, Place, Ref, Shadow, ShadowOf, Skip, Tags, Tape,
    Terminal, Yes, erased, nothing, tag_each,
};
use crate::rules::calls::Once;
use crate::rules::cells::{Outcome, View, fill_if, into_cells};
use crate::rules::conversion::from::FromRule;
use crate::rules::lift::Join;
use crate::rules::sequence::slice::{Lookup, lookup, view_if};
use crate::rules::sequence::vec::{Popping, popped};
use alloc::collections::{BTreeMap, btree_map};
use core::borrow::Borrow;
use core::hash::Hash;
use differentiable_macros::rules;
#[cfg(feature = "std")]
use std::{collections::HashMap, collections::hash_map, hash::BuildHasher};

type Shared<V> = Ref<Table<ShadowOf<V>>>;
type Unique<V> = Mut<Table<ShadowOf<V>>>;

/// The shadow of an `Entry`.
#[derive(Clone, Copy)]
pub struct Spot<S: Shadow> {
    table: Mut<Table<S>>,
    key: Fingerprint,
}

impl<S: Shadow> Shadow for Spot<S> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const INERT: bool = S::INERT;
    const MAY_BE_CONSTANT: bool = S::INERT;
    fn zero() -> Self {
        Self { table: Mut::zero(), key: 0 }
    }
}
impl<S: Shadow> Live for Spot<S> {}
impl<S: Shadow> Terminal for Spot<S> {}
impl<S: Inert> Inert for Spot<S> {}

impl<S: Shadow> Spot<S> {
    fn cell(self, tape: &Tape, vacant: bool) -> Cell<S> {
        self.table.cell(tape).with(|table| {
            if vacant { table.add(tape, self.key) } else { table.writable(tape, self.key) }
        })
    }

    /// Inserts `new` if it is given. The reverse gives its adjoint.
    fn fill(self, tape: &impl Mode, new: Option<S>) -> (Mut<S>, impl Fn() -> S + Copy) {
        fill_if(tape, self.cell(tape, new.is_some()), new)
    }
}

#[inline]
fn complete<S: Shadow>(
    tape: &Tape,
    table: Mut<Table<S>>,
    keys: impl ExactSizeIterator<Item: Hash>,
) {
    table.cell(tape).with(|table| table.complete(tape, keys));
}

type Filled<'a, V, Back> = Outcome<&'a mut V, Mut<ShadowOf<V>>, Back>;
type Modifier<V, R> = (Spot<ShadowOf<V>>, Function<(Mut<ShadowOf<V>>,), R>);

macro_rules! maps {
    ($($map:ident $module:ident $rules:ident $entry_rules:ident [$($hasher:ident)?] [$($key:tt)*];)*) => {$(
        impl<K: Hash, V: Mirror $(, $hasher)?> Mirror for $map<K, V $(, $hasher)?> {
            type Shadow = Table<V::Shadow>;
            fn digest_into(this: &Self, digest: &mut Digest) {
                digest.unordered(this.iter().map(|(key, value)| (fingerprint(key) as u64, value)));
            }
            fn tag_floats(this: &mut Self, tags: &mut Tags) {
                tag_each(this.values_mut(), tags);
            }
        }

        impl<K: $($key)* + Borrow<Q>, Q: $($key)* + ?Sized, V, S: Shadow $(, $hasher: BuildHasher)?> Indexed<$map<K, V $(, $hasher)?>, &Q> for Table<S> {
            type Lens<L: Lens<Target = Self>> = InSlice<L, S, crate::engine::No>;
            fn index<L: Lens<Target = Self>>(tape: &Tape, place: Place<L>, base: &$map<K, V $(, $hasher)?>, key: &&Q) -> Place<InSlice<L, S, crate::engine::No>> {
                let (key, _) = base.get_key_value(key).expect("no entry found for key");
                place.at_cell(|table| table.get().readable(tape, fingerprint(key)))
            }
        }

        impl<K: $($key)* + Mirror, V: Mirror, const N: usize> FromRule<[(K, V); N]> for $map<K, V> {
            type From = [(K::Shadow, V::Shadow); N];
            type Shadow = Table<V::Shadow>;
            fn from_rule(tape: &impl Mode, shadows: [(K::Shadow, V::Shadow); N], pairs: [(K, V); N])
            -> Outcome<Self, Table<V::Shadow>, ([(K::Shadow, V::Shadow); N],)> {
                const { assert!(K::Shadow::INERT, "the keys of a map cannot have derivatives") };
                let (table, cells) = Table::of::<N>(tape, core::array::from_fn(|i| (fingerprint(&pairs[i].0), shadows[i].1)));
                (pairs.into(), table, erased(tape, move |_| (cells.map(|cell| (Shadow::zero(), cell.take())),)))
            }
        }

        #[rules]
        impl<K: $($key)*, V: Mirror $(, $hasher: BuildHasher)?> $rules<K, V> for $map<K, V $(, $hasher)?> {
            fn keys<M: Mode>(&self, _: &M, _: (Skip,)) -> View<$module::Keys<'_, K, V>, Nil, (Skip,)> {
                (self.keys(), NIL, nothing())
            }

            fn get<Q: $($key)* + ?Sized, M: Mode>(&self, tape: &M, (this, _): (Shared<V>, Nil), key: &Q)
            -> Lookup<&V, V::Shadow, (Shared<V>, Nil)> where K: Borrow<Q> {
                let (key, value) = self.get_key_value(key).map(|(key, value)| (fingerprint(key), value)).unzip();
                lookup(tape, value, || Mut::new(this.get().readable(tape, key.unwrap_or(0))))
            }

            fn get_mut<Q: $($key)* + ?Sized, M: Mode>(&mut self, tape: &M, (table, _): (Unique<V>, Nil), key: &Q)
            -> View<Option<&mut V>, Maybe<Mut<V::Shadow>>, (Unique<V>, Nil)> where K: Borrow<Q> {
                complete(tape, table, self.keys());
                let stored = self.get_key_value(key).map_or(0, |(key, _)| fingerprint(key));
                view_if(self.get_mut(key), || Mut::new(Spot { table, key: stored }.cell(tape, false)))
            }

            fn insert<M: Mode>(&mut self, tape: &M, (table, _, new): (Unique<V>, Nil, V::Shadow), key: K, value: V)
            -> Outcome<Option<V>, Maybe<V::Shadow>, (Unique<V>, Nil, V::Shadow)> {
                complete(tape, table, self.keys());
                let stored = fingerprint(self.get_key_value(&key).map_or(&key, |(key, _)| key));
                let old = self.insert(key, value);
                let cell = Spot { table, key: stored }.cell(tape, old.is_none());
                let (shadow, back) = crate::rules::functions::replace_cell(tape, Mut::new(cell), new);
                (old, Maybe(shadow), erased(tape, move |Maybe(seed)| (Mut::zero(), NIL, back(seed))))
            }

            fn remove<Q: $($key)* + ?Sized, M: Mode>(&mut self, tape: &M, (this, _): (Unique<V>, Nil), key: &Q)
            -> Popping<V, (Unique<V>, Nil)> where K: Borrow<Q> {
                let (key, value) = self.remove_entry(key).unzip();
                popped(tape, value, || this.cell(tape).with(|table| table.remove(fingerprint(&key?))))
            }

            fn clear<M: Mode>(&mut self, tape: &M, (this,): (Unique<V>,)) -> View<(), (), (Unique<V>,)> {
                this.cell(tape).set(Table::zero());
                (self.clear(), (), nothing())
            }

            fn entry<M: Mode>(&mut self, tape: &M, (table, _): (Unique<V>, Nil), key: K)
            -> View<$module::Entry<'_, K, V>, Spot<V::Shadow>, (Unique<V>, Nil)> {
                complete(tape, table, self.keys());
                let entry = self.entry(key);
                let key = fingerprint(entry.key());
                (entry, Spot { table, key }, nothing())
            }

            fn iter<M: Mode>(&self, _: &M, (this,): (Shared<V>,)) -> View<$module::Iter<'_, K, V>, Entries<V::Shadow, EachRef>, (Shared<V>,)> {
                (self.iter(), Entries::reading(this.get()), nothing())
            }

            fn iter_mut<M: Mode>(&mut self, tape: &M, (this,): (Unique<V>,))
            -> View<$module::IterMut<'_, K, V>, Entries<V::Shadow, EachMut>, (Unique<V>,)> {
                complete(tape, this, self.keys());
                (self.iter_mut(), Entries::writing(this.cell(tape)), nothing())
            }

            fn values<M: Mode>(&self, tape: &M, (this,): (Shared<V>,)) -> View<$module::Values<'_, K, V>, MapValues<V::Shadow, EachRef>, (Shared<V>,)> {
                (self.values(), values(tape, Entries::reading(this.get()), self.keys()), nothing())
            }

            fn values_mut<M: Mode>(&mut self, tape: &M, (this,): (Unique<V>,))
            -> View<$module::ValuesMut<'_, K, V>, MapValues<V::Shadow, EachMut>, (Unique<V>,)> {
                complete(tape, this, self.keys());
                let cursor = values(tape, Entries::writing(this.cell(tape)), self.keys());
                (self.values_mut(), cursor, nothing())
            }

            fn into_values<M: Mode>(self, tape: &M, (this,): (Table<V::Shadow>,))
            -> View<$module::IntoValues<K, V>, MapValues<V::Shadow, EachValue>, (Table<V::Shadow>,)> {
                let cursor = values(tape, Entries::reading(this), self.keys());
                (self.into_values(), cursor, nothing())
            }
        }

        #[rules]
        impl<'a, K: $($key)* + 'a, V: Mirror + 'a> $entry_rules<'a, K, V> for $module::Entry<'a, K, V> {
            fn or_insert<M: Mode>(self, tape: &M, (this, new): (Spot<V::Shadow>, V::Shadow), value: V) -> Filled<'a, V, (Spot<V::Shadow>, V::Shadow)> {
                let (shadow, back) = this.fill(tape, matches!(self, Self::Vacant(_)).then_some(new));
                (self.or_insert(value), shadow, erased(tape, move |_| (Spot::zero(), back())))
            }

            fn or_default<M: Mode>(self, tape: &M, (this,): (Spot<V::Shadow>,)) -> View<&'a mut V, Mut<V::Shadow>, (Spot<V::Shadow>,)> where V: Default {
                let cell = this.cell(tape, matches!(self, Self::Vacant(_)));
                (self.or_default(), Mut::new(cell), nothing())
            }

            fn or_insert_with<M: Mode, R: Shadow>(self, tape: &M, (this, function): (Spot<V::Shadow>, Function<(), R>), f: impl FnOnce() -> V)
            -> Filled<'a, V, (Spot<V::Shadow>, Function<(), R>)> where V::Shadow: Join<R, Joined = V::Shadow> {
                let mut once = Once::new(function);
                let value = self.or_insert_with(|| once.call(tape, (), f));
                let (called, (new, call)) = (once.was_called(), once.finish());
                let (shadow, back) = this.fill(tape, called.then(|| V::Shadow::right(new)));
                (value, shadow, into_cells(tape, move |_| call(V::Shadow::split(back()).1)))
            }

            fn and_modify<M: Mode, R: Shadow>(self, tape: &M, (this, function): Modifier<V, R>, f: impl FnOnce(&mut V))
            -> Outcome<$module::Entry<'a, K, V>, Spot<V::Shadow>, Modifier<V, R>> {
                let mut once = Once::new(function);
                let entry = self.and_modify(|value| once.call(tape, (Mut::new(this.cell(tape, false)),), || f(value)));
                let (_, call) = once.finish();
                (entry, this, into_cells(tape, move |_| call(R::zero())))
            }
        }
    )*};
}
maps!(BTreeMap btree_map BTreeMapRules BTreeEntryRules [] [Hash + Ord];);
#[cfg(feature = "std")]
maps!(HashMap hash_map HashMapRules HashEntryRules [H] [Hash + Eq];);
