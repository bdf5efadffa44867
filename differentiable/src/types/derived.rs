//! What only `#[derive(Differentiable)]` needs. Nothing here is public API.

pub use crate::engine::differentiable::{Advance, Inline};
pub use crate::engine::tangent::{Combine, Shape, take_shape};
pub use alloc::{boxed::Box, vec::Vec};

use crate::engine::{Contents, Field, Maybe, Mirror, NIL, Nil, Peel, Shadow, Tape, key};
use crate::{Differentiable, Tangent};
use core::{convert::Infallible, marker::PhantomData, ops::Deref, panic::RefUnwindSafe};

/// A field's tangent is boxed, because it would otherwise contain itself.
pub struct InBox;
/// As [`InBox`], for an `Option`: the box goes inside it.
pub struct InOptionalBox;

/// `<Probe<T>>::IS_DIFFERENTIABLE` answers for a type without generic parameters: the inherent
/// constant wins where it exists, and that of [`ProbeFallback`] is found otherwise.
pub struct Probe<T: ?Sized>(PhantomData<T>);

impl<T: Differentiable + ?Sized> Probe<T> {
    pub const IS_DIFFERENTIABLE: bool = true;
}

impl<T: RefUnwindSafe + ?Sized> Probe<T> {
    pub const CONTENTS: Contents = Contents::PLAIN;
}

pub trait ProbeFallback {
    /// What a field is taken to hold if its type cannot be asked without a cycle.
    const CONTENTS: Contents = Contents::CELL.shared().and(Contents::OPAQUE);
    const IS_DIFFERENTIABLE: bool = false;
}
impl<T: ?Sized> ProbeFallback for Probe<T> {}

/// Its constants say in the same way what `T`'s impls could write to, without a call in the source.
pub struct Implicit<T: ?Sized>(PhantomData<T>);

#[expect(drop_bounds, reason = "the question is about the impl")]
impl<T: Drop + ?Sized> Implicit<T> {
    pub const DROP: Contents = Contents::ALIAS;
}

impl<T: Iterator + ?Sized> Implicit<T> {
    pub const NEXT: Contents = Contents::ALIAS;
}

impl<T: Deref + ?Sized> Implicit<T> {
    pub const DEREF: Contents = Contents::CELL;
}

pub trait ImplicitFallback {
    const DROP: Contents = Contents::PLAIN;
    const NEXT: Contents = Contents::PLAIN;
    const DEREF: Contents = Contents::PLAIN;
}
impl<T: ?Sized> ImplicitFallback for Implicit<T> {}

/// Asks whether what `T` derefs to has a field of this name, with the shadow `S`.
pub struct InTarget<T: ?Sized, const NAME: u64, S>(PhantomData<(S, T)>);

impl<T: ?Sized, const NAME: u64, S> InTarget<T, NAME, S> {
    pub const NEW: Self = Self(PhantomData);
}

impl<T: ?Sized, const NAME: u64, S> InTarget<T, NAME, S>
where
    T: Deref<Target: Mirror<Shadow: Peel<Core: Field<{ key("") }, NAME, S>>>>,
{
    pub fn has_this(&self) -> PhantomData<S> {
        PhantomData
    }
    /// For an `S` that is left to inference.
    pub fn has_any(&self) -> PhantomData<S> {
        PhantomData
    }
}

pub trait NotInTarget {
    fn has_this(&self) -> PhantomData<()> {
        PhantomData
    }
}
impl<T: ?Sized, const NAME: u64, S> NotInTarget for InTarget<T, NAME, S> {}

pub trait NoneInTarget {
    fn has_any(&self) -> PhantomData<()> {
        PhantomData
    }
}
impl<T: ?Sized, const NAME: u64> NoneInTarget for InTarget<T, NAME, ()> {}

/// The tangent of a field's type.
pub type TangentOf<T, const DIFFERENTIABLE: bool = true> = <T as Part<DIFFERENTIABLE>>::Tangent;

/// [`Differentiable`], as the derive uses it for a field. A type that lacks it passes for a
/// constant, so that the derive reports it once, and rustc does not at every use.
pub trait Part<const DIFFERENTIABLE: bool, Storage = Inline> {
    type Shadow: Shadow;
    type Tangent: Tangent;
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::Tangent;
    fn clear_tangent(this: &Self, tangent: &mut Self::Tangent);
    fn new_shadow(this: &Self, tape: &Tape, frozen: bool) -> Self::Shadow;
    fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::Tangent);
    fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::Tangent);
}

impl<T: ?Sized> Part<false> for T {
    type Shadow = Nil;
    type Tangent = ();
    fn tangent_like<const ZERO: bool>(_: &Self) {}
    fn clear_tangent(_: &Self, (): &mut ()) {}
    fn new_shadow(_: &Self, _: &Tape, _: bool) -> Nil {
        NIL
    }
    fn seed_shadow(_: &mut Nil, (): &()) {}
    fn read_shadow(_: &Nil, (): &mut ()) {}
}

macro_rules! whole_parts {
    ($($storage:ty => $tangent:ty;)*) => {$(
        impl<T: Differentiable + ?Sized> Part<true, $storage> for T {
            type Shadow = T::Shadow;
            type Tangent = $tangent;
            #[inline]
            fn tangent_like<const ZERO: bool>(this: &Self) -> Self::Tangent {
                <T as Differentiable>::tangent_like::<ZERO>(this).into()
            }
            #[inline]
            fn clear_tangent(this: &Self, tangent: &mut Self::Tangent) {
                <T as Differentiable>::clear_tangent(this, tangent);
            }
            #[inline]
            fn new_shadow(this: &Self, tape: &Tape, frozen: bool) -> T::Shadow {
                <T as Differentiable>::new_shadow(this, tape, frozen)
            }
            #[inline]
            fn seed_shadow(shadow: &mut T::Shadow, tangent: &Self::Tangent) {
                <T as Differentiable>::seed_shadow(shadow, tangent);
            }
            #[inline]
            fn read_shadow(shadow: &T::Shadow, tangent: &mut Self::Tangent) {
                <T as Differentiable>::read_shadow(shadow, tangent);
            }
        }
    )*};
}
whole_parts! {
    Inline => T::TangentVector;
    InBox => Box<T::TangentVector>;
}

impl<T: Differentiable> Part<true, InOptionalBox> for Option<T> {
    type Shadow = Maybe<T::Shadow>;
    type Tangent = Option<Box<T::TangentVector>>;
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::Tangent {
        Differentiable::tangent_like::<ZERO>(this).map(Box::new)
    }
    #[inline]
    fn clear_tangent(this: &Self, tangent: &mut Self::Tangent) {
        match (this, tangent) {
            (Some(value), Some(tangent)) => <T as Differentiable>::clear_tangent(value, tangent),
            (_, tangent) => *tangent = this.zero_tangent().map(Box::new),
        }
    }
    fn new_shadow(this: &Self, tape: &Tape, frozen: bool) -> Maybe<T::Shadow> {
        Differentiable::new_shadow(this, tape, frozen)
    }
    fn seed_shadow(shadow: &mut Maybe<T::Shadow>, tangent: &Self::Tangent) {
        if let Some(tangent) = tangent {
            <T as Differentiable>::seed_shadow(&mut shadow.0, tangent);
        }
    }
    fn read_shadow(shadow: &Maybe<T::Shadow>, tangent: &mut Self::Tangent) {
        if let Some(tangent) = tangent {
            <T as Differentiable>::read_shadow(&shadow.0, tangent);
        }
    }
}

/// Stands in a tangent's definition for a type whose tangent is `D`. It has no values.
pub struct Along<D>(Infallible, PhantomData<D>);
crate::engine::always_copy!([D] Along<D>);

impl<D> Mirror for Along<D> {
    type Shadow = ();
}

impl<D: Tangent> Differentiable for Along<D> {
    type TangentVector = D;
    fn tangent_like<const ZERO: bool>(this: &Self) -> D {
        match this.0 {}
    }
    fn new_shadow(&self, _: &Tape, _: bool) {}
    fn seed_shadow((): &mut (), _: &D) {}
    fn read_shadow((): &(), _: &mut D) {}
}
