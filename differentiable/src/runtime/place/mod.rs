//! Places in shadows, mirroring the places that a function reads, writes and borrows.
//!
//! On the way forward a [`Place`] is walked down from a variable's shadow, one step for each field,
//! index and dereference. Its [`Lens`] is the record of that walk: on the way back it finds the same
//! place in the variable's adjoint.

mod column;
mod formula;
mod hoist;
mod index;
mod lens;
mod pass;
mod project;
mod proof;
mod refresh;

pub use column::*;
pub use formula::*;
pub use hoist::*;
pub use index::*;
pub use lens::*;
pub use pass::*;
pub use project::*;
pub use proof::*;
pub use refresh::*;

use super::{Address, Boxed, Cell, Flag, Mode, Shadow};
use core::marker::PhantomData;

/// `Binding` is how a pattern here binds by default: [`ByValue`](super::ByValue), or by reference
/// once it has looked through one.
#[derive(Clone, Copy)]
pub struct Place<L, Binding = super::ByValue> {
    address: Address,
    lens: L,
    /// False when a loop already knows the lens and the shadow is not needed: steps do nothing.
    wanted: bool,
    /// For an element of a slice, the values from that element on.
    values: Values,
    /// A hash of the indices on the way here, to which the last is added as it is.
    indices: usize,
    binding: PhantomData<Binding>,
}

/// The place of a variable's shadow.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn root<S: Shadow>(shadow: &mut S, wanted: bool) -> Place<Whole<S>> {
    let address = Cell::new(shadow).into();
    Place {
        address,
        lens: Whole::new(),
        wanted,
        values: Values::NONE,
        indices: 0,
        binding: PhantomData,
    }
}

impl<L: Lens, B> Place<L, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<M, C>(&self, address: Address, lens: M) -> Place<M, C> {
        Place {
            address,
            lens,
            wanted: self.wanted,
            values: Values::NONE,
            indices: self.indices,
            binding: PhantomData,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn after_index(self, index: usize) -> Self {
        Self { indices: self.indices.wrapping_mul(0x9e37_79b9).wrapping_add(index), ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn address(&self) -> Address {
        self.address
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cell(&self) -> Cell<L::Target> {
        self.address.cell()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load(&self, tape: &impl Mode) -> L::Target {
        if L::Target::POINTERS || tape.is_forward() {
            Shadow::fetch(self.address)
        } else {
            Shadow::zero()
        }
    }
}

/// The type of the shadow at a place.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn kind<L: Lens, B>(_: &Place<L, B>) -> PhantomData<L::Target> {
    PhantomData
}

/// `y = place`
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<L: Lens, B>(tape: &impl Mode, place: &Place<L, B>) -> L::Target {
    place.load(tape)
}

/// `place = x`
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write<L: Lens, B>(tape: &impl Mode, place: &Place<L, B>, shadow: L::Target) {
    place.cell().store(tape, shadow);
    if !L::Pure::SET {
        place.lens.reconcile(Way::Forward);
    }
}

/// The record of a read or a write.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn lens<L: Lens, B>(place: &Place<L, B>) -> Trimmed<L> {
    Trimmed::new(place.lens)
}

/// The reverse of a read: `d(place) += dy`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn add<L: Lens>(lens: L, root: &mut L::Root, adjoint: L::Target) {
    lens.with(Cell::new(root), |cell| cell.add(adjoint));
}

/// The reverse of a write: `dx = d(place); d(place) = 0`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn take<L: Lens>(lens: L, root: &mut L::Root) -> L::Target {
    let mut adjoint = Shadow::zero();
    if !L::Pure::SET {
        lens.reconcile(Way::Back(Cell::new(root)));
    }
    lens.with(Cell::new(root), |cell| adjoint = cell.take());
    adjoint
}

/// The reverse of a compound assignment: `d(place) = back(d(place))`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn update<L: Lens>(lens: L, root: &mut L::Root, back: impl FnOnce(L::Target) -> L::Target) {
    if !L::Pure::SET {
        lens.reconcile(Way::Back(Cell::new(root)));
    }
    // The lens of a place without floats finds nothing, but the operator has adjoints in cells.
    if !<L::Target as Shadow>::Floats::SET {
        back(Shadow::zero());
        return lens.with(Cell::new(root), |_| ());
    }
    lens.with(Cell::new(root), |cell| {
        let before = back(cell.take());
        cell.add(before);
    });
}

/// The record of a variable that was [pinned](pin).
#[derive(Clone, Copy)]
pub struct Pinned<S: Shadow>(super::When<S::Floats, Cell<S>>);

/// Moves a variable's shadow to the tape, where a `&mut` or a closure can point at it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn pin<S: Shadow>(tape: &impl Mode, shadow: S) -> (Boxed<S>, Pinned<S>) {
    let cell = tape.cell(shadow);
    (Boxed::new(cell), Pinned(super::When::new(|| cell)))
}

/// The adjoint of a pinned variable's first value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn unpin<S: Shadow>(pinned: Pinned<S>) -> S {
    if S::Floats::SET { pinned.0.get().map_or_else(S::zero, Cell::get) } else { S::zero() }
}
