//! Finds out whether `receiver.name(..)` has a rule, and how that takes its receiver.
//!
//! Each rule `__rule1_name` has a marker `__has1_name(&self)` beside it, which returns [`Found`]. The
//! call site adds a marker for all types that returns [`Missing`]; taking `&mut self`, it is tried
//! last. The markers are called on a conjured receiver, in code that never runs.

use super::{Anywhere, Numeric, Probe, SameResult, Taken, Untaken, Vacant};
use crate::engine::{Flag, No, Yes};
use alloc::borrow::{Cow, ToOwned};
use alloc::{boxed::Box, rc::Rc, sync::Arc};
use core::{marker::PhantomData, ops::Deref, ops::DerefMut};

#[derive(Clone, Copy)]
pub struct ByValue;
#[derive(Clone, Copy)]
pub struct ByRef;
#[derive(Clone, Copy)]
pub struct ByMut;
/// As a float, whatever references it is behind.
#[derive(Clone, Copy)]
pub struct ByNumber;

/// `Place` says where rustc finds the method itself, so that one that hides it can be told.
pub struct Found<Receiver, Result = SameResult, Place = Anywhere>(
    PhantomData<(Receiver, Result, Place)>,
);
crate::engine::always_copy!([Receiver, Result, Place] Found<Receiver, Result, Place>);

impl<Receiver, Result, Place> Default for Found<Receiver, Result, Place> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self::NEW
    }
}

#[derive(Clone, Copy, Default)]
pub struct Missing;

impl<Receiver, Result, Place> Found<Receiver, Result, Place> {
    pub const NEW: Self = Self(PhantomData);
    pub fn or<Other>(self, _: Other) -> Self {
        self
    }
    pub fn if_found<A, B>(self, then: A, _: B) -> A {
        then
    }
}

impl Missing {
    pub fn if_found<A, B>(self, _: A, otherwise: B) -> B {
        otherwise
    }
    pub fn or<Other>(self, other: Other) -> Other {
        other
    }
}

/// Which arm of a call is chosen, given whether the site has an arm that moves the receiver, and
/// one that borrows it mutably.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate a call that changes its receiver here",
    label = "this method takes `&mut self`",
    note = "call it in a statement of its own; inside a closure, bind the closure with `let mut`"
)]
pub trait Site<Moves, Lends> {
    /// The selectors of the plain call, then of the rule's receiver: moved, mutable and shared.
    type Selectors: Default;
}

impl<Moves, Lends: Flag> Site<Moves, Lends> for Missing {
    type Selectors = (Taken, Untaken, Untaken, Vacant);
}
impl<Moves, Lends: Flag, R: Default> Site<Moves, Lends> for Found<ByNumber, R> {
    type Selectors = (Untaken<R>, Untaken, Untaken, Numeric);
}
impl<Moves, Lends: Flag, R: Default> Site<Moves, Lends> for Found<ByRef, R> {
    type Selectors = (Untaken<R>, Untaken, Untaken, Taken);
}
impl<Moves, R: Default> Site<Moves, Yes> for Found<ByMut, R> {
    type Selectors = (Untaken<R>, Untaken, Taken, Untaken);
}
impl<Lends: Flag, R: Default> Site<Yes, Lends> for Found<ByValue, R> {
    type Selectors = (Untaken<R>, Taken, Untaken, Untaken);
}
/// What cannot be moved from is `Copy`, and is copied out of a borrow.
impl<Lends: Flag, R: Default> Site<No, Lends> for Found<ByValue, R> {
    type Selectors = (Untaken<R>, Untaken, Untaken, Taken);
}

/// The site has already borrowed its receiver mutably, by an `IndexMut` that no other method would run.
pub struct Must;

#[diagnostic::on_unimplemented(
    message = "cannot differentiate this method of an element",
    label = "is taken for an annotated method with `&mut self`",
    note = "annotate it, or borrow the element first: `let element = &mut grid[at];`"
)]
pub trait TakesUnique {
    type Result: Default;
}
#[diagnostic::do_not_recommend]
impl<R: Default> TakesUnique for Found<ByMut, R> {
    type Result = R;
}
impl<Moves, Marker: TakesUnique> Site<Moves, Must> for Marker {
    type Selectors = (Untaken<Marker::Result>, Untaken, Taken, Untaken);
}

pub fn selectors<Moves, Lends, S: Site<Moves, Lends>>(_marker: S) -> S::Selectors {
    S::Selectors::default()
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn default<T: Default>() -> T {
    T::default()
}

/// Borrows a receiver as a method call would: a reference is reborrowed, not borrowed again.
pub trait AsReceiver {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __shared(&self) -> &Self {
        self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __unique(&mut self) -> &mut Self {
        self
    }
}
impl<T: ?Sized> AsReceiver for T {}

/// Looks through a `&mut`, for the rules that every type has and that it would take for its own.
pub trait BehindUnique<'a, T: ?Sized> {
    fn __reborrowed(self) -> &'a T;
}
impl<'a, T: ?Sized> BehindUnique<'a, T> for &'a &mut T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __reborrowed(self) -> &'a T {
        self
    }
}

/// Taking `&mut self`, this is tried last.
pub trait NotBehindUnique: Copy {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __reborrowed(&mut self) -> Self {
        *self
    }
}
impl<T: ?Sized> NotBehindUnique for &T {}

/// The pointers that the shadows know.
pub trait StdPointer: Deref {
    /// The receiver that it is, if it is a reference.
    type Kind;
}

macro_rules! std_pointers {
    ($($pointer:ty => $kind:ty),*) => {$(
        impl<T: ?Sized> StdPointer for $pointer {
            type Kind = $kind;
        }
    )*};
}
std_pointers!(&T => ByRef, &mut T => ByMut, Box<T> => ByValue, Rc<T> => ByValue, Arc<T> => ByValue);
std_pointers!(core::cell::Ref<'_, T> => ByValue, core::cell::RefMut<'_, T> => ByValue);

impl<T: ToOwned + ?Sized> StdPointer for Cow<'_, T> {
    type Kind = ByValue;
}

/// A `Cow`, or a `&mut` to one.
pub trait CopyOnWrite {}
impl<T: ToOwned + crate::engine::Mirror + ?Sized> CopyOnWrite for Cow<'_, T> {}
impl<C: CopyOnWrite> CopyOnWrite for &mut C {}

/// The marker of one of its own methods, which a search behind the pointers would miss.
impl<C: CopyOnWrite> Probe<C, 0> {
    pub fn __of_cow<Receiver>(&self, _: Receiver) -> Found<Receiver> {
        Found::NEW
    }
}
impl<T: ?Sized> Probe<T, 1> {
    pub fn __of_cow<Receiver>(&self, _: Receiver) -> Missing {
        Missing
    }
}

/// `probe(value).core(value)` strips as many pointers as the value has, up to four.
macro_rules! core_behind {
    ($rank:literal: $($pointer:ident -> $pointee:ident),* => $core:ident) => {
        impl<A: ?Sized, $($pointee: ?Sized),*> Probe<A, $rank>
        where
            $($pointer: StdPointer<Target = $pointee>),*
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn core<'a>(&self, value: &'a A) -> &'a $core where $($pointer: 'a),* {
                value
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn core_mut<'a>(&self, value: &'a mut A) -> &'a mut $core where $($pointer: DerefMut + 'a),* {
                value
            }
        }
    };
}
core_behind!(0: A -> B, B -> C, C -> D, D -> E => E);
core_behind!(1: A -> B, B -> C, C -> D => D);
core_behind!(2: A -> B, B -> C => C);
core_behind!(3: A -> B => B);
core_behind!(4: => A);

pub fn type_of<T>(_: &T) -> PhantomData<T> {
    PhantomData
}

/// The marker of `Type::function` has to name `Type`, whose parameters the user may have left to
/// inference. `probe_self(..).infer_self()` takes them from the result or the first argument.
pub fn probe_self<T: ?Sized, R, A>(
    _: PhantomData<T>,
    _: &R,
    _: PhantomData<A>,
) -> Probe<(*const T, R, A), 0> {
    Probe::new()
}

macro_rules! self_of {
    ($($name:ident $rank:literal { $([$($generics:tt)*] $types:ty),* })*) => {$(
        pub trait $name {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn infer_self(&self) {}
        }
        $(impl<$($generics)*> $name for Probe<$types, $rank> {})*
    )*};
}
self_of! {
    SelfOfResult 0 { [T, A] (*const T, T, A) }
    SelfOfWrapped 1 { [T, A] (*const T, Option<T>, A), [T, E, A] (*const T, Result<T, E>, A) }
    SelfOfFirst 2 { [T: ?Sized, R] (*const T, R, &T), [T: ?Sized, R] (*const T, R, &mut T) }
    SelfOfMoved 3 { [T, R] (*const T, R, T) }
    SelfOfNone 4 { [T] T }
}
