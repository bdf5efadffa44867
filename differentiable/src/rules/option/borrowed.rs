//! The methods of an `Option` or a `Result` that is borrowed, or that holds a reference.

use super::shadow::{Optional, Wrapped, open, unwrap, wrap};
use crate::engine::{
    Any, Boxed, Buffer, Cell, Confirms, Constant, Erased, Flag, Maybe, Mirror, Mode, Mut, Nothing,
    Pointer, Pullback, Ref, Reference, Shadow, ShadowOf, Slice, Tape, erased, nothing,
};
use crate::rules::cells::{Outcome, into_cells};
use crate::rules::clone::clone_of;
use crate::rules::conversion::as_ref::{contents, item_of};
use crate::rules::lift::Lift;
use core::ops::{Deref, DerefMut};
use differentiable_macros::rules;

/// The methods that both have.
macro_rules! borrowing {
    ($rules:ident $copies:ident for $of:ident $($error:ident)?; $($own:tt)*) => {
        #[rules]
        impl<T: Mirror $(, $error)?> $rules<T $(, $error)?> for $of<T $(, $error)?> {
            #[primitive(this => Erased as Maybe<Ref<Target<T>>>)]
            fn as_deref(&self) -> $of<&T::Target $(, &$error)?> where T: Deref, T::Shadow: Derefs {
                let (shadow, back) = item_of(this).get().shared();
                (self.as_deref(), Maybe(shadow), into_cells(tape, move |Maybe(seed)| back(seed)))
            }

            #[primitive(this => Nothing as Maybe<Mut<Target<T>>>)]
            fn as_deref_mut(&mut self) -> $of<&mut T::Target $(, &mut $error)?> where T: DerefMut, T::Shadow: Derefs {
                let shadow = self.iter().next().map(|_| Derefs::unique(this.cell(tape).part::<T::Shadow>(0), tape));
                (self.as_deref_mut(), Maybe(shadow.unwrap_or_else(Mut::zero)), nothing())
            }

            $($own)*
        }

        #[rules]
        impl<R: Reference + Deref<Target = T>, T $(, $error)?> $copies<T $(, $error)?> for $of<R $(, $error)?> {
            fn copied<M: Mode, O: Optional<Item: Clones>>(self, tape: &M, (this,): (Any<O>,)) -> Cloning<$of<T $(, $error)?>, O> where T: Copy {
                cloning(tape, this, self.iter().len(), self.map(|item| *item))
            }

            fn cloned<M: Mode, O: Optional<Item: Clones<Clone: Confirms<T>>>>(self, tape: &M, (this,): (Any<O>,)) -> Cloning<$of<T $(, $error)?>, O> where T: Clone {
                cloning(tape, this, self.iter().len(), self.map(|item| {
                    let clone: T = T::clone(&item);
                    <O::Item as Clones>::Clone::confirm_all(<O::Item as Clones>::Clone::original(&item), core::slice::from_ref(&clone));
                    clone
                }))
            }
        }
    };
}
borrowing!(BorrowedResult ResultCopies for Result E;);
borrowing! {
    BorrowedOption OptionCopies for Option;

    #[primitive(this => Erased)]
    fn take(&mut self) -> Option<T> {
        crate::rules::functions::take.__rule(tape, (this,), self)
    }

    fn take_if(&mut self, test: impl FnOnce(&mut T) -> bool) -> Option<T> {
        if test(self.as_mut()?) { self.take() } else { None }
    }

    fn replace(&mut self, value: T) -> Option<T> {
        core::mem::replace(self, Some(value))
    }

    fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        self.as_mut().unwrap()
    }

    fn get_or_insert(&mut self, value: T) -> &mut T {
        if self.is_none() { self.insert(value) } else { self.as_mut().unwrap() }
    }

    fn get_or_insert_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        if self.is_none() { self.insert(make()) } else { self.as_mut().unwrap() }
    }

    fn get_or_insert_default(&mut self) -> &mut T where T: Default {
        if self.is_none() { self.insert(T::default()) } else { self.as_mut().unwrap() }
    }

    #[primitive(this => Erased)]
    fn as_slice(&self) -> &[T] {
        let cell: Cell<Maybe<T::Shadow>> = tape.cell(this.get());
        let cells = Slice::new(cell.part(0), self.iter().len(), false);
        (self.as_slice(), cells.shared(), erased(tape, move |_| (this.add(cell.take()),)))
    }

    #[primitive(this => Nothing)]
    fn as_mut_slice(&mut self) -> &mut [T] {
        let cells = Slice::new(this.cell(tape).part(0), self.iter().len(), false);
        (self.as_mut_slice(), cells.unique(), nothing())
    }
}

type Target<T> = <ShadowOf<T> as Derefs>::Target;

/// The shadow of an owner that derefs to its contents.
pub trait Derefs: Shadow {
    type Target: Shadow;
    /// A reference to the contents, and the reverse of taking it.
    #[allow(clippy::type_complexity)]
    fn shared(self) -> (Ref<Self::Target>, impl Fn(Ref<Self::Target>) + Copy);
    fn unique(cell: Cell<Self>, tape: &Tape) -> Mut<Self::Target>;
}

impl<S: Shadow, Shared: Flag> Derefs for Boxed<S, Shared> {
    type Target = S;
    fn shared(self) -> (Ref<S>, impl Fn(Ref<S>) + Copy) {
        contents(self)
    }
    fn unique(cell: Cell<Self>, tape: &Tape) -> Mut<S> {
        Mut::new(Pointer::follow(cell, true, tape.either()))
    }
}

impl<S: Shadow> Derefs for Buffer<S> {
    type Target = Slice<S>;
    fn shared(self) -> (Ref<Slice<S>>, impl Fn(Ref<Slice<S>>) + Copy) {
        (self.elements().shared(), |_| ())
    }
    fn unique(cell: Cell<Self>, _: &Tape) -> Mut<Slice<S>> {
        Buffer::lend(cell).unique()
    }
}

/// That of a `String`.
impl Derefs for () {
    type Target = ();
    fn shared(self) -> (Ref<()>, impl Fn(Ref<()>) + Copy) {
        (Ref::zero(), |_| ())
    }
    fn unique(_: Cell<()>, _: &Tape) -> Mut<()> {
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

impl<S: Lift> Clones for Mut<S> {
    type Clone = S;
    fn clone_target(self, tape: &impl Mode) -> (S, impl Fn(S) -> Self + Copy) {
        let cell: Cell<S> = if self.0.is_null() { tape.sink(1) } else { self.0.cell() };
        let (shadow, pullback) = clone_of(tape, Ref::to(cell, tape));
        (shadow, move |seed| {
            cell.add(pullback.run(seed).0.floats());
            Self::zero()
        })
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

/// `items` is 1 if there is one.
#[inline]
fn cloning<V, O: Optional<Item: Clones>>(
    tape: &impl Mode,
    this: Any<O>,
    items: usize,
    value: V,
) -> Cloning<V, O> {
    let (item, opened) = open(tape, this);
    // The shadow of a `None` may still point at what it once held.
    let (shadow, back) = if items == 1 { item } else { Shadow::zero() }.clone_target(tape);
    (value, wrap(shadow), erased(tape, move |seed| opened.run(back(unwrap(seed)))))
}
