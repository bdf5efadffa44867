//! The methods of an `Option` that is borrowed, or that holds a reference or another option.

use super::shadow::{Optional, Wrapped, open, unwrap, wrap};
use crate::engine::{
    Any, Boxed, Buffer, Confirms, Constant, Flag, Function, Maybe, Mirror, Mode, Mut, Pointer,
    Pullback, Ref, Shadow, ShadowOf, Slice, Tape, erased, nothing,
};
use crate::rules::calls::Once;
use crate::rules::cells::{Outcome, View, fill_if, into_cells};
use crate::rules::clone::clone_of;
use crate::rules::conversion::as_ref::{contents, item_of};
use crate::rules::functions::replace_cell;
use crate::rules::lift::{Join, Lift};
use core::ops::{Deref, DerefMut};
use differentiable_macros::rules;

type Holder<T> = Mut<Maybe<ShadowOf<T>>>;
type Inserted<'a, T, S> = Outcome<&'a mut T, Mut<ShadowOf<T>>, (Holder<T>, S)>;

/// Writes `new` to the item's cell, if it is given. The reverse gives its adjoint.
#[inline]
fn fill<S: Shadow>(
    tape: &impl Mode,
    option: Mut<Maybe<S>>,
    new: Option<S>,
) -> (Mut<S>, impl Fn() -> S + Copy) {
    fill_if(tape, option.cell(tape).part(0), new)
}

#[rules]
impl<T: Mirror> OptionMutRules<T> for Option<T> {
    fn take<M: Mode>(
        &mut self,
        tape: &M,
        shadows: (Holder<T>,),
    ) -> Outcome<Option<T>, Maybe<T::Shadow>, (Holder<T>,)> {
        crate::rules::functions::take.__rule(tape, shadows, self)
    }

    fn replace<M: Mode>(
        &mut self,
        tape: &M,
        (this, new): (Holder<T>, T::Shadow),
        value: T,
    ) -> Outcome<Option<T>, Maybe<T::Shadow>, (Holder<T>, T::Shadow)> {
        let (old, back) = replace_cell(tape, this, Maybe(new));
        (self.replace(value), old, erased(tape, move |seed| (Mut::zero(), back(seed).0)))
    }

    fn insert<M: Mode>(
        &mut self,
        tape: &M,
        (this, new): (Holder<T>, T::Shadow),
        value: T,
    ) -> Inserted<'_, T, T::Shadow> {
        let (item, back) = fill(tape, this, Some(new));
        (self.insert(value), item, erased(tape, move |_| (Mut::zero(), back())))
    }

    fn get_or_insert<M: Mode>(
        &mut self,
        tape: &M,
        (this, new): (Holder<T>, T::Shadow),
        value: T,
    ) -> Inserted<'_, T, T::Shadow> {
        let (item, back) = fill(tape, this, self.is_none().then_some(new));
        (self.get_or_insert(value), item, erased(tape, move |_| (Mut::zero(), back())))
    }

    fn get_or_insert_default<M: Mode>(
        &mut self,
        tape: &M,
        (this,): (Holder<T>,),
    ) -> Outcome<&mut T, Mut<T::Shadow>, (Holder<T>,)>
    where
        T: Default,
    {
        let (item, back) = fill(tape, this, self.is_none().then(Shadow::zero));
        (self.get_or_insert_default(), item, into_cells(tape, move |_| back()))
    }

    fn get_or_insert_with<M: Mode, R: Shadow>(
        &mut self,
        tape: &M,
        (this, function): (Holder<T>, Function<(), R>),
        f: impl FnOnce() -> T,
    ) -> Inserted<'_, T, Function<(), R>>
    where
        T::Shadow: Join<R, Joined = T::Shadow>,
    {
        let mut once = Once::new(function);
        let value = self.get_or_insert_with(|| once.call(tape, (), f));
        let (called, (new, call)) = (once.was_called(), once.finish());
        let (item, back) = fill(tape, this, called.then(|| T::Shadow::right(new)));
        (value, item, into_cells(tape, move |_| call(T::Shadow::split(back()).1)))
    }

    fn as_deref<M: Mode>(
        &self,
        tape: &M,
        (this,): (Ref<Maybe<T::Shadow>>,),
    ) -> Outcome<Option<&T::Target>, Maybe<Ref<Target<T>>>, (Ref<Maybe<T::Shadow>>,)>
    where
        T: Deref,
        T::Shadow: Derefs,
    {
        let (shadow, back) = item_of(this).get().shared();
        (self.as_deref(), Maybe(shadow), into_cells(tape, move |Maybe(seed)| back(seed)))
    }

    fn as_deref_mut<M: Mode>(
        &mut self,
        tape: &M,
        (this,): (Holder<T>,),
    ) -> View<Option<&mut T::Target>, Maybe<Mut<Target<T>>>, (Holder<T>,)>
    where
        T: DerefMut,
        T::Shadow: Derefs,
    {
        let shadow = if self.is_some() {
            Derefs::unique(this.cell(tape).part::<T::Shadow>(0), tape)
        } else {
            Mut::zero()
        };
        (self.as_deref_mut(), Maybe(shadow), nothing())
    }
}

type Target<T> = <ShadowOf<T> as Derefs>::Target;

/// The shadow of an owner that derefs to its contents.
pub trait Derefs: Shadow {
    type Target: Shadow;
    /// A reference to the contents, and the reverse of taking it.
    #[allow(clippy::type_complexity)]
    fn shared(self) -> (Ref<Self::Target>, impl Fn(Ref<Self::Target>) + Copy);
    fn unique(cell: crate::engine::Cell<Self>, tape: &Tape) -> Mut<Self::Target>;
}

impl<S: Shadow, Shared: Flag> Derefs for Boxed<S, Shared> {
    type Target = S;
    fn shared(self) -> (Ref<S>, impl Fn(Ref<S>) + Copy) {
        contents(self)
    }
    fn unique(cell: crate::engine::Cell<Self>, tape: &Tape) -> Mut<S> {
        Mut::new(Pointer::follow(cell, true, tape.either()))
    }
}

impl<S: Shadow> Derefs for Buffer<S> {
    type Target = Slice<S>;
    fn shared(self) -> (Ref<Slice<S>>, impl Fn(Ref<Slice<S>>) + Copy) {
        (self.elements().shared(), |_| ())
    }
    fn unique(cell: crate::engine::Cell<Self>, _: &Tape) -> Mut<Slice<S>> {
        Buffer::lend(cell).unique()
    }
}

/// That of a `String`.
impl Derefs for () {
    type Target = ();
    fn shared(self) -> (Ref<()>, impl Fn(Ref<()>) + Copy) {
        (Ref::zero(), |_| ())
    }
    fn unique(_: crate::engine::Cell<()>, _: &Tape) -> Mut<()> {
        Mut::zero()
    }
}

/// The shadow of a reference whose target can be cloned.
pub trait Clones: Shadow {
    type Clone: Lift;
    fn clone_target(self, tape: &impl Mode) -> (Self::Clone, impl Fn(Self::Clone) -> Self + Copy);
}

impl<S: Lift> Clones for Ref<S> {
    type Clone = S;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone_target(self, tape: &impl Mode) -> (S, impl Fn(S) -> Self + Copy) {
        let (shadow, pullback) = clone_of(tape, self);
        (shadow, move |seed| pullback.run(seed).0)
    }
}

impl<Why: Copy + 'static> Clones for Constant<Why> {
    type Clone = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone_target(self, _: &impl Mode) -> (Self, impl Fn(Self) -> Self + Copy) {
        (self, |seed| seed)
    }
}

type Cloning<V, O> = Outcome<V, Wrapped<<<O as Optional>::Item as Clones>::Clone>, (Any<O>,)>;

#[inline]
fn cloning<T, O: Optional<Item: Clones>>(
    tape: &impl Mode,
    this: Any<O>,
    value: Option<T>,
) -> Cloning<Option<T>, O> {
    let (item, opened) = open(tape, this);
    // The shadow of a `None` may still point at what it once held.
    let (shadow, back) = if value.is_some() { item } else { Shadow::zero() }.clone_target(tape);
    (value, wrap(shadow), erased(tape, move |seed| opened.run(back(unwrap(seed)))))
}

#[rules]
impl<T> OptionRefRules<T> for Option<&T> {
    fn copied<M: Mode, O: Optional<Item: Clones>>(
        self,
        tape: &M,
        (this,): (Any<O>,),
    ) -> Cloning<Option<T>, O>
    where
        T: Copy,
    {
        cloning(tape, this, self.copied())
    }

    fn cloned<M: Mode, O: Optional<Item: Clones>>(
        self,
        tape: &M,
        (this,): (Any<O>,),
    ) -> Cloning<Option<T>, O>
    where
        T: Clone,
        <O::Item as Clones>::Clone: Confirms<T>,
    {
        let clone = self.cloned();
        if let Some(original) = self.map(<O::Item as Clones>::Clone::original) {
            <O::Item as Clones>::Clone::confirm_all(original, clone.as_slice());
        }
        cloning(tape, this, clone)
    }
}

#[rules]
impl<T> NestedOptionRules<T> for Option<Option<T>> {
    fn flatten<M: Mode, O: Optional>(
        self,
        tape: &M,
        (this,): (Any<O>,),
    ) -> (Option<T>, O::Item, super::shadow::Opened<O>) {
        let (item, opened) = open(tape, this);
        (self.flatten(), item, opened)
    }
}
