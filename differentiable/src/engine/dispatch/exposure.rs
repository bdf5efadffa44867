//! Keeps plain code away from tracked cells, and starts to track those that it has made.

use super::{AsItWas, Exactly, Name, Probe};
use crate::engine::{Adoption, Contents, Cut, Field, Function, Mirror, Nil, Shadow, Tape, key};
use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::{any::Any, cell, marker::PhantomData, panic::RefUnwindSafe};

/// The shadow that stands for a value of which nothing is known.
type Unknown = Function<(), ()>;

/// What plain code is given, by the shadow that it has or would have.
pub struct Exposed<S>(PhantomData<S>);

impl<S> Default for Exposed<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<S: Shadow> Exposed<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn contents(&self) -> Contents {
        S::CONTENTS
    }

    /// A write would leave the cell with the derivative of its old value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn has_no_cell(&self) -> &Self {
        const {
            assert!(
                !S::CONTENTS.has(Contents::CELL),
                "cannot differentiate a call that runs without its derivative, and is given a `Cell` or a \
                 `RefCell` that has one: add `#[differentiable]` to the callee and call it outside any macro \
                 or predicate, or give it what `get()` or `borrow()` returns"
            );
        }
        self
    }

    /// What a closure or a trait object holds is known only at run time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn hides_no_cell(&self, tape: &Tape) {
        if S::CONTENTS.has(Contents::OPAQUE) {
            tape.note_escape(Contents::OPAQUE);
        }
    }

    /// For a value that loses its shadow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn shares_no_cell(&self, tape: &Tape) {
        tape.note_escape(S::CONTENTS);
    }

    /// For a constant beside an operator's arguments, whose cells are the only ones so far.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn shares_no_argument(&self, tape: &Tape) {
        if S::CONTENTS.has(Contents::CELL.and(Contents::OPAQUE)) && tape.has_active_cell() {
            tape.note_escape(Contents::ALIAS);
        }
    }
}

/// For a rule that runs the `PartialEq` or the `Ord` of values with this shadow.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn compare_plainly<S: Shadow>() {
    Exposed::<S>::default().has_no_cell();
}

impl<T: RefUnwindSafe + ?Sized> Probe<T, 0> {
    pub fn exposed(&self) -> Exposed<Nil> {
        Exposed(PhantomData)
    }

    /// The shadow for a new value: only one with cells needs any if it is a constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wanted_for_cells(&self) -> PhantomData<AsItWas> {
        PhantomData
    }
}

impl<T: Mirror + ?Sized> Probe<T, 1> {
    pub fn exposed(&self) -> Exposed<T::Shadow> {
        Exposed(PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wanted_for_cells(&self) -> PhantomData<Exactly<T::Shadow>> {
        PhantomData
    }
}

impl<T: ?Sized> Probe<T, 2> {
    pub fn exposed(&self) -> Exposed<Unknown> {
        Exposed(PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wanted_for_cells(&self) -> PhantomData<AsItWas> {
        PhantomData
    }
}

/// Asks about the field of `_owner` that has this `KEY`.
pub fn probe_field<const KEY: u64, T: ?Sized>(_owner: &T) -> Probe<(Name<KEY>, *const T), 0> {
    Probe::new()
}

impl<const KEY: u64, T> Probe<(Name<KEY>, *const T), 0>
where
    T: Mirror<Shadow: Field<{ key("") }, KEY, Cut>> + ?Sized,
{
    pub fn unless_constant<S>(&self, _: Exposed<S>) -> Exposed<Nil> {
        Exposed(PhantomData)
    }
}

impl<const KEY: u64, T: ?Sized> Probe<(Name<KEY>, *const T), 1> {
    pub fn unless_constant<S>(&self, exposed: Exposed<S>) -> Exposed<S> {
        exposed
    }
}

pub trait StdContainer {}

macro_rules! containers {
    ($([$($generics:tt)*] $type:ty),*) => {$(impl<$($generics)*> StdContainer for $type {})*};
}
containers!([T] [T], [T] Vec<T>, [T, const N: usize] [T; N], [T] VecDeque<T>, [K, V] BTreeMap<K, V>);
containers!([T] Option<T>, [T, E] Result<T, E>, [T] cell::Cell<T>, [T: ?Sized] cell::RefCell<T>);
#[cfg(feature = "std")]
containers!([K, V, H] std::collections::HashMap<K, V, H>);

/// `exposed`, for the receiver of a method that is named like one of std's readers.
macro_rules! readers {
    ($($rank:literal [$($bounds:tt)*] => $exposed:ty;)*) => {$(
        impl<T: ?Sized + $($bounds)*> Probe<T, $rank> {
            pub fn exposed_to_reader(&self) -> $exposed {
                Exposed(PhantomData)
            }
        }
    )*};
}
readers! {
    0 [StdContainer] => Exposed<Nil>;
    1 [Iterator] => Exposed<Nil>;
    2 [RefUnwindSafe] => Exposed<Nil>;
    3 [Mirror] => Exposed<T::Shadow>;
    4 [] => Exposed<Unknown>;
}

impl<T: Mirror> Probe<T, 0> {
    /// Starts to track the cells of a new `value`, if it has its type's own shadow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn adopt<S: Shadow>(&self, tape: &Tape, value: &T, shadow: &mut S) {
        if const { S::CONTENTS.has(Contents::CELL) }
            && let Some(shadow) = (shadow as &mut dyn Any).downcast_mut()
        {
            Adoption::run(tape, value, shadow);
        }
    }
}

impl<T> Probe<T, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn adopt<S>(&self, _: &Tape, _: &T, _: &mut S) {}
}
