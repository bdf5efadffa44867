//! `base[index]`: a step into std's sequences, or a call of the user's `Index`.

use super::route::Route;
use super::{
    InArray, InSlice, IndexMutRule, IndexRule, Lens, Pass, Peel, Peeled, Place, Position, Spilled,
    Values,
};
use crate::engine::{
    Address, Buffer, Cell, Constant, Mode, Mut, No, Ref, Shadow, ShadowOf, Slice, Tape,
};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{self, Index, IndexMut};
use core::panic::RefUnwindSafe;
use core::slice::SliceIndex;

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
            ..place.at.after_index(base.as_ptr().addr() ^ base.len()).after_index(i)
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

type ElementPlace<L, V, I, How> = Place<<CoreOf<L> as Indexed<V, I, How>>::Lens<Peeled<L>>>;
type CoreOf<L> = <<L as Lens>::Target as Peel>::Core;
/// The place of an `E` that the user's index of a `This` leads to.
type OwnPlace<L, This, How, Way, E> =
    Place<<Way as Route>::Lens<<Place<Peeled<L>> as Pass<This, How>>::Record, E>>;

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

/// Its methods give the place of an element and a reference to it. Rank 1 runs a user's rule.
pub struct Indexer<V: ?Sized, I, const RANK: u8>(PhantomData<fn(&V, I)>);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn indexer<V: ?Sized, I>(_: &V, _: &I) -> Indexer<V, I, 0> {
    Indexer(PhantomData)
}

/// A sequence of std's. It has an [`IndexRule`] for generic code, but a step into it is cheaper.
pub trait Sequence<I> {}
impl<T, I: SliceIndex<[T]>> Sequence<I> for [T] {}
impl<T, I: SliceIndex<[T]>> Sequence<I> for Vec<T> {}
impl<T, I: SliceIndex<[T]>, const N: usize> Sequence<I> for [T; N] {}

macro_rules! element {
    ($name:ident, $rule:ident, $pointer:ident, $($mutability:tt)?) => {
        impl<V: IndexRule<I> + ?Sized, I> Indexer<V, I, 1> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn $name<'a, L: Lens<Target: Peel>, How>(
                &self,
                tape: &impl Mode,
                place: Place<L>,
                base: &'a $($mutability)? V,
                index: I,
            ) -> (
                OwnPlace<L, $pointer<V::Shadow>, How, <V as $rule<I>>::Route, $pointer<ShadowOf<V::Output>>>,
                &'a $($mutability)? V::Output,
            )
            where
                V: $rule<I>,
                Place<Peeled<L>>: Pass<$pointer<V::Shadow>, How>,
            {
                let place = super::scrutinee(Peel::peel(tape, place));
                let (this, receiver) = super::pass(tape, place);
                let (value, found) = $rule::index_rule(base, tape, this, index);
                (<V as $rule<I>>::Route::place(tape, receiver, found), value)
            }
        }
    };
}
element!(shared, IndexRule, Ref,);
element!(unique, IndexMutRule, Mut, mut);

/// A type whose `index` has no cell in which to count its calls.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate this method of an element, as `{Self}` may hold a `Cell` or a `RefCell`",
    note = "borrow the element first: `let element = &grid[at];`"
)]
pub trait MayIndexTwice {}
#[diagnostic::do_not_recommend]
impl<V: RefUnwindSafe + ?Sized> MayIndexTwice for V {}

/// For an element that the user's own expression goes on to take.
impl<V: IndexRule<I> + ?Sized, I> Indexer<V, I, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[expect(clippy::type_complexity, reason = "the result of `shared`")]
    pub fn undecided<L: Lens<Target: Peel>, How>(
        &self,
        tape: &impl Mode,
        place: Place<L>,
        base: &V,
        index: &I,
    ) -> OwnPlace<L, Ref<V::Shadow>, How, V::Route, Ref<ShadowOf<V::Output>>>
    where
        I: Clone,
        V: MayIndexTwice,
        Place<Peeled<L>>: Pass<Ref<V::Shadow>, How>,
    {
        self.shared(tape, place, base, index.clone()).0
    }
}

macro_rules! step {
    ($name:ident, $index:ident, $($mutability:tt)?) => {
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
    };
}

macro_rules! steps {
    ($($rank:literal $($bound:path)?;)*) => {$(
        impl<V: ?Sized $(+ $bound)?, I> Indexer<V, I, $rank> {
            step!(shared, Index,);
            step!(unique, IndexMut, mut);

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
    )*};
}
steps! { 0 Sequence<I>; 2; }

macro_rules! ranks {
    ($($rank:literal $next:literal),*) => {$(
        impl<V: ?Sized, I> ops::Deref for Indexer<V, I, $rank> {
            type Target = Indexer<V, I, $next>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn deref(&self) -> &Self::Target {
                &Indexer(PhantomData)
            }
        }
    )*};
}
ranks!(0 1, 1 2);
