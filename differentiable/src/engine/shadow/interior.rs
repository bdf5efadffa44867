//! The shadows of `Cell`, `RefCell` and its guards.
//!
//! The shadow of a cell's contents stays at one address, so every copy of the cell's own shadow sees
//! each write. That is right as long as all ways to a *tracked* cell have a shadow, and no plain code
//! writes to it. A constant cell is not tracked: it reads as a constant, and only takes constants.

use super::{
    Address, Adoption, Author, Cell, Contents, Digest, Inert, Live, Mirror, Mut, ReadOnly, Ref,
    Shadow, Tags, Terminal, duplicate_pointee,
};
use crate::engine::{Collector, Either, No, Tape, Yes};
use core::cell;

/// The shadow of a `Cell` or a `RefCell`. It is null unless that is tracked.
#[derive(Clone, Copy)]
pub struct Interior<S: Shadow>(pub(crate) Cell<S>);

impl<S: Shadow> Interior<S> {
    /// A tracked cell, unless there is nothing to track.
    #[inline]
    pub(crate) fn new(tape: &Tape, contents: S) -> Self {
        if S::INERT { Self::zero() } else { Self(tape.cell(contents)) }
    }

    #[inline]
    pub(crate) fn tracked(self) -> Option<Cell<S>> {
        (!self.0.is_null()).then_some(self.0)
    }

    /// The shadow of an operator's argument. All ways to one `cell` get the same.
    pub(crate) fn of_argument<C>(tape: &Tape, cell: &C, contents: impl FnOnce() -> S) -> Self {
        if S::INERT {
            return Self::zero();
        }
        tape.note_active_cell();
        let key: usize = core::ptr::from_ref(cell).addr();
        Self(tape.sharing().once(key, || tape.cell(contents())))
    }

    fn adopt(&mut self, adoption: &mut Adoption, contents: impl FnOnce(&mut S, &mut Adoption)) {
        let mut shadow: S = self.tracked().map_or_else(S::zero, Cell::get);
        contents(&mut shadow, adoption);
        match self.tracked() {
            Some(cell) => cell.set(shadow),
            None => *self = Self::new(adoption.tape(), shadow),
        }
    }
}

impl<S: Shadow> Shadow for Interior<S> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const INERT: bool = S::INERT;
    const OWN_CLONE: bool = S::OWN_CLONE;
    const CONTENTS: Contents = if S::INERT {
        S::CONTENTS
    } else {
        S::CONTENTS.and(Contents::CELL).and(Contents::OWN_CELL)
    };
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self(Cell::NULL)
    }
    /// A young vector may be written through any alias, so one that is constant now gives up too.
    fn relocate(self, collector: &mut Collector) -> Self {
        if !S::INERT {
            collector.give_up();
        }
        self
    }
    fn duplicate(self, tape: &Either) -> Self {
        let Some(original) = self.tracked() else { return self };
        assert!(
            S::SIZED,
            "cannot differentiate the copy of a `RefCell` of a trait object or a slice"
        );
        let copy = || duplicate_pointee::<S>(Address::from(original), tape).cell();
        let is_argument: bool = tape.sharing().is_entering();
        Self(if is_argument { tape.sharing().once(original.address(), copy) } else { copy() })
    }
}
impl<S: Shadow> Live for Interior<S> {}
impl<S: Shadow> Terminal for Interior<S> {}
impl<S: ReadOnly> ReadOnly for Interior<S> {}
impl<S: Inert> Inert for Interior<S> {}

/// Nothing could look at contents that are not `Copy`.
#[diagnostic::do_not_recommend]
impl<T: Mirror + Copy> Mirror for cell::Cell<T> {
    type Shadow = Interior<T::Shadow>;
    const AUTHOR: Author = Author::Std;
    fn digest_into(this: &Self, digest: &mut Digest) {
        digest.part(&this.get());
    }
    fn tag_floats(this: &mut Self, tags: &mut Tags) {
        T::tag_floats(this.get_mut(), tags);
    }
    fn adopt(_: &Self, shadow: &mut Self::Shadow, adoption: &mut Adoption) {
        shadow.adopt(adoption, |_, _| ());
    }
}

#[diagnostic::do_not_recommend]
impl<T: Mirror + ?Sized> Mirror for cell::RefCell<T> {
    type Shadow = Interior<T::Shadow>;
    const AUTHOR: Author = Author::Std;
    fn digest_into(this: &Self, digest: &mut Digest) {
        this.try_borrow().iter().for_each(|contents| digest.part::<T>(contents));
    }
    fn tag_floats(this: &mut Self, tags: &mut Tags) {
        T::tag_floats(this.get_mut(), tags);
    }
    fn adopt(this: &Self, shadow: &mut Self::Shadow, adoption: &mut Adoption) {
        if let (true, Ok(contents)) = (T::Shadow::SIZED, this.try_borrow()) {
            shadow.adopt(adoption, |shadow, adoption| adoption.part::<T>(&contents, shadow));
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Mirror + ?Sized> Mirror for cell::Ref<'_, T> {
    type Shadow = Ref<T::Shadow>;
    const AUTHOR: Author = Author::Std;
}

#[diagnostic::do_not_recommend]
impl<T: Mirror + ?Sized> Mirror for cell::RefMut<'_, T> {
    type Shadow = Mut<T::Shadow>;
    const AUTHOR: Author = Author::Std;
}
