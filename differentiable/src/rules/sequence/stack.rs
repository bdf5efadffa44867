//! The methods that a `Vec` shares with other crates' vectors.

use crate::engine::Mirror;
use alloc::vec::Vec;
use differentiable_macros::rules;
use needed::*;

/// What the macro names.
pub(crate) mod needed {
    pub use super::super::growth::{Pushed, push};
    pub use super::super::splice::{Popped, Shift};
}

macro_rules! stack {
    ($rules:ident<T $(, $length:ident)?> for $vector:ty) => {
        #[rules]
        impl<T: Mirror $(, const $length: usize)?> $rules<T $(, $length)?> for $vector {
            #[primitive(this, shadow => Pushed<T::Shadow>)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn push(&mut self, value: T) {
                let len: usize = self.len();
                self.push(value);
                ((), (), push(tape, this.cell(tape), len, self.capacity(), shadow))
            }

            #[primitive(this => Popped<T::Shadow, Back>)]
            fn pop(&mut self) -> Option<T> {
                this.pop(tape, (self.len(), self.len().wrapping_sub(1)), self.pop())
            }

            #[primitive(this, _ => Shift<T::Shadow, Seed, Back>)]
            #[track_caller]
            fn remove(&mut self, index: usize) -> T {
                let (len, value) = (self.len(), self.remove(index));
                let (shadow, pullback) = this.remove(tape, (len, index), index);
                (value, shadow, pullback)
            }

            #[primitive(this, _ => Shift<T::Shadow, Seed, Back>)]
            #[track_caller]
            fn swap_remove(&mut self, index: usize) -> T {
                let (len, value) = (self.len(), self.swap_remove(index));
                let (shadow, pullback) = this.remove(tape, (len, index), len - 1);
                (value, shadow, pullback)
            }
        }
    };
}
#[cfg(any(feature = "arrayvec", feature = "smallvec"))]
pub(crate) use stack;

stack!(VecStacking<T> for Vec<T>);
