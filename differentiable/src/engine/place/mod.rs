//! Places in shadows, mirroring the places that a function reads, writes and borrows.
//!
//! On the way forward a [`Place`] is walked down from a variable's shadow, one step for each field,
//! index and dereference. Its [`Lens`] is the record of that walk: on the way back it finds the same
//! place in the variable's adjoint.

mod access;
mod column;
mod formula;
mod hoist;
mod index;
mod lens;
mod pass;
mod project;
mod projection;
mod proof;
mod refresh;
pub mod route;

pub use access::*;
pub use column::*;
pub use formula::*;
pub use hoist::*;
pub use index::*;
pub use lens::*;
pub use pass::*;
pub use project::*;
pub use projection::*;
pub use proof::*;
pub use refresh::*;
pub use route::{IndexMutRule, IndexRule, element_address};

use super::{Address, ByValue, Cell, Mode, Nil, Shadow};
use core::marker::PhantomData;

/// `Binding` is how a pattern here binds by default: [`ByValue`], or by reference once it has looked
/// through one.
#[derive(Clone, Copy)]
pub struct Place<L, Binding = ByValue> {
    at: Position,
    lens: L,
    binding: PhantomData<Binding>,
}

/// The part of a [`Place`] that has no type, and so is compiled only once.
#[derive(Clone, Copy)]
struct Position {
    address: Address,
    /// False when a loop already knows the lens and the shadow is not needed: steps do nothing.
    wanted: bool,
    /// For an element of a slice, the values from that element on.
    values: Values,
    /// A hash of the slices and the indices on the way here, to which the last is added as it is.
    indices: usize,
}

impl Position {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(cell: Cell<()>) -> Self {
        Self { address: Address::of(cell), wanted: true, values: Values::NONE, indices: 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to(self, address: Address) -> Self {
        Self { address, values: Values::NONE, ..self }
    }

    /// The part that starts `bytes` bytes in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part(self, bytes: usize) -> Self {
        self.to(Address::of(self.address.start.part(bytes)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn after_index(self, index: usize) -> Self {
        Self { indices: self.indices.wrapping_mul(0x9e37_79b9).wrapping_add(index), ..self }
    }
}

/// The place of a variable's shadow.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn root<S: Shadow>(shadow: &mut S) -> Place<Whole<S>> {
    let at: Position = Position::new(Cell::untyped(shadow));
    Place { at, lens: Whole(PhantomData), binding: PhantomData }
}

/// The place of any constant.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn constant_place() -> Place<Whole<Nil>> {
    Place { at: Position::new(Cell::DANGLING), lens: Whole(PhantomData), binding: PhantomData }
}

/// The place of a variable that has been [pinned](pin).
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn pinned<S: Shadow>(variable: Pinned<S>) -> Place<Pinned<S>> {
    Place { at: Position::new(variable.0), lens: variable, binding: PhantomData }
}

impl<L: Lens, B> Place<L, B> {
    /// Unless `wanted`, further steps only give the type of the lens.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn only_if(mut self, wanted: bool) -> Self {
        self.at.wanted = wanted;
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn address(&self) -> Address {
        self.at.address
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cell(&self) -> Cell<L::Target> {
        self.at.address.cell()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load(&self, tape: &impl Mode) -> L::Target {
        load(tape, self.at.address)
    }
}

/// In reverse mode only pointers matter on the way forward.
#[cfg_attr(not(debug_assertions), inline(always))]
fn load<S: Shadow>(tape: &impl Mode, address: Address) -> S {
    if S::POINTERS || tape.has_tangents() { S::fetch(address) } else { S::zero() }
}

/// The type of the shadow at a place.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn kind<L: Lens, B>(_: &Place<L, B>) -> PhantomData<L::Target> {
    PhantomData
}
