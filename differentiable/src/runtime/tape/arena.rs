//! A bump allocator for `Copy` data, whose memory is handed from one derivative to the next.

use super::Region;
use alloc::{boxed::Box, vec::Vec};
use core::alloc::Layout;
use core::cell::{Cell, RefCell};
use core::mem::MaybeUninit;
use core::ptr::{self, NonNull};

/// The size of a cache line.
const LINE: usize = 64;
const FIRST_CHUNK: usize = 16 << 10;
/// The free room always starts at a multiple of this, so that most types need no padding.
const WORD: usize = size_of::<u64>();

/// Asks for the records that the way back will soon come to. The processor does not foresee them,
/// because their addresses fall unevenly.
#[inline(always)]
pub(super) fn prefetch_before<T>(_record: *const T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse", not(miri)))]
    {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        const DISTANCE: usize = 2048;
        for offset in 0..size_of::<T>().div_ceil(LINE).max(1) {
            let line = _record.wrapping_byte_sub(DISTANCE + offset * LINE);
            // SAFETY: a prefetch reads nothing, whatever the address.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(line.cast()) };
        }
    }
}

struct Chunk {
    memory: NonNull<[MaybeUninit<u8>]>,
    used: usize,
}

impl Chunk {
    fn new(bytes: usize) -> Self {
        Self { memory: NonNull::from(Box::leak(Box::new_uninit_slice(bytes))), used: 0 }
    }

    #[inline]
    fn start(&self) -> *mut u8 {
        self.memory.as_ptr().cast()
    }

    /// The start of this chunk, as number `open`.
    #[inline]
    fn mark(&self, open: usize) -> Mark {
        let next = self.start().wrapping_add(self.start().addr().wrapping_neg() % WORD);
        Mark { next, end: self.start().wrapping_add(self.memory.len()), open }
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: `memory` is the box that `new` leaked.
        drop(unsafe { Box::from_raw(self.memory.as_ptr()) });
    }
}

#[derive(Default)]
pub(crate) struct Arena {
    next: Cell<*mut u8>,
    end: Cell<*mut u8>,
    chunks: RefCell<Vec<Chunk>>,
    /// How many of the chunks are in use. The last of them is being filled.
    open: Cell<usize>,
    /// The size of them all.
    held: Cell<usize>,
    /// Changes whenever an earlier [`Attempt`] can no longer be undone.
    epoch: Cell<usize>,
}

/// The start of some allocations that may turn out to be of no use.
#[derive(Clone, Copy)]
pub struct Attempt {
    next: *mut u8,
    epoch: usize,
}

/// The free room of the chunk that is being filled.
#[derive(Clone, Copy)]
struct Mark {
    next: *mut u8,
    end: *mut u8,
    open: usize,
}

impl Mark {
    const START: Self = Self { next: ptr::null_mut(), end: ptr::null_mut(), open: 0 };
}

impl Arena {
    /// Uninitialised room for `count` values.
    #[inline(always)]
    pub fn allocate<T>(&self, count: usize) -> *mut T {
        if size_of::<T>() == 0 || count == 0 {
            return ptr::dangling_mut();
        }
        self.allocate_layout(Layout::array::<T>(count).expect("capacity overflow")).cast()
    }

    /// As [`Arena::allocate`], but a long run starts on a cache line, so that no vector straddles two.
    #[inline(always)]
    pub fn allocate_run<T>(&self, count: usize) -> *mut T {
        match Layout::array::<T>(count).and_then(|layout| layout.align_to(LINE)) {
            Ok(layout) if layout.size() >= 8 * LINE => self.allocate_layout(layout).cast(),
            _ => self.allocate(count),
        }
    }

    #[inline(always)]
    pub fn allocate_layout(&self, layout: Layout) -> *mut u8 {
        let next = self.next.get();
        let padding = if layout.align() <= WORD {
            0
        } else {
            next.addr().wrapping_neg() & (layout.align() - 1)
        };
        let size = padding + layout.size().next_multiple_of(WORD);
        if size > self.end.get().addr() - next.addr() {
            return self.allocate_in_next_chunk(layout);
        }
        self.next.set(next.wrapping_add(size));
        next.wrapping_add(padding)
    }

    /// Frees all but the first `kept` of `count` values, if nothing has been allocated since.
    #[inline(always)]
    pub fn shorten<T>(&self, start: *mut T, count: usize, kept: usize) {
        let end = |count: usize| {
            start.cast::<u8>().wrapping_add((count * size_of::<T>()).next_multiple_of(WORD))
        };
        if self.next.get() == end(count) {
            self.next.set(end(kept));
        }
    }

    #[cold]
    fn allocate_in_next_chunk(&self, layout: Layout) -> *mut u8 {
        self.note_use();
        let (mut chunks, open) = (self.chunks.borrow_mut(), self.open.get());
        let needed = layout.size() + layout.align() + 2 * WORD;
        match (open..chunks.len()).find(|&i| chunks[i].memory.len() >= needed) {
            Some(spare) => chunks[open..=spare].rotate_right(1),
            None => {
                let bytes = needed.max(self.held.get() / 2).max(FIRST_CHUNK);
                chunks.insert(open, Chunk::new(bytes));
                self.held.set(self.held.get() + bytes);
            }
        }
        self.rewind(chunks[open].mark(open + 1));
        drop(chunks);
        self.allocate_layout(layout)
    }

    fn note_use(&self) {
        if let Some(chunk) = self.chunks.borrow_mut()[..self.open.get()].last_mut() {
            chunk.used = self.next.get().addr() - chunk.start().addr();
        }
    }

    /// Shows `visit` all that has been allocated.
    #[inline]
    pub fn each_region(&self, mut visit: impl FnMut(Region)) {
        self.note_use();
        for chunk in self.chunks.borrow()[..self.open.get()].iter().filter(|chunk| chunk.used > 0) {
            visit(Region { start: chunk.start(), len: chunk.used });
        }
    }

    /// Goes on allocating at `mark`.
    #[inline]
    fn rewind(&self, mark: Mark) {
        self.next.set(mark.next);
        self.end.set(mark.end);
        self.open.set(mark.open);
        self.commit();
    }

    #[inline(always)]
    pub fn attempt(&self) -> Attempt {
        Attempt { next: self.next.get(), epoch: self.epoch.get() }
    }

    /// Keeps what has been allocated so far from being [undone](Self::undo).
    #[inline(always)]
    pub fn commit(&self) {
        self.epoch.set(self.epoch.get().wrapping_add(1));
    }

    #[inline(always)]
    pub fn undo(&self, attempt: Attempt) {
        if attempt.epoch == self.epoch.get() {
            self.next.set(attempt.next);
        }
    }

    /// Forgets the contents, and keeps at most `limit` bytes for reuse.
    #[inline]
    pub fn reset(&mut self, limit: usize) {
        if self.held.get() > limit {
            self.shrink(limit);
        }
        self.rewind(self.chunks.borrow().first().map_or(Mark::START, |first| first.mark(1)));
    }

    #[cold]
    fn shrink(&mut self, limit: usize) {
        while self.held.get() > limit
            && let Some(last) = self.chunks.get_mut().pop()
        {
            *self.held.get_mut() -= last.memory.len();
        }
    }
}
