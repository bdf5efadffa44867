//! The shadow of a map: a cell for each key, found by a 128-bit hash of the key.
//!
//! A shadow cannot hold keys, which may borrow or own memory. A key without a cell has a constant.
//! Before a cell is written every key gets one, so that two which hash alike are found out.

use crate::engine::{Cell, Either, Inert, Live, No, ReadOnly, Shadow, Tape, Terminal, Yes};
use crate::rules::conversion::from::Varying;
use core::hash::{Hash, Hasher};

/// Never zero, which marks a free slot.
pub type Fingerprint = u128;

const COLLISION: &str =
    "cannot differentiate a map whose distinct keys hash alike: `Hash` must cover all of a key";
const CHANGED: &str = "cannot differentiate a map whose keys hash differently once they are moved or \
                       cloned: `Hash` must not depend on an address";

pub fn fingerprint(key: &(impl Hash + ?Sized)) -> Fingerprint {
    #[cfg(feature = "std")]
    let mut hasher = std::hash::DefaultHasher::new();
    #[cfg(not(feature = "std"))]
    #[allow(deprecated, reason = "it is the only hasher in `core`")]
    let mut hasher = core::hash::SipHasher::new();
    key.hash(&mut hasher);
    let low = hasher.finish();
    hasher.write_u8(0);
    (u128::from(hasher.finish() | 1) << 64) | u128::from(low)
}

/// The cell is null once the key has been removed.
#[derive(Clone, Copy)]
struct Slot<S: Shadow>(Fingerprint, Cell<S>);

impl<S: Shadow> Shadow for Slot<S> {
    type Small = No;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    fn zero() -> Self {
        Self(0, Cell::NULL)
    }
}

/// Open addressing, at most half full. A value's cell never moves.
#[derive(Clone, Copy)]
pub struct Table<S: Shadow> {
    slots: Cell<Slot<S>>,
    capacity: usize,
    used: usize,
    /// The number of keys that have a cell.
    len: usize,
    /// Whether each key is known to have one.
    is_complete: bool,
}

impl<S: Shadow> Table<S> {
    /// The key's slot, or the free one where it would go.
    fn slot(self, key: Fingerprint) -> Option<Cell<Slot<S>>> {
        let mut probes = (0..self.capacity)
            .map(|i| self.slots.at((key as usize).wrapping_add(i) & (self.capacity - 1)));
        probes.find(|slot| [0, key].contains(&slot.get().0))
    }

    fn entries(self) -> impl Iterator<Item = Slot<S>> {
        (0..self.capacity).map(move |i| self.slots.at(i).get()).filter(|slot| !slot.1.is_null())
    }

    pub fn find(self, key: Fingerprint) -> Option<Cell<S>> {
        self.slot(key).map(|slot| slot.get().1).filter(|cell| !cell.is_null())
    }

    /// The cell of a key that is in the map, or the sink.
    pub fn readable(self, tape: &Tape, key: Fingerprint) -> Cell<S> {
        self.find(key).unwrap_or_else(|| {
            assert!(!self.is_complete, "{CHANGED}");
            tape.sink(1)
        })
    }

    /// The cell of a key that is in the map.
    pub fn writable(&mut self, tape: &Tape, key: Fingerprint) -> Cell<S> {
        self.find(key).unwrap_or_else(|| self.add(tape, key))
    }

    /// Gives each of the map's `keys` a cell.
    #[inline]
    pub fn complete(&mut self, tape: &Tape, keys: impl ExactSizeIterator<Item: Hash>) {
        let count = keys.len();
        if !S::INERT && self.len != count {
            for key in keys {
                self.writable(tape, fingerprint(&key));
            }
            self.confirm(count);
        }
        self.is_complete = !S::INERT;
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// A cell for a key that is new to the map.
    pub fn add(&mut self, tape: &Tape, key: Fingerprint) -> Cell<S> {
        let cell = tape.cell(S::zero());
        // Plain code may change a map without derivatives, so nothing is remembered about one.
        if !S::INERT {
            assert!(self.find(key).is_none(), "{COLLISION}");
            self.put(tape, Slot(key, cell));
        }
        cell
    }

    fn put(&mut self, tape: &Tape, entry: Slot<S>) {
        if 2 * self.used >= self.capacity {
            let old = *self;
            let capacity = (4 * old.entries().count()).next_power_of_two().max(8);
            *self = Self { slots: tape.cells(capacity), capacity, used: 0, len: 0, ..old };
            old.entries().for_each(|entry| self.put(tape, entry));
        }
        let slot = self.slot(entry.0).expect("the table is at most half full");
        self.used += usize::from(slot.get().0 == 0);
        self.len += 1;
        slot.set(entry);
    }

    pub fn remove(&mut self, key: Fingerprint) -> Option<Cell<S>> {
        let cell = self.find(key)?;
        self.slot(key)?.set(Slot(key, Cell::NULL));
        self.len -= 1;
        Some(cell)
    }

    /// Makes `cell` that of `key`, in place of any other.
    pub fn adopt(&mut self, tape: &Tape, key: Fingerprint, cell: Cell<S>) {
        if !S::INERT {
            self.remove(key);
            self.put(tape, Slot(key, cell));
        }
    }

    /// Checks that as many keys have a cell as the map has, once each has been given one.
    pub fn confirm(self, len: usize) {
        assert!(S::INERT || self.len == len, "{COLLISION}");
    }
}

impl<S: Shadow> Shadow for Table<S> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const OWN_CLONE: bool = S::OWN_CLONE;
    const INERT: bool = S::INERT;
    const CONTENTS: crate::engine::Contents = S::CONTENTS;
    fn zero() -> Self {
        Self { slots: Cell::NULL, capacity: 0, used: 0, len: 0, is_complete: false }
    }
    fn duplicate(self, tape: &Either) -> Self {
        let mut copy = Self { is_complete: self.is_complete, ..Self::zero() };
        for Slot(key, cell) in self.entries() {
            crate::rules::cells::clone_cells(tape, cell, copy.add(tape, key), 1);
        }
        copy
    }
}
impl<S: Shadow> Live for Table<S> {}
impl<S: Shadow> Varying for Table<S> {}
impl<S: Shadow> Terminal for Table<S> {}
impl<S: ReadOnly> ReadOnly for Table<S> {}
impl<S: Inert> Inert for Table<S> {}
