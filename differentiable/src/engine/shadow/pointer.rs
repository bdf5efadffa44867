//! The shadows of references and smart pointers.
//!
//! A null pointer stands for a constant. It gets cells when it is first followed, so that any
//! constant, of any size, becomes a shadow in O(1).

use super::{Address, Cell, Constant, Contents, Inert, Live, Nil, ReadOnly, Shadow};
use crate::engine::Collector;
use crate::engine::{And, Either, Flag, Mode, No, Not, Tape, When, Yes, defer};
use core::marker::PhantomData;
use core::mem::offset_of;

pub trait Pointer: Shadow {
    type Pointee: Shadow;
    /// Whether the pointee's shadow is inside this one, at `INLINE_OFFSET`.
    type Inline: Flag;
    type Writable: Flag;
    const INLINE_OFFSET: usize = 0;

    /// Where the pointer in `cell` leads. `writable` says whether `cell` itself may be changed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(cell: Cell<Self>, _writable: bool, _tape: &impl Mode) -> Address {
        cell.part::<Self::Pointee>(Self::INLINE_OFFSET).into()
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn innermost<P: Pointer>(address: Address, writable: bool, tape: &Tape) -> Address {
    let pointee = P::follow(address.cell(), writable, tape.either());
    P::Pointee::innermost(pointee, writable && P::Writable::SET, tape)
}

/// The address of a duplicate of the shadow at `address`.
pub(super) fn duplicate_pointee<S: Shadow>(address: Address, tape: &Either) -> Address {
    if address.is_null() {
        return address;
    }
    let copy = S::fetch(address).duplicate(tape).settle(tape);
    if S::Floats::SET {
        let (from, to) = (address.cell::<S>(), copy.cell::<S>());
        defer(tape, move || from.add(to.take()));
    }
    copy
}

/// The shadow of a `&T`. What is borrowed cannot change, so a small shadow is simply copied, and
/// its adjoint stays in registers.
#[derive(Clone, Copy)]
pub struct Ref<S: Shadow> {
    pub(crate) copy: When<S::Small, S>,
    pub(crate) address: When<Not<S::Small>, Address>,
}

impl<S: Shadow> Ref<S> {
    /// Only one of the two closures runs.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(copy: impl FnOnce() -> S, address: impl FnOnce() -> Address) -> Self {
        Self { copy: When::new(copy), address: When::new(address) }
    }

    /// A reference to a small shadow, or to the one at `address`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn of(copy: S, address: Address) -> Self {
        Self { copy: When::of(copy), address: When::of(address) }
    }

    /// A reference to what is in `cell`. The reverse is [`Cell::add`] of [`Ref::floats`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn to(cell: Cell<S>, tape: &impl crate::engine::Mode) -> Self {
        Self::of(if S::Small::SET { cell.load(tape) } else { S::zero() }, cell.into())
    }

    /// The shadow of what is borrowed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(self) -> S {
        if S::Small::SET {
            return self.copy.value();
        }
        let address: Address = self.address.value();
        if S::SIZED && address.is_null() { S::zero() } else { S::fetch(address) }
    }

    /// On the way back, the part of the adjoint that was not added to cells.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn floats(self) -> S {
        if S::Small::SET { self.copy.value() } else { S::zero() }
    }

    /// The reverse of [`Ref::get`]: adds `adjoint` to the cell, or returns it as this reference's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn add(self, adjoint: S) -> Self {
        if !S::Small::SET && !self.address.value().is_null() {
            self.address.value().cell().add(adjoint);
        }
        Self::of(adjoint, Address::NULL)
    }
}

impl<S: Shadow> Shadow for Ref<S> {
    type Small = Yes;
    type Floats = And<S::Small, S::Floats>;
    type Real = No;
    const POINTERS: bool = !S::Small::SET || S::POINTERS;
    const BORROWED: bool = true;
    const CONTENTS: Contents = S::CONTENTS.shared();
    const INERT: bool = S::INERT;
    /// What changes behind it has an owner that is visited, unless it is a closure's, which its type shows.
    fn relocate(self, collector: &mut Collector) -> Self {
        collector.require_old(self.address.get().unwrap_or(Address::NULL).start);
        collector.require_unmoved(|| self.floats());
        self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self::of(S::zero(), Address::NULL)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate(&mut self, other: Self) {
        if Self::Floats::SET
            && let Some(copy) = self.copy.get_mut()
        {
            copy.accumulate(other.floats());
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn without_floats(self) -> Self {
        Self { copy: When::new(|| self.floats().without_floats()), ..self }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate(self, tape: &Either) -> Self {
        if !Self::POINTERS || !tape.is_isolating() {
            return self;
        }
        let address = self.address.get().unwrap_or(Address::NULL);
        Self::new(
            || self.floats().duplicate(tape),
            || S::shared_address(duplicate_pointee::<S>(address, tape)),
        )
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn innermost(address: Address, writable: bool, tape: &Tape) -> Address {
        innermost::<Self>(address, writable, tape)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn around(innermost: Address, tape: &Either) -> Address {
        let inner: Address = S::around(innermost, tape);
        let cell: Cell<Self> =
            tape.cell(Self::new(|| S::fetch(inner), || S::shared_address(inner)));
        if Self::Floats::SET {
            defer(tape, move || inner.cell().add(cell.take().floats()));
        }
        cell.into()
    }
}
impl<S: Shadow> Live for Ref<S> {}
impl<S: Shadow> ReadOnly for Ref<S> {}
impl<S: Inert> Inert for Ref<S> {}

impl<S: Shadow> Pointer for Ref<S> {
    type Pointee = S;
    type Inline = S::Small;
    type Writable = No;
    const INLINE_OFFSET: usize = offset_of!(Self, copy);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(cell: Cell<Self>, _: bool, tape: &impl Mode) -> Address {
        if S::Small::SET {
            return Address::of(cell.part(Self::INLINE_OFFSET));
        }
        let address: Address = cell.shared().address.value();
        if S::SIZED && address.is_null() { S::nowhere(tape) } else { address }
    }
}

/// The shadow of a `&mut T`.
#[derive(Clone, Copy)]
pub struct Mut<S: Shadow>(pub(crate) Address, PhantomData<S>);

impl<S: Shadow> Mut<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(address: impl Into<Address>) -> Self {
        Self(address.into(), PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn address(self, tape: &Tape) -> Address {
        #[cold]
        fn untracked<S: Shadow>(tape: &Tape) -> Address {
            assert!(
                S::INERT || tape.is_guest(),
                "cannot differentiate through a `&mut` that comes from a constant: add \
                 `#[differentiable]` to the function that returned it, or list its parameter in `wrt`"
            );
            S::zero().settle(tape)
        }
        if self.0.is_null() { untracked::<S>(tape) } else { self.0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cell(self, tape: &Tape) -> Cell<S> {
        self.address(tape).cell()
    }
}

impl<S: Shadow> Shadow for Mut<S> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const INERT: bool = S::INERT;
    const MAY_BE_CONSTANT: bool = S::INERT;
    const CONTENTS: Contents = if S::INERT { S::CONTENTS } else { S::CONTENTS.and(Contents::LOAN) };
    fn relocate(self, collector: &mut Collector) -> Self {
        collector.require_old(self.0.start);
        if !self.0.is_null() {
            S::relocate_at(self.0, collector);
        }
        self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self::new(Address::NULL)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cut_off(tape: &Tape) -> Self {
        // What is stored through it keeps no shadow.
        if const { S::CONTENTS.has(Contents::ALIAS) } {
            tape.note_escape(Contents::ALIAS);
        }
        Self::new(S::zero().settle(tape))
    }
    fn duplicate(self, tape: &Either) -> Self {
        if tape.is_isolating() { Self::new(duplicate_pointee::<S>(self.0, tape)) } else { self }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn innermost(address: Address, writable: bool, tape: &Tape) -> Address {
        innermost::<Self>(address, writable, tape)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn around(innermost: Address, tape: &Either) -> Address {
        Self::new(S::around(innermost, tape)).settle(tape)
    }
}
impl<S: Shadow> Live for Mut<S> {}
impl<S: Inert> ReadOnly for Mut<S> {}
impl<S: Inert> Inert for Mut<S> {}

impl<S: Shadow> Pointer for Mut<S> {
    type Pointee = S;
    type Inline = No;
    type Writable = Yes;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(cell: Cell<Self>, writable: bool, tape: &impl Mode) -> Address {
        let this = cell.get();
        if !writable && this.0.is_null() { S::nowhere(tape) } else { this.address(tape) }
    }
}

/// The shadow of a `Box`, or with `Shared = Yes` of an `Rc` or an `Arc`.
#[derive(Clone, Copy)]
pub struct Boxed<S: Shadow, Shared: Flag = No>(pub(crate) Address, PhantomData<(S, Shared)>);

impl<S: Shadow, Shared: Flag> Boxed<S, Shared> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(address: impl Into<Address>) -> Self {
        Self(address.into(), PhantomData)
    }

    /// The shadow of the contents.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(self) -> S {
        if self.0.is_null() { S::zero() } else { S::fetch(self.0) }
    }

    /// A box of its own for a clone of the contents.
    pub fn unshare(self, tape: &Either) -> Self {
        Self::new(duplicate_pointee::<S>(self.0, tape))
    }
}

impl<S: Shadow, Shared: Flag> Shadow for Boxed<S, Shared> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const OWN_CLONE: bool = !Shared::SET && S::OWN_CLONE;
    const CONTENTS: Contents = if Shared::SET { S::CONTENTS.shared() } else { S::CONTENTS };
    const INERT: bool = S::INERT;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self::new(Address::NULL)
    }
    fn duplicate(self, tape: &Either) -> Self {
        if Shared::SET && !tape.is_unsharing() { self } else { self.unshare(tape) }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn innermost(address: Address, writable: bool, tape: &Tape) -> Address {
        innermost::<Self>(address, writable, tape)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn around(innermost: Address, tape: &Either) -> Address {
        Self::new(S::around(innermost, tape)).settle(tape)
    }
}
impl<S: Shadow, Shared: Flag> Live for Boxed<S, Shared> {}
impl<S: ReadOnly, Shared: Flag> ReadOnly for Boxed<S, Shared> {}
impl<S: Inert, Shared: Flag> Inert for Boxed<S, Shared> {}

impl<S: Shadow, Shared: Flag> Pointer for Boxed<S, Shared> {
    type Pointee = S;
    type Inline = No;
    type Writable = Yes;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(cell: Cell<Self>, writable: bool, tape: &impl Mode) -> Address {
        #[cold]
        fn fill<S: Shadow, Shared: Flag>(cell: Cell<Boxed<S, Shared>>, tape: &Tape) -> Address {
            let address = S::zero().settle(tape);
            cell.set(Boxed::new(address));
            address
        }
        match cell.get().0 {
            address if !address.is_null() => address,
            _ if writable => fill(cell, tape),
            _ => S::nowhere(tape),
        }
    }
}

impl<Why: Copy + 'static> Pointer for Constant<Why> {
    type Pointee = Self;
    type Inline = Yes;
    type Writable = Yes;
}

impl Pointer for () {
    type Pointee = Nil;
    type Inline = Yes;
    type Writable = Yes;
}

/// The shadow of a `&mut T` that is not lent any further. It holds the shadow of the `T` itself,
/// which stays in registers, and is handed back at the end.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct InHand<S>(pub S);

impl<S: Shadow> Shadow for InHand<S> {
    type Small = S::Small;
    type Floats = S::Floats;
    type Real = No;
    const POINTERS: bool = S::POINTERS;
    const CONTENTS: Contents = S::CONTENTS;
    fn relocate(self, collector: &mut Collector) -> Self {
        Self(self.0.relocate(collector))
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self(S::zero())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate(&mut self, other: Self) {
        self.0.accumulate(other.0);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn without_floats(self) -> Self {
        Self(self.0.without_floats())
    }
}

impl<S: Shadow> Pointer for InHand<S> {
    type Pointee = S;
    type Inline = Yes;
    type Writable = Yes;
}
