//! A user's `Deref` that leads to a field. The shadow follows it by itself, as it does a pointer.

use super::{Behind, InSlice, Indexed, Lens, Member, Peel, Place, Reach, scrutinee};
use crate::engine::{Buffer, ByValue, Derived, Field, Mode, Pointer, Shadow, Slice, Tape, key};
use alloc::vec::Vec;
use core::{marker::PhantomData, ops::DerefMut};

/// The shadow of an `Owner` that derefs to a field, whose shadow is `Target`. What holds a
/// slice may stand for it. `Owner` is a parameter so that `Target` may be as private as that is.
pub trait Projects<Owner>: Derived {
    type Target: Shadow;
    const OFFSET: usize;
}

/// The `How` of a step to that field, and then of the `Rest`.
pub struct Projected<Owner, Rest = ()>(PhantomData<(Owner, Rest)>);
crate::engine::always_copy!([Owner, Rest] Projected<Owner, Rest>);

const ANY: u64 = key("");
const TARGET: u64 = key("*");
type Target<L, Part, Owner> = Member<L, Part, ANY, TARGET, PhantomData<Owner>>;

#[diagnostic::do_not_recommend]
impl<S: Projects<Owner, Target = Part>, Owner, Part> Field<ANY, TARGET, Part, PhantomData<Owner>>
    for S
{
    const OFFSET: usize = <S as Projects<Owner>>::OFFSET;
}

impl<L: Lens, B> Place<L, B> {
    #[inline]
    fn projected<Owner, Part>(self) -> Place<Target<L, Part, Owner>>
    where
        L::Target: Projects<Owner, Target = Part>,
    {
        let at = self.at.part(<L::Target as Projects<Owner>>::OFFSET);
        Place { at, lens: Member(self.lens, PhantomData), binding: PhantomData }
    }
}

/// A type whose annotated `DerefMut` leads to the field of this [`key`].
pub trait ProjectsUniquely<const NAME: u64> {}

/// Its constants say whether a `T` can be written through, and whether that goes to the field `NAME`.
pub struct Uniquely<T, const NAME: u64>(PhantomData<T>);
impl<T: DerefMut, const NAME: u64> Uniquely<T, NAME> {
    pub const WRITES: bool = true;
}
impl<T: ProjectsUniquely<NAME>, const NAME: u64> Uniquely<T, NAME> {
    pub const PROJECTS: bool = true;
}
pub trait NotUniquely {
    const WRITES: bool = false;
    const PROJECTS: bool = false;
}
impl<T, const NAME: u64> NotUniquely for Uniquely<T, NAME> {}

/// The offset of the field `NAME`, which has the shadow `Part`.
pub const fn offset_of<S: Field<ANY, NAME, Part>, const NAME: u64, Part>() -> usize {
    S::OFFSET
}

/// The same for a field that stands for a slice, and so must not have an `as_slice` or an `Index` of its own.
pub const fn offset_of_elements<
    S: Field<ANY, NAME, Part>,
    const NAME: u64,
    Part: Peel<Core: Elements>,
>() -> usize {
    S::OFFSET
}

#[diagnostic::on_unimplemented(
    message = "cannot differentiate a `Deref` to a slice whose field is no `Vec`, array or slice",
    note = "move it into an annotated method"
)]
pub trait Elements {}
impl<S: Shadow> Elements for Buffer<S> {}
impl<S: Shadow> Elements for Slice<S> {}
impl<S: Shadow, const N: usize> Elements for [S; N] {}

#[diagnostic::on_unimplemented(
    message = "cannot differentiate through this dereference",
    note = "references, `Box`, `Rc` and `Arc` can be followed, and a `Deref` that has `#[differentiable]`"
)]
pub trait Dereferenceable<L: Lens, How> {
    type Lens: Lens<Root = L::Root>;
    fn dereferenced<B>(tape: &impl Mode, place: Place<L, B>) -> Place<Self::Lens>;
}

#[diagnostic::do_not_recommend]
impl<L: Lens<Target = P>, P: Pointer> Dereferenceable<L, ()> for P {
    type Lens = Behind<L, P>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn dereferenced<B>(tape: &impl Mode, place: Place<L, B>) -> Place<Behind<L, P>> {
        place.follow(tape)
    }
}

#[diagnostic::do_not_recommend]
impl<L: Lens<Target = S>, S, Owner: 'static, Part: Shadow> Dereferenceable<L, Projected<Owner>>
    for S
where
    S: Projects<Owner, Target = Part>,
{
    type Lens = Target<L, Part, Owner>;
    #[inline]
    fn dereferenced<B>(_: &impl Mode, place: Place<L, B>) -> Place<Self::Lens> {
        place.projected()
    }
}

/// `*place`, and the pattern `&inner`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn dereference<L: Lens<Target: Dereferenceable<L, How>>, How, B>(
    tape: &impl Mode,
    place: Place<L, B>,
) -> Place<<L::Target as Dereferenceable<L, How>>::Lens> {
    L::Target::dereferenced(tape, place)
}

#[diagnostic::do_not_recommend]
impl<S, Owner, Inner, const VARIANT: u64, const NAME: u64, Part, Rest>
    Field<VARIANT, NAME, Part, Projected<Owner, Rest>> for S
where
    S: Projects<Owner, Target = Inner>,
    Inner: Field<VARIANT, NAME, Part, Rest>,
{
    const OFFSET: usize = <S as Projects<Owner>>::OFFSET + Inner::OFFSET;
}

#[diagnostic::do_not_recommend]
impl<L: Lens<Target = S>, S, Owner: 'static, Part: Shadow, To, How, Last>
    Reach<L, To, Projected<Owner, How>, Last> for S
where
    S: Projects<Owner, Target = Part>,
    Part: Reach<Target<L, Part, Owner>, To, How, ByValue>,
{
    type Record = Part::Record;
    #[inline]
    fn reach(tape: &impl Mode, place: Place<L>) -> (To, Part::Record) {
        Part::reach(tape, place.projected())
    }
}

macro_rules! indexed {
    ($([$($generics:tt)*] $sequence:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S, Owner: 'static, Part: Peel<Core: Indexed<$sequence, I>>, T, I, $($generics)*> Indexed<$sequence, I, Projected<Owner>> for S
        where
            S: Projects<Owner, Target = Part>,
        {
            type Lens<L: Lens<Target = S>> = <Part::Core as Indexed<$sequence, I>>::Lens<Part::Lens<Target<L, Part, Owner>>>;
            #[inline]
            fn index<L: Lens<Target = S>>(tape: &Tape, place: Place<L>, base: &$sequence, index: &I) -> Place<Self::Lens<L>> {
                Indexed::index(tape, scrutinee(Part::peel(tape.either(), place.projected::<Owner, Part>())), base, index)
            }
        }
    )*};
}
indexed!([] [T], [] Vec<T>, [const N: usize] [T; N]);

impl<T, I, S: Shadow> Indexed<[T], I> for Buffer<S>
where
    Slice<S>: Indexed<[T], I>,
{
    type Lens<L: Lens<Target = Self>> = <Slice<S> as Indexed<[T], I>>::Lens<InSlice<L, Slice<S>>>;
    #[inline]
    fn index<L: Lens<Target = Self>>(
        tape: &Tape,
        place: Place<L>,
        base: &[T],
        index: &I,
    ) -> Place<Self::Lens<L>> {
        Slice::index(tape, place.elements(), base, index)
    }
}

impl<T, I, S: Shadow, const N: usize> Indexed<[T], I> for [S; N]
where
    Self: Indexed<[T; N], I>,
{
    type Lens<L: Lens<Target = Self>> = <Self as Indexed<[T; N], I>>::Lens<L>;
    #[inline]
    fn index<L: Lens<Target = Self>>(
        tape: &Tape,
        place: Place<L>,
        base: &[T],
        index: &I,
    ) -> Place<Self::Lens<L>> {
        let base: &[T; N] = base.as_array().expect("a `Deref` leads to the whole field");
        <Self as Indexed<[T; N], I>>::index(tape, place, base, index)
    }
}
