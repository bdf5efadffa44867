//! Trait objects, whose shadows have a type that only the object's own methods know.

use crate::runtime::{
    Address, Boxed, Either, Flag, Lens, Live, Mode, Mut, No, Place, Pointed, Reach, Ref, Shadow,
    Spilled, Start, Terminal, Unsize, Yes,
};

/// The shadow of a `dyn Trait`. It exists only behind a pointer, whose address it is.
#[derive(Clone, Copy)]
pub struct Object(Address);

impl Shadow for Object {
    type Small = No;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    fn zero() -> Self {
        Self(Address::NULL)
    }
    fn duplicate(self, _: &Either) -> Self {
        assert!(
            self.0.is_null(),
            "cannot differentiate the clone of a trait object: share it with an `Rc`"
        );
        self
    }
    fn settle(self, _: &crate::runtime::Tape) -> Address {
        self.0
    }
    fn fetch(address: Address) -> Self {
        Self(address)
    }
    fn nowhere(_: &crate::runtime::Tape) -> Address {
        Address::NULL
    }
}
impl Live for Object {}

/// The shadow of a trait method's `&self` or `&mut self`: the address of the innermost shadow,
/// whatever its type. A trait's derivatives take this, so that the trait stays dyn-compatible.
#[derive(Clone, Copy)]
pub struct Receiver(Address);

impl Shadow for Receiver {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    #[inline(always)]
    fn zero() -> Self {
        Self(Address::NULL)
    }
}

impl Receiver {
    /// The receiver in a default method, where its type is not known either.
    #[inline(always)]
    pub fn object(self) -> Mut<Object> {
        Mut::new(self.0)
    }

    /// The receiver in an impl. Through it the adjoint goes straight to cells.
    #[inline(always)]
    pub fn typed<S: Shadow>(self, tape: &impl Mode) -> Mut<S> {
        Mut::new(if self.0.is_null() { S::zero().settle(tape) } else { self.0 })
    }
}

impl<L: Lens<Target = S>, S: Shadow> Reach<L, Receiver, Receiver, Start> for S {
    type Record = Pointed<Spilled<L>, Receiver>;
    #[inline(always)]
    fn reach(tape: &impl Mode, place: Place<L>) -> (Receiver, Self::Record) {
        let place = place.spill(tape);
        let address = if S::INERT {
            Address::NULL
        } else {
            S::innermost(place.address(), L::Writable::SET, tape)
        };
        (Receiver(address), Pointed::new(&place))
    }
}

/// Unsizing a pointer to a trait object.
macro_rules! objects {
    ($([$($generics:tt)*] $from:ty => $to:ty, $wrap:expr;)*) => {$(
        impl<L: Lens<Target = Self>, S: Terminal, $($generics)*> Reach<L, $to, Unsize<Object>, Start> for $from {
            type Record = Pointed<Spilled<L>, $to>;
            #[inline(always)]
            fn reach(tape: &impl Mode, place: Place<L>) -> ($to, Self::Record) {
                let place = place.spill(tape);
                ($wrap(Self::innermost(place.address(), true, tape)), Pointed::new(&place))
            }
        }
    )*};
}
objects! {
    [] Ref<S> => Ref<Object>, |address| Ref::new(Object::zero, || address);
    [] Mut<S> => Ref<Object>, |address| Ref::new(Object::zero, || address);
    [] Mut<S> => Mut<Object>, Mut::new;
    [Shared: Flag] Boxed<S, Shared> => Boxed<Object, Shared>, Boxed::new;
}
