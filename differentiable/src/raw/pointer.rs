//! The pointer through which every cell, column and record is reached.

use super::{Bounds, CHECKED, Life};
use core::{ptr, slice};

/// The address of a `T` in some buffer. All zero bytes are [`Ptr::NULL`].
///
/// Any address may be computed. The contract is that of each access:
/// - it lies in the buffer that the pointer was derived from, and is aligned;
/// - that buffer still exists, and may be written if the access writes;
/// - what is read is a `T`;
/// - no other thread and no reference that is still in use conflicts with it.
///
/// In the checked build a pointer carries its buffer's bounds and its tape's [`Life`].
pub struct Ptr<T> {
    pub(super) raw: *mut T,
    bounds: Bounds,
}

impl<T> Clone for Ptr<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Ptr<T> {}

// SAFETY: an address alone gives no access, and the contract of an access covers threads.
unsafe impl<T> Send for Ptr<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Ptr<T> {}

impl<T> Default for Ptr<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self::NULL
    }
}

/// Making pointers.
impl<T> Ptr<T> {
    pub const NULL: Self = Self { raw: ptr::null_mut(), bounds: Bounds::EMPTY };
    /// A buffer of no bytes.
    pub(crate) const DANGLING: Self = Self { raw: ptr::dangling_mut(), bounds: Bounds::EMPTY };

    /// A buffer of one variable.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(variable: &mut T) -> Self {
        let raw: *mut T = variable;
        let bounds = if CHECKED { Bounds::new(raw.addr(), size_of::<T>()) } else { Bounds::EMPTY };
        Self { raw, bounds }
    }

    /// The same without its type, so that what follows it is compiled once for all types.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn untyped(variable: &mut T) -> Ptr<()> {
        let raw = variable as *mut T as *mut ();
        let bounds = if CHECKED { Bounds::new(raw.addr(), size_of::<T>()) } else { Bounds::EMPTY };
        Ptr { raw, bounds }
    }

    /// A buffer that is only to be read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn of(values: &[T]) -> Self {
        Self::spanning(values.as_ptr(), values.len())
    }

    /// Contract: `count` values from `first` on are in one allocation.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn spanning(first: *const T, count: usize) -> Self {
        let bounds =
            if CHECKED { Bounds::new(first.addr(), count * size_of::<T>()) } else { Bounds::EMPTY };
        Self { raw: first as *mut T, bounds }
    }

    /// The first `count` values as a buffer of their own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn limited(mut self, count: usize) -> Self {
        if CHECKED {
            self.bounds = self.bounds.limited(self.raw.addr(), size_of::<T>(), count);
        }
        self
    }

    /// The same buffer, which may be reached only while a tape has this `life`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn during(self, life: Life) -> Self {
        Self { raw: self.raw, bounds: self.bounds.during(life) }
    }
}

/// Arithmetic, which stays with the buffer.
impl<T> Ptr<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_null(self) -> bool {
        self.raw.is_null()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn address(self) -> usize {
        self.raw.addr()
    }

    /// The value `count` places further on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at(self, count: usize) -> Self {
        Self { raw: self.raw.wrapping_add(count), bounds: self.bounds }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn offset(self, count: isize) -> Self {
        Self { raw: self.raw.wrapping_offset(count), bounds: self.bounds }
    }

    /// The part that starts `bytes` bytes in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn part<P>(self, bytes: usize) -> Ptr<P> {
        Ptr { raw: (self.raw as *mut u8).wrapping_add(bytes) as *mut P, bounds: self.bounds }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expose(self) -> Exposed {
        Exposed { address: self.raw.expose_provenance(), bounds: self.bounds }
    }
}

/// Evaluates to the raw pointer, for an access to `count` values.
macro_rules! access {
    ($pointer:ident, $count:expr) => {{
        if CHECKED {
            $pointer.bounds.check(
                $pointer.raw as usize,
                const { core::alloc::Layout::new::<T>() },
                $count,
            );
        }
        $pointer.raw
    }};
}

/// Accesses, each under the type's contract.
impl<T> Ptr<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(self) -> T
    where
        T: Copy,
    {
        // SAFETY: the contract.
        unsafe { *access!(self, 1) }
    }

    /// `at(index).get()`, for a pointer that is itself in its buffer. The optimiser then knows that
    /// the addresses of a loop do not wrap around.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn get_at(self, index: usize) -> T
    where
        T: Copy,
    {
        // SAFETY: the contract.
        if CHECKED { self.at(index).get() } else { unsafe { *self.raw.add(index) } }
    }

    /// The same for [`Ptr::set`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn set_at(self, index: usize, value: T) {
        // SAFETY: the contract.
        if CHECKED {
            self.at(index).set(value)
        } else {
            unsafe { self.raw.add(index).write(value) }
        }
    }

    /// What was there is not dropped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set(self, value: T) {
        // SAFETY: the contract.
        unsafe { access!(self, 1).write(value) }
    }

    /// Lends the value to `work`, which must not reach it in another way.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with<R>(self, work: impl FnOnce(&mut T) -> R) -> R {
        // SAFETY: the contract.
        work(unsafe { &mut *access!(self, 1) })
    }

    /// An access that lasts for `'a`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn shared<'a>(self) -> &'a T {
        // SAFETY: the contract.
        unsafe { &*access!(self, 1) }
    }

    /// As [`Ptr::shared`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unique<'a>(self) -> &'a mut T {
        // SAFETY: the contract.
        unsafe { &mut *access!(self, 1) }
    }

    /// An access that lasts for `'a`. The pointer may be null if `count` is 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn slice<'a>(self, count: usize) -> &'a [T] {
        // SAFETY: the contract.
        if count == 0 { &[] } else { unsafe { slice::from_raw_parts(access!(self, count), count) } }
    }

    /// As [`Ptr::slice`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn slice_mut<'a>(self, count: usize) -> &'a mut [T] {
        if count == 0 {
            return &mut [];
        }
        // SAFETY: the contract.
        unsafe { slice::from_raw_parts_mut(access!(self, count), count) }
    }

    /// All zero bytes must be a `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn clear(self, count: usize) {
        // SAFETY: the contract.
        unsafe { access!(self, count).write_bytes(0, count) }
    }

    /// Copies bytes, initialised or not. The two runs may overlap.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn copy_from(self, source: Self, count: usize) {
        // SAFETY: the contract.
        unsafe { access!(self, count).copy_from(access!(source, count), count) }
    }

    /// The same for runs that must not.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn copy_from_disjoint(self, source: Self, count: usize) {
        // SAFETY: the contract.
        unsafe { access!(self, count).copy_from_nonoverlapping(access!(source, count), count) }
    }

    /// The value must not be used again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn drop_in_place(self) {
        // SAFETY: the contract.
        unsafe { access!(self, 1).drop_in_place() }
    }

    /// The raw pointer, for an access to `count` values by another crate.
    #[cfg(feature = "ndarray")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn for_access(self, count: usize) -> *mut T {
        access!(self, count)
    }
}

/// A [`Ptr`] that the optimiser takes for an integer.
#[derive(Clone, Copy)]
pub(crate) struct Exposed {
    address: usize,
    bounds: Bounds,
}

impl Exposed {
    pub const NULL: Self = Self { address: 0, bounds: Bounds::EMPTY };

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn pointer(self) -> Ptr<u8> {
        Ptr { raw: ptr::with_exposed_provenance_mut(self.address), bounds: self.bounds }
    }
}
