//! The methods of maps.

use super::building::{Extending, extend};
use super::entry::Spot;
use super::iteration::{Entries, MapValues, values};
use super::table::{Table, fingerprint};
use crate::engine::{
    Digest, EachMut, EachRef, EachValue, Erased, Function, InSlice, Indexed, Inert, Lens, Maybe,
    Mirror, Mode, Mut, NIL, Nil, No, Nothing, Place, Shadow, Skip, Tags, Tape, erased, nothing,
    recast, tag_each,
};
use crate::rules::calls::call_on_cells;
use crate::rules::cells::{Outcome, Undone, View, effect, into_cells};
use crate::rules::conversion::from::FromRule;
use crate::rules::functions::replace_cell;
use crate::rules::iterator::receiver::{self, AsMap};
use crate::rules::iterator::seeking::{Finds, Seeking};
use crate::rules::iterator::{collect::Halves, draws::Yields};
use crate::rules::lift::{ElementMut, Lift, Owner};
use crate::rules::sequence::region::{Borrowed, lookup};
use crate::rules::sequence::splice::{Popped, popped};
use alloc::collections::{BTreeMap, btree_map};
use core::{borrow::Borrow, hash::Hash, ops::RangeBounds};
use differentiable_macros::rules;
#[cfg(feature = "std")]
use std::{collections::HashMap, collections::hash_map, hash::BuildHasher};

#[inline]
fn complete<S: Shadow>(
    tape: &Tape,
    table: Mut<Table<S>>,
    keys: impl ExactSizeIterator<Item: Hash>,
) {
    table.cell(tape).with(|table| table.complete(tape, keys));
}

impl<S: Lift> Owner for Mut<Table<S>> {
    type Element = S;
}

type Retaining<S> = (receiver::Borrow<S, AsMap>, Function<(Nil, ElementMut<S>), ()>);
type Pair<V, S, Back> = Outcome<Option<V>, Maybe<S>, Back>;

/// The outcome of a method that gives a key and its value, as an iterator over `entries` would.
fn pair<V, F: Finds<V>, Back: Shadow>(
    tape: &impl Mode,
    entries: Seeking<F>,
    pair: Option<V>,
) -> Pair<V, F::Item, Back> {
    let (shadow, cells) = pair.as_ref().map(|pair| entries.0.find(tape, pair)).unzip();
    let back = move |Maybe(seed)| cells.map(|cells| F::give_back(cells, seed));
    (pair, Maybe(shadow.unwrap_or_else(Shadow::zero)), into_cells(tape, back))
}

/// The same for a pair that has left the map.
fn removed<K: Hash, V, S: Shadow, Back: Shadow>(
    tape: &impl Mode,
    table: Mut<Table<S>>,
    entry: Option<(K, V)>,
) -> Pair<(K, V), (Nil, S), Back> {
    let outcome = pair(tape, Entries::<S, EachValue>::reading(table.cell(tape).get()), entry);
    outcome.0.iter().for_each(|(key, _)| _ = Spot::new(table, key).remove(tape));
    outcome
}

macro_rules! maps {
    ($map:ident $module:ident $rules:ident $of_any:ident [$($hasher:ident)?] [$($key:tt)*] $($own:tt)*) => {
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
            type Lens<L: Lens<Target = Self>> = InSlice<L, S, No>;
            fn index<L: Lens<Target = Self>>(tape: &Tape, place: Place<L>, base: &$map<K, V $(, $hasher)?>, key: &&Q) -> Place<InSlice<L, S, No>> {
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
                let (mut table, cells) = (Table::zero(), shadows.map(|(_, shadow)| tape.cell(shadow)));
                pairs.iter().zip(cells).for_each(|((key, _), cell)| table.adopt(tape, fingerprint(key), cell));
                let map = Self::from(pairs);
                table.confirm(map.len());
                (map, table, erased(tape, move |_| (cells.map(|cell| (Shadow::zero(), cell.take())),)))
            }
        }

        #[rules]
        impl<K: $($key)*, V: Mirror $(, $hasher: BuildHasher)?> $rules<K, V $(, $hasher)?> for $map<K, V $(, $hasher)?> {
            fn keys<M: Mode>(&self, _: &M, _: (Skip,)) -> View<$module::Keys<'_, K, V>, Nil, (Skip,)> {
                (self.keys(), NIL, nothing())
            }

            #[primitive(_ => Nothing as Nil)]
            fn into_keys(self) -> $module::IntoKeys<K, V> {
                (self.into_keys(), NIL, nothing())
            }

            #[primitive(this, _ => Borrowed)]
            fn get<Q: $($key)* + ?Sized>(&self, key: &Q) -> Option<&V> where K: Borrow<Q> {
                lookup(tape, self.get_key_value(key).map(|(key, value)| (value, this.get().readable(tape, fingerprint(key)))))
            }

            #[primitive(this, _ => Erased)]
            fn get_key_value<Q: $($key)* + ?Sized>(&self, key: &Q) -> Option<(&K, &V)> where K: Borrow<Q> {
                pair(tape, Entries::<_, EachRef>::reading(this.get()), self.get_key_value(key))
            }

            #[primitive(this, _ => Nothing)]
            fn get_mut<Q: $($key)* + ?Sized>(&mut self, key: &Q) -> Option<&mut V> where K: Borrow<Q> {
                complete(tape, this, self.keys());
                let cell = self.get_key_value(key).map(|(key, _)| Spot::new(this, key).cell(tape, false));
                (self.get_mut(key), Maybe(cell.map_or_else(Mut::zero, Mut::new)), nothing())
            }

            #[primitive(this, _, new => Erased)]
            fn insert(&mut self, key: K, value: V) -> Option<V> {
                complete(tape, this, self.keys());
                let spot = Spot::new(this, self.get_key_value(&key).map_or(&key, |(key, _)| key));
                let old: Option<V> = self.insert(key, value);
                let (shadow, back) = replace_cell(tape, Mut::new(spot.cell(tape, old.is_none())), new);
                (old, Maybe(shadow), erased(tape, move |Maybe(seed)| (Mut::zero(), NIL, back(seed))))
            }

            fn extend<J: IntoIterator<Item = (K, V)>, M: Mode, S: Yields<J::IntoIter, E>, E: Halves<First: Inert>>(
                &mut self, tape: &M, shadows: Extending<V, S>, pairs: J,
            ) -> Outcome<(), (), Extending<V, S>> {
                complete(tape, shadows.0, self.keys());
                extend(tape, shadows, pairs.into_iter(), |pairs| {
                    self.extend(pairs);
                    self.len()
                })
            }

            #[primitive(this, _ => Popped<V::Shadow, Back>)]
            fn remove<Q: $($key)* + ?Sized>(&mut self, key: &Q) -> Option<V> where K: Borrow<Q> {
                let (key, value) = self.remove_entry(key).unzip();
                popped(tape, value, key.map(|key| Spot::new(this, &key).remove(tape)))
            }

            #[primitive(this, _ => Erased)]
            fn remove_entry<Q: $($key)* + ?Sized>(&mut self, key: &Q) -> Option<(K, V)> where K: Borrow<Q> {
                removed(tape, this, self.remove_entry(key))
            }

            #[primitive(this => Nothing)]
            fn clear(&mut self) {
                this.cell(tape).set(Table::zero());
                (self.clear(), (), nothing())
            }

            #[primitive(this, _ => Nothing)]
            fn entry(&mut self, key: K) -> $module::Entry<'_, K, V> {
                complete(tape, this, self.keys());
                let entry = self.entry(key);
                let spot = Spot::new(this, entry.key());
                (entry, spot, nothing())
            }

            #[primitive(this => Nothing as Entries<V::Shadow, EachRef>)]
            fn iter(&self) -> $module::Iter<'_, K, V> {
                (self.iter(), Entries::reading(this.get()), nothing())
            }

            #[primitive(this => Nothing as Entries<V::Shadow, EachMut>)]
            fn iter_mut(&mut self) -> $module::IterMut<'_, K, V> {
                complete(tape, this, self.keys());
                (self.iter_mut(), Entries::writing(this.cell(tape)), nothing())
            }

            #[primitive(this => Nothing as MapValues<V::Shadow, EachRef>)]
            fn values(&self) -> $module::Values<'_, K, V> {
                (self.values(), values(tape, Entries::reading(this.get()), self.keys()), nothing())
            }

            #[primitive(this => Nothing as MapValues<V::Shadow, EachMut>)]
            fn values_mut(&mut self) -> $module::ValuesMut<'_, K, V> {
                complete(tape, this, self.keys());
                let cursor = values(tape, Entries::writing(this.cell(tape)), self.keys());
                (self.values_mut(), cursor, nothing())
            }

            #[primitive(this => Nothing as MapValues<V::Shadow, EachValue>)]
            fn into_values(self) -> $module::IntoValues<K, V> {
                let cursor = values(tape, Entries::reading(this), self.keys());
                (self.into_values(), cursor, nothing())
            }

            $($own)*
        }

        /// A closure that compares with active values may thin out constants of any type.
        #[rules]
        impl<K: $($key)*, V $(, $hasher)?> $of_any<K, V> for $map<K, V $(, $hasher)?> {
            fn retain<M: Mode, S: Owner>(&mut self, tape: &M, (this, function): Retaining<S>, mut keep: impl FnMut(&K, &mut V) -> bool)
            -> Undone<(), (), Retaining<S>> {
                let table: Mut<Table<S::Element>> = recast(this.0);
                complete(tape, table, self.keys());
                effect(tape, || self.retain(|key, value| {
                    let spot = Spot::new(table, key);
                    let shadows = (NIL, S::Element::lift(|| Mut::new(spot.cell(tape, false))));
                    let stays: bool = call_on_cells(tape, function, shadows, || keep(key, value));
                    if !stays {
                        spot.remove(tape);
                    }
                    stays
                }))
            }
        }
    };
}

maps! {
    BTreeMap btree_map BTreeMapRules BTreeMapOfAny [] [Hash + Ord]

    #[primitive(this => Erased)]
    fn first_key_value(&self) -> Option<(&K, &V)> {
        pair(tape, Entries::<_, EachRef>::reading(this.get()), self.first_key_value())
    }

    #[primitive(this => Erased)]
    fn last_key_value(&self) -> Option<(&K, &V)> {
        pair(tape, Entries::<_, EachRef>::reading(this.get()), self.last_key_value())
    }

    #[primitive(this => Erased)]
    fn pop_first(&mut self) -> Option<(K, V)> {
        removed(tape, this, self.pop_first())
    }

    #[primitive(this => Erased)]
    fn pop_last(&mut self) -> Option<(K, V)> {
        removed(tape, this, self.pop_last())
    }

    #[primitive(this => Nothing)]
    fn first_entry(&mut self) -> Option<btree_map::OccupiedEntry<'_, K, V>> {
        complete(tape, this, self.keys());
        let spot = self.keys().next().map_or_else(Spot::zero, |key| Spot::new(this, key));
        (self.first_entry(), Maybe(spot), nothing())
    }

    #[primitive(this => Nothing)]
    fn last_entry(&mut self) -> Option<btree_map::OccupiedEntry<'_, K, V>> {
        complete(tape, this, self.keys());
        let spot = self.keys().next_back().map_or_else(Spot::zero, |key| Spot::new(this, key));
        (self.last_entry(), Maybe(spot), nothing())
    }

    #[primitive(this, _ => Nothing as Entries<V::Shadow, EachRef>)]
    fn range<Q: Ord + ?Sized, R: RangeBounds<Q>>(&self, range: R) -> btree_map::Range<'_, K, V> where K: Borrow<Q> {
        (self.range(range), Entries::reading(this.get()), nothing())
    }

    #[primitive(this, _ => Nothing as Entries<V::Shadow, EachMut>)]
    fn range_mut<Q: Ord + ?Sized, R: RangeBounds<Q>>(&mut self, range: R) -> btree_map::RangeMut<'_, K, V> where K: Borrow<Q> {
        complete(tape, this, self.keys());
        (self.range_mut(range), Entries::writing(this.cell(tape)), nothing())
    }

    #[primitive(this, _ => Nothing)]
    fn split_off<Q: Ord + ?Sized>(&mut self, key: &Q) -> BTreeMap<K, V> where K: Borrow<Q> {
        complete(tape, this, self.keys());
        let (tail, mut table) = (self.split_off(key), Table::zero());
        tail.keys().for_each(|key| table.adopt(tape, fingerprint(key), Spot::new(this, key).remove(tape)));
        (tail, table, nothing())
    }

    #[primitive(this, that => Nothing)]
    fn append(&mut self, other: &mut BTreeMap<K, V>) {
        complete(tape, this, self.keys());
        complete(tape, that, other.keys());
        for key in other.keys() {
            let cell = Spot::new(that, key).remove(tape);
            this.cell(tape).with(|table| table.adopt(tape, fingerprint(key), cell));
        }
        self.append(other);
        (this.cell(tape).get().confirm(self.len()), (), nothing())
    }
}

#[cfg(feature = "std")]
maps! {
    HashMap hash_map HashMapRules HashMapOfAny [H] [Hash + Eq]

    #[primitive(this => Nothing as Entries<V::Shadow, EachValue>)]
    fn drain(&mut self) -> hash_map::Drain<'_, K, V> {
        let table = this.cell(tape).with(|table| core::mem::replace(table, Table::zero()));
        (self.drain(), Entries::reading(table), nothing())
    }

    #[primitive(this, _ => Nothing as [Maybe<Mut<V::Shadow>>; N])]
    fn get_disjoint_mut<Q: Hash + Eq + ?Sized, const N: usize>(&mut self, keys: [&Q; N]) -> [Option<&mut V>; N] where K: Borrow<Q> {
        complete(tape, this, self.keys());
        let cell = |key: &Q| self.get_key_value(key).map(|(key, _)| Spot::new(this, key).cell(tape, false));
        let shadows = keys.map(|key| Maybe(cell(key).map_or_else(Mut::zero, Mut::new)));
        (self.get_disjoint_mut(keys), shadows, nothing())
    }
}
