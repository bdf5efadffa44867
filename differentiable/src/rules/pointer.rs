//! `Box`, `Rc` and `Arc`.

use super::cells::{Outcome, Undone, undoable};
use super::lift::Lift;
use crate::engine::{
    Any, Boxed, Flag, Mirror, Mode, Mut, No, Original, Pointer, ShadowOf, Yes, erased,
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

macro_rules! shared_pointers {
    ($($pointer:ident $rules:ident),*) => {$(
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
