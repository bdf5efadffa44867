//! Iterating over a map. An entry's cell is found by its key; those of bare values are listed first.

use super::table::{Table, fingerprint};
use crate::engine::{
    Cell, Container, Cursor, Drawn, EachMut, EachRef, EachValue, Either, Inert, Live, Mode, Mut,
    NIL, Nil, No, Plan, Pulled, Ref, Shadow, Slice, Stop, Stream, StreamBack, Streams, Tape,
    Terminal, Yes,
};
use crate::rules::sequence::queue::scattered;
use alloc::collections::btree_map;
use core::{hash::Hash, marker::PhantomData};
#[cfg(feature = "std")]
use std::collections::hash_map;

/// The shadow of an iterator over keys and values.
#[derive(Clone, Copy)]
pub struct Entries<S: Shadow, Each> {
    table: Table<S>,
    /// The table's own cell if the values may be written, and null if not.
    owner: Cell<Table<S>>,
    /// Whether no key had a cell when the writing began, as in `for .. in &mut map` over constants.
    is_first: bool,
    each: PhantomData<Each>,
}

impl<S: Shadow, Each> Entries<S, Each> {
    pub fn reading(table: Table<S>) -> Self {
        Self { table, owner: Cell::NULL, is_first: false, each: PhantomData }
    }

    pub fn writing(owner: Cell<Table<S>>) -> Self {
        Self { owner, is_first: owner.get().is_empty(), ..Self::reading(Table::zero()) }
    }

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

impl<S: Shadow, Each: Stop<S>> Shadow for Entries<S, Each> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const INERT: bool = S::INERT;
    const MAY_BE_CONSTANT: bool = false;
    fn zero() -> Self {
        Self::reading(Table::zero())
    }
}
impl<S: Shadow, Each: Stop<S>> Live for Entries<S, Each> {}
impl<S: Shadow, Each: Stop<S>> Terminal for Entries<S, Each> {}
impl<S: Inert, Each: Stop<S>> Inert for Entries<S, Each> {}

/// The stream and the plan of [`Entries`] that were made from a `Source`.
#[derive(Clone, Copy)]
pub struct Keyed<Source, S: Shadow, Each>(Entries<S, Each>, PhantomData<Source>);

impl<I: Iterator<Item = (K, V)>, K: Hash, V, Source: Shadow, S: Shadow, Each: Stop<S>> Stream<I>
    for Keyed<Source, S, Each>
{
    type Plan = Self;

    fn plan(&self, _: &impl Mode, _: &I, _: bool, _: usize) -> Self {
        *self
    }

    fn next(&mut self, tape: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self> {
        let Some(entry) = iterator.next() else { return (None, Cell::NULL) };
        let cell = self.0.cell(tape, &entry.0);
        (Some((entry, (NIL, Each::item(tape, Slice::new(cell, 1, false))))), cell)
    }
}

impl<I, K: Hash, V, Source: Shadow, S: Shadow, Each: Stop<S>> StreamBack<I>
    for Keyed<Source, S, Each>
where
    I: DoubleEndedIterator<Item = (K, V)>,
{
    fn pull_back(&mut self, tape: &Either, iterator: &mut I) -> Pulled<I::Item, Self> {
        let plan = *self;
        self.pull(tape, &mut iterator.rev(), plan, 0)
    }
}

impl<Source: Shadow, S: Shadow, Each: Stop<S>> Plan for Keyed<Source, S, Each> {
    type Source = Source;
    type Item = (Nil, Each::Item);
    type Step = Cell<S>;
    type Contiguous = No;
    type Pointing = No;
    type Sliding = No;

    fn give_back(self, cell: Cell<S>, _: usize, (_, adjoint): Self::Item) {
        Each::give_back(cell, adjoint);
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
            type Stream = Keyed<Self, S, $each>;
            fn stream(self, tape: &impl Mode, iterator: &$iterator) -> Self::Stream {
                Keyed(Container::start(self, tape, iterator).0, PhantomData)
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

impl<I, S: Shadow, Each: Stop<S>> Container<I> for Entries<S, Each> {
    type Iterator = Self;
    fn start(self, _: &Tape, _: &I) -> (Self, Cell<Self>) {
        (self, Cell::NULL)
    }
}

impl<I: Iterator<Item = (K, V)>, K: Hash, V, S: Shadow, Each: Stop<S>> Streams<I>
    for Entries<S, Each>
{
    type Stream = Keyed<Self, S, Each>;
    fn stream(self, _: &impl Mode, _: &I) -> Self::Stream {
        Keyed(self, PhantomData)
    }
}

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
        addresses.start().at(i).set(Mut::new(entries.cell(tape, &key)));
    }
    scattered(tape, addresses)
}
