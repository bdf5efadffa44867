//! `Box`, `Rc` and `Arc`.

use super::cells::{Outcome, Undone, View, into_cells, undoable};
use super::lift::Lift;
use crate::engine::{
    Address, Any, Associated, Boxed, Constant, Flag, Maybe, Mirror, Mode, Mut, No, Original,
    Pointer, Shadow, ShadowOf, Yes, erased, nothing,
};
use alloc::{boxed::Box, rc::Rc, sync::Arc};
use differentiable_macros::rules;

type Boxing<P, S, Shared> = Outcome<P, <S as Lift>::Lifted<Boxed<S, Shared>>, (Any<S>,)>;

#[inline]
fn boxing<P, S: Lift, Shared: Flag>(
    tape: &impl Mode,
    pointer: P,
    shadow: S,
) -> Boxing<P, S, Shared> {
    let cell = tape.cell(shadow);
    (pointer, S::lift(|| Boxed::new(cell)), erased(tape, move |_| (Any(cell.take()),)))
}

#[rules]
#[allow(clippy::new_ret_no_self)]
impl<T> BoxRules<T> for Box<T> {
    fn new<M: Mode, S: Lift>(
        tape: &M,
        (Any(shadow),): (Any<S>,),
        value: T,
    ) -> Boxing<Box<T>, S, No> {
        boxing(tape, Box::new(value), shadow)
    }
}

type Owner<T> = Mut<Boxed<ShadowOf<T>, Yes>>;

/// The shadow of an `Rc` or an `Arc` that may be the last of its owners.
pub trait Sole: Shadow {
    type Contents: Lift;
    fn address(self) -> Address;

    /// The outcome of a function that moves the contents into `value`, if it can.
    fn unwrapped<V>(self, tape: &impl Mode, value: V) -> Outcome<V, Unwrapped<Self>, (Any<Self>,)> {
        let boxed: Boxed<Self::Contents> = Boxed::new(self.address());
        let back = move |seed| {
            let Maybe(adjoint) = Self::Contents::lower(seed);
            (!boxed.0.is_null()).then(|| boxed.0.cell::<Self::Contents>().add(adjoint))
        };
        (value, Self::Contents::lift(|| Maybe(boxed.get())), into_cells(tape, back))
    }
}

type Unwrapped<S> = <<S as Sole>::Contents as Lift>::Lifted<Maybe<<S as Sole>::Contents>>;

impl<S: Lift> Sole for Boxed<S, Yes> {
    type Contents = S;
    fn address(self) -> Address {
        self.0
    }
}

impl<Why: Copy + 'static> Sole for Constant<Why> {
    type Contents = Self;
    fn address(self) -> Address {
        Address::NULL
    }
}

macro_rules! shared_pointers {
    ($($pointer:ident $rules:ident),*) => {$(
        #[rules]
        impl<T> Associated<$pointer<T>> {
            fn try_unwrap<M: Mode, S: Sole>(tape: &M, (Any(owner),): (Any<S>,), this: $pointer<T>)
            -> Outcome<Result<T, $pointer<T>>, Unwrapped<S>, (Any<S>,)> {
                let outcome = $pointer::try_unwrap(this);
                // An error has no shadow.
                outcome.as_ref().err().inspect(|_| tape.note_escape(S::CONTENTS));
                owner.unwrapped(tape, outcome)
            }

            fn get_mut<'a, M: Mode>(tape: &M, (owner,): (Owner<T>,), this: &'a mut $pointer<T>)
            -> View<Option<&'a mut T>, Maybe<Mut<ShadowOf<T>>>, (Owner<T>,)> where T: Mirror {
                ($pointer::get_mut(this), Maybe(Mut::new(Pointer::follow(owner.cell(tape), true, tape))), nothing())
            }

            fn into_inner<M: Mode, S: Sole>(tape: &M, (Any(owner),): (Any<S>,), this: $pointer<T>)
            -> Outcome<Option<T>, Unwrapped<S>, (Any<S>,)> {
                owner.unwrapped(tape, $pointer::into_inner(this))
            }
        }

        #[rules]
        impl<T> $rules<T> for $pointer<T> {
            fn new<M: Mode, S: Lift>(tape: &M, (Any(shadow),): (Any<S>,), value: T) -> Boxing<$pointer<T>, S, Yes> {
                boxing(tape, $pointer::new(value), shadow)
            }

            fn make_mut<'a, M: Mode>(tape: &M, (owner,): (Owner<T>,), this: &'a mut $pointer<T>)
            -> Undone<&'a mut T, Mut<ShadowOf<T>>, (Owner<T>,)> where T: Mirror + Clone {
                undoable(tape, move || {
                    let cell = owner.cell(tape);
                    if $pointer::strong_count(this) > 1 {
                        Original::of::<T>(this).confirm($pointer::make_mut(this));
                        cell.set(cell.get().unshare(tape.either()));
                    }
                    ($pointer::make_mut(this), Mut::new(Pointer::follow(cell, true, tape)))
                })
            }
        }
    )*};
}
shared_pointers!(Rc RcRules, Arc ArcRules);
