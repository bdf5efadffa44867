//! `as_ref` and `as_mut`, on anything.

use crate::engine::{
    Boxed, ByMut, ByRef, Flag, Found, Maybe, Mirror, Mode, Mut, Pointer, Ref, Shadow, Slice,
    erased, nothing,
};
use crate::rules::cells::{Outcome, View, into_cells, readable};
use alloc::{boxed::Box, rc::Rc, sync::Arc};

/// A marker is looked up behind every pointer, so that of `Box::as_ref` has to be on the contents.
/// One marker then has to serve every `as_ref`, as two would be ambiguous.
pub trait AsRefMarkers {
    fn __has1_as_ref(&self) -> Found<ByRef> {
        Found::NEW
    }
    fn __has1_as_mut(&self) -> Found<ByMut> {
        Found::NEW
    }
}
impl<T: Mirror + ?Sized> AsRefMarkers for T {}

pub trait AsRefRule: Mirror {
    type Value<'a>
    where
        Self: 'a;
    type Lent: Shadow;
    fn __rule1_as_ref(
        &self,
        tape: &impl Mode,
        shadows: (Ref<Self::Shadow>,),
    ) -> Outcome<Self::Value<'_>, Self::Lent, (Ref<Self::Shadow>,)>;
}

pub trait AsMutRule: Mirror {
    type Value<'a>
    where
        Self: 'a;
    type Lent: Shadow;
    fn __rule1_as_mut(
        &mut self,
        tape: &impl Mode,
        shadows: (Mut<Self::Shadow>,),
    ) -> View<Self::Value<'_>, Self::Lent, (Mut<Self::Shadow>,)>;
}

/// A reference to a box's contents, and the reverse of taking it.
#[inline]
pub(crate) fn contents<S: Shadow, Shared: Flag>(
    boxed: Boxed<S, Shared>,
) -> (Ref<S>, impl Fn(Ref<S>) + Copy) {
    let address = boxed.0;
    let back = move |seed: Ref<S>| {
        if S::Small::SET && !address.is_null() {
            address.cell().add(seed.floats());
        }
    };
    (Ref::new(|| boxed.get(), || S::shared_address(address)), back)
}

macro_rules! pointers_as_ref {
    ($($pointer:ident),*) => {$(
        impl<T: Mirror + ?Sized> AsRefRule for $pointer<T> {
            type Value<'a> = &'a T where Self: 'a;
            type Lent = Ref<T::Shadow>;
            #[inline]
            fn __rule1_as_ref(&self, tape: &impl Mode, (this,): (Ref<Self::Shadow>,)) -> Outcome<&T, Self::Lent, (Ref<Self::Shadow>,)> {
                let (shadow, back) = contents(this.get());
                (self, shadow, into_cells(tape, back))
            }
        }
    )*};
}
pointers_as_ref!(Box, Rc, Arc);

impl<T: Mirror + ?Sized> AsMutRule for Box<T> {
    type Value<'a>
        = &'a mut T
    where
        Self: 'a;
    type Lent = Mut<T::Shadow>;
    #[inline]
    fn __rule1_as_mut(
        &mut self,
        tape: &impl Mode,
        (this,): (Mut<Self::Shadow>,),
    ) -> View<&mut T, Self::Lent, (Mut<Self::Shadow>,)> {
        (self, Mut::new(Pointer::follow(this.cell(tape), true, tape)), nothing())
    }
}

impl<T: Mirror> AsRefRule for [T] {
    type Value<'a>
        = &'a [T]
    where
        T: 'a;
    type Lent = Ref<Slice<T::Shadow>>;
    #[inline]
    fn __rule1_as_ref(
        &self,
        tape: &impl Mode,
        (this,): (Self::Lent,),
    ) -> Outcome<&[T], Self::Lent, (Self::Lent,)> {
        (self, readable(tape, this, self.len()).shared(), erased(tape, |_| Shadow::zero()))
    }
}

impl<T: Mirror> AsMutRule for [T] {
    type Value<'a>
        = &'a mut [T]
    where
        T: 'a;
    type Lent = Mut<Slice<T::Shadow>>;
    #[inline]
    fn __rule1_as_mut(
        &mut self,
        _: &impl Mode,
        (this,): (Self::Lent,),
    ) -> View<&mut [T], Self::Lent, (Self::Lent,)> {
        (self, this, nothing())
    }
}

/// `Maybe` is transparent, so a reference to it serves as one to its item.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn item_of<S: Shadow>(option: Ref<Maybe<S>>) -> Ref<S> {
    Ref::new(
        || option.floats().0,
        || option.address.get().expect("`Maybe` is as small as its item"),
    )
}

macro_rules! options_as_ref {
    ($([$($generics:tt)*] $type:ty => $shared:ty, $unique:ty;)*) => {$(
        impl<T: Mirror, $($generics)*> AsRefRule for $type {
            type Value<'a> = $shared where Self: 'a;
            type Lent = Maybe<Ref<T::Shadow>>;
            #[inline]
            fn __rule1_as_ref(&self, tape: &impl Mode, (this,): (Ref<Self::Shadow>,)) -> Outcome<Self::Value<'_>, Self::Lent, (Ref<Self::Shadow>,)> {
                let back = |Maybe(seed): Self::Lent| (Ref::zero().add(Maybe(seed.floats())),);
                (self.as_ref(), Maybe(item_of(this)), erased(tape, back))
            }
        }

        impl<T: Mirror, $($generics)*> AsMutRule for $type {
            type Value<'a> = $unique where Self: 'a;
            type Lent = Maybe<Mut<T::Shadow>>;
            #[inline]
            fn __rule1_as_mut(&mut self, _: &impl Mode, (this,): (Mut<Self::Shadow>,)) -> View<Self::Value<'_>, Self::Lent, (Mut<Self::Shadow>,)> {
                (self.as_mut(), Maybe(Mut::new(this.0)), nothing())
            }
        }
    )*};
}
options_as_ref! {
    [] Option<T> => Option<&'a T>, Option<&'a mut T>;
    [E] Result<T, E> => Result<&'a T, &'a E>, Result<&'a mut T, &'a mut E>;
}

/// Text has no derivative, but it has the marker.
pub trait TextAsRef {
    fn __rule1_as_ref<U: ?Sized>(
        &self,
        _: &impl Mode,
        _: (crate::engine::Nil,),
    ) -> View<&U, crate::engine::Nil, (crate::engine::Nil,)>
    where
        Self: AsRef<U>,
    {
        (self.as_ref(), Shadow::zero(), nothing())
    }
}
impl TextAsRef for str {}
