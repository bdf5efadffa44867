//! A user's `Index` and `IndexMut`, and the two routes by which they lead to an element's shadow.

use super::{Behind, Indexed, Lens, Member, Peel, Peeled, Place, Position, Reflow, Way, Whole};
use crate::engine::{
    Address, Cell, Contents, Erased, Field, Mirror, Mode, Mut, No, Pointer, Pullback, Ref, Shadow,
    ShadowOf, Yes, key,
};
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

/// The derivative of a user's `Index`, and of any under a bound.
#[diagnostic::on_unimplemented(
    message = "indexing `{Self}` has no derivative",
    note = "add `#[differentiable]` to its `Index` and `IndexMut` impls"
)]
pub trait IndexRule<I>: Index<I, Output: Mirror> + Mirror {
    type Route: Route;
    fn index_rule(
        &self,
        tape: &impl Mode,
        this: Ref<Self::Shadow>,
        index: I,
    ) -> (&Self::Output, Shared<Self, I>);
}

/// The derivative of a user's `IndexMut`.
pub trait IndexMutRule<I>: IndexMut<I, Output: Mirror> + Mirror {
    type Route: Route;
    fn index_rule(
        &mut self,
        tape: &impl Mode,
        this: Mut<Self::Shadow>,
        index: I,
    ) -> (&mut Self::Output, Unique<Self, I>);
}

type Output<V, I> = ShadowOf<<V as Index<I>>::Output>;
type Shared<V, I> =
    <<V as IndexRule<I>>::Route as Route>::Found<Ref<Output<V, I>>, Ref<ShadowOf<V>>>;
type Unique<V, I> =
    <<V as IndexMutRule<I>>::Route as Route>::Found<Mut<Output<V, I>>, Mut<ShadowOf<V>>>;

/// `E` is the shadow of the reference that the user's function returns.
pub trait Route {
    /// What the rule gives beside that reference.
    type Found<E, This>;
    type Lens<Receiver: Reflow<Seed: Shadow>, E: Pointer>: Lens<Root = Receiver::Root, Target = E::Pointee>;
    fn place<Receiver: Reflow<Seed: Shadow>, E: Pointer>(
        tape: &impl Mode,
        receiver: Receiver,
        found: Self::Found<E, Receiver::Seed>,
    ) -> Place<Self::Lens<Receiver, E>>;
}

/// The function is differentiated as any other.
pub struct Called;

impl Route for Called {
    type Found<E, This> = (E, Erased<E, This>);
    type Lens<Receiver: Reflow<Seed: Shadow>, E: Pointer> = Behind<Returned<Receiver, E>, E>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn place<Receiver: Reflow<Seed: Shadow>, E: Pointer>(
        tape: &impl Mode,
        receiver: Receiver,
        (element, pullback): Self::Found<E, Receiver::Seed>,
    ) -> Place<Self::Lens<Receiver, E>> {
        let cell: Cell<E> = tape.cell(element);
        let (at, lens) = (Position::new(cell.part(0)), Returned(receiver, pullback, cell));
        let returned: Place<_> = Place { at, lens, binding: PhantomData };
        returned.follow(tape)
    }
}

/// The reference that a user's `index` returned, with the call's pullback.
#[derive(Clone, Copy)]
pub struct Returned<Receiver: Reflow, R>(Receiver, Erased<R, Receiver::Seed>, Cell<R>);

impl<Receiver: Reflow<Seed: Copy>, R: Shadow> Lens for Returned<Receiver, R> {
    type Root = Receiver::Root;
    type Target = R;
    type OnTape = No;
    type Pure = No;
    type Writable = Yes;
    type Strided = No;
    type Contiguous = No;
    type Bare = No;
    super::lens::keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(self, _: Cell<()>) -> Cell<()> {
        self.2.part(0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, root: Cell<()>) {
        self.0.reflow(root, self.1.run(self.2.take()));
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way) {
        self.0.reconcile(way);
    }
}

/// The function only picks cells of a vector, and has no pullback.
pub struct Addressed;

impl Route for Addressed {
    type Found<E, This> = Address;
    type Lens<Receiver: Reflow<Seed: Shadow>, E: Pointer> = Picked<Receiver, E>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn place<Receiver: Reflow<Seed: Shadow>, E: Pointer>(
        _: &impl Mode,
        receiver: Receiver,
        address: Address,
    ) -> Place<Picked<Receiver, E>> {
        let at: Position = Position::new(address.start).to(address);
        Place { at, lens: Picked(receiver, address.start, PhantomData), binding: PhantomData }
    }
}

/// It counts as impure, so that no loop takes it to stay still, whatever its index does.
#[derive(Clone, Copy)]
pub struct Picked<Receiver, E>(Receiver, Cell<()>, PhantomData<E>);

impl<Receiver: Reflow<Seed: Shadow>, E: Pointer> Lens for Picked<Receiver, E> {
    type Root = Receiver::Root;
    type Target = E::Pointee;
    type OnTape = Yes;
    type Pure = No;
    type Writable = E::Writable;
    type Strided = No;
    type Contiguous = No;
    type Bare = No;
    super::lens::keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(self, _: Cell<()>) -> Cell<()> {
        self.1
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, root: Cell<()>) {
        self.0.reflow(root, Shadow::zero());
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way) {
        self.0.reconcile(way);
    }
}

/// The cells of `this.NAME[position]`, to which an `E` points.
#[cfg_attr(not(debug_assertions), inline(always))]
#[track_caller]
pub fn element_address<const NAME: u64, E: Pointer, This, Part, T, I>(
    tape: &impl Mode,
    mut this: This,
    vector: &alloc::vec::Vec<T>,
    position: &I,
) -> Address
where
    This: Peel<Core: Field<{ key("") }, NAME, Part>>,
    Part: Indexed<alloc::vec::Vec<T>, I>,
    Part::Lens<Member<Peeled<Whole<This>>, Part, { key("") }, NAME>>:
        Lens<OnTape = Yes, Target = E::Pointee>,
{
    const {
        assert!(
            !This::CONTENTS.has(Contents::CELL),
            "cannot differentiate this `index` of a type with a `Cell` or a `RefCell`: bind its result with `let` first"
        );
    }
    Indexed::index(
        tape,
        super::member::<NAME, Part, _, ()>(tape, super::root(&mut this)),
        vector,
        position,
    )
    .address()
}
