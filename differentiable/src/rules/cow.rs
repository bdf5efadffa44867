//! `Cow`. Its shadow is a box's, which points at the cells of what it borrows until it is written to.

use super::cells::{Outcome, Undone, undoable};
use super::conversion::as_ref::{AsRefRule, contents};
use super::conversion::from_std::{conversions, moved};
use crate::engine::{
    Address, Boxed, Buffer, Cell, Live, Mirror, Mode, Mut, Nil, Origin, Probe, Ref, Shadow,
    ShadowOf, Slice, Tape, confirm_equal, erased,
};
use alloc::borrow::{Cow, ToOwned};
use alloc::{string::String, vec::Vec};
use differentiable_macros::rules;

/// What a `Cow` can borrow.
pub trait Borrowed: ToOwned + Mirror {
    /// The shadow of the owned form.
    type Owner: Live;
    /// Where the `Cow` points if the shadow of its owned form is in `owner`.
    fn held(owner: Cell<Self::Owner>) -> Address;
    /// The inverse, for contents that nothing else leads to.
    fn owner(held: Address, tape: &Tape) -> Cell<Self::Owner>;
}

impl<T: Mirror + Clone> Borrowed for T {
    type Owner = T::Shadow;
    fn held(owner: Cell<T::Shadow>) -> Address {
        owner.into()
    }
    fn owner(held: Address, tape: &Tape) -> Cell<T::Shadow> {
        if held.is_null() { tape.cell(Shadow::zero()) } else { held.cell() }
    }
}

impl<T: Mirror + Clone> Borrowed for [T] {
    type Owner = Buffer<T::Shadow>;
    fn held(owner: Cell<Self::Owner>) -> Address {
        Address { origin: Origin::Buffer, ..owner.into() }
    }
    fn owner(held: Address, tape: &Tape) -> Cell<Self::Owner> {
        if held.origin == Origin::Buffer {
            held.cell()
        } else {
            tape.cell(Buffer::new(Slice::fetch(held)))
        }
    }
}

impl Borrowed for str {
    type Owner = ShadowOf<String>;
    fn held(owner: Cell<()>) -> Address {
        owner.into()
    }
    fn owner(_: Address, tape: &Tape) -> Cell<()> {
        tape.cell(())
    }
}

type Held<B> = Boxed<ShadowOf<B>>;

fn borrowing<S: Shadow>(
    tape: &Tape,
    shadow: Ref<S>,
) -> (Boxed<S>, impl Fn(Boxed<S>) -> Ref<S> + Copy) {
    let copy: Option<Cell<S>> = shadow.copy.get().map(|copy| tape.cell(copy));
    let address: Address = copy.map_or_else(|| shadow.address.value(), Address::from);
    (Boxed::new(address), move |_| Ref::of(copy.map_or_else(S::zero, Cell::take), Address::NULL))
}

fn owning<B: Borrowed + ?Sized>(
    tape: &Tape,
    shadow: B::Owner,
) -> (Held<B>, impl Fn(Held<B>) -> B::Owner + Copy) {
    let owner: Cell<B::Owner> = tape.cell(shadow);
    (Boxed::new(B::held(owner)), move |_| owner.take())
}

/// `probe(&cow).borrowed(..)` and `owned(..)` are the rules of its constructors, once those have run.
impl<B: Borrowed + ?Sized> Probe<Cow<'_, B>, 0> {
    pub fn borrowed(
        &self,
        tape: &impl Mode,
        (shadow,): (Ref<B::Shadow>,),
    ) -> Outcome<(), Held<B>, (Ref<B::Shadow>,)> {
        let (held, back) = borrowing(tape, shadow);
        ((), held, erased(tape, move |seed| (back(seed),)))
    }

    pub fn owned(
        &self,
        tape: &impl Mode,
        (shadow,): (B::Owner,),
    ) -> Outcome<(), Held<B>, (B::Owner,)> {
        let (held, back) = owning::<B>(tape, shadow);
        ((), held, erased(tape, move |seed| (back(seed),)))
    }
}

/// Any other takes only constants.
impl<T> Probe<T, 1> {
    pub fn borrowed(&self, tape: &impl Mode, _: (Nil,)) -> Outcome<(), Nil, (Nil,)> {
        ((), Nil::zero(), erased(tape, |seed| (seed,)))
    }

    pub fn owned(&self, tape: &impl Mode, shadows: (Nil,)) -> Outcome<(), Nil, (Nil,)> {
        self.borrowed(tape, shadows)
    }
}

conversions! {
    ['a, T: Mirror + Clone] &'a [T] => Cow<'a, [T]>, |tape, slice| borrowing(tape, slice);
    ['a, T: Mirror + Clone] &'a Vec<T> => Cow<'a, [T]>, |_, vector| moved(Boxed::new(vector.get().elements().0));
    ['a, T: Mirror + Clone] Vec<T> => Cow<'a, [T]>, |tape, buffer| owning::<[T]>(tape, buffer);
}

/// Makes `cow` owned, and gives the cell of the shadow of that.
fn own<B: Borrowed + ?Sized>(
    tape: &impl Mode,
    cow: &mut Cow<'_, B>,
    mut held: Held<B>,
) -> Cell<B::Owner> {
    if let Cow::Borrowed(original) = *cow {
        cow.to_mut();
        confirm_equal::<B>(original, cow);
        held = held.unshare(tape.either());
    }
    B::owner(held.0, tape)
}

#[rules]
impl<B: Borrowed + ?Sized> CowRules<B> for Cow<'_, B> {
    fn to_mut<M: Mode>(
        &mut self,
        tape: &M,
        (this,): (Mut<Held<B>>,),
    ) -> Undone<&mut B::Owned, Mut<B::Owner>, (Mut<Held<B>>,)> {
        undoable(tape, move || {
            let cell: Cell<Held<B>> = this.cell(tape);
            let owner: Cell<B::Owner> = own(tape, self, cell.get());
            cell.set(Boxed::new(B::held(owner)));
            (self.to_mut(), Mut::new(owner))
        })
    }

    fn into_owned<M: Mode>(
        mut self,
        tape: &M,
        (this,): (Held<B>,),
    ) -> Outcome<B::Owned, B::Owner, (Held<B>,)> {
        let (owner, steps) = tape.collect(|| own(tape, &mut self, this));
        let back = move |seed| {
            owner.add(seed);
            steps.run();
            Shadow::zero()
        };
        (self.into_owned(), owner.load(tape), erased(tape, back))
    }
}

impl<B: Borrowed + ?Sized> AsRefRule for Cow<'_, B> {
    type Value<'a>
        = &'a B
    where
        Self: 'a;
    type Lent = Ref<B::Shadow>;
    fn __rule1_as_ref(
        &self,
        tape: &impl Mode,
        (this,): (Ref<Held<B>>,),
    ) -> Outcome<&B, Self::Lent, (Ref<Held<B>>,)> {
        let (shadow, back) = contents(this.get());
        (self, shadow, super::cells::into_cells(tape, back))
    }
}
