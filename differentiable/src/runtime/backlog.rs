//! Takes updates like `force[i] += term` out of a loop in forward mode, so that the rest can be
//! vectorised.
//!
//! Each iteration sets its terms and indices aside. Once a block of them is full, the updates run in
//! their order. So the results are the same, bit for bit.

use super::{Cost, Gate, Mode, Number, Open, Probe, SHUT, Shut};
use crate::Differentiable;
use core::{marker::PhantomData, mem::MaybeUninit};

/// With fewer products and quotients, an iteration takes no longer than its updates.
const LEAST_PRODUCTS: usize = 4;
/// With more, its callees are unlikely to be inlined.
const MOST_PRODUCTS: usize = 128;

/// A debug build keeps a pile on the stack even if it is never used.
const MOST_ROWS: usize = if cfg!(debug_assertions) { 16 } else { 128 };
const LEAST_ROWS: usize = MOST_ROWS / 8;
type Room = [[u64; 3]; MOST_ROWS];

/// Whether a loop whose operations are `C` gains from a backlog.
pub(super) const fn is_worthwhile<M: Mode, C: Cost>() -> bool {
    M::SURELY_FORWARD && matches!(C::PRODUCTS, Some(LEAST_PRODUCTS..=MOST_PRODUCTS))
}

/// An iteration's position in its block.
#[derive(Clone, Copy)]
pub struct Row(usize);

impl Row {
    pub const FIRST: Self = Self(0);

    /// As [`Trace::count`](super::Trace::count).
    #[inline(always)]
    pub fn count(self) -> usize {
        self.0
    }
}

/// One value of each iteration in a block.
pub struct Pile<T>(MaybeUninit<Room>, PhantomData<T>);

impl<T> Pile<T> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self(MaybeUninit::uninit(), PhantomData)
    }

    #[inline(always)]
    pub fn put(&mut self, Row(row): Row, value: T) {
        // SAFETY: a backlog applies only if its piles have room for its rows.
        unsafe { self.0.as_mut_ptr().cast::<T>().add(row).write(value) }
    }

    #[inline(always)]
    pub fn get(&self, Row(row): Row) -> T {
        // SAFETY: only a row that was put is asked for, and `T` needs no drop.
        unsafe { self.0.as_ptr().cast::<T>().add(row).read() }
    }
}

/// A list of piles and of the gates to them, as `(first, (second, ()))`.
pub trait Piles {
    /// How many rows they all have room for.
    const ROWS: usize;
}

impl Piles for () {
    const ROWS: usize = MOST_ROWS;
}

impl<G: Gate> Piles for G {
    const ROWS: usize = if G::IS_OPEN { MOST_ROWS } else { 0 };
}

impl<T> Piles for PhantomData<Pile<T>> {
    const ROWS: usize = match size_of::<Room>().checked_div(size_of::<T>()) {
        _ if core::mem::needs_drop::<T>() || align_of::<T>() > align_of::<Room>() => 0,
        Some(rows @ ..MOST_ROWS) => rows,
        _ => MOST_ROWS,
    };
}

impl<A: Piles, B: Piles> Piles for (A, B) {
    const ROWS: usize = if A::ROWS < B::ROWS { A::ROWS } else { B::ROWS };
}

/// Counts the iterations whose updates are yet to run. Apart from its piles, it stays in a register.
pub struct Backlog<M, C, P> {
    len: usize,
    kind: PhantomData<(M, C, P)>,
}

impl<M: Mode, C: Cost, P: Piles> Backlog<M, C, P> {
    const APPLIES: bool = is_worthwhile::<M, C>() && P::ROWS >= LEAST_ROWS;

    #[inline(always)]
    pub fn new(_tape: &M, _operations: PhantomData<C>, _piles: P) -> Self {
        Self { len: 0, kind: PhantomData }
    }

    #[inline(always)]
    pub fn applies(&self) -> bool {
        Self::APPLIES
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        !Self::APPLIES || self.len < P::ROWS
    }

    /// That of the current iteration.
    #[inline(always)]
    pub fn row(&self) -> Row {
        Row(self.len)
    }

    #[inline(always)]
    pub fn end_iteration(&mut self) {
        self.len += usize::from(Self::APPLIES);
    }

    #[inline(always)]
    pub fn take_rows(&mut self) -> impl Iterator<Item = Row> + use<M, C, P> {
        (0..if Self::APPLIES { core::mem::take(&mut self.len) } else { 0 }).map(Row)
    }
}

/// Asks whether a term can outlast its iteration. One that is a reference may not.
#[inline(always)]
pub fn probe_term<Place, Term>(_: &Place, _: &Term) -> Probe<(Place, Term), 0> {
    Probe::new()
}

pub trait NumericTerm<T> {
    type Gate: Gate;
    #[inline(always)]
    fn if_lasting(&self) -> Self::Gate {
        Self::Gate::default()
    }
}
impl<T, Place: Number<T>, Term: Number<T>> NumericTerm<T> for Probe<(Place, Term), 0> {
    type Gate = Term::IfOwn;
}

/// What has the type of a place outside the loop borrows nothing inside it.
pub trait TermLikePlace {
    #[inline(always)]
    fn if_lasting(&self) -> Open {
        Open
    }
}
impl<T: Differentiable + Copy> TermLikePlace for Probe<(T, T), 1> {}

pub trait OtherTerm {
    #[inline(always)]
    fn if_lasting(&self) -> Shut {
        SHUT
    }
}
impl<T> OtherTerm for Probe<T, 2> {}
