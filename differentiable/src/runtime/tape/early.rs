//! Pulls back a long sum while it runs, so that its records never pile up.
//!
//! The macro proposes a loop that only adds to one variable. Every term then has the same seed,
//! which is not known yet. So each batch of iterations is pulled back with a seed of 1, and is then
//! forgotten. What it gave the inputs is set aside, and is scaled by the true seed in the end.
//!
//! That needs a loop whose adjoints go nowhere but to the cells of `gradient!`'s borrowed inputs.

use super::arena::Mark;
use super::{Deferred, Image, Memory, Mode, Region, Tape, Trips};
use crate::Scalar;
use crate::runtime::{Cell, Shadow};
use alloc::vec::Vec;
use core::{any::Any, cell, ops::Range};

/// A batch of this size stays in the processor's cache.
pub(super) const BATCH_BYTES: usize = 16 << 10;
/// A batch is also this many times what is copied for it, which keeps the cost linear.
pub(super) const LEAST_GAIN: usize = 16;
/// A shorter loop leaves the chance to those inside it.
const LEAST_TRIPS: usize = 32;

#[derive(Default)]
pub(super) struct Sums {
    /// The cells of the borrowed inputs.
    inputs: cell::RefCell<Vec<Region>>,
    /// Of the loop that is being pulled back early. Those inside it go back with it.
    batch: cell::RefCell<Option<Batch>>,
    begun: cell::RefCell<Vec<EarlySum>>,
    ruled_out: cell::Cell<bool>,
}

impl Sums {
    pub fn is_ruled_out(&self) -> bool {
        self.ruled_out.get()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.inputs.get_mut().clear();
        *self.batch.get_mut() = None;
        self.ruled_out.take();
        self.begun.get_mut().clear();
    }
}

/// What a loop's batches have given the inputs, and the cell that gets its true seed.
#[derive(Clone, Copy)]
pub(crate) struct EarlySum {
    pub adjoints: Image,
    seed: *const dyn AnyFloat,
}

impl EarlySum {
    pub fn seed_address(self) -> usize {
        self.seed.addr()
    }

    pub fn seed<T: Scalar>(self) -> T {
        // SAFETY: it is a cell of a live tape.
        let seed = unsafe { &*self.seed };
        (seed as &dyn Any).downcast_ref().copied().unwrap_or_else(|| T::from_scalar(seed.rounded()))
    }
}

/// A scalar of any type.
pub trait AnyFloat: Any {
    fn make_one(&mut self);
    fn rounded(&self) -> f64;
}

impl<T: Scalar> AnyFloat for T {
    fn make_one(&mut self) {
        *self = T::one();
    }
    fn rounded(&self) -> f64 {
        self.to_f64().unwrap_or(f64::NAN)
    }
}

impl Tape {
    /// Notes the cells that `work` makes or [adopts](Self::adopt) as those of a borrowed input, and
    /// returns the positions of their regions.
    #[inline]
    pub(crate) fn borrowed_input<R>(&self, work: impl FnOnce() -> R) -> (R, Range<usize>) {
        let (mark, first) = (self.cells.mark(), self.early.inputs.borrow().len());
        let result = work();
        self.cells.each_region(mark, |region| self.adopt(region));
        (result, first..self.early.inputs.borrow().len())
    }

    #[inline]
    pub(crate) fn adopt(&self, region: Region) {
        self.early.inputs.borrow_mut().push(region);
    }

    /// Ends early pullbacks. A user's rule or hook must see its true seed, as it may clip or log it,
    /// and other threads may be reading the inputs' cells.
    #[inline]
    pub(crate) fn record_whole(&self) {
        self.early.ruled_out.set(true);
    }

    /// Whether `cell` is one of a borrowed input or of a constant.
    pub(crate) fn is_input<S: Shadow>(&self, cell: Cell<S>) -> bool {
        let (inputs, sinks) = (self.early.inputs.borrow(), self.sinks.borrow());
        cell.is_null() || inputs.iter().chain(&*sinks).any(|it| it.contains(cell.address()))
    }
}

impl Memory {
    #[inline]
    pub(crate) fn early_sums(&self) -> cell::Ref<'_, Vec<EarlySum>> {
        self.early.begun.borrow()
    }
}

/// The batches of one loop, whose sum has the shadow `S`. No pointer to it escapes, so the optimiser
/// can make a copy of the loop without the checks.
pub struct Batches<S> {
    /// Null for a loop that is recorded whole.
    seed: Cell<S>,
    is_full: bool,
}

struct Batch {
    start: Start,
    bytes: usize,
    /// The inputs' cells as the way forward needs them, and with the adjoints so far.
    images: Option<(Image, Image)>,
}

/// The tape at the start of a batch.
#[derive(Clone, Copy)]
struct Start {
    cells: Mark,
    records: Mark,
    sink: Region,
    sinks: usize,
    deferred: Deferred,
    destructors: Deferred,
}

impl<S: Shadow> Batches<S> {
    /// `reads_inputs` says whether [all that the loop reads](Shadow::only_leads_to_inputs) is fit.
    #[inline(always)]
    pub fn new(
        tape: &impl Mode,
        _sum: &S,
        trips: Trips,
        reads_inputs: impl FnOnce() -> bool,
    ) -> Self {
        let is_early = !tape.is_forward()
            && !cfg!(feature = "find-non-finite")
            && trips.most >= LEAST_TRIPS
            && S::zero().as_float().is_some()
            && tape.early.batch.borrow().is_none()
            && !tape.early.inputs.borrow().is_empty()
            && reads_inputs();
        let seed = if is_early { tape.cell(S::zero()) } else { Cell::NULL };
        if is_early {
            Batch::begin(tape);
        }
        Self { seed, is_full: false }
    }

    /// The trips of a batch.
    #[inline(always)]
    pub fn of(&self, trips: Trips) -> Trips {
        if self.seed.is_null() { trips } else { trips.or_fewer() }
    }

    /// Whether to end the batch, which has had `done` iterations.
    #[inline(always)]
    pub fn must_end(&mut self, tape: &Tape, done: usize) -> bool {
        self.is_full = !self.seed.is_null() && done.is_power_of_two() && Batch::is_full(tape, done);
        self.is_full
    }

    /// Pulls back a full batch by `back`. After the last batch, it gives the cell for the true seed.
    #[inline(always)]
    pub fn finish(&mut self, tape: &Tape, back: impl Fn(S) -> S) -> Option<TrueSeed<S>> {
        if !core::mem::take(&mut self.is_full) {
            if !self.seed.is_null() {
                *tape.early.batch.borrow_mut() = None;
            }
            return Some(TrueSeed(self.seed));
        }
        let mut one = S::zero();
        one.as_float().into_iter().for_each(AnyFloat::make_one);
        let seed = self.seed.with(|seed| seed.as_float().map(|float| &raw const *float));
        Batch::pull_back(tape, seed.expect("the sum is a float"), &move || {
            let passed_on = back(one).as_float().map(|float| float.rounded());
            assert!(passed_on == Some(1.0), "a loop that was taken for a sum is none");
        });
        None
    }
}

#[derive(Clone, Copy)]
pub struct TrueSeed<S: Shadow>(Cell<S>);

impl<S: Shadow> TrueSeed<S> {
    #[inline(always)]
    pub fn note(self, seed: S) {
        if !self.0.is_null() {
            self.0.set(seed);
        }
    }
}

impl Batch {
    fn begin(tape: &Tape) {
        let first = Self { start: Start::now(tape), bytes: usize::MAX, images: None };
        *tape.early.batch.borrow_mut() = Some(first);
    }

    fn current(tape: &Tape) -> cell::RefMut<'_, Self> {
        cell::RefMut::map(tape.early.batch.borrow_mut(), |it| it.as_mut().expect("one has begun"))
    }

    #[cold]
    fn is_full(tape: &Tape, done: usize) -> bool {
        let mut this = Self::current(tape);
        let Start { cells, records, deferred, .. } = this.start;
        let bytes = tape.cells.bytes_since(cells) + tape.records.bytes_since(records);
        // The first iteration also makes the loop's columns and the sinks, again in each batch.
        if done == 1 {
            let (inputs, sinks) = (tape.early.inputs.borrow(), tape.sinks.borrow());
            let copied: usize = inputs.iter().chain(&*sinks).map(|region| region.len).sum();
            this.bytes = BATCH_BYTES.max(LEAST_GAIN * copied.max(bytes));
        }
        let is_allowed = || !tape.early.is_ruled_out() && tape.deferred.get().is(deferred);
        done > 1 && bytes >= this.bytes && is_allowed()
    }

    fn pull_back(tape: &Tape, seed: *const dyn AnyFloat, back: &dyn Fn()) {
        let mut this = Self::current(tape);
        let image =
            || tape.image_of(|add| tape.early.inputs.borrow().iter().copied().for_each(add));
        let is_first = this.images.is_none();
        let (clean, adjoints) = *this.images.get_or_insert_with(|| (image(), image()));
        adjoints.restore(|_| true);
        back();
        adjoints.retake();
        clean.restore(|_| true);
        if is_first {
            tape.early.begun.borrow_mut().push(EarlySum { adjoints, seed });
            // The images lie after this batch's records.
            this.start.records = tape.records.mark();
        }
        this.start.rewind(tape);
    }
}

impl Start {
    fn now(tape: &Tape) -> Self {
        Self {
            cells: tape.cells.mark(),
            records: tape.records.mark(),
            sink: tape.sink.get(),
            sinks: tape.sinks.borrow().len(),
            deferred: tape.deferred.get(),
            destructors: tape.destructors.get(),
        }
    }

    /// Forgets all that has been made since, and whatever points at it.
    fn rewind(self, tape: &Tape) {
        tape.destructors.replace(self.destructors).run_until(self.destructors);
        tape.forget_since(self.cells, self.records);
        tape.sink.set(self.sink);
        tape.sinks.borrow_mut().truncate(self.sinks);
        tape.clear_sinks();
    }
}
