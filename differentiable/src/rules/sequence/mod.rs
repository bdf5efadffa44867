//! Slices, arrays, `Vec` and `VecDeque`.

pub(super) mod array;
pub(super) mod deque;
pub(super) mod gather;
mod growth;
mod index;
pub(super) mod queue;
pub(super) mod region;
mod replay;
pub(super) mod resize;
pub(super) mod slice;
pub(super) mod slice_mut;
pub(super) mod sort;
pub(super) mod splice;
pub(super) mod vec;
