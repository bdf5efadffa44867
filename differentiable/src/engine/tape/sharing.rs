//! What a derivative knows of its `Cell`s and `RefCell`s as a whole.

use super::{Deferred, Tape};
use crate::engine::{Contents, Shadow};
use crate::raw::Ptr;
use alloc::{boxed::Box, collections::BTreeMap};
use core::any::TypeId;
use core::cell::{Cell, RefCell, RefMut};

#[derive(Clone, Copy, Default)]
pub(super) struct Hazards {
    /// A cell may hold a value with a derivative.
    is_active: bool,
    /// Code without a derivative may have a way to a cell.
    has_escaped: bool,
}

/// The cells of an operator's arguments.
#[derive(Default)]
pub(crate) struct Sharing {
    is_entering: Cell<bool>,
    /// What the arguments hold, so far.
    arguments: Cell<Contents>,
    /// Most derivatives have no cells, and no room for this.
    known: RefCell<Option<Box<Known>>>,
}

#[derive(Default)]
struct Known {
    /// The shadows of the arguments' cells, and their copies, by the address that they were made for.
    made: BTreeMap<(usize, TypeId), Ptr<()>>,
    /// Where each `Cell` among them starts and ends.
    extents: BTreeMap<usize, usize>,
}

impl Sharing {
    fn known(&self) -> RefMut<'_, Known> {
        RefMut::map(self.known.borrow_mut(), |known| &mut **known.get_or_insert_default())
    }

    /// What `make` gave for this address, the first time.
    pub(crate) fn once<S: Shadow>(&self, address: usize, make: impl FnOnce() -> Ptr<S>) -> Ptr<S> {
        let key: (usize, TypeId) = (address, TypeId::of::<S>());
        if let Some(cell) = self.known().made.get(&key) {
            return cell.part(0);
        }
        let cell: Ptr<S> = make();
        self.known().made.insert(key, cell.part(0));
        cell
    }

    /// `as_array_of_cells` can make a `Cell` a part of another.
    pub(crate) fn note_extent<T>(&self, cell: &Cell<T>) {
        let start: usize = cell.as_ptr().addr();
        let (end, extents) = (start + size_of::<T>(), &mut self.known().extents);
        let last: Option<(&usize, &usize)> = extents.range(..end).next_back();
        assert!(
            last.is_none_or(|other| *other.1 <= start || other == (&start, &end)),
            "cannot differentiate with respect to a `Cell` and a part of it: pass only the whole"
        );
        extents.extend((end > start).then_some((start, end)));
    }

    pub(crate) fn is_entering(&self) -> bool {
        self.is_entering.get()
    }
}

impl Tape {
    pub(crate) fn sharing(&self) -> &Sharing {
        &self.caches().sharing
    }

    pub(crate) fn has_active_cell(&self) -> bool {
        self.hazards.get().is_active
    }

    /// Comes before an operator makes the shadow `S` for an argument.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub(crate) fn note_argument<S: Shadow>(&self) {
        if const { S::CONTENTS.has(Contents::ALIAS.and(Contents::HIDDEN)) } {
            let all: Contents = self.sharing().arguments.get().and(S::CONTENTS);
            self.sharing().arguments.set(all);
            assert!(
                !(all.has(Contents::ALIAS) && all.has(Contents::HIDDEN)),
                "cannot differentiate with respect to a shared `Cell` or `RefCell`, as a `#[no_derivative]` field may \
                 lead to the same one: remove that mark, or pass the field's value in another way"
            );
        }
    }

    /// Comes before a write that may put a derivative into a cell.
    #[inline]
    #[track_caller]
    pub(crate) fn note_active_cell(&self) {
        self.note_hook();
        self.note_hazards(Hazards { is_active: true, ..self.hazards.get() });
    }

    /// Comes before code without a derivative gets a value with these contents.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub(crate) fn note_escape(&self, contents: Contents) {
        if contents.has(Contents::ALIAS.and(Contents::OPAQUE)) {
            self.note_hazards(Hazards { has_escaped: true, ..self.hazards.get() });
        }
    }

    #[inline]
    #[track_caller]
    fn note_hazards(&self, hazards: Hazards) {
        assert!(
            !(hazards.is_active && hazards.has_escaped),
            "cannot differentiate through a `Cell` or a `RefCell` that code without a derivative may reach: \
             keep it, and any closure or trait object beside it, out of plain functions, conditions, \
             `without_derivative`, `#[no_derivative]` and what an operator's closure captures"
        );
        self.hazards.set(hazards);
    }

    /// The function's copy of an argument with cells. It shares with the other arguments' copies what the
    /// originals share, and nothing with those, so that they keep their shapes.
    pub(crate) fn copy_of_argument<S: Shadow>(&self, shadow: S) -> (S, Deferred) {
        self.sharing().is_entering.set(true);
        let copy: (S, Deferred) = self.isolate(shadow);
        self.sharing().is_entering.set(false);
        copy
    }
}
