//! Parallel iterators.
//!
//! The macro writes a chain of rayon's as a sequential one. Its items are cut into one *piece* for
//! each thread, and each piece runs that chain on a tape of its own, forward and back.
//!
//! No two threads touch one cell. The first piece works on the shadows as they are. Every other
//! gets isolated copies of all that it reads, whose adjoints are added to the originals after the
//! last thread has finished.

mod items;
mod join;
mod pieces;
mod shadows;
mod sources;

pub use join::{Concatenated, Done, Summed};
pub use pieces::in_pieces;
pub use sources::{collected, parallels, standard};

/// With these in scope, a user's trait that has one of their methods makes its call ambiguous.
pub mod traits {
    pub use rayon::prelude::{
        IntoParallelIterator as _, IntoParallelRefIterator as _, IntoParallelRefMutIterator as _,
        ParallelSlice as _, ParallelSliceMut as _,
    };
}
