//! What the way forward leaves for the way back: single records, and a loop's run of them.

use super::arena::{array, dangling, prefetch_before};
use super::{Attempt, Mode, Tape, Trips};
use crate::raw::{CHECKED, Ptr};
use core::{alloc::Layout, marker::PhantomData, ops::Range};

/// A loop with smaller records may be vectorised, which a prefetch would prevent.
const LARGE_RECORD: usize = 40;

/// The records of a loop that is still running, one for each iteration.
pub struct Trace<R>(Records, PhantomData<R>);

/// A [`Trace`] without its type, so that it is compiled once.
struct Records {
    start: Ptr<u8>,
    len: usize,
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
pub struct Closed<R: Copy>(Ptr<u8>, PhantomData<R>);

impl<R: Copy> Closed<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open(self) -> Run<R> {
        if const { size_of::<R>() == 0 } || self.0.is_null() {
            return Run { start: Ptr::DANGLING, len: self.0.address() };
        }
        Run { start: self.0.part(0), len: length_of(self.0).get() as usize }
    }
}

/// The word that [`room`] leaves before the records.
#[cfg_attr(not(debug_assertions), inline(always))]
fn length_of(start: Ptr<u8>) -> Ptr<u64> {
    start.part::<u64>(0).offset(-1)
}

/// Room for `count` records, and for their number before them.
#[cfg_attr(not(debug_assertions), inline(always))]
fn room(tape: &Tape, record: Layout, count: usize) -> Ptr<u8> {
    if record.size() == 0 || count == 0 {
        return dangling(record);
    }
    let (layout, offset) =
        Layout::new::<u64>().extend(array(record, count)).expect("capacity overflow");
    tape.records.allocate_layout(layout).at(offset)
}

impl Records {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(tape: &Tape, record: Layout, goes_back: bool, trips: Trips) -> Self {
        let (capacity, most) = if goes_back { (trips.least, trips.most) } else { (0, usize::MAX) };
        let start: Ptr<u8> = room(tape, record, capacity);
        Self { start, len: 0, capacity, skipped: 0, exact: trips.are_exact(), most }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn make_room(&mut self, tape: &Tape, record: Layout) {
        #[cold]
        fn moved(
            tape: &Tape,
            record: Layout,
            old: Ptr<u8>,
            len: usize,
            capacity: usize,
        ) -> Ptr<u8> {
            tape.records.commit();
            // The checked build could not widen the bounds of `old`.
            if !CHECKED && capacity == 2 * len && tape.records.double(old, len * record.size()) {
                return old;
            }
            let start: Ptr<u8> = room(tape, record, capacity);
            start.copy_from_disjoint(old, len * record.size());
            start
        }
        if self.len == self.capacity {
            if self.exact {
                Trips::exceeded();
            }
            self.capacity = (2 * self.capacity).max(4);
            self.start = moved(tape, record, self.start, self.len, self.capacity);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&self, tape: &Tape, size: usize) -> Ptr<u8> {
        // Only the way back reads a column, so this is early enough.
        if self.len + self.skipped > self.most {
            Trips::exceeded();
        }
        if size == 0 {
            return Ptr::NULL.at(self.len);
        }
        if self.capacity == 0 {
            return Ptr::NULL;
        }
        if self.skipped > 0 {
            tape.records.shorten(self.start, self.capacity * size, self.len * size);
        }
        length_of(self.start).set(self.len as u64);
        self.start
    }
}

impl<R: Copy> Trace<R> {
    const RECORD: Layout = Layout::new::<R>();
    const HAS_SIZE: bool = size_of::<R>() != 0;

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(tape: &impl Mode, trips: usize) -> Self {
        if Self::HAS_SIZE && tape.goes_back() {
            tape.records.commit();
        }
        let mut trace = Self::of_loop(tape, Trips { least: trips, ..Trips::ENDLESS });
        trace.0.exact = false;
        trace
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_loop(tape: &impl Mode, trips: Trips) -> Self {
        Self(Records::new(tape, Self::RECORD, tape.goes_back(), trips), PhantomData)
    }

    /// The number of the current iteration.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn count(&self) -> usize {
        self.0.len + self.0.skipped
    }

    /// Comes before an iteration ends. At its very start, growing leaves its values in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn make_room(&mut self, tape: &impl Mode) {
        if Self::HAS_SIZE && tape.goes_back() {
            self.0.make_room(tape, Self::RECORD);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn push(&mut self, tape: &impl Mode, record: R) {
        self.make_room(tape);
        self.end_iteration(tape, record);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end_iteration(&mut self, tape: &impl Mode, record: R) {
        if Self::HAS_SIZE && tape.goes_back() {
            // Each iteration ends once, and after `make_room`.
            self.0.start.part(0).set_at(self.0.len, record);
        }
        self.0.len += 1;
    }

    /// Whether an iteration has no way back. Its draws may have one, and a hook may make an adjoint
    /// out of nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_idle<Steps>(&self, tape: &impl Mode, _draws: Steps, has_changed: bool) -> bool {
        tape.goes_back() && !has_changed && size_of::<Steps>() == 0 && tape.is_linear()
    }

    /// Ends an iteration that has no way back, and frees what its callees and loops have recorded.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_iteration(&mut self, tape: &Tape, attempt: Option<Attempt>) {
        if let Some(attempt) = attempt {
            tape.records.undo(attempt);
        }
        self.0.skipped += 1;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(&self) -> Run<R> {
        Run { start: self.0.start.part(0), len: self.0.len }
    }

    /// Finishes a loop, and gives back the room of the iterations that were skipped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close(&self, tape: &Tape) -> Closed<R> {
        Closed(self.0.close(tape, const { size_of::<R>() }), PhantomData)
    }
}

impl<R: Copy> Run<R> {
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
        self.numbers(false).map(move |k| (k, self.record(k, false)))
    }

    /// The iterations' numbers, last first unless it `ascends`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn numbers(self, ascends: bool) -> Numbers {
        Numbers { left: 0..self.len, ascends }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn record(self, k: usize, ascends: bool) -> R {
        if const { size_of::<R>() >= LARGE_RECORD } && !ascends {
            let size: usize = const { size_of::<R>() };
            prefetch_before(self.start.part(k * size), size);
        }
        self.start.get_at(k)
    }
}

pub struct Numbers {
    left: Range<usize>,
    ascends: bool,
}

impl Iterator for Numbers {
    type Item = usize;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<usize> {
        if self.ascends { self.left.next() } else { self.left.next_back() }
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
