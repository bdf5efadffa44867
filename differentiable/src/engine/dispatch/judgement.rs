//! Whether a derivative would be lost, as a type that says nothing else.
//!
//! A failed bound makes rustc print every type in it. So each question is put to method resolution,
//! and the *judgement* is `()` if all is well, and an `impl Differentiable` if not. Generated code asks
//! it for a local trait that only `()` has, whose error speaks of the user's own names.
//!
//! A probe takes the first rank that *may* apply. A type that is not inferred yet therefore meets the
//! first rank's bounds, which is why each question starts with a rank that finds no fault.

use super::{Allowed, Function, Probe, Unique};
use crate::Differentiable;
use crate::engine::{
    Boxed, Contents, Cut, Flag, Inert, Lens, Live, Mode, Mut, Nil, No, Pass, Place, Pointed,
    ReadOnly, Ref, Reflow, Shadow, Terminal, Untracked, Yes,
};
use core::marker::PhantomData;
use core::panic::{RefUnwindSafe, UnwindSafe};

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn question<Q>(_: Q) -> Probe<Q, 0> {
    Probe::new()
}

/// The ranks of one question: `[generics] rank: the question's type => the method's signature`.
macro_rules! ranked {
    ($([$($generics:tt)*] $rank:literal: $question:ty => $method:ident($($argument:ty)?) $judgement:ident;)*) => {$(
        impl<$($generics)*> Probe<$question, $rank> {
            ranked!(@method $method($($argument)?) $judgement);
        }
    )*};
    (@method $method:ident($($argument:ty)?) kept) => {
        pub fn $method(&self, $(_: $argument)?) {}
    };
    (@method $method:ident($($argument:ty)?) lost) => {
        pub fn $method(&self, $(_: $argument)?) -> impl Differentiable {
            0.0_f64
        }
    };
}

ranked! {
    [Q: Allowed] 0: Q => judgement() kept;
    [Q] 1: Q => judgement() lost;
}

// Whether two functions are the same.
ranked! {
[F] 0: (F, F) => is_same() kept;
[F, G] 1: (F, G) => is_same() lost;
}

// Whether one more draw from an iterator, or one more call of its closure, would leave no trace.
ranked! {
[T: ?Sized + RefUnwindSafe] 0: T => has_no_cell() kept;
[T: ?Sized + UnwindSafe] 1: T => has_no_cell() lost;
[T: ?Sized] 2: T => has_no_cell() kept;
[T: Unique<Target: Iterator>] 0: T => is_no_borrowed_iterator() lost;
[T] 1: T => is_no_borrowed_iterator() kept;
}

// Whether the wanted shadow has room for an operand that is judged as an error.
ranked! {
    [From, To: Live] 0: Handover<From, To> => keeps_error() kept;
    [] 1: Handover<Untracked, Nil> => keeps_error() lost;
    [From, To] 2: Handover<From, To> => keeps_error() kept;
}

// Whether a write through a value is still seen once that is in a field.
ranked! {
    [From: ReadOnly, To] 0: Handover<From, To> => keeps_loan() kept;
    [From, To: Live] 1: Handover<From, To> => keeps_loan() kept;
    [From] 2: Handover<From, Cut> => keeps_loan() lost;
    [From, To] 3: Handover<From, To> => keeps_loan() kept;
}

// Whether a value is other than a `&mut`.
ranked! {
    [T: Clone] 0: T => is_no_unique_borrow() kept;
    [T: Unique] 1: T => is_no_unique_borrow() lost;
    [T: ?Sized] 2: T => is_no_unique_borrow() kept;
}

/// A shadow that may be left out where a constant is wanted.
pub trait Negligible {}
impl<S: Inert> Negligible for S {}
impl<A: ReadOnly, R: Inert> Negligible for Function<A, R> {}
impl<A: ReadOnly, R: Inert> Negligible for Ref<Function<A, R>> {}
impl<A: ReadOnly, R: Inert> Negligible for Mut<Function<A, R>> {}

/// The types of an operand's shadow, and of the one that is wanted for it.
type Handover<From, To> = (PhantomData<From>, PhantomData<To>);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn handover<From, To>(_: PhantomData<From>, _: &To) -> Probe<Handover<From, To>, 0> {
    Probe::new()
}

// Whether the wanted shadow has room for the operand's derivative. The argument settles an `admit`.
ranked! {
    [From, To: Live] 0: Handover<From, To> => has_room(PhantomData<Yes>) kept;
    [From: Negligible] 1: Handover<From, Nil> => has_room(PhantomData<Yes>) kept;
    [From] 2: Handover<From, Nil> => has_room(PhantomData<No>) lost;
    [From, To] 3: Handover<From, To> => has_room(PhantomData<Yes>) kept;
}

// The same for a constant, which has a shadow only in case the callee writes to it.
ranked! {
    [From, To: Live] 0: Handover<From, To> => has_room_for_constant(PhantomData<Yes>) kept;
    [From] 1: Handover<From, Nil> => has_room_for_constant(PhantomData<Nil>) kept;
    [From, To] 2: Handover<From, To> => has_room_for_constant(PhantomData<Yes>) kept;
}

// The same for what has a shadow only in case some call writes to a cell.
ranked! {
    [From, To: Live] 0: Handover<From, To> => has_room_for_guess(PhantomData<Yes>) kept;
    [From] 1: Handover<From, Nil> => has_room_for_guess(PhantomData<Guess>) kept;
    [From, To] 2: Handover<From, To> => has_room_for_guess(PhantomData<Yes>) kept;
}

// That comes after the call, and the body of a closure among its operands needs the types before.
ranked! {
    [A, R] 0: Handover<Function<A, R>, Function<A, R>> => take_signature() kept;
    [A: Shadow, R: Shadow] 1: Handover<Function<A, R>, Ref<Function<A, R>>> => take_signature() kept;
    [A: Shadow, R: Shadow] 2: Handover<Function<A, R>, Mut<Function<A, R>>> => take_signature() kept;
    [From, To] 3: Handover<From, To> => take_signature() kept;
}

/// [`Pass`], once `has_room` has found that it can. If not, the judgement is the only error.
pub trait Admit<L: Lens, To, How> {
    type Record: Reflow<Seed = To>;
    fn admit(tape: &impl Mode, place: Place<L>) -> (To, Self::Record);
}

impl<L: Lens, To, How> Admit<L, To, How> for Yes
where
    Place<L>: Pass<To, How>,
{
    type Record = <Place<L> as Pass<To, How>>::Record;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn admit(tape: &impl Mode, place: Place<L>) -> (To, Self::Record) {
        place.pass(tape)
    }
}

impl<L: Lens> Admit<L, Nil, ()> for Nil {
    type Record = Pointed<L, Nil>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn admit(tape: &impl Mode, place: Place<L>) -> (Nil, Self::Record) {
        tape.note_escape(L::Target::CONTENTS);
        (Nil::zero(), Pointed::new(&place))
    }
}

/// Admits what is a constant as long as no cell is given a derivative.
pub struct Guess;

impl<L: Lens> Admit<L, Nil, ()> for Guess {
    type Record = Pointed<L, Nil>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn admit(tape: &impl Mode, place: Place<L>) -> (Nil, Self::Record) {
        tape.note_escape(if L::Target::INERT { Contents::PLAIN } else { Contents::ALIAS });
        (Nil::zero(), Pointed::new(&place))
    }
}

impl<L: Lens, To: 'static> Admit<L, To, ()> for No {
    type Record = Pointed<L, To>;
    fn admit(_: &impl Mode, _: Place<L>) -> (To, Self::Record) {
        unreachable!()
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn admit<HasRoom: Admit<L, To, How>, L: Lens, To, How>(
    tape: &impl Mode,
    place: Place<L>,
    _: PhantomData<HasRoom>,
) -> (To, HasRoom::Record) {
    HasRoom::admit(tape, place)
}

/// A shadow that a constant may surely have.
pub trait OfData {}
impl<S: Terminal + ReadOnly> OfData for S {}
impl<S: Shadow + OfData> OfData for Ref<S> {}

/// A shadow that only differentiated code can make.
pub trait OfDifferentiatedCode {}
impl<S: Shadow> OfDifferentiatedCode for Mut<S> {}
impl<A, R> OfDifferentiatedCode for Function<A, R> {}
impl<A: Shadow, R: Shadow> OfDifferentiatedCode for Ref<Function<A, R>> {}
impl<A: Shadow, R: Shadow, Shared: Flag> OfDifferentiatedCode for Boxed<Function<A, R>, Shared> {}

// Whether a constant can stand in for the wanted shadow.
ranked! {
    [From, To: OfData] 0: Handover<From, To> => may_be_constant() kept;
    [From, S: Inert] 1: Handover<From, Mut<S>> => may_be_constant() kept;
    [To: OfDifferentiatedCode] 2: Handover<Nil, To> => may_be_constant() lost;
    [From, To] 3: Handover<From, To> => may_be_constant() kept;
}

/// `fn(*const T)`, unless `T` leaves out a lifetime: that makes it a type with a `for<'a>`.
pub trait HidesNoLifetime {}
impl<T: ?Sized> HidesNoLifetime for fn(*const T) {}

/// The type of a parameter, as in [`HidesNoLifetime`] and by itself.
type Spelt<F, T> = PhantomData<(F, *const T)>;

// Whether a type that shows no `&mut` has none. With one it would be neither `Clone` nor `UnwindSafe`.
ranked! {
    [F: HidesNoLifetime, T: ?Sized] 0: Spelt<F, T> => lends_nothing() kept;
    [F, T: Clone] 1: Spelt<F, T> => lends_nothing() kept;
    [F, T: ?Sized + UnwindSafe] 2: Spelt<F, T> => lends_nothing() kept;
    [F, T: ?Sized] 3: Spelt<F, T> => lends_nothing() lost;
}

/// The shadow of an operand that must be a constant.
#[diagnostic::do_not_recommend]
impl<S: Inert> Allowed for PhantomData<S> {}
