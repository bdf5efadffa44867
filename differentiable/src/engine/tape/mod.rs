//! The working memory of one derivative.
//!
//! A tape is not a list of operations: what to do on the way back is compiled code. It holds the
//! *cells* in which the adjoints of borrowed and heap data accumulate, and the *records* that loops
//! leave for their reverse.

mod arena;
mod collector;
mod higher;
mod image;
mod mode;
mod pullback;
mod recycle;
mod sharing;
mod snapshot;
mod trace;
mod trips;
#[cfg(feature = "rayon")]
mod workers;

pub use crate::raw::Slot;
pub use collector::{Collector, Generation};
pub use mode::*;
pub use pullback::*;
pub use recycle::{ReleasesCells, ReleasesNothing};
pub use trace::*;
pub use trips::*;

use super::{Cell, Shadow, rare};
use crate::raw::{Life, Ptr, Recycle, Recycled};
use alloc::boxed::Box;
use arena::{Arena, Attempt};
use core::ops::{Deref, DerefMut};
use core::{alloc::Layout, cell};
pub(crate) use image::{Image, Region};
use recycle::Spares;
use snapshot::Snapshots;

/// How much memory each arena keeps for the thread's next derivative.
const RETAINED_BYTES: usize = 256 << 20;

#[cfg(feature = "std")]
std::thread_local! {
    static SPARE: cell::Cell<Option<Box<Memory>>> = const { cell::Cell::new(None) };
}

/// One pointer, so that a small derivative does not pay for moving it.
pub struct Tape(Recycled<Memory>);

#[derive(Default)]
pub struct Memory {
    kind: Kind,
    is_guest: bool,
    cells: Arena,
    records: Arena,
    /// Where constants' adjoints go to be ignored.
    sink: cell::Cell<Region>,
    caches: Caches,
    higher: higher::Higher,
    /// Whether those two hold anything.
    caching: cell::Cell<bool>,
    /// Whether a hook, or a write to a `Cell`, may make an adjoint out of nothing.
    hooked: cell::Cell<bool>,
    hazards: cell::Cell<sharing::Hazards>,
    deferred: cell::Cell<Deferred>,
    /// Drops what pullbacks own.
    destructors: cell::Cell<Deferred>,
    isolating: cell::Cell<bool>,
    /// Whether the duplicate of an `Rc` gets contents of its own, without `isolating` references too.
    unsharing: cell::Cell<bool>,
    /// Whether a duplicate has kept an address of its original, having no way to copy what is there.
    entangled: cell::Cell<bool>,
}

/// Most small derivatives never need these, and so do not pay for clearing them.
#[derive(Default)]
struct Caches {
    snapshots: Snapshots,
    spares: Spares,
    sharing: sharing::Sharing,
    #[cfg(feature = "rayon")]
    workers: workers::Workers,
}

impl Deref for Tape {
    type Target = Memory;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &Memory {
        self.0.get()
    }
}

impl DerefMut for Tape {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref_mut(&mut self) -> &mut Memory {
        self.0.get_mut()
    }
}

impl Tape {
    #[inline]
    fn new(kind: Kind) -> Self {
        #[cfg(feature = "std")]
        let mut memory = SPARE.try_with(cell::Cell::take).ok().flatten().unwrap_or_default();
        #[cfg(not(feature = "std"))]
        let mut memory = Box::<Memory>::default();
        (memory.kind, memory.is_guest) = (kind, false);
        Self(Recycled::new(memory))
    }

    #[inline]
    fn caches(&self) -> &Caches {
        self.caching.set(true);
        &self.caches
    }

    /// For a pointer to other memory that is used together with this tape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn life(&self) -> Life {
        self.cells.life()
    }

    pub(crate) fn note_hook(&self) {
        self.hooked.set(true);
    }

    /// Whether the way back so far does nothing with a zero seed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_linear(&self) -> bool {
        !self.hooked.get()
    }

    /// A new cell that holds `shadow`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cell<S: Shadow>(&self, shadow: S) -> Cell<S> {
        let cell: Cell<S> = self.beside_cells(shadow);
        self.note_cells(cell, 1);
        cell
    }

    /// Room among the cells, which forward mode frees, for what is no tangent.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn beside_cells<V>(&self, value: V) -> Ptr<V> {
        let room: Ptr<V> = self.cells.allocate(const { Layout::new::<V>() }, 1).part(0);
        room.set(value);
        room
    }

    /// The first of `count` new adjacent cells, all zero.
    #[inline]
    pub fn cells<S: Shadow>(&self, count: usize) -> Cell<S> {
        if let Some(start) = self.recycled(count) {
            return start;
        }
        let start: Cell<S> = self.cells.allocate_run(const { Layout::new::<S>() }, count).part(0);
        start.clear(count);
        self.note_cells(start, count);
        start
    }

    /// Cells for `count` constants that are only read. All constants share them, so this is O(1)
    /// amortised: they read as zero on the way forward, and nothing reads them on the way back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sink<S: Shadow>(&self, count: usize) -> Cell<S> {
        if size_of::<S>() * count > self.sink.get().len {
            self.grow_sink(size_of::<S>() * count);
        }
        self.sink.get().start.part::<S>(0).limited(count)
    }

    rare! {
        fn grow_sink(&self, needed: usize) {
            let layout = Layout::from_size_align(needed.max(2 * self.sink.get().len), 64);
            let layout = layout.expect("capacity overflow");
            let start = self.cells.allocate_layout(layout);
            start.clear(layout.size());
            self.sink.set(Region { start, len: layout.size() });
        }
    }

    /// A [duplicate](Shadow::duplicate) that shares no cell, not even behind a reference, and the
    /// steps that take its adjoints back.
    #[inline]
    pub fn isolate<S: Shadow>(&self, shadow: S) -> (S, Deferred) {
        self.isolating.set(true);
        let isolated = self.collect(|| shadow.duplicate(self.either()));
        self.isolating.set(false);
        isolated
    }

    /// A duplicate that shares only what is behind references. The last owner of an `Rc` may change its contents.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unshared<S: Shadow>(&self, shadow: S) -> (S, Deferred) {
        self.unsharing.set(S::POINTERS);
        let unshared: (S, Deferred) = self.collect(|| shadow.duplicate(self.either()));
        self.unsharing.set(false);
        unshared
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_unsharing(&self) -> bool {
        self.isolating.get() || self.unsharing.get()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_isolating(&self) -> bool {
        self.isolating.get()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn note_entangled(&self) {
        self.entangled.set(true);
    }

    /// Uninitialised room for `count` records.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn records<R>(&self, count: usize) -> Ptr<R> {
        if size_of::<R>() != 0 && count != 0 {
            self.records.commit();
        }
        self.records.allocate(const { Layout::new::<R>() }, count).part(0)
    }

    /// Keeps a record that only a pullback points at, so that it is freed if an idle iteration drops that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn attempted<R: Copy>(&self, record: R) -> Ptr<R> {
        let stored: Ptr<R> = self.records.allocate(const { Layout::new::<R>() }, 1).part(0);
        stored.set(record);
        stored
    }

    /// Comes before an iteration that may be idle.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn attempt(&self) -> Attempt {
        self.records.attempt()
    }
}

impl Recycle for Memory {
    fn recycle(self: Box<Self>) {
        let mut memory = self;
        memory.destructors.take().run();
        if memory.caching.take() {
            memory.caches = Caches::default();
            memory.higher.reset(RETAINED_BYTES);
        }
        memory.cells.reset(RETAINED_BYTES);
        memory.records.reset(RETAINED_BYTES);
        memory.sink.take();
        memory.hooked.take();
        memory.hazards.take();
        memory.deferred.take();
        memory.isolating.take();
        memory.unsharing.take();
        // This fails only while the thread ends, and then the memory is freed here.
        #[cfg(feature = "std")]
        let _ = SPARE.try_with(|spare| spare.set(Some(memory)));
    }
}

#[cfg(all(test, any(feature = "checked", debug_assertions)))]
mod tests;
