//! `clone` and its relatives. Each rule that clones checks that it got a copy.

use super::cells::{Outcome, Undone, undoable};
use crate::engine::{
    Address, Buffer, Deferred, Mirror, Mode, Mut, Not, Original, Pullback, Ref, Shadow, Slice,
    When, checked_clone, confirm_clones, erased,
};
use alloc::vec::Vec;
use differentiable_macros::rules;

/// The pullback of a clone. That of a float records nothing.
#[derive(Clone, Copy)]
pub struct Cloned<S: Shadow> {
    original: When<Not<S::Small>, Address>,
    owned: When<Not<S::Real>, Deferred>,
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn clone_of<S: Shadow>(tape: &impl Mode, original: Ref<S>) -> (S, Cloned<S>) {
    let (shadow, owned) = if S::POINTERS {
        tape.collect(|| original.get().duplicate(tape.either()))
    } else {
        (if tape.has_tangents() { original.get() } else { S::zero() }, Deferred::NONE)
    };
    (shadow, Cloned { original: original.address, owned: When::new(|| owned) })
}

impl<S: Shadow> Pullback for Cloned<S> {
    type Seed = S;
    type Back = (Ref<S>,);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: S) -> (Ref<S>,) {
        if let Some(owned) = self.owned.get().filter(|_| S::POINTERS) {
            owned.run();
        }
        (Ref { address: self.original, ..Ref::zero() }.add(seed),)
    }
}

type Assigning<S> = (Mut<S>, Ref<S>);

/// The markers are on types that are not `Clone` too, as those may be behind an `Rc`.
#[rules]
impl<T: Mirror + ?Sized> CloneRules<T> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone<M: Mode>(
        &self,
        tape: &M,
        (this,): (Ref<T::Shadow>,),
    ) -> (T, T::Shadow, Cloned<T::Shadow>)
    where
        T: Clone,
    {
        let (shadow, pullback) = clone_of(tape, this);
        (checked_clone(self), shadow, pullback)
    }

    fn clone_from<M: Mode>(
        &mut self,
        tape: &M,
        (this, original): Assigning<T::Shadow>,
        source: &T,
    ) -> Outcome<(), (), Assigning<T::Shadow>>
    where
        T: Clone,
    {
        self.clone_from(source);
        Original::of(source).confirm_assigned(self);
        let (cell, (shadow, pullback)) = (this.cell(tape), clone_of(tape, original));
        cell.store(tape, shadow);
        ((), (), erased(tape, move |()| (Mut::zero(), pullback.run(cell.take()).0)))
    }
}

#[rules]
impl<T: Mirror + Clone> ToOwnedRules<T> for T {
    fn to_owned<M: Mode>(
        &self,
        tape: &M,
        shadows: (Ref<T::Shadow>,),
    ) -> (T, T::Shadow, Cloned<T::Shadow>) {
        self.__rule1_clone(tape, shadows)
    }
}

type Copying<T, S> = Undone<Vec<T>, Buffer<S>, (Ref<Slice<S>>,)>;

#[rules]
impl<T: Mirror + Clone> ToVecRules<T> for [T] {
    fn to_vec<M: Mode>(
        &self,
        tape: &M,
        (this,): (Ref<Slice<T::Shadow>>,),
    ) -> Copying<T, T::Shadow> {
        let clones = self.to_vec();
        confirm_clones(self, &clones);
        undoable(tape, || (clones, Buffer::new(this.get().duplicate(tape.either()))))
    }

    fn to_owned<M: Mode>(
        &self,
        tape: &M,
        shadows: (Ref<Slice<T::Shadow>>,),
    ) -> Copying<T, T::Shadow> {
        self.__rule1_to_vec(tape, shadows)
    }
}
