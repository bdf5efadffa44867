//! Keeps one record for a whole loop, where the iterations' records would be alike.
//!
//! The macro sees in the syntax that a place is the same in each iteration, or moves by one element.
//! The types of its indices and of its lens say whether that is so; if not, each iteration keeps its
//! own record after all.

use super::{Access, Column, Lens, Place, Reflow};
use crate::engine::{Address, And, Cell, Flag, Mode, No, Not, Shadow, Slot, When};
use core::{any::Any, marker::PhantomData};

/// How a place moves from one iteration to the next.
pub trait Motion: Copy + 'static {
    const STEP: isize;
    /// Whether one record will do, given a lens's flags of these names.
    type Hoistable<Pure: Flag, Strided: Flag>: Flag;
}

#[derive(Clone, Copy)]
pub struct Still;
#[derive(Clone, Copy)]
pub struct Up;
#[derive(Clone, Copy)]
pub struct Down;

impl Motion for Still {
    const STEP: isize = 0;
    type Hoistable<Pure: Flag, Strided: Flag> = Pure;
}
impl Motion for Up {
    const STEP: isize = 1;
    type Hoistable<Pure: Flag, Strided: Flag> = Strided;
}
impl Motion for Down {
    const STEP: isize = -1;
    type Hoistable<Pure: Flag, Strided: Flag> = Strided;
}

/// The motion of a place behind a loop's item, if that is `Pointing` one element further each time.
#[derive(Clone, Copy)]
pub struct WithItem<Pointing>(PhantomData<Pointing>);

impl<Pointing> WithItem<Pointing> {
    pub const NEW: Self = Self(PhantomData);
}

impl<Pointing: Flag> Motion for WithItem<Pointing> {
    const STEP: isize = 1;
    type Hoistable<Pure: Flag, Strided: Flag> = And<Pointing, Strided>;
}

type Hoistable<L, M> = <M as Motion>::Hoistable<<L as Lens>::Pure, <L as Lens>::Strided>;

/// The indices that a place has, or would have had, in iteration 0.
#[derive(Default)]
pub struct Course(Option<usize>);

impl Course {
    /// Comes before iteration `k` uses a cell that it finds by the place's motion alone. Where the
    /// indices plainly move so, the optimiser removes the test.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn confirm<L: Lens, M: Motion, B>(&mut self, _: M, place: &Place<L, B>, k: usize) {
        let first: usize = place.at.indices.wrapping_add_signed(-M::STEP * k as isize);
        assert!(
            !<Hoistable<L, M>>::SET || *self.0.get_or_insert(first) == first,
            "cannot differentiate this loop, as an index does not move as its spelling suggests, or its \
             vector changes out of sight: do that in a function"
        );
    }
}

/// The lens of iteration 0.
#[derive(Clone, Copy)]
pub struct Hoisted<L: Lens, M: Motion>(Slot<When<Hoistable<L, M>, Access<L>>>);

/// What an iteration still has to record.
pub type Unhoisted<L, M> = When<Not<Hoistable<L, M>>, Access<L>>;

impl<L: Lens, M: Motion> Hoisted<L, M> {
    pub const EMPTY: Self = Self(Slot::EMPTY);

    /// Whether an iteration has to walk to the place. `seen` says that an earlier one has.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wanted(&self, _: M, tape: &impl Mode, seen: bool) -> bool {
        let is_used = L::Target::POINTERS || tape.has_tangents();
        let lens_finds_it = L::OnTape::SET && <L::Target as Shadow>::Floats::SET;
        !seen || !<Hoistable<L, M>>::SET || (is_used && !lens_finds_it)
    }

    /// Notes the place of iteration `k`, or finds it if it was not walked to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn record<B>(&mut self, place: &mut Place<L, B>, seen: bool, k: usize) -> Unhoisted<L, M> {
        let lens = Access(When::of(place.lens));
        let own = When::new(|| lens);
        if !seen {
            self.0 = Slot::new(When::new(|| lens.shifted(-M::STEP * k as isize)));
        } else if !place.at.wanted && L::OnTape::SET {
            place.at.address = self
                .lens(own, k)
                .0
                .get()
                .map_or(place.at.address, |lens| Address::of(lens.find(Cell::NULL)));
        }
        own
    }

    /// The column that starts at the place of iteration 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn column<B>(
        &self,
        tape: &impl Mode,
        keep: bool,
        place: &Place<L, B>,
        trips: usize,
    ) -> Column<And<Hoistable<L, M>, L::Contiguous>> {
        Column::new::<L::Target>(tape, keep, place.at.values, trips)
    }

    /// Takes the record of an earlier use of the same place, so that LLVM sees one address in both.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn same_as(self, earlier: impl Any) -> Self {
        (&earlier as &dyn Any).downcast_ref().copied().unwrap_or(self)
    }

    /// The reverse of reading a place that stays as it is. The adjoints add up in `sum`, a register.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add(
        self,
        own: Unhoisted<L, M>,
        root: &mut L::Root,
        sum: &mut L::Target,
        adjoint: L::Target,
    ) {
        match own.get() {
            Some(lens) => super::reflow(lens, root, adjoint),
            None => sum.accumulate(adjoint),
        }
    }

    /// Hands a sum to the place of iteration `k`, which must have run.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn flush(self, k: usize, root: &mut L::Root, sum: L::Target) {
        if let Some(lens) = self.0.get().get() {
            super::reflow(lens.shifted(M::STEP * k as isize), root, sum);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lens(self, own: Unhoisted<L, M>, k: usize) -> Access<L> {
        match (own.get(), self.0.get().get()) {
            (Some(lens), _) => lens,
            (_, Some(first)) => first.shifted(M::STEP * k as isize),
            (None, None) => unreachable!("a lens is kept by the loop or by the iteration"),
        }
    }
}

/// Iteration 0's record of a pass from a place that moves.
#[derive(Clone, Copy)]
pub struct HoistedPass<R: Reflow, M: Motion>(Slot<When<Shifts<R, M>, R>>);

type Shifts<R, M> = <M as Motion>::Hoistable<No, <R as Reflow>::Strided>;

impl<R: Reflow, M: Motion> HoistedPass<R, M> {
    pub const EMPTY: Self = Self(Slot::EMPTY);

    /// Notes the record of iteration `k`, and returns what the iteration still has to keep.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn note(&mut self, _: M, record: R, k: usize) -> When<Not<Shifts<R, M>>, R> {
        self.0 = Slot::new(When::new(|| record.shifted(-M::STEP * k as isize)));
        When::new(|| record)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn record(self, own: When<Not<Shifts<R, M>>, R>, k: usize) -> R {
        match (own.get(), self.0.get().get()) {
            (Some(record), _) => record,
            (_, Some(first)) => first.shifted(M::STEP * k as isize),
            (None, None) => unreachable!("a record is kept by the loop or by the iteration"),
        }
    }
}
