//! Keeps one record for a whole loop, where the iterations' records would be alike.
//!
//! The macro proves from the syntax that a place is the same in each iteration, or moves by one
//! element. The lens's type says whether that is also true of its record; if not, each iteration
//! keeps its own after all.

use super::{Lens, Place, Trimmed};
use crate::runtime::{Flag, Mode, Need, Not, Shadow, Slot, When};
use core::marker::PhantomData;

/// How a place moves from one iteration to the next.
pub trait Motion: Copy {
    const STEP: isize;
    type Hoistable<L: Lens>: Flag;
}

#[derive(Clone, Copy)]
pub struct Still;
#[derive(Clone, Copy)]
pub struct Up;
#[derive(Clone, Copy)]
pub struct Down;

impl Motion for Still {
    const STEP: isize = 0;
    type Hoistable<L: Lens> = L::Pure;
}
impl Motion for Up {
    const STEP: isize = 1;
    type Hoistable<L: Lens> = L::Strided;
}
impl Motion for Down {
    const STEP: isize = -1;
    type Hoistable<L: Lens> = L::Strided;
}

/// The lens of iteration 0.
#[derive(Clone, Copy)]
pub struct Hoisted<L: Lens, M: Motion>(Slot<When<M::Hoistable<L>, Trimmed<L>>>);

/// What an iteration still has to record.
pub type Unhoisted<L, M> = When<Not<<M as Motion>::Hoistable<L>>, Trimmed<L>>;

impl<L: Lens, M: Motion> Hoisted<L, M> {
    #[inline(always)]
    pub fn new(_: M) -> Self {
        Self(Slot::empty())
    }

    /// Whether an iteration has to walk to the place. `seen` says that an earlier one has.
    #[inline(always)]
    pub fn wanted(&self, tape: &impl Mode, seen: bool) -> bool {
        !seen || !<M::Hoistable<L>>::SET || L::Target::POINTERS || tape.is_forward()
    }

    #[inline(always)]
    pub fn record<B>(&mut self, place: &Place<L, B>, seen: bool, k: usize) -> Unhoisted<L, M> {
        let lens = Trimmed::new(place.lens);
        if !seen {
            self.0 = Slot::new(When::new(|| lens.shifted(-M::STEP * k as isize)));
        }
        When::new(|| lens)
    }

    #[inline(always)]
    pub fn lens(self, own: Unhoisted<L, M>, k: usize) -> Trimmed<L> {
        match (own.get(), self.0.get().get()) {
            (Some(lens), _) => lens,
            (_, Some(first)) => first.shifted(M::STEP * k as isize),
            (None, None) => unreachable!("a lens is kept by the loop or by the iteration"),
        }
    }
}

/// The elements of a slice, while it is borrowed.
#[derive(Clone, Copy)]
pub struct Values {
    start: *const u8,
    len: usize,
    frozen: bool,
}

impl Values {
    pub(crate) const NONE: Self = Self { start: core::ptr::null(), len: 0, frozen: false };

    #[inline(always)]
    pub(crate) fn of<T>(values: &[T], frozen: bool) -> Self {
        Self { start: values.as_ptr().cast(), len: values.len(), frozen }
    }

    /// Without the first `count` elements, each of them a float with the shadow `S`.
    #[inline(always)]
    pub(crate) fn skip<S>(self, count: usize) -> Self {
        let start = self.start.wrapping_add(count * size_of::<S>());
        Self { start, len: self.len.saturating_sub(count), ..self }
    }
}

// SAFETY: it is only an address, which is followed while the slice is borrowed by the same thread.
unsafe impl Send for Values {}
// SAFETY: as for `Send`.
unsafe impl Sync for Values {}

/// The floats that a loop reads from a slice, one in each iteration, if `Available`. A product
/// reloads its operand from here, and records nothing.
#[derive(Clone, Copy)]
pub struct Column<Available: Flag>(*const u8, PhantomData<Available>);

// SAFETY: it is only an address in a tape or an input, and is used only together with that tape.
unsafe impl<Available: Flag> Send for Column<Available> {}

impl<Available: Flag> Column<Available> {
    pub const EMPTY: Self = Self(core::ptr::null(), PhantomData);

    /// Keeps the first `trips` values. They are copied unless they are sure to stay as they are.
    #[inline(always)]
    pub(crate) fn new<S: Shadow>(tape: &impl Mode, values: Values, trips: usize) -> Self {
        if !Available::SET || values.frozen || tape.is_forward() {
            return Self(values.start, PhantomData);
        }
        // SAFETY: `Available` says that the elements are floats, which are as large as their shadows.
        Self(
            unsafe { tape.snapshot(values.start, values.len.min(trips) * size_of::<S>()) },
            PhantomData,
        )
    }

    #[inline(always)]
    pub fn save<N: Need>(self, need: N) -> When<Not<Available>, N> {
        When::new(|| need)
    }

    #[inline(always)]
    pub fn load<N: Need>(self, saved: When<Not<Available>, N>, k: usize) -> N {
        // SAFETY: iteration `k` read element `k`, and `new` kept an element for each iteration.
        saved.get().unwrap_or_else(|| unsafe { N::reload(self.0, k) })
    }
}

/// The column that starts at this element.
#[inline(always)]
pub fn column<L: Lens, B>(
    tape: &impl Mode,
    place: &Place<L, B>,
    trips: usize,
) -> Column<L::Contiguous> {
    Column::new::<L::Target>(tape, place.values, trips)
}
