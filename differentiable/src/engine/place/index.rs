//! `base[index]`: a step into std's sequences, or a call of the user's `Index`.

use super::{
    Behind, InArray, InSlice, Lens, Peel, Peeled, Place, Position, Reflow, Spilled, Values, Way,
};
use crate::engine::{
    Address, Buffer, Cell, Constant, Erased, Mirror, Mode, Mut, No, Pullback, Ref, Shadow,
    ShadowOf, Slice, Tape, Yes,
};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{self, Index, IndexMut};

/// A shadow that follows an index into a `V` without running any of the user's code.
#[diagnostic::on_unimplemented(
    message = "indexing `{V}` has no derivative",
    label = "indexes a value that depends on a differentiated parameter",
    note = "add `#[differentiable]` to its `Index` and `IndexMut` impls"
)]
pub trait Indexed<V: ?Sized, I, How = ()>: Shadow {
    type Lens<L: Lens<Target = Self>>: Lens<Root = L::Root>;
    fn index<L: Lens<Target = Self>>(
        tape: &Tape,
        place: Place<L>,
        base: &V,
        index: &I,
    ) -> Place<Self::Lens<L>>;
}

impl<L: Lens<Target = Slice<S>>, S: Shadow> Place<L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn filled(&self, len: usize, tape: &Tape) -> Slice<S> {
        if self.at.wanted { Slice::fetch(self.at.address).filled(len, tape) } else { Slice::zero() }
    }
}

impl<L: Lens> Place<L> {
    /// A step to a cell that was found some other way, as in a map.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn at_cell<S: Shadow>(
        self,
        find: impl FnOnce(Cell<L::Target>) -> Cell<S>,
    ) -> Place<InSlice<L, S, No>> {
        self.view(if self.at.wanted { find(self.cell()).into() } else { Address::NULL })
    }
}

impl<T, S: Shadow> Indexed<[T], usize> for Slice<S> {
    type Lens<L: Lens<Target = Self>> = InSlice<L, S>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index<L: Lens<Target = Self>>(
        tape: &Tape,
        place: Place<L>,
        base: &[T],
        &i: &usize,
    ) -> Place<InSlice<L, S>> {
        let _ = &base[i];
        let slice = place.filled(base.len(), tape);
        let mut place: Place<InSlice<L, S>> = place.view(slice.start().at(i).into());
        place.at = Position {
            values: Values::of(&base[i..], slice.is_frozen()),
            ..place.at.after_index(i)
        };
        place
    }
}

impl<T, S: Shadow, const N: usize> Indexed<[T; N], usize> for [S; N] {
    type Lens<L: Lens<Target = Self>> = InArray<L, S>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index<L: Lens<Target = Self>>(
        _: &Tape,
        place: Place<L>,
        base: &[T; N],
        &i: &usize,
    ) -> Place<InArray<L, S>> {
        let _ = &base[i];
        place.in_array(i)
    }
}

macro_rules! ranges {
    ($($range:ty),*) => {$(
        impl<T, S: Shadow> Indexed<[T], $range> for Slice<S> {
            type Lens<L: Lens<Target = Self>> = InSlice<L, Self>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn index<L: Lens<Target = Self>>(tape: &Tape, place: Place<L>, base: &[T], range: &$range) -> Place<Self::Lens<L>> {
                let len = base[range.clone()].len();
                place.view(place.filled(base.len(), tape).part(start_of(range), len).0)
            }
        }

        impl<T, S: Shadow, const N: usize> Indexed<[T; N], $range> for [S; N] {
            type Lens<L: Lens<Target = Self>> = InSlice<Spilled<L>, Slice<S>>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn index<L: Lens<Target = Self>>(tape: &Tape, place: Place<L>, base: &[T; N], range: &$range) -> Place<Self::Lens<L>> {
                let len = base[range.clone()].len();
                let place = if place.at.wanted { place } else { Place { at: place.at.to(Self::nowhere(tape.either())), ..place } };
                let place = place.spill(tape);
                place.view(Slice::<S>::new(place.at.address.cell(), N, false).part(start_of(range), len).0)
            }
        }
    )*};
}
ranges!(
    ops::Range<usize>,
    ops::RangeFrom<usize>,
    ops::RangeFull,
    ops::RangeInclusive<usize>,
    ops::RangeTo<usize>,
    ops::RangeToInclusive<usize>
);

/// Where a range that has been found to be in bounds starts.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn start_of(range: &impl ops::RangeBounds<usize>) -> usize {
    match range.start_bound() {
        ops::Bound::Included(&start) => start,
        ops::Bound::Excluded(&before) => before + 1,
        ops::Bound::Unbounded => 0,
    }
}

impl<T, I, S: Shadow> Indexed<Vec<T>, I> for Buffer<S>
where
    Slice<S>: Indexed<[T], I>,
{
    type Lens<L: Lens<Target = Self>> = <Slice<S> as Indexed<[T], I>>::Lens<InSlice<L, Slice<S>>>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index<L: Lens<Target = Self>>(
        tape: &Tape,
        place: Place<L>,
        base: &Vec<T>,
        index: &I,
    ) -> Place<Self::Lens<L>> {
        Slice::index(tape, place.elements(), base, index)
    }
}

macro_rules! constants {
    ($([$($generics:tt)*] $shadow:ty),*) => {$(
        impl<V: ?Sized, I, $($generics)*> Indexed<V, I> for $shadow {
            type Lens<L: Lens<Target = Self>> = L;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn index<L: Lens<Target = Self>>(_: &Tape, place: Place<L>, _: &V, _: &I) -> Place<L> {
                place
            }
        }
    )*};
}
constants!([Why: Copy + 'static] Constant<Why>, [] ());

/// The derivative of a user's `Index`.
pub trait IndexRule<I>: Index<I, Output: Mirror> + Mirror {
    fn index_rule(
        &self,
        tape: &impl Mode,
        this: Ref<Self::Shadow>,
        index: I,
    ) -> SharedIndexing<'_, Self, Self::Output>;
}

/// The derivative of a user's `IndexMut`.
pub trait IndexMutRule<I>: IndexMut<I, Output: Mirror> + Mirror {
    fn index_rule(
        &mut self,
        tape: &impl Mode,
        this: Mut<Self::Shadow>,
        index: I,
    ) -> UniqueIndexing<'_, Self, Self::Output>;
}

type SharedIndexing<'a, V, E> = Indexing<&'a E, Ref<ShadowOf<E>>, Ref<ShadowOf<V>>>;
type UniqueIndexing<'a, V, E> = Indexing<&'a mut E, Mut<ShadowOf<E>>, Mut<ShadowOf<V>>>;
type ElementPlace<L, V, I, How> = Place<<CoreOf<L> as Indexed<V, I, How>>::Lens<Peeled<L>>>;
type CoreOf<L> = <<L as Lens>::Target as Peel>::Core;
pub type Indexing<Value, Element, This> = (Value, Element, Erased<Element, This>);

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

/// Finds the value that `base[index]` indexes, as rustc does.
pub trait Indexes<I>: Index<I> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __indexed(&self, _: &I) -> &Self {
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __indexed_mut(&mut self, _: &I) -> &mut Self {
        self
    }
}
impl<V: Index<I> + ?Sized, I> Indexes<I> for V {}

/// Its methods give the place of an element and a reference to it. Rank 0 runs a user's rule.
pub struct Indexer<V: ?Sized, I, const RANK: u8>(PhantomData<fn(&V, I)>);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn indexer<V: ?Sized, I>(_: &V, _: &I) -> Indexer<V, I, 0> {
    Indexer(PhantomData)
}

impl<V: ?Sized, I> ops::Deref for Indexer<V, I, 0> {
    type Target = Indexer<V, I, 1>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &Self::Target {
        &Indexer(PhantomData)
    }
}

macro_rules! element {
    ($name:ident, $index:ident, $rule:ident, $pointer:ident, $($mutability:tt)?) => {
        impl<V: IndexRule<I> + ?Sized, I> Indexer<V, I, 0> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn $name<'a, L: Lens<Target: Peel>, How>(
                &self,
                tape: &impl Mode,
                place: Place<L>,
                base: &'a $($mutability)? V,
                index: I,
            ) -> (
                Place<Behind<Returned<<Place<Peeled<L>> as super::Pass<$pointer<V::Shadow>, How>>::Record, $pointer<ShadowOf<V::Output>>>, $pointer<ShadowOf<V::Output>>>>,
                &'a $($mutability)? V::Output,
            )
            where
                V: $rule<I>,
                Place<Peeled<L>>: super::Pass<$pointer<V::Shadow>, How>,
            {
                let place = super::scrutinee(Peel::peel(tape, place));
                let (this, receiver) = super::pass(tape, place);
                let (value, element, pullback) = $rule::index_rule(base, tape, this, index);
                let cell = tape.cell(element);
                let (at, lens) = (place.at.to(cell.into()), Returned(receiver, pullback, cell));
                let returned: Place<_> = Place { at, lens, binding: PhantomData };
                (returned.follow(tape), value)
            }
        }

        impl<V: ?Sized, I> Indexer<V, I, 1> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            #[track_caller]
            pub fn $name<'a, L: Lens<Target: Peel<Core: Indexed<V, I, How>>>, How>(
                &self,
                tape: &impl Mode,
                place: Place<L>,
                base: &'a $($mutability)? V,
                index: I,
            ) -> (ElementPlace<L, V, I, How>, &'a $($mutability)? V::Output)
            where
                V: $index<I>,
            {
                let Place { at, lens, .. } = Peel::peel(tape, place);
                let place = Indexed::index(tape, Place { at, lens, binding: PhantomData }, base, &index);
                (place, &$($mutability)? base[index])
            }
        }
    };
}
element!(shared, Index, IndexRule, Ref,);
element!(unique, IndexMut, IndexMutRule, Mut, mut);

/// For an element that the user's own expression goes on to take.
impl<V: IndexRule<I> + ?Sized, I> Indexer<V, I, 0> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[expect(clippy::type_complexity, reason = "the lens says how the element was found")]
    pub fn undecided<L: Lens<Target: Peel>, How>(
        &self,
        tape: &impl Mode,
        place: Place<L>,
        base: &V,
        index: &I,
    ) -> Place<
        Behind<
            Returned<
                <Place<Peeled<L>> as super::Pass<Ref<V::Shadow>, How>>::Record,
                Ref<ShadowOf<V::Output>>,
            >,
            Ref<ShadowOf<V::Output>>,
        >,
    >
    where
        I: Clone,
        Place<Peeled<L>>: super::Pass<Ref<V::Shadow>, How>,
    {
        self.shared(tape, place, base, index.clone()).0
    }
}

impl<V: ?Sized, I> Indexer<V, I, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn undecided<L: Lens<Target: Peel<Core: Indexed<V, I, How>>>, How>(
        &self,
        tape: &impl Mode,
        place: Place<L>,
        base: &V,
        index: &I,
    ) -> ElementPlace<L, V, I, How> {
        Indexed::index(tape, super::scrutinee(Peel::peel(tape, place)), base, index)
    }
}
