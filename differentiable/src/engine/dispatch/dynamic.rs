//! Trait objects, whose shadows have a type that only the object's own methods know.

use crate::engine::{
    Address, Behind, Boxed, Cell, Contents, Cut, Deferred, Either, Flag, Interior, Lend, Lens,
    Live, Mode, Mut, No, Place, Pointed, Reach, Ref, Reflow, Shadow, Spilled, Start, Tape,
    Terminal, Unsize, Whole, Yes, deref, lend, read, reflowed, root,
};
use core::any::TypeId;

use core::marker::PhantomData;

/// The `len` of the address of an object that began as a constant. It leads to a [`Vacancy`].
const UNTRACKED: usize = usize::MAX;

/// The null address of a receiver that has no cells in which a change could be kept for its next use.
const FORGETFUL: Address = Address { len: UNTRACKED - 1, ..Address::NULL };

/// Where the first of the object's own methods puts the address of its shadow.
type Vacancy = Boxed<()>;

/// The shadow of a `dyn Trait`. It exists only behind a pointer, whose address it is.
#[derive(Clone, Copy)]
pub struct Object(Address);

impl Shadow for Object {
    type Small = No;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const SIZED: bool = false;
    const CONTENTS: Contents = Contents::OPAQUE;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self(Address::NULL)
    }
    fn duplicate(self, tape: &Either) -> Self {
        tape.note_entangled();
        if self.0.len == UNTRACKED && self.0.cell::<Vacancy>().get().0.is_null() {
            return Self::zero();
        }
        assert!(
            self.0.is_null() || tape.is_isolating(),
            "cannot differentiate the clone of a trait object: share it with an `Rc`"
        );
        self
    }
    /// A constant object has no cells, but a `&mut` to it must not be null.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn settle(self, tape: &Tape) -> Address {
        if self.0.is_null() {
            Address { len: UNTRACKED, ..tape.cell(Vacancy::zero()).into() }
        } else {
            self.0
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fetch(address: Address) -> Self {
        Self(address)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nowhere<M: Mode>(_: &M) -> Address {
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self(Address::NULL)
    }
}

impl Receiver {
    /// The shadow of `self` in a method's body: a borrow of an `S`, which in a default method is
    /// an [`Object`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn typed<S: Lend<Behind<Whole<Mut<S>>, Mut<S>>, How>, How>(
        self,
        tape: &impl Mode,
        how: How,
    ) -> (S::Lent, Received<S, S::Record>) {
        let is_constant: bool = self.0.is_null() || self.0.len == UNTRACKED;
        let (own, pointers) = match (is_constant, S::POINTERS) {
            (true, _) => (self.vacant::<S>(tape, !S::Lent::BORROWED), Deferred::NONE),
            (_, true) => tape.collect(|| S::around(self.0, tape.either())),
            (_, false) => (self.0, Deferred::NONE),
        };
        let (lent, record) = lend(tape, deref(tape, root(&mut Mut::<S>::new(own))), how);
        let is_rebuilt: bool =
            !is_constant && own.start.address() != self.0.start.address() && !S::Lent::BORROWED;
        let rebuilt = is_rebuilt.then_some((own, self.0));
        (lent, Received { record, pointers, rebuilt, shadow: PhantomData })
    }

    /// The shadow of a receiver that began as a constant. An object keeps it for its next call.
    fn vacant<S: Shadow>(self, tape: &Tape, may_change: bool) -> Address {
        let is_object: bool = TypeId::of::<S>() == TypeId::of::<Object>();
        if self.0.is_null() {
            let own: Address = S::zero().settle(tape);
            if is_object {
                // A default method leaves the decision to the methods that it calls.
                own.cell::<Vacancy>().set(Boxed::new(self.0));
            } else {
                assert!(
                    S::INERT || !may_change || self.0.len != FORGETFUL.len,
                    "cannot differentiate a trait's `&mut self` method on a value that has no derivative: \
                    derive `Differentiable` for the type that holds it, list it in `wrt`, or bind it with `let mut`"
                );
            }
            return own;
        }
        if is_object {
            return self.0;
        }
        let vacancy: Cell<Vacancy> = self.0.cell();
        if vacancy.get().0.len == FORGETFUL.len {
            return Self(FORGETFUL).vacant::<S>(tape, may_change);
        }
        if vacancy.get().0.is_null() {
            vacancy.set(Boxed::new(S::zero().settle(tape)));
        }
        vacancy.get().0
    }
}

/// The record of [`Receiver::typed`].
#[derive(Clone, Copy)]
pub struct Received<S, Record> {
    record: Record,
    pointers: Deferred,
    /// If `*self` is a pointer that may be assigned to: its shadow, which is a copy, and what it led to.
    rebuilt: Option<(Address, Address)>,
    shadow: PhantomData<S>,
}

impl<S: Shadow, Record: Reflow> Received<S, Record> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn back(self, adjoint: Record::Seed) -> Receiver {
        reflowed(self.record, adjoint);
        if S::POINTERS {
            self.pointers.run();
        }
        Receiver::zero()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn confirm_kept(self, tape: &impl Mode) {
        assert!(
            self.rebuilt.is_none_or(|(own, led_to)| S::innermost(own, false, tape).start.address()
                == led_to.start.address()),
            "cannot differentiate a trait's method that replaces the pointer in `*self`: change what it points at"
        );
    }
}

impl<L: Lens<Target = S>, S: Shadow> Reach<L, Receiver, Receiver, Start> for S {
    type Record = Pointed<Spilled<L>, Receiver>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reach(tape: &impl Mode, place: Place<L>) -> (Receiver, Self::Record) {
        let place = place.spill(tape);
        let address = if TypeId::of::<S>() == TypeId::of::<Cut>() {
            Address::NULL
        } else if S::INERT {
            FORGETFUL
        } else {
            S::innermost(place.address(), L::Writable::SET, tape)
        };
        (Receiver(address), Pointed::new(&place))
    }
}

/// Unsizing a pointer to a `RefCell`. The address of its contents' shadow serves as the object's.
impl<L: Lens<Target = Self>, S: Terminal, Shared: Flag>
    Reach<L, Boxed<Interior<Object>, Shared>, Unsize<Object>, Start>
    for Boxed<Interior<S>, Shared>
{
    type Record = Pointed<L, Boxed<Interior<Object>, Shared>>;
    #[inline]
    fn reach(tape: &impl Mode, place: Place<L>) -> (Boxed<Interior<Object>, Shared>, Self::Record) {
        let Interior(contents) = read(tape, place).0.get();
        (Boxed::new(tape.cell(Interior::<Object>(contents.part(0)))), Pointed::new(&place))
    }
}

/// Unsizing a pointer to a trait object.
macro_rules! objects {
    ($([$($generics:tt)*] $from:ty => $to:ty, $wrap:expr;)*) => {$(
        impl<L: Lens<Target = Self>, S: Terminal, $($generics)*> Reach<L, $to, Unsize<Object>, Start> for $from {
            type Record = Pointed<Spilled<L>, $to>;
            #[cfg_attr(not(debug_assertions), inline(always))]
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
