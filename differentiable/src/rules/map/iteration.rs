//! Iterating over a map. An entry's cell is found by its key; those of bare values are listed first.

use super::table::{Table, fingerprint};
use crate::engine::{
    Cell, Container, Cursor, EachMut, EachRef, EachValue, Mode, Mut, NIL, Nil, No, Ref, Shadow,
    Slice, Stop, Streams, Tape,
};
use crate::rules::iterator::seeking::{Finds, Seeker, Seeking, Sought};
use crate::rules::sequence::queue::scattered;
use alloc::collections::btree_map;
use core::{hash::Hash, marker::PhantomData};
#[cfg(feature = "std")]
use std::collections::hash_map;

/// The shadow of an iterator over keys and values.
pub type Entries<S, Each> = Seeking<ByKey<S, Each>>;

#[derive(Clone, Copy)]
pub struct ByKey<S: Shadow, Each> {
    table: Table<S>,
    /// The table's own cell if the values may be written, and null if not.
    owner: Cell<Table<S>>,
    /// Whether no key had a cell when the writing began, as in `for .. in &mut map` over constants.
    is_first: bool,
    each: PhantomData<Each>,
}

impl<S: Shadow, Each> Entries<S, Each> {
    pub fn reading(table: Table<S>) -> Self {
        Self(ByKey { table, owner: Cell::NULL, is_first: false, each: PhantomData })
    }

    pub fn writing(owner: Cell<Table<S>>) -> Self {
        Self(ByKey { owner, is_first: owner.get().is_empty(), ..Self::reading(Table::zero()).0 })
    }
}

impl<S: Shadow, Each> ByKey<S, Each> {
    fn cell(&self, tape: &Tape, key: &impl Hash) -> Cell<S> {
        if self.owner.is_null() {
            self.table.readable(tape, fingerprint(key))
        } else if self.is_first {
            self.owner.with(|table| table.add(tape, fingerprint(key)))
        } else {
            self.owner.with(|table| table.writable(tape, fingerprint(key)))
        }
    }
}

impl<S: Shadow, Each: Stop<S>> Seeker for ByKey<S, Each> {
    type Item = (Nil, Each::Item);
    type Cells = Cell<S>;
    fn none() -> (Self, Cell<S>) {
        (Entries::reading(Table::zero()).0, Cell::NULL)
    }
    fn give_back(cell: Cell<S>, (_, adjoint): Self::Item) {
        Each::give_back(cell, adjoint);
    }
}

impl<K: Hash, V, S: Shadow, Each: Stop<S>> Finds<(K, V)> for ByKey<S, Each> {
    fn find(self, tape: &impl Mode, (key, _): &(K, V)) -> (Self::Item, Cell<S>) {
        let cell: Cell<S> = self.cell(tape, key);
        ((NIL, Each::item(tape, Slice::new(cell, 1, false))), cell)
    }
}

macro_rules! containers {
    ($([$($generics:tt)*] $shadow:ty, $iterator:ty, $each:ty, |$this:ident, $tape:pat_param| $entries:expr;)*) => {$(
        impl<K: Hash, V, S: Shadow, $($generics)*> Container<$iterator> for $shadow {
            type Iterator = Entries<S, $each>;
            fn start(self, $tape: &Tape, _: &$iterator) -> (Self::Iterator, Cell<Self>) {
                let $this = self;
                ($entries, Cell::NULL)
            }
        }

        impl<K: Hash, V, S: Shadow, $($generics)*> Streams<$iterator> for $shadow {
            type Stream = Sought<Self, ByKey<S, $each>>;
            fn stream(self, tape: &impl Mode, iterator: &$iterator) -> Self::Stream {
                Container::start(self, tape, iterator).0.sought()
            }
        }
    )*};
    ($($module:ident)*) => {containers! {$(
        [] Ref<Table<S>>, $module::Iter<'_, K, V>, EachRef, |this, _| Entries::reading(this.get());
        [] Mut<Table<S>>, $module::IterMut<'_, K, V>, EachMut, |this, tape| Entries::writing(this.cell(tape));
        [] Table<S>, $module::IntoIter<K, V>, EachValue, |this, _| Entries::reading(this);
    )*}};
}
containers!(btree_map);
#[cfg(feature = "std")]
containers!(hash_map);

/// A stop at the address of an element. The list of addresses is never written again, so the
/// reverse may read it.
#[derive(Clone, Copy)]
pub struct Indirect<Each>(PhantomData<Each>);

impl<S: Shadow, Each: Stop<S>> Stop<Mut<S>> for Indirect<Each> {
    type Points = No;
    type Slices = No;
    type Item = Each::Item;
    type Reads = No;
    type Shares = No;
    type Owns = No;
    fn item(tape: &impl Mode, addresses: Slice<Mut<S>>) -> Each::Item {
        Each::item(tape, Slice::new(addresses.start().get().0.cell(), 1, false))
    }
    fn give_back(address: Cell<Mut<S>>, adjoint: Each::Item) {
        Each::give_back(address.get().0.cell(), adjoint);
    }
}

/// The shadow of an iterator over a map's values.
pub type MapValues<S, Each> = Cursor<Mut<S>, Indirect<Each>, No>;

pub fn values<S: Shadow, Each: Stop<S>>(
    tape: &Tape,
    entries: Entries<S, Each>,
    keys: impl ExactSizeIterator<Item: Hash>,
) -> MapValues<S, Each> {
    let addresses = Slice::new(tape.cells(keys.len()), keys.len(), false);
    for (i, key) in keys.enumerate() {
        addresses.start().at(i).set(Mut::new(entries.0.cell(tape, &key)));
    }
    scattered(tape, addresses)
}
