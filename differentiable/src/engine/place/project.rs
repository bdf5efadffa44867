//! Steps from a place to its parts: dereferences, fields, and the parts of slice patterns.

use super::{Behind, Effects, InArray, InSlice, Lens, Member, Place, Spilled, Window};
use crate::engine::{
    Address, Boxed, Buffer, ByMut, ByRef, ByValue, Cell, Constant, Field, Flag, InHand, Mode, Mut,
    Origin, Pointer, Ref, Shadow, Slice, Tape, Terminal, When, key,
};
use core::marker::PhantomData;

impl<L: Lens, B> Place<L, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn follow<C>(self, tape: &impl Mode) -> Place<Behind<L, L::Target>, C>
    where
        L::Target: Pointer,
    {
        let address = if self.at.wanted {
            Pointer::follow(self.at.address.cell::<L::Target>(), L::Writable::SET, tape)
        } else {
            Address::NULL
        };
        let lens = Behind { outer: When::of(self.lens), cell: When::of(address.start) };
        Place { at: self.at.to(address), lens, binding: PhantomData }
    }

    /// The same place with an address that lasts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn spill(self, tape: &Tape) -> Place<Spilled<L>, B> {
        let home: Cell<L::Target> = self.at.address.cell();
        let address = if L::OnTape::SET { self.at.address } else { home.get().settle(tape) };
        let lens = Spilled { original: self.lens, copy: When::of((address.cell(), home)) };
        Place { at: self.at.to(address), lens, binding: PhantomData }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn view<S: Shadow, Adjacent>(
        self,
        address: Address,
    ) -> Place<InSlice<L, S, Adjacent>, B> {
        let lens = InSlice(Effects::of(self.lens), address.start, PhantomData);
        Place { at: self.at.to(address), lens, binding: PhantomData }
    }
}

/// What a pointer leads to.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn deref<L: Lens<Target: Pointer>, B>(
    tape: &impl Mode,
    place: Place<L, B>,
) -> Place<Behind<L, L::Target>> {
    place.follow(tape)
}

/// Auto-deref: follows pointers until there is none, as field access and patterns do.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate through the parts of a generic value",
    note = "call a method of a `#[differentiable]` trait"
)]
pub trait Peel: Shadow {
    type Core: Shadow;
    type Lens<L: Lens<Target = Self>>: Lens<Root = L::Root, Target = Self::Core>;
    type Binding<B: Binding>: Binding;
    fn peel<L: Lens<Target = Self>, B: Binding>(
        tape: &impl Mode,
        place: Place<L, B>,
    ) -> Place<Self::Lens<L>, Self::Binding<B>>;
}

/// A default binding mode, and what it becomes behind each kind of pointer.
pub trait Binding: Copy {
    type BehindRef: Binding;
    type BehindMut: Binding;
    type BehindBox: Binding;
}

macro_rules! bindings {
    ($($mode:ty => $behind_mut:ty),*) => {$(
        impl Binding for $mode {
            type BehindRef = ByRef;
            type BehindMut = $behind_mut;
            type BehindBox = Self;
        }
    )*};
}
bindings!(ByValue => ByMut, ByMut => ByMut, ByRef => ByRef);

impl<S: Terminal> Peel for S {
    type Core = S;
    type Lens<L: Lens<Target = S>> = L;
    type Binding<B: Binding> = B;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peel<L: Lens<Target = S>, B: Binding>(_: &impl Mode, place: Place<L, B>) -> Place<L, B> {
        place
    }
}

macro_rules! peel_pointer {
    ($([$($generics:tt)*] $pointer:ty => $behind:ident;)*) => {$(
        impl<S: Peel, $($generics)*> Peel for $pointer {
            type Core = S::Core;
            type Lens<L: Lens<Target = Self>> = S::Lens<Behind<L, Self>>;
            type Binding<B: Binding> = S::Binding<B::$behind>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn peel<L: Lens<Target = Self>, B: Binding>(
                tape: &impl Mode,
                place: Place<L, B>,
            ) -> Place<Self::Lens<L>, Self::Binding<B>> {
                S::peel(tape, place.follow::<B::$behind>(tape))
            }
        }
    )*};
}
peel_pointer! {
    [] Ref<S> => BehindRef;
    [] Mut<S> => BehindMut;
    [] InHand<S> => BehindMut;
    [Shared: Flag] Boxed<S, Shared> => BehindBox;
}

pub type Peeled<L> = <<L as Lens>::Target as Peel>::Lens<L>;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn peel<L: Lens<Target: Peel>, B: Binding>(
    tape: &impl Mode,
    place: Place<L, B>,
) -> Place<Peeled<L>, <L::Target as Peel>::Binding<B>> {
    Peel::peel(tape, place)
}

/// Starts a pattern: whatever the place was reached through, it binds by value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn scrutinee<L: Lens, B>(place: Place<L, B>) -> Place<L> {
    Place { at: place.at, lens: place.lens, binding: PhantomData }
}

/// A place that was just reached by the literal `INDEX`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn at_literal<const INDEX: usize, L: Lens, B>(place: Place<L, B>) -> Place<L::At<INDEX>, B> {
    Place { at: place.at, lens: place.lens.at(), binding: PhantomData }
}

/// A field in a pattern, of a place that has been peeled.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn field<const VARIANT: u64, const NAME: u64, Part: Shadow, L: Lens, B>(
    place: Place<L, B>,
) -> Place<Member<L, Part, VARIANT, NAME>, B>
where
    L::Target: Field<VARIANT, NAME, Part>,
{
    let at = place.at.part(L::Target::OFFSET);
    Place { at, lens: Member(place.lens, PhantomData), binding: PhantomData }
}

/// The variant of a field that an expression names.
const ANY: u64 = key("");

/// `place.field`
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn member<const NAME: u64, Part: Shadow, L: Lens, Route>(
    tape: &impl Mode,
    place: Place<L>,
) -> Place<Member<Peeled<L>, Part, ANY, NAME, Route>>
where
    L::Target: Peel<Core: Field<ANY, NAME, Part, Route>>,
{
    let Place { at, lens, .. } = Peel::peel(tape, place);
    let at = at.part(<L::Target as Peel>::Core::OFFSET);
    Place { at, lens: Member(lens, PhantomData), binding: PhantomData }
}

/// What slice patterns match. `front` and `back` count the elements named at either end.
#[diagnostic::on_unimplemented(message = "cannot differentiate this slice pattern")]
pub trait Sequence: Shadow {
    type Element<L: Lens<Target = Self>>: Lens<Root = L::Root>;
    fn element<L: Lens<Target = Self>, B>(
        tape: &Tape,
        place: Place<L, B>,
        at: End,
    ) -> Place<Self::Element<L>, B>;
}

#[derive(Clone, Copy)]
pub enum End {
    Front(usize),
    Back(usize),
}

impl End {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index(self, len: usize) -> usize {
        match self {
            End::Front(i) => i,
            End::Back(i) => len - 1 - i,
        }
    }
}

impl<S: Shadow, const N: usize> Sequence for [S; N] {
    type Element<L: Lens<Target = Self>> = InArray<L, S>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element<L: Lens<Target = Self>, B>(
        _: &Tape,
        place: Place<L, B>,
        at: End,
    ) -> Place<InArray<L, S>, B> {
        place.in_array(at.index(N))
    }
}

impl<S: Shadow, const N: usize, L: Lens<Target = [S; N]>, B> Place<L, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn in_array(self, index: usize) -> Place<InArray<L, S>, B> {
        let at = self.at.part(index.wrapping_mul(const { size_of::<S>() })).after_index(index);
        Place { at, lens: InArray(self.lens, index, PhantomData), binding: PhantomData }
    }
}

/// A pattern does not tell the length of a slice, so cells cannot be made for one that has none.
#[cfg_attr(not(debug_assertions), inline(always))]
fn matched_slice<S: Shadow>(address: Address, writable: bool) -> Slice<S> {
    let slice = Slice::<S>::fetch(address).current();
    assert!(
        slice.count() > 0 || address.origin != Origin::Buffer || !writable || S::INERT,
        "cannot differentiate a pattern on this mutable slice of constants: match on `&mut slice[..]`"
    );
    slice
}

impl<S: Shadow> Sequence for Slice<S> {
    type Element<L: Lens<Target = Self>> = InSlice<L, S>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element<L: Lens<Target = Self>, B>(
        tape: &Tape,
        place: Place<L, B>,
        at: End,
    ) -> Place<InSlice<L, S>, B> {
        let slice = matched_slice::<S>(place.at.address, L::Writable::SET);
        let cell = if slice.count() == 0 {
            tape.sink(1)
        } else {
            slice.start().at(at.index(slice.count()))
        };
        place.view(cell.into())
    }
}

impl<Why: Copy + 'static> Sequence for Constant<Why> {
    type Element<L: Lens<Target = Self>> = L;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element<L: Lens<Target = Self>, B>(_: &Tape, place: Place<L, B>, _: End) -> Place<L, B> {
        place
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn element<L: Lens<Target: Sequence>, B>(
    tape: &Tape,
    place: Place<L, B>,
    at: End,
) -> Place<<L::Target as Sequence>::Element<L>, B> {
    Sequence::element(tape, place, at)
}

/// What has a part that `name @ ..` can bind, whose type is `V`.
#[diagnostic::on_unimplemented(message = "cannot differentiate this slice pattern")]
pub trait Middle<V: ?Sized>: Shadow {
    type Rest<L: Lens<Target = Self>>: Lens<Root = L::Root>;
    fn rest<L: Lens<Target = Self>, B>(
        place: Place<L, B>,
        front: usize,
        back: usize,
    ) -> Place<Self::Rest<L>, B>;
}

impl<S: Shadow, T, const N: usize, const M: usize> Middle<[T; M]> for [S; N] {
    type Rest<L: Lens<Target = Self>> = Window<InArray<L, S>, M>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rest<L: Lens<Target = Self>, B>(
        place: Place<L, B>,
        front: usize,
        _: usize,
    ) -> Place<Self::Rest<L>, B> {
        let Place { at, lens, .. } = place.in_array(front);
        Place { at, lens: Window(lens), binding: PhantomData }
    }
}

impl<S: Shadow, V: ?Sized> Middle<V> for Slice<S> {
    type Rest<L: Lens<Target = Self>> = InSlice<L, Self>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rest<L: Lens<Target = Self>, B>(
        place: Place<L, B>,
        front: usize,
        back: usize,
    ) -> Place<InSlice<L, Self>, B> {
        let slice = matched_slice::<S>(place.at.address, L::Writable::SET);
        let rest = if slice.count() == 0 {
            slice
        } else {
            slice.part(front, slice.count() - front - back)
        };
        place.view(rest.0)
    }
}

impl<Why: Copy + 'static, V: ?Sized> Middle<V> for Constant<Why> {
    type Rest<L: Lens<Target = Self>> = L;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rest<L: Lens<Target = Self>, B>(place: Place<L, B>, _: usize, _: usize) -> Place<L, B> {
        place
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn rest<L: Lens<Target: Middle<V>>, B, V: ?Sized>(
    place: Place<L, B>,
    _: &V,
    front: usize,
    back: usize,
) -> Place<<L::Target as Middle<V>>::Rest<L>, B> {
    Middle::rest(place, front, back)
}

impl<S: Shadow, L: Lens<Target = Buffer<S>>, B> Place<L, B> {
    /// The elements of a vector, which may have no cells yet.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn elements(self) -> Place<InSlice<L, Slice<S>>, B> {
        let slice = match (self.at.wanted, L::Writable::SET) {
            (false, _) => Slice::zero(),
            (true, true) => Buffer::lend(self.cell()),
            (true, false) => self.cell().get().elements(),
        };
        self.view(slice.0)
    }
}
