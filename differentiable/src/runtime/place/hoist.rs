//! Keeps one record for a whole loop, where the iterations' records would be alike.
//!
//! The macro proves from the syntax that a place is the same in each iteration, or moves by one
//! element. The lens's type says whether that is also true of its record; if not, each iteration
//! keeps its own after all.

use super::{Element, Lens, Place, Trimmed};
use crate::runtime::{And, Cell, Flag, Mode, Not, Shadow, Slot, When};
use core::{any::Any, marker::PhantomData};

/// How a place moves from one iteration to the next.
pub trait Motion: Copy + 'static {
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

/// The motion of a place behind a loop's item, if that is `Pointing` one element further each time.
#[derive(Clone, Copy)]
pub struct WithItem<Pointing>(PhantomData<Pointing>);

impl<Pointing> WithItem<Pointing> {
    pub const NEW: Self = Self(PhantomData);
}

impl<Pointing: Flag> Motion for WithItem<Pointing> {
    const STEP: isize = 1;
    type Hoistable<L: Lens> = And<Pointing, L::Strided>;
}

/// The lens of iteration 0.
#[derive(Clone, Copy)]
pub struct Hoisted<L: Lens, M: Motion>(Slot<When<M::Hoistable<L>, Trimmed<L>>>);

/// What an iteration still has to record.
pub type Unhoisted<L, M> = When<Not<<M as Motion>::Hoistable<L>>, Trimmed<L>>;

impl<L: Lens, M: Motion> Hoisted<L, M> {
    pub const EMPTY: Self = Self(Slot::empty());

    /// Whether an iteration has to walk to the place. `seen` says that an earlier one has.
    #[inline(always)]
    pub fn wanted(&self, _: M, tape: &impl Mode, seen: bool) -> bool {
        let is_used = L::Target::POINTERS || tape.is_forward();
        let lens_finds_it = L::OnTape::SET && <L::Target as Shadow>::Floats::SET;
        !seen || !<M::Hoistable<L>>::SET || (is_used && !lens_finds_it)
    }

    /// Notes the place of iteration `k`, or finds it if it was not walked to.
    #[inline(always)]
    pub fn record<B>(&mut self, place: &mut Place<L, B>, seen: bool, k: usize) -> Unhoisted<L, M> {
        let lens = Trimmed::new(place.lens);
        let own = When::new(|| lens);
        if !seen {
            self.0 = Slot::new(When::new(|| lens.shifted(-M::STEP * k as isize)));
        } else if !place.wanted && L::OnTape::SET {
            self.lens(own, k).with(Cell::NULL, |cell| place.address = cell.into());
        }
        own
    }

    /// Takes the record of an earlier use of the same place, so that LLVM sees one address in both.
    #[inline(always)]
    #[must_use]
    pub fn same_as(self, earlier: impl Any) -> Self {
        (&earlier as &dyn Any).downcast_ref().copied().unwrap_or(self)
    }

    /// The reverse of reading a place that stays as it is. The adjoints add up in `sum`, a register.
    #[inline(always)]
    pub fn add(
        self,
        own: Unhoisted<L, M>,
        root: &mut L::Root,
        sum: &mut L::Target,
        adjoint: L::Target,
    ) {
        match own.get() {
            Some(lens) => super::add(lens, root, adjoint),
            None => sum.accumulate(adjoint),
        }
    }

    /// Hands a sum to the place of iteration `k`, which must have run.
    #[inline(always)]
    pub fn flush(self, k: usize, root: &mut L::Root, sum: L::Target) {
        if let Some(lens) = self.0.get().get() {
            super::add(lens.shifted(M::STEP * k as isize), root, sum);
        }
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
        // An empty slice in reverse starts at -1.
        let start = self.start.wrapping_add(count.wrapping_mul(size_of::<S>()));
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
    pub fn at(self, k: usize) -> Element<Available> {
        Element(self.0, k, PhantomData)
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
