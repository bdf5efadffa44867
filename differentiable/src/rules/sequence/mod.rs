//! Slices, arrays, `Vec`, `VecDeque` and `BinaryHeap`.

pub(super) mod array;
pub(super) mod deque;
pub(super) mod gather;
mod growth;
pub(super) mod heap;
mod index;
pub(super) mod queue;
pub(super) mod region;
mod replay;
pub(crate) mod resize;
pub(super) mod slice;
pub(super) mod slice_mut;
pub(super) mod sort;
pub(super) mod splice;
pub(crate) mod stack;
pub(super) mod vec;
