//! Finds the cells of a part of a slice by its address, so that std's own method can choose the part.

use crate::engine::{
    Address, And, Cell, Maybe, Mirror, Mode, Mut, Pullback, Ref, Shadow, ShadowOf, Slice, Tape,
    When, always_copy,
};
use crate::rules::cells::{readable, writable};
use crate::rules::iterator::seeking::{Finds, Seeker, Seeking};
use core::marker::PhantomData;

/// The cells of a slice, and where its values are.
#[derive(Clone, Copy)]
pub struct Region<S: Shadow> {
    cells: Slice<S>,
    address: usize,
    element_size: usize,
}

impl<S: Shadow> Ref<Slice<S>> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn region<T>(self, tape: &Tape, values: &[T]) -> Region<S> {
        Region::new(readable(tape, self, values.len()), values)
    }
}

impl<S: Shadow> Mut<Slice<S>> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn region<T>(self, tape: &Tape, values: &[T]) -> Region<S> {
        // An empty vector has no cells, and a `&mut` without an address would be taken for a constant.
        match values.len() {
            0 => Region::new(Slice::new(tape.cells(0), 0, false), values),
            len => Region::new(writable(tape, self, len), values),
        }
    }
}

impl<S: Shadow> Region<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new<T>(cells: Slice<S>, values: &[T]) -> Self {
        Self { cells, address: values.as_ptr().addr(), element_size: size_of::<T>() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn address_of<U: Part + ?Sized>(self, part: &U) -> Address {
        // What has no size may be anywhere, and has no floats.
        let index: usize = match size_of_val(part) {
            0 => 0,
            _ => (core::ptr::from_ref(part).addr() - self.address) / self.element_size,
        };
        part.starting_at(self.cells.part(index, 0))
    }

    /// The outcome of a method whose `value` borrows from the slice.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn view<V, L: Locates<V>, Back>(self, tape: &impl Mode, value: V) -> Lending<V, L, Back> {
        let (shadow, cells) = L::locate(tape, self, &value);
        (value, shadow, Borrowed(cells, PhantomData))
    }

    /// The shadow of an iterator whose items borrow from the slice.
    #[inline]
    pub fn parts<L: Loan>(self) -> Seeking<Within<S, L>> {
        Seeking(Within(self, PhantomData))
    }
}

/// An element, or a slice or an array of adjacent ones.
pub trait Part: Mirror {
    fn starting_at<S: Shadow>(&self, first: Slice<S>) -> Address;
}

impl<T: Mirror> Part for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn starting_at<S: Shadow>(&self, first: Slice<S>) -> Address {
        first.start().into()
    }
}

impl<T: Mirror> Part for [T] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn starting_at<S: Shadow>(&self, first: Slice<S>) -> Address {
        Address { len: self.len(), ..first.0 }
    }
}

/// The shadow of references to cells.
pub trait Loan: Shadow {
    /// Those that a shared reference took a copy of.
    type Copied: Copy + 'static;
    fn none() -> Self::Copied;
    fn give_back(self, cells: Self::Copied);
}

/// The shadow of a `V`, which is made of references to parts.
pub trait Locates<V>: Loan {
    fn locate<S: Shadow>(tape: &impl Mode, within: Region<S>, value: &V) -> (Self, Self::Copied);
}

/// Each line gives what a shadow copies, the reverse of that, and how it is found for each type of value.
macro_rules! loans {
    ($([$($generics:tt)*] $shadow:ty: $copied:ty = $none:expr, |$adjoint:pat_param, $cells:pat_param| $back:expr;
        $(for [$($more:tt)*] $type:ty, |$tape:pat_param, $within:ident, $value:pat_param| $locate:expr;)+)*) => {$(
        impl<$($generics)*> Loan for $shadow {
            type Copied = $copied;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn none() -> $copied {
                $none
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn give_back(self, $cells: $copied) {
                let $adjoint = self;
                $back
            }
        }
        $(impl<$($more)*> Locates<$type> for $shadow {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn locate<E: Shadow>($tape: &impl Mode, $within: Region<E>, $value: &$type) -> (Self, $copied) {
                $locate
            }
        })+
    )*};
}
loans! {
    [S: Shadow] Ref<S>: When<And<S::Small, S::Floats>, Cell<S>> = When::of(Cell::NULL),
    |adjoint, cell| if let Some(cell) = cell.get().filter(|cell| !cell.is_null()) { cell.add(adjoint.floats()) };
    for [S: Shadow, U: Part<Shadow = S> + ?Sized] &U, |tape, within, part| lend(tape, within.address_of(*part));

    [S: Shadow] Mut<S>: () = {}, |_, ()| {};
    for [S: Shadow, U: Part<Shadow = S> + ?Sized] &mut U, |_, within, part| (Mut::new(within.address_of(&**part)), ());

    [S: Shadow, const N: usize] [Mut<S>; N]: () = {}, |_, ()| {};
    for [S: Shadow, U: Part<Shadow = S> + ?Sized, const N: usize] [&mut U; N], |_, within, parts| {
        (parts.each_ref().map(|part| Mut::new(within.address_of(&**part))), ())
    };

    [L: Loan] Maybe<L>: L::Copied = L::none(), |Maybe(adjoint), cells| adjoint.give_back(cells);
    for [L: Locates<V>, V] Option<V>, |tape, within, part| if_any(part.as_ref().map(|part| L::locate(tape, within, part)));
    for [L: Locates<V>, V, Error] Result<V, Error>, |tape, within, part| if_any(part.as_ref().ok().map(|part| L::locate(tape, within, part)));

    [A: Loan, B: Loan] (A, B): (A::Copied, B::Copied) = (A::none(), B::none()),
    |(a, b), cells| { a.give_back(cells.0); b.give_back(cells.1) };
    for [A: Locates<V>, B: Locates<W>, V, W] (V, W), |tape, within, (v, w)| {
        let (a, b) = (A::locate(tape, within, v), B::locate(tape, within, w));
        ((a.0, b.0), (a.1, b.1))
    };
}

/// A shared reference to the shadow at `address`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn lend<S: Shadow>(tape: &impl Mode, address: Address) -> (Ref<S>, <Ref<S> as Loan>::Copied) {
    (Ref::new(|| address.cell().load(tape), || address), When::of(address.cell()))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn if_any<L: Loan>(loan: Option<(L, L::Copied)>) -> (Maybe<L>, L::Copied) {
    loan.map_or_else(|| (Maybe::zero(), L::none()), |(shadow, cells)| (Maybe(shadow), cells))
}

/// The outcome of borrowing `value`, whose shadow is in `cell`.
#[inline]
pub fn borrowed<V, S: Shadow, Back>(
    tape: &impl Mode,
    value: V,
    cell: Cell<S>,
) -> Lending<V, Ref<S>, Back> {
    let (shadow, cells) = lend::<S>(tape, cell.into());
    (value, shadow, Borrowed(cells, PhantomData))
}

/// The outcome of a lookup, given the cell of what it found.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn lookup<V, S: Shadow, Back>(
    tape: &impl Mode,
    found: Option<(V, Cell<S>)>,
) -> Lending<Option<V>, Maybe<Ref<S>>, Back> {
    let (value, cell) = found.unzip();
    let (shadow, cells) = if_any(cell.map(|cell| lend::<S>(tape, cell.into())));
    (value, shadow, Borrowed(cells, PhantomData))
}

type Lending<V, L, Back> = (V, L, Borrowed<L, Back>);

/// The pullback of a [`Loan`].
pub struct Borrowed<L: Loan, Back>(L::Copied, PhantomData<fn() -> Back>);
always_copy!([L: Loan, Back] Borrowed<L, Back>);

impl<L: Loan, Back: Shadow> Pullback for Borrowed<L, Back> {
    type Seed = L;
    type Back = Back;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: L) -> Back {
        seed.give_back(self.0);
        Back::zero()
    }
}

/// Seeks items with the shadow `L` in a region.
#[derive(Clone, Copy)]
pub struct Within<S: Shadow, L>(Region<S>, PhantomData<L>);

impl<S: Shadow, L> Within<S, L> {
    pub fn elements(self) -> Slice<S> {
        self.0.cells
    }
}

/// The shadow of an iterator over parts of a `[T]`, whose items are `Item`.
pub type Parts<T, Item> = Seeking<Within<ShadowOf<T>, ShadowOf<Item>>>;

impl<S: Shadow, L: Loan> Seeker for Within<S, L> {
    type Item = L;
    type Cells = L::Copied;
    fn none() -> (Self, L::Copied) {
        (Region::new::<()>(Slice::zero(), &[]).parts().0, L::none())
    }
    #[inline]
    fn give_back(cells: L::Copied, adjoint: L) {
        adjoint.give_back(cells);
    }
}

impl<S: Shadow, L: Locates<V>, V> Finds<V> for Within<S, L> {
    #[inline]
    fn find(self, tape: &impl Mode, item: &V) -> (L, L::Copied) {
        L::locate(tape, self.0, item)
    }
}
