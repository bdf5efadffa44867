//! The shadows of slices and vectors: a run of adjacent cells, one for each element.

use super::{
    Address, Cell, Contents, Inert, Live, Mut, Nil, Origin, ReadOnly, Ref, Shadow, Terminal,
};
use crate::engine::Collector;
use crate::engine::{Either, Flag, Mode, No, Tape, Yes, defer};
use core::marker::PhantomData;

/// The shadow of a `[T]`. Like the slice, it exists only behind a pointer, whose address it is.
#[derive(Clone, Copy)]
pub struct Slice<S: Shadow>(pub(crate) Address, PhantomData<S>);

impl<S: Shadow> Slice<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(start: Cell<S>, len: usize, frozen: bool) -> Self {
        let origin = if frozen { Origin::Frozen } else { Origin::Cells };
        Self::fetch(Address { start: start.part(0), len, origin })
    }

    /// The cells as they are now: none at all if the elements are still constants.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn current(self) -> Self {
        match self.0.origin {
            Origin::Buffer => self.0.cell::<Buffer<S>>().get().elements(),
            _ => self,
        }
    }

    /// The same slice with a cell for each of its value's `len` elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn filled(self, len: usize, tape: &Tape) -> Self {
        #[cold]
        fn fill<S: Shadow>(owner: Cell<Buffer<S>>, len: usize, tape: &Tape) {
            owner.with(|owner| owner.filled(len, tape));
        }
        if self.0.origin == Origin::Buffer {
            fill(self.0.cell::<Buffer<S>>(), len, tape);
            self.current()
        } else if self.0.len < len {
            // A write to the sink would show in every constant.
            assert!(self.0.len == 0 || S::INERT, "a vector grew in code that has no derivative");
            Slice::new(tape.sink(len), len, false)
        } else {
            self
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start(self) -> Cell<S> {
        self.0.cell()
    }

    /// The number of cells.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn count(self) -> usize {
        self.0.len
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_frozen(self) -> bool {
        self.0.origin == Origin::Frozen
    }

    /// `len` elements from `start` on, of a slice that has been [filled](Slice::filled).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn part(self, start: usize, len: usize) -> Self {
        Self::new(self.start().at(start), len, self.is_frozen())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn shared(self) -> Ref<Self> {
        Ref::new(|| self, || self.current().0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unique(self) -> Mut<Self> {
        Mut::new(self.0)
    }
}

impl<S: Shadow> Shadow for Slice<S> {
    type Small = No;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const OWN_CLONE: bool = S::OWN_CLONE;
    const INERT: bool = S::INERT;
    const CONTENTS: Contents = S::CONTENTS;
    const SIZED: bool = false;
    fn relocate(self, collector: &mut Collector) -> Self {
        collector.require_old(self.0.start);
        collector.require_flat::<S>();
        self
    }
    fn relocate_at(address: Address, collector: &mut Collector) {
        match address.origin {
            Origin::Buffer => Buffer::<S>::relocate_at(address, collector),
            _ => collector.require_flat::<S>(),
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self::fetch(Address::NULL)
    }
    fn duplicate(self, tape: &Either) -> Self {
        let original = self.current();
        let (from, count) = (original.start(), original.count());
        if count == 0 {
            return Self::zero();
        }
        let to = tape.cells::<S>(count);
        if S::POINTERS || tape.has_tangents() {
            (0..count).for_each(|i| to.at(i).set(from.at(i).get().duplicate(tape)));
        }
        if S::Floats::SET {
            defer(tape, move || (0..count).for_each(|i| from.at(i).add(to.at(i).get())));
        }
        // An isolated copy still mirrors the same values.
        Self::new(to, count, original.is_frozen() && tape.is_isolating())
    }
    /// A constant gets an empty buffer, which is filled once its length is known.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn settle(self, tape: &Tape) -> Address {
        if self.0.is_null() { Buffer::<S>::lend(tape.cell(Buffer::zero())).0 } else { self.0 }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fetch(address: Address) -> Self {
        Self(address, PhantomData)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nowhere<M: Mode>(_: &M) -> Address {
        Address::NULL
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shared_address(address: Address) -> Address {
        Self::fetch(address).current().0
    }
}
impl<S: Shadow> Live for Slice<S> {}
impl<S: Shadow> Terminal for Slice<S> {}
impl<S: ReadOnly> ReadOnly for Slice<S> {}
impl<S: Inert> Inert for Slice<S> {}

impl<S: Shadow> Ref<Slice<S>> {
    /// The shadow of a parameter that is going to be indexed. Each index then knows that it has cells.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn indexable<T>(self, tape: &Tape, values: &[T]) -> Self {
        self.get().filled(values.len(), tape).part(0, values.len()).shared()
    }
}

impl<S: Shadow> Mut<Slice<S>> {
    /// As [`Ref::indexable`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn indexable<T>(self, tape: &Tape, values: &[T]) -> Self {
        let elements = Slice::<S>::fetch(self.address(tape));
        elements.filled(values.len(), tape).part(0, values.len()).unique()
    }
}

impl Nil {
    /// For a slice of a type that has no derivatives.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn indexable<T>(self, _: &Tape, _: &[T]) -> Self {
        self
    }
}

/// The shadow of a `Vec`. It has either a cell for each element, or none while all are constant.
#[derive(Clone, Copy)]
pub struct Buffer<S: Shadow> {
    pub(crate) start: Cell<S>,
    pub(crate) len: usize,
    pub(crate) capacity: usize,
    pub(crate) frozen: bool,
}

impl<S: Shadow> Buffer<S> {
    /// The owner of these cells.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(elements: Slice<S>) -> Self {
        let elements = elements.current();
        let (start, len) = (elements.start(), elements.count());
        Self { start, len, capacity: len, frozen: elements.is_frozen() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn elements(self) -> Slice<S> {
        Slice::new(self.start, self.len, self.frozen)
    }

    /// The elements, after giving cells to the `len` of them if they had none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn filled(&mut self, len: usize, tape: &Tape) -> Slice<S> {
        if self.len < len {
            assert!(self.len == 0 || S::INERT, "a vector grew in code that has no derivative");
            *self = Self::new(Slice::new(tape.cells(len), len, false));
        }
        self.elements()
    }

    /// The elements of the buffer in `cell`, as a slice that can still be filled.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lend(cell: Cell<Self>) -> Slice<S> {
        match cell.get() {
            Self { len: 0, .. } => Slice::fetch(Address { origin: Origin::Buffer, ..cell.into() }),
            buffer => buffer.elements(),
        }
    }
}

impl<S: Shadow> Shadow for Buffer<S> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const OWN_CLONE: bool = S::OWN_CLONE;
    const INERT: bool = S::INERT;
    const CONTENTS: Contents = S::CONTENTS;
    fn relocate(self, collector: &mut Collector) -> Self {
        Self { start: collector.moved(self.start, self.capacity), ..self }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self::new(Slice::zero())
    }
    fn duplicate(self, tape: &Either) -> Self {
        Self::new(self.elements().duplicate(tape))
    }
    /// A buffer's address doubles as that of the slice that it derefs to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn innermost(address: Address, _: bool, _: &Tape) -> Address {
        Address { origin: Origin::Buffer, ..address }
    }
}
impl<S: Shadow> Live for Buffer<S> {}
impl<S: Shadow> Terminal for Buffer<S> {}
impl<S: ReadOnly> ReadOnly for Buffer<S> {}
impl<S: Inert> Inert for Buffer<S> {}
