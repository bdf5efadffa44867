//! A bump allocator for `Copy` data, whose memory is handed from one derivative to the next.

use alloc::{boxed::Box, vec::Vec};
use core::alloc::Layout;
use core::cell::{Cell, RefCell};
use core::mem::MaybeUninit;
use core::ptr::{self, NonNull};

const FIRST_CHUNK: usize = 16 << 10;
/// The free room always starts at a multiple of this, so that most types need no padding.
const WORD: usize = size_of::<u64>();

struct Chunk {
    memory: NonNull<[MaybeUninit<u8>]>,
    used: usize,
}

impl Chunk {
    fn new(bytes: usize) -> Self {
        Self { memory: NonNull::from(Box::leak(Box::new_uninit_slice(bytes))), used: 0 }
    }

    fn start(&self) -> *mut u8 {
        self.memory.as_ptr().cast()
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: `memory` is the box that `new` leaked.
        drop(unsafe { Box::from_raw(self.memory.as_ptr()) });
    }
}

pub(crate) struct Arena {
    next: Cell<*mut u8>,
    end: Cell<*mut u8>,
    chunks: RefCell<Vec<Chunk>>,
    /// How many of the chunks are in use. The last of them is being filled.
    open: Cell<usize>,
}

/// The contents of an arena at one moment.
pub(crate) struct Image(Vec<Box<[MaybeUninit<u8>]>>);

impl Arena {
    pub const fn new() -> Self {
        Self {
            next: Cell::new(ptr::null_mut()),
            end: Cell::new(ptr::null_mut()),
            chunks: RefCell::new(Vec::new()),
            open: Cell::new(0),
        }
    }

    /// Uninitialised room for `count` values.
    #[inline(always)]
    pub fn allocate<T>(&self, count: usize) -> *mut T {
        if size_of::<T>() == 0 || count == 0 {
            return ptr::dangling_mut();
        }
        self.allocate_layout(Layout::array::<T>(count).expect("capacity overflow")).cast()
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

    #[cold]
    fn allocate_in_next_chunk(&self, layout: Layout) -> *mut u8 {
        self.note_use();
        let (mut chunks, open) = (self.chunks.borrow_mut(), self.open.get());
        let needed = layout.size() + layout.align() + 2 * WORD;
        match (open..chunks.len()).find(|&i| chunks[i].memory.len() >= needed) {
            Some(spare) => chunks[open..=spare].rotate_right(1),
            None => {
                let held: usize = chunks.iter().map(|chunk| chunk.memory.len()).sum();
                chunks.insert(open, Chunk::new(needed.max(held / 2).max(FIRST_CHUNK)));
            }
        }
        let chunk = &chunks[open];
        self.next.set(chunk.start().wrapping_add(chunk.start().addr().wrapping_neg() % WORD));
        self.end.set(chunk.start().wrapping_add(chunk.memory.len()));
        self.open.set(open + 1);
        drop(chunks);
        self.allocate_layout(layout)
    }

    fn note_use(&self) {
        if let Some(chunk) = self.chunks.borrow_mut()[..self.open.get()].last_mut() {
            chunk.used = self.next.get().addr() - chunk.start().addr();
        }
    }

    pub fn image(&self) -> Image {
        self.note_use();
        let chunks = self.chunks.borrow();
        // SAFETY: the chunk is live, and any byte is a valid `MaybeUninit`.
        let copy = |chunk: &Chunk| Box::from(&unsafe { chunk.memory.as_ref() }[..chunk.used]);
        Image(chunks[..self.open.get()].iter().map(copy).collect())
    }

    pub fn restore(&self, image: &Image) {
        for (chunk, bytes) in self.chunks.borrow().iter().zip(&image.0) {
            assert!(bytes.len() <= chunk.memory.len(), "the image is of another arena");
            // SAFETY: the length was checked, and the image is a separate allocation.
            unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), chunk.start().cast(), bytes.len()) };
        }
    }

    /// Forgets the contents, and keeps at most `limit` bytes for reuse.
    pub fn reset(&mut self, limit: usize) {
        let mut held = 0;
        self.chunks.get_mut().retain(|chunk| {
            held += chunk.memory.len();
            held <= limit
        });
        self.next.set(ptr::null_mut());
        self.end.set(ptr::null_mut());
        self.open.set(0);
    }
}
