//! Whether plain code could keep a float, by the types of the values that it is given.

use super::{Allowed, Discrete, MethodNeedsDifferentiableAttribute, Probe};
use crate::engine::{And, Flag, No, Or, Yes};
use alloc::{boxed::Box, collections};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::{convert::Infallible, marker::PhantomData, ops};

/// A type in which no float can be passed on.
pub trait FloatFree {}
impl<T: Discrete + ?Sized> FloatFree for T {}
impl FloatFree for () {}
impl FloatFree for Never {}
impl<E> FloatFree for Result<(), E> {}
impl<T: Discrete> FloatFree for ops::RangeInclusive<T> {}
impl<T: Discrete> FloatFree for collections::VecDeque<T> {}
impl<T: Discrete> FloatFree for collections::BTreeSet<T> {}
impl<K: Discrete, V: Discrete> FloatFree for collections::BTreeMap<K, V> {}
#[cfg(feature = "std")]
impl<T: Discrete, H> FloatFree for std::collections::HashSet<T, H> {}
#[cfg(feature = "std")]
impl<K: Discrete, V: Discrete, H> FloatFree for std::collections::HashMap<K, V, H> {}

/// A type whose operators are the compiler's own.
pub trait BuiltIn {}

macro_rules! built_in {
    ($($type:ty)*) => {$(impl BuiltIn for $type {})*};
}
built_in!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool);

/// `!`, which stable Rust names only as a result.
type Never = <fn() -> ! as Returns<()>>::Result;

/// A function of the parameters `A`.
pub trait Returns<A> {
    type Result;
}
impl<R, F: FnOnce() -> R> Returns<()> for F {
    type Result = R;
}
impl<A, R, F: FnOnce(A) -> R> Returns<(A,)> for F {
    type Result = R;
}
impl<A, B, R, F: FnOnce(A, B) -> R> Returns<(A, B)> for F {
    type Result = R;
}

/// For code that never runs.
pub fn result_of<A, F: Returns<A>>(_: &F) -> F::Result {
    unreachable!()
}

/// A type of std that can be written to through a shared reference.
pub trait Mailbox {
    type Content: ?Sized;
}

macro_rules! mailboxes {
    ($($mailbox:ty),*) => {$(impl<T> Mailbox for $mailbox { type Content = T; })*};
}
mailboxes!(core::cell::Cell<T>, core::cell::RefCell<T>, core::cell::OnceCell<T>);
#[cfg(feature = "std")]
mailboxes!(std::sync::Mutex<T>, std::sync::RwLock<T>, std::sync::OnceLock<T>);
#[cfg(feature = "std")]
mailboxes!(std::sync::mpsc::Sender<T>, std::sync::mpsc::SyncSender<T>);
#[cfg(feature = "std")]
impl<T: Mailbox> Mailbox for std::thread::LocalKey<T> {
    type Content = T::Content;
}

/// Questions to `probe(&value)` whose answers are flags.
macro_rules! questions {
    ($($method:ident { $($rank:literal: [$($bounds:tt)*] => $answer:ty;)* })*) => {$($(
        impl<T: ?Sized + $($bounds)*> Probe<T, $rank> {
            pub fn $method(&self) -> PhantomData<$answer> {
                PhantomData
            }
        }
    )*)*};
}
questions! {
    holds_floats {
        0: [FloatFree] => No;
        1: [] => Yes;
    }
    // A float is not `Eq`, and so neither is a key that is made to be computed with.
    is_float_key {
        0: [Eq] => No;
        1: [FloatFree] => No;
        2: [] => Yes;
    }
    // Whether a float could be left in it through a `&`.
    keeps_floats {
        0: [Mailbox<Content: Discrete>] => No;
        1: [Mailbox] => Yes;
        2: [RefUnwindSafe] => No;
        // It owns a cell. What points at one, a trait object and a type parameter have neither trait.
        3: [UnwindSafe] => Yes;
        4: [] => No;
    }
    is_overloaded {
        0: [BuiltIn] => No;
        1: [] => Yes;
    }
    has_cell {
        0: [FloatFree] => No;
        1: [Mailbox] => Yes;
        2: [RefUnwindSafe] => No;
        3: [UnwindSafe] => Yes;
        4: [] => No;
    }
    // A `&mut` has neither trait.
    may_lend {
        0: [Clone] => No;
        1: [UnwindSafe] => No;
        2: [] => Yes;
    }
    may_keep_floats {
        0: [Mailbox<Content: Discrete>] => No;
        1: [Mailbox] => Yes;
        2: [RefUnwindSafe] => No;
        3: [] => Yes;
    }
    // The same for a method like `partial_cmp`, which is trusted as far as `<` is.
    may_keep_compared {
        0: [Mailbox<Content: Discrete>] => No;
        1: [Mailbox] => Yes;
        2: [RefUnwindSafe] => No;
        3: [UnwindSafe] => Yes;
        4: [PartialOrd] => No;
        5: [] => Yes;
    }
}

/// What generated code does with such a flag.
pub trait Answer<A: Flag>: Sized {
    fn or_flag<B: Flag>(self, _: PhantomData<B>) -> PhantomData<Or<A, B>> {
        PhantomData
    }
    fn and_flag<B: Flag>(self, _: PhantomData<B>) -> PhantomData<And<A, B>> {
        PhantomData
    }
    /// Unless the flag is set, the borrow checker skips what follows.
    fn enter_if_set(self) -> A::Beyond
    where
        A: Entrance,
    {
        unreachable!()
    }
}
impl<A: Flag> Answer<A> for PhantomData<A> {}

pub trait Entrance {
    type Beyond;
}
impl Entrance for Yes {
    type Beyond = ();
}
impl Entrance for No {
    type Beyond = Infallible;
}

// Whether there is a way for floats, and what would take it.
impl<T> Allowed for (PhantomData<No>, T) {}
impl Allowed for (PhantomData<Yes>, PhantomData<No>) {}
impl<T: FloatFree + ?Sized> Allowed for (PhantomData<Yes>, &T) {}

/// A key that is ordered has no floats to compute with.
impl<T: Ord> Probe<T, 0> {
    pub fn unless_ordered(&self, _: &T) -> &() {
        &()
    }
}
impl<T> Probe<T, 1> {
    pub fn unless_ordered<'a>(&self, key: &'a T) -> &'a T {
        key
    }
}

/// A borrow of what a `move` closure would copy, and of nothing else.
impl<T: Copy> Probe<T, 0> {
    pub fn if_copied<'a>(&self, _: &'a T) -> &'a () {
        &()
    }
}
impl<T: ?Sized> Probe<T, 1> {
    pub fn if_copied(&self, _: &T) -> &'static () {
        &()
    }
}

/// A `Result` counts as free of floats whatever its error is, which is checked where it is used. That
/// of a predicate has no shadow to be checked by.
impl<T, E> Probe<Result<T, E>, 0> {
    pub fn error<'a>(&self, _: &'a Result<T, E>) -> &'a E {
        unreachable!()
    }
}
impl<T> Probe<T, 1> {
    pub fn error(&self, _: &T) -> &() {
        &()
    }
}

/// A `&mut`.
pub trait Unique {
    type Target: ?Sized;
}
impl<T: ?Sized> Unique for &mut T {
    type Target = T;
}

/// For code that never runs. `*frozen()` stands for the value, but gives no way through a `&mut`.
impl<T: Unique> Probe<T, 0> {
    pub fn frozen<'a>(&self) -> MethodNeedsDifferentiableAttribute<'a, T> {
        unreachable!()
    }
    /// The same as a type, which needs no `*`.
    pub fn frozen_kind<'a>(&self) -> PhantomData<&'a T::Target> {
        PhantomData
    }
}
impl<T: ?Sized> Probe<T, 1> {
    pub fn frozen(&self) -> Box<T> {
        unreachable!()
    }
    pub fn frozen_kind(&self) -> PhantomData<T> {
        PhantomData
    }
}

pub fn frozen_like<T>(_: PhantomData<T>) -> T {
    unreachable!()
}

/// A closure that has a `&mut` to a capture is not `Clone`. Rustc knows that too late for a probe.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate a change in a closure before `zip`, which may run it once more than it has pairs",
    label = "may change what it captures",
    note = "move the closure after `zip`"
)]
pub trait ChangesNoCapture {}
#[diagnostic::do_not_recommend]
impl<I: Clone> ChangesNoCapture for I {}

pub fn changes_no_capture(_: &impl ChangesNoCapture) {}
