//! Slices, arrays, `Vec` and `VecDeque`.

pub(super) mod array;
pub(super) mod deque;
pub(super) mod gather;
mod growth;
pub(super) mod queue;
pub(super) mod slice;
pub(super) mod slice_mut;
pub(super) mod sort;
pub(super) mod vec;
