//! What the way forward leaves for the way back: single records, and a loop's run of them.

use super::{Attempt, Mode, Tape, Trips, arena::prefetch_before};
use crate::raw::Ptr;
use core::{alloc::Layout, marker::PhantomData};

/// A loop with smaller records may be vectorised, which a prefetch would prevent.
const LARGE_RECORD: usize = 40;

/// The records of a loop that is still running, one for each iteration.
pub struct Trace<R: Copy> {
    run: Run<R>,
    capacity: usize,
    /// How many iterations have left no record.
    skipped: usize,
    /// Whether the loop is known to fit.
    exact: bool,
    /// How many iterations its columns have values for.
    most: usize,
}

/// The records of a finished loop.
#[derive(Clone, Copy)]
pub struct Run<R: Copy> {
    start: Ptr<R>,
    len: usize,
}

/// A [`Run`] in one word, for the record of an outer loop. Most loops record nothing, and then the
/// word is the length. Otherwise it is the address of the records, which their length comes before.
#[derive(Clone, Copy)]
pub struct Closed<R: Copy>(Ptr<R>);

impl<R: Copy> Closed<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open(self) -> Run<R> {
        if size_of::<R>() == 0 || self.0.is_null() {
            return Run { start: Ptr::DANGLING, len: self.0.address() };
        }
        Run { start: self.0, len: length_of(self.0).get() as usize }
    }
}

/// The word that [`room`] leaves before the records.
#[cfg_attr(not(debug_assertions), inline(always))]
fn length_of<R>(start: Ptr<R>) -> Ptr<u64> {
    start.part::<u64>(0).offset(-1)
}

/// Room for `count` records, and for their number before them.
#[cfg_attr(not(debug_assertions), inline(always))]
fn room<R>(tape: &Tape, count: usize) -> Ptr<R> {
    if size_of::<R>() == 0 || count == 0 {
        return Ptr::DANGLING;
    }
    let layout = Layout::array::<R>(count).and_then(|it| Layout::new::<u64>().extend(it));
    let (layout, offset) = layout.expect("capacity overflow");
    tape.records.allocate_layout(layout).part(offset)
}

impl<R: Copy> Trace<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(tape: &impl Mode, trips: usize) -> Self {
        if size_of::<R>() != 0 && !tape.is_forward() {
            tape.records.commit();
        }
        Self::with_room(tape, trips)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_loop(tape: &impl Mode, trips: Trips) -> Self {
        let most = if tape.is_forward() { usize::MAX } else { trips.most };
        Self { exact: trips.are_exact(), most, ..Self::with_room(tape, trips.least) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with_room(tape: &impl Mode, trips: usize) -> Self {
        let capacity = if tape.is_forward() { 0 } else { trips };
        Self {
            run: Run { start: room(tape, capacity), len: 0 },
            capacity,
            skipped: 0,
            exact: false,
            most: usize::MAX,
        }
    }

    /// The number of the current iteration.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn count(&self) -> usize {
        self.run.len + self.skipped
    }

    /// Comes before an iteration ends. At its very start, growing leaves its values in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn make_room(&mut self, tape: &impl Mode) {
        if size_of::<R>() != 0 && !tape.is_forward() && self.run.len == self.capacity {
            if self.exact {
                Trips::exceeded();
            }
            self.capacity = (2 * self.capacity).max(4);
            self.run.start = self.run.moved(tape, self.capacity);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn push(&mut self, tape: &impl Mode, record: R) {
        self.make_room(tape);
        self.end_iteration(tape, record);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end_iteration(&mut self, tape: &impl Mode, record: R) {
        if size_of::<R>() != 0 && !tape.is_forward() {
            // Each iteration ends once, and after `make_room`.
            self.run.start.set_at(self.run.len, record);
        }
        self.run.len += 1;
    }

    /// Whether an iteration has no way back. Its draws may have one, and a hook may make an adjoint
    /// out of nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_idle<Steps>(&self, tape: &impl Mode, _draws: Steps, has_changed: bool) -> bool {
        !tape.is_forward() && !has_changed && size_of::<Steps>() == 0 && tape.is_linear()
    }

    /// Ends an iteration that has no way back, and frees what its callees and loops have recorded.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_iteration(&mut self, tape: &Tape, attempt: Option<Attempt>) {
        if let Some(attempt) = attempt {
            tape.records.undo(attempt);
        }
        self.skipped += 1;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(&self) -> Run<R> {
        self.run
    }

    /// Finishes a loop, and gives back the room of the iterations that were skipped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close(&self, tape: &Tape) -> Closed<R> {
        // Only the way back reads a column, so this is early enough.
        if self.count() > self.most {
            Trips::exceeded();
        }
        let Run { start, len } = self.run;
        if size_of::<R>() == 0 {
            return Closed(Ptr::<R>::NULL.part(len));
        }
        if self.capacity == 0 {
            return Closed(Ptr::NULL);
        }
        if self.skipped > 0 {
            tape.records.shorten(start, self.capacity, len);
        }
        length_of(start).set(len as u64);
        Closed(start)
    }
}

impl<R: Copy> Run<R> {
    #[cold]
    fn moved(self, tape: &Tape, capacity: usize) -> Ptr<R> {
        tape.records.commit();
        let start = room::<R>(tape, capacity);
        start.copy_from_disjoint(self.start, self.len);
        start
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn len(self) -> usize {
        self.len
    }

    /// Each iteration's number and record, last first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn backwards(self) -> impl Iterator<Item = (usize, R)> {
        (0..self.len).rev().map(move |k| self.iteration(k, false))
    }

    /// The same, but first first if it `ascends`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn in_order(self, ascends: bool) -> impl Iterator<Item = (usize, R)> {
        (0..self.len)
            .map(move |j| self.iteration(if ascends { j } else { self.len - 1 - j }, ascends))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn iteration(self, k: usize, ascends: bool) -> (usize, R) {
        if size_of::<R>() >= LARGE_RECORD && !ascends {
            prefetch_before(self.start.at(k));
        }
        (k, self.start.get_at(k))
    }
}

/// The pullback of an operator.
pub trait OnFloats {
    /// Whether that is std's own operator on floats.
    const ALL: bool;
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_on_floats<P: OnFloats>(_: PhantomData<P>) -> bool {
    P::ALL
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_empty<R>(_: PhantomData<R>) -> bool {
    size_of::<R>() == 0
}
