//! A bump allocator for `Copy` data, whose memory is handed from one derivative to the next.

use super::Region;
use crate::raw::{Lease, Life, Ptr, prefetch};
use alloc::vec::Vec;
use core::alloc::Layout;
use core::cell::{Cell, RefCell};
use core::cmp::Reverse;

/// The size of a cache line.
const LINE: usize = 64;
const FIRST_CHUNK: usize = 16 << 10;
/// The free room always starts at a multiple of this, so that most types need no padding.
const WORD: usize = size_of::<u64>();

/// Asks for the records that the way back will soon come to. The processor does not foresee them,
/// because their addresses fall unevenly.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn prefetch_before(record: Ptr<u8>, size: usize) {
    const DISTANCE: usize = 2048;
    for offset in 0..size.div_ceil(LINE).max(1) {
        prefetch(record.at((DISTANCE + offset * LINE).wrapping_neg()));
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn array(element: Layout, count: usize) -> Layout {
    let size: Option<usize> = element.size().checked_mul(count);
    size.and_then(|size| Layout::from_size_align(size, element.align()).ok())
        .expect("capacity overflow")
}

/// Room for no bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn dangling(element: Layout) -> Ptr<u8> {
    Ptr::NULL.at(element.align())
}

struct Chunk {
    /// It stays empty: the chunk is its spare capacity.
    memory: Vec<u8>,
    start: Ptr<u8>,
    used: usize,
}

impl Chunk {
    fn new(bytes: usize) -> Self {
        let mut memory = Vec::with_capacity(bytes);
        Self { start: Ptr::spanning(memory.as_mut_ptr(), memory.capacity()), memory, used: 0 }
    }

    #[inline]
    fn size(&self) -> usize {
        self.memory.capacity()
    }

    /// The start of this chunk, as number `open`.
    #[inline]
    fn mark(&self, open: usize, before: usize) -> Mark {
        let next = self.start.at(self.start.address().wrapping_neg() % WORD);
        Mark { next, end: self.start.at(self.size()), open, opened: before + self.size() }
    }
}

#[derive(Default)]
pub(crate) struct Arena {
    next: Cell<Ptr<u8>>,
    end: Cell<Ptr<u8>>,
    chunks: RefCell<Vec<Chunk>>,
    /// How many of the chunks are in use. The last of them is being filled.
    open: Cell<usize>,
    /// The size of those.
    opened: Cell<usize>,
    /// The size of them all.
    held: Cell<usize>,
    /// Changes whenever an earlier [`Attempt`] can no longer be undone.
    epoch: Cell<usize>,
    /// Lasts until the contents are forgotten.
    lease: Lease,
}

/// The start of some allocations that may turn out to be of no use.
#[derive(Clone, Copy)]
pub struct Attempt {
    next: Ptr<u8>,
    epoch: usize,
}

/// The free room of the chunk that is being filled.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    next: Ptr<u8>,
    end: Ptr<u8>,
    open: usize,
    opened: usize,
}

impl Mark {
    pub const START: Self = Self { next: Ptr::NULL, end: Ptr::NULL, open: 0, opened: 0 };

    /// How many bytes are in use before it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn size(self) -> usize {
        self.opened - (self.end.address() - self.next.address())
    }
}

impl Arena {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn life(&self) -> Life {
        self.lease.life()
    }

    /// Uninitialised room for `count` elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn allocate(&self, element: Layout, count: usize) -> Ptr<u8> {
        if element.size() == 0 || count == 0 {
            return dangling(element);
        }
        self.allocate_layout(if count == 1 { element } else { array(element, count) })
    }

    /// The same, but a long run starts on a cache line, so that no vector straddles two.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn allocate_run(&self, element: Layout, count: usize) -> Ptr<u8> {
        match array(element, count).align_to(LINE) {
            Ok(layout) if layout.size() >= 8 * LINE => self.allocate_layout(layout),
            _ => self.allocate(element, count),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn allocate_layout(&self, layout: Layout) -> Ptr<u8> {
        let next = self.next.get();
        let padding = if layout.align() <= WORD {
            0
        } else {
            next.address().wrapping_neg() & (layout.align() - 1)
        };
        let size = padding + layout.size().next_multiple_of(WORD);
        if size > self.end.get().address() - next.address() {
            let mut room: Ptr<u8> = Ptr::NULL;
            self.allocate_rarely(layout.size(), layout.align(), &mut room);
            return room;
        }
        self.next.set(next.at(size));
        next.at(padding).limited(layout.size()).during(self.life())
    }

    /// Frees all but the first `kept` of `size` bytes, if nothing has been allocated since.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn shorten(&self, start: Ptr<u8>, size: usize, kept: usize) {
        let (size, next) = (size.next_multiple_of(WORD), self.next.get());
        if next.address() == start.address() + size {
            self.next.set(next.at(kept.next_multiple_of(WORD).wrapping_sub(size)));
        }
    }

    /// Doubles the room of `size` bytes at `start`, if it is the latest and its chunk has space.
    #[inline]
    pub fn double(&self, start: Ptr<u8>, size: usize) -> bool {
        let (next, more): (Ptr<u8>, usize) = (self.next.get(), size.next_multiple_of(WORD));
        let fits: bool = next.address() == start.address() + more
            && more <= self.end.get().address() - next.address();
        if fits {
            self.next.set(next.at((2 * size).next_multiple_of(WORD) - more));
        }
        fits
    }

    crate::engine::rare! {
        fn allocate_rarely(&self, size: usize, align: usize, room: &mut Ptr<u8>) {
            *room = self.allocate_in_next_chunk(Layout::from_size_align(size, align).expect("it was a layout"));
        }
    }

    #[cold]
    fn allocate_in_next_chunk(&self, layout: Layout) -> Ptr<u8> {
        self.note_use();
        let (mut chunks, open) = (self.chunks.borrow_mut(), self.open.get());
        let needed = layout.size() + layout.align() + 2 * WORD;
        match (open..chunks.len()).find(|&i| chunks[i].size() >= needed) {
            Some(spare) => chunks[open..=spare].rotate_right(1),
            None => {
                let bytes = needed.max(self.held.get() / 2).max(FIRST_CHUNK);
                chunks.insert(open, Chunk::new(bytes));
                self.held.set(self.held.get() + chunks[open].size());
            }
        }
        self.rewind(chunks[open].mark(open + 1, self.opened.get()));
        drop(chunks);
        self.allocate_layout(layout)
    }

    fn note_use(&self) {
        if let Some(chunk) = self.chunks.borrow_mut()[..self.open.get()].last_mut() {
            chunk.used = self.next.get().address() - chunk.start.address();
        }
    }

    /// Shows `visit` all that has been allocated.
    #[inline]
    pub fn each_region(&self, mut visit: impl FnMut(Region)) {
        self.note_use();
        for chunk in self.chunks.borrow()[..self.open.get()].iter().filter(|chunk| chunk.used > 0) {
            visit(Region { start: chunk.start.during(self.life()), len: chunk.used });
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn mark(&self) -> Mark {
        Mark {
            next: self.next.get(),
            end: self.end.get(),
            open: self.open.get(),
            opened: self.opened.get(),
        }
    }

    /// Whether `pointer` lies after `mark`, in a chunk that is in use.
    pub(super) fn holds(&self, mark: Mark, pointer: Ptr<u8>) -> bool {
        let is_in = |start: Ptr<u8>, end: Ptr<u8>| {
            (start.address()..end.address()).contains(&pointer.address())
        };
        let later = &self.chunks.borrow()[mark.open..self.open.get()];
        is_in(mark.next, mark.end) || later.iter().any(|it| is_in(it.start, it.start.at(it.size())))
    }

    /// Goes on allocating at `mark`.
    #[inline]
    pub(super) fn rewind(&self, mark: Mark) {
        self.next.set(mark.next);
        self.end.set(mark.end);
        self.open.set(mark.open);
        self.opened.set(mark.opened);
        self.commit();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn attempt(&self) -> Attempt {
        Attempt { next: self.next.get(), epoch: self.epoch.get() }
    }

    /// Keeps what has been allocated so far from being [undone](Self::undo).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn commit(&self) {
        self.epoch.set(self.epoch.get().wrapping_add(1));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn undo(&self, attempt: Attempt) {
        if attempt.epoch == self.epoch.get() {
            self.next.set(attempt.next);
        }
    }

    /// Forgets the contents, and keeps at most `limit` bytes for reuse.
    #[inline]
    pub fn reset(&mut self, limit: usize) {
        self.lease = Lease::default();
        if self.held.get() > limit {
            self.shrink(limit);
        }
        // In the largest chunk, a loop's records have the most room to grow.
        if self.open.get() > 1 {
            self.chunks.get_mut().sort_unstable_by_key(|chunk| Reverse(chunk.size()));
        }
        self.rewind(self.chunks.borrow().first().map_or(Mark::START, |first| first.mark(1, 0)));
    }

    #[cold]
    fn shrink(&mut self, limit: usize) {
        while self.held.get() > limit
            && let Some(last) = self.chunks.get_mut().pop()
        {
            *self.held.get_mut() -= last.size();
        }
    }
}
