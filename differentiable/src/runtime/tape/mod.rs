//! The working memory of one derivative.
//!
//! A tape is not a list of operations: what to do on the way back is compiled code. It holds the
//! *cells* in which the adjoints of borrowed and heap data accumulate, and the *records* that loops
//! leave for their reverse.

mod arena;
mod mode;
mod pullback;
mod recycle;
mod snapshot;
mod trace;
#[cfg(feature = "rayon")]
mod workers;

pub use mode::*;
pub use pullback::*;
pub use recycle::{ReleasesCells, ReleasesNothing};
pub use trace::*;

use super::{Cell, Shadow};
use alloc::{boxed::Box, vec::Vec};
use arena::Arena;
pub(crate) use arena::Image;
use core::{alloc::Layout, cell, cell::OnceCell, mem};
use recycle::Spares;
use snapshot::Snapshots;

/// How much memory each arena keeps for the thread's next derivative.
const RETAINED_BYTES: usize = 256 << 20;

struct Memory {
    cells: Arena,
    records: Arena,
    caches: OnceCell<Box<Caches>>,
}

/// Most small derivatives never need these, and so do not pay for setting them up.
#[derive(Default)]
struct Caches {
    snapshots: Snapshots,
    spares: Spares,
    #[cfg(feature = "rayon")]
    workers: workers::Workers,
}

impl Memory {
    const fn new() -> Self {
        Self { cells: Arena::new(), records: Arena::new(), caches: OnceCell::new() }
    }
}

#[cfg(feature = "std")]
std::thread_local! {
    static SPARE: cell::Cell<Option<Memory>> = const { cell::Cell::new(None) };
}

pub struct Tape {
    memory: Memory,
    forward: bool,
    /// The start and size of the region where constants' adjoints go to be ignored.
    sink: cell::Cell<(*mut u8, usize)>,
    /// Whether the caches hold anything of this derivative.
    caching: cell::Cell<bool>,
    /// Whether a hook may make an adjoint out of nothing.
    hooked: cell::Cell<bool>,
    deferred: cell::Cell<Deferred>,
    /// Drops what pullbacks own.
    destructors: cell::Cell<Deferred>,
    isolating: cell::Cell<bool>,
    /// Whether a duplicate has kept an address of its original, having no way to copy what is there.
    entangled: cell::Cell<bool>,
}

// SAFETY: a tape owns all the memory that its pointers reach.
unsafe impl Send for Tape {}

impl Tape {
    fn new(forward: bool) -> Self {
        #[cfg(feature = "std")]
        let memory = SPARE.try_with(cell::Cell::take).ok().flatten().unwrap_or(Memory::new());
        #[cfg(not(feature = "std"))]
        let memory = Memory::new();
        Self {
            memory,
            forward,
            sink: cell::Cell::new((core::ptr::dangling_mut::<u128>().cast(), 0)),
            caching: cell::Cell::new(false),
            hooked: cell::Cell::new(false),
            deferred: cell::Cell::new(Deferred::NONE),
            destructors: cell::Cell::new(Deferred::NONE),
            isolating: cell::Cell::new(false),
            entangled: cell::Cell::new(false),
        }
    }

    #[inline]
    fn caches(&self) -> &Caches {
        self.caching.set(true);
        self.memory.caches.get_or_init(Box::default)
    }

    pub(crate) fn note_hook(&self) {
        self.hooked.set(true);
    }

    /// Whether the way back so far does nothing with a zero seed.
    #[inline(always)]
    pub fn is_linear(&self) -> bool {
        !self.hooked.get()
    }

    /// A new cell that holds `shadow`.
    #[inline(always)]
    pub fn cell<S: Shadow>(&self, shadow: S) -> Cell<S> {
        let raw = self.memory.cells.allocate::<S>(1);
        // SAFETY: `raw` is fresh room for one `S`.
        unsafe { raw.write(shadow) };
        Cell::new(raw)
    }

    /// The first of `count` new adjacent cells, all zero.
    #[inline]
    pub fn cells<S: Shadow>(&self, count: usize) -> Cell<S> {
        if let Some(raw) = self.recycled(count) {
            return Cell::new(raw);
        }
        let raw = self.memory.cells.allocate::<S>(count);
        // SAFETY: `raw` is fresh room for `count` shadows, and zero bytes are a zero shadow.
        unsafe { raw.write_bytes(0, count) };
        Cell::new(raw)
    }

    /// Cells for `count` constants that are only read. All constants share them, so this is O(1)
    /// amortised: they read as zero on the way forward, and nothing reads them on the way back.
    #[inline(always)]
    pub fn sink<S: Shadow>(&self, count: usize) -> Cell<S> {
        if size_of::<S>() * count > self.sink.get().1 {
            self.grow_sink(size_of::<S>() * count);
        }
        Cell::new(self.sink.get().0.cast())
    }

    #[cold]
    fn grow_sink(&self, needed: usize) {
        let layout = Layout::from_size_align(needed.max(2 * self.sink.get().1), 64);
        let layout = layout.expect("capacity overflow");
        let raw = self.memory.cells.allocate_layout(layout);
        // SAFETY: `raw` is fresh room of that size.
        unsafe { raw.write_bytes(0, layout.size()) };
        self.sink.set((raw, layout.size()));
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

    #[inline(always)]
    pub(crate) fn is_isolating(&self) -> bool {
        self.isolating.get()
    }

    #[inline(always)]
    pub(crate) fn note_entangled(&self) {
        self.entangled.set(true);
    }

    /// Uninitialised room for `count` records.
    #[inline(always)]
    pub(crate) fn records<R>(&self, count: usize) -> *mut R {
        self.memory.records.allocate(count)
    }

    /// The cells as they are now, so that a pullback can start from them again.
    pub(crate) fn images(&self) -> Vec<Image> {
        let mut images = Vec::new();
        self.each_arena_of_cells(&mut |cells| images.push(cells.image()));
        images
    }

    pub(crate) fn restore(&self, images: &[Image]) {
        let mut images = images.iter();
        self.each_arena_of_cells(&mut |cells| {
            cells.restore(images.next().expect("it has an image"))
        });
    }

    fn each_arena_of_cells(&self, visit: &mut dyn FnMut(&Arena)) {
        visit(&self.memory.cells);
        #[cfg(feature = "rayon")]
        self.each_worker(|worker| worker.each_arena_of_cells(visit));
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.destructors.get().run();
        let mut memory = mem::replace(&mut self.memory, Memory::new());
        if let Some(caches) = memory.caches.get_mut().filter(|_| self.caching.get()) {
            **caches = Caches::default();
        }
        memory.cells.reset(RETAINED_BYTES);
        memory.records.reset(RETAINED_BYTES);
        // This fails only while the thread ends, and then the memory is freed here.
        #[cfg(feature = "std")]
        let _ = SPARE.try_with(|spare| spare.set(Some(memory)));
    }
}
