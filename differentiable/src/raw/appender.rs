//! Pushes to a vector whose length is kept in a register.

use alloc::vec::Vec;

/// It has no destructor. If it is dropped, the vector lacks the latest items, unless they have one.
pub(crate) struct Appender<'a, T> {
    items: &'a mut Vec<T>,
    start: *mut T,
    len: usize,
    /// At most the vector's.
    capacity: usize,
}

impl<'a, T> Appender<'a, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(items: &'a mut Vec<T>) -> Self {
        Self { start: items.as_mut_ptr(), len: items.len(), capacity: items.len(), items }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn len(&self) -> usize {
        self.len
    }

    /// After just this many more items, it is full.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reserve_exact(&mut self, count: usize) {
        self.count_items();
        self.items.reserve_exact(count);
        (self.start, self.capacity) = (self.items.as_mut_ptr(), self.len + count);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count_items(&mut self) {
        // SAFETY: `push` has written that many.
        unsafe { self.items.set_len(self.len) };
    }

    /// `before_growth` runs if it is full. If that never returns, the optimiser drops the growth.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, item: T, before_growth: impl FnOnce()) {
        if self.len == self.capacity {
            before_growth();
            self.count_items();
            self.items.reserve(1);
            (self.start, self.capacity) = (self.items.as_mut_ptr(), self.items.capacity());
        }
        // SAFETY: there is room for one more.
        unsafe { self.start.add(self.len).write(item) };
        self.len += 1;
        // A panic must drop the items so far.
        if core::mem::needs_drop::<T>() {
            self.count_items();
        }
    }

    /// Takes the vector.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(mut self) -> Vec<T> {
        self.count_items();
        core::mem::take(self.items)
    }
}
