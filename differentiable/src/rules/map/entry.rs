//! The entries of maps.

use super::table::{Fingerprint, Table, fingerprint};
use crate::engine::{
    Cell, Erased, Field, Inert, Live, Mirror, Mode, Mut, NIL, No, Nothing, Shadow, Tape, Terminal,
    Yes, erased, key, nothing,
};
use crate::rules::cells::into_cells;
use crate::rules::sequence::region::{Borrowed, borrowed};
use alloc::collections::btree_map;
use core::hash::Hash;
use differentiable_macros::rules;
#[cfg(feature = "std")]
use std::collections::hash_map;

/// The shadow of an entry of any kind.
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
    const CONTENTS: crate::engine::Contents = S::CONTENTS.shared();
    const INERT: bool = S::INERT;
    const MAY_BE_CONSTANT: bool = S::INERT;
    fn zero() -> Self {
        Self { table: Mut::zero(), key: 0 }
    }
}
impl<S: Shadow> Live for Spot<S> {}
impl<S: Shadow> Terminal for Spot<S> {}
impl<S: Inert> Inert for Spot<S> {}
impl<S: Shadow, const VARIANT: u64> Field<VARIANT, { key("0") }, Self> for Spot<S> {
    const OFFSET: usize = 0;
}

impl<S: Shadow> Spot<S> {
    /// Each key of the map must have a cell already.
    pub fn new(table: Mut<Table<S>>, key: &impl Hash) -> Self {
        Self { table, key: fingerprint(key) }
    }

    pub fn cell(self, tape: &Tape, is_vacant: bool) -> Cell<S> {
        self.table.cell(tape).with(|table| {
            if is_vacant { table.add(tape, self.key) } else { table.writable(tape, self.key) }
        })
    }

    /// Takes the cell of a key that leaves the map.
    pub fn remove(self, tape: &Tape) -> Cell<S> {
        self.table.cell(tape).with(|table| table.remove(self.key)).unwrap_or_else(|| tape.sink(1))
    }

    /// Inserts a value with this `shadow`.
    fn fill<Seed>(self, tape: &impl Mode, shadow: S) -> (Cell<S>, Erased<Seed, (Self, S)>) {
        let cell: Cell<S> = self.cell(tape, true);
        cell.store(tape, shadow);
        (cell, erased(tape, move |_| (Self::zero(), cell.take())))
    }
}

macro_rules! entries {
    ($module:ident $entry:ident $occupied:ident $vacant:ident [$($key:tt)*]) => {
        entries!(@mirror $module [$($key)*] Entry);
        entries!(@mirror $module [$($key)*] OccupiedEntry);
        entries!(@mirror $module [$($key)*] VacantEntry);

        #[rules]
        impl<'a, K: $($key)* + 'a, V: Mirror + 'a> $entry<'a, K, V> for $module::Entry<'a, K, V> {
            #[primitive(_ => Nothing)]
            fn key(&self) -> &K {
                (self.key(), NIL, nothing())
            }

            fn or_insert(self, value: V) -> &'a mut V {
                match self {
                    Self::Occupied(entry) => entry.into_mut(),
                    Self::Vacant(entry) => entry.insert(value),
                }
            }

            fn or_insert_with_key(self, make: impl FnOnce(&K) -> V) -> &'a mut V {
                match self {
                    Self::Occupied(entry) => entry.into_mut(),
                    Self::Vacant(entry) => {
                        let value: V = make(entry.key());
                        entry.insert(value)
                    }
                }
            }

            fn or_insert_with(self, make: impl FnOnce() -> V) -> &'a mut V {
                match self {
                    Self::Occupied(entry) => entry.into_mut(),
                    Self::Vacant(entry) => entry.insert(make()),
                }
            }

            #[primitive(this => Nothing)]
            fn or_default(self) -> &'a mut V where V: Default {
                let cell = this.cell(tape, matches!(self, Self::Vacant(_)));
                (self.or_default(), Mut::new(cell), nothing())
            }

            fn and_modify(mut self, modify: impl FnOnce(&mut V)) -> $module::Entry<'a, K, V> {
                if let Self::Occupied(entry) = &mut self {
                    modify(entry.get_mut());
                }
                self
            }

            fn insert_entry(self, value: V) -> $module::OccupiedEntry<'a, K, V> {
                match self {
                    Self::Occupied(mut entry) => {
                        entry.insert(value);
                        entry
                    }
                    Self::Vacant(entry) => entry.insert_entry(value),
                }
            }
        }

        #[rules]
        impl<'a, K: $($key)* + 'a, V: Mirror + 'a> $occupied<'a, K, V> for $module::OccupiedEntry<'a, K, V> {
            #[primitive(_ => Nothing)]
            fn key(&self) -> &K {
                (self.key(), NIL, nothing())
            }

            #[primitive(this => Borrowed)]
            fn get(&self) -> &V {
                borrowed(tape, self.get(), this.get().cell(tape, false))
            }

            #[primitive(this => Nothing)]
            fn get_mut(&mut self) -> &mut V {
                (self.get_mut(), Mut::new(this.cell(tape).get().cell(tape, false)), nothing())
            }

            #[primitive(this => Nothing)]
            fn into_mut(self) -> &'a mut V {
                (self.into_mut(), Mut::new(this.cell(tape, false)), nothing())
            }

            fn insert(&mut self, value: V) -> V {
                core::mem::replace(self.get_mut(), value)
            }

            #[primitive(this => Erased)]
            fn remove_entry(self) -> (K, V) {
                let cell = this.remove(tape);
                (self.remove_entry(), (NIL, cell.load(tape)), into_cells(tape, move |(_, seed)| cell.add(seed)))
            }

            #[primitive(this => Erased)]
            fn remove(self) -> V {
                let cell = this.remove(tape);
                (self.remove(), cell.load(tape), into_cells(tape, move |seed| cell.add(seed)))
            }
        }

        #[rules]
        impl<'a, K: $($key)* + 'a, V: Mirror + 'a> $vacant<'a, K, V> for $module::VacantEntry<'a, K, V> {
            #[primitive(_ => Nothing)]
            fn key(&self) -> &K {
                (self.key(), NIL, nothing())
            }

            #[primitive(_ => Nothing)]
            fn into_key(self) -> K {
                (self.into_key(), NIL, nothing())
            }

            #[primitive(this, shadow => Erased)]
            fn insert(self, value: V) -> &'a mut V {
                let (cell, pullback) = this.fill(tape, shadow);
                (self.insert(value), Mut::new(cell), pullback)
            }

            #[primitive(this, shadow => Erased)]
            fn insert_entry(self, value: V) -> $module::OccupiedEntry<'a, K, V> {
                (self.insert_entry(value), this, this.fill(tape, shadow).1)
            }
        }
    };
    (@mirror $module:ident [$($key:tt)*] $entry:ident) => {
        impl<K: $($key)*, V: Mirror> Mirror for $module::$entry<'_, K, V> {
            type Shadow = Spot<V::Shadow>;
        }
    };
}
entries!(btree_map BTreeEntry BTreeOccupied BTreeVacant [Hash + Ord]);
#[cfg(feature = "std")]
entries!(hash_map HashEntry HashOccupied HashVacant [Hash + Eq]);
