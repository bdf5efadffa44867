//! The methods that borrow parts of a slice, and so also of a vector or an array.

use crate::engine::{
    And, Cell, Maybe, Mirror, Mode, Mut, Nil, Pullback, Ref, Shadow, ShadowOf, Slice, When,
    always_copy, nothing, start_of,
};
use crate::rules::cells::{View, readable, writable};
use core::slice::{GetDisjointMutError, SliceIndex};
use core::{marker::PhantomData, ops};
use differentiable_macros::rules;

pub type Shared<T> = Ref<Slice<ShadowOf<T>>>;
pub type Unique<T> = Mut<Slice<ShadowOf<T>>>;

/// An index or a range.
pub trait Selector: Clone {
    type Part<S: Shadow>: Shadow;
    /// Where the part is. The index has been found to be in bounds.
    fn select<S: Shadow>(&self, cells: Slice<S>) -> Mut<Self::Part<S>>;
}

impl Selector for usize {
    type Part<S: Shadow> = S;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn select<S: Shadow>(&self, cells: Slice<S>) -> Mut<S> {
        Mut::new(cells.start().at(*self))
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn end_of(range: &impl ops::RangeBounds<usize>, len: usize) -> usize {
    match range.end_bound() {
        ops::Bound::Included(&last) => last + 1,
        ops::Bound::Excluded(&end) => end,
        ops::Bound::Unbounded => len,
    }
}

macro_rules! ranges {
    ($($range:ty),*) => {$(
        impl Selector for $range {
            type Part<S: Shadow> = Slice<S>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn select<S: Shadow>(&self, cells: Slice<S>) -> Mut<Slice<S>> {
                cells.part(start_of(self), end_of(self, cells.count()) - start_of(self)).unique()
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

/// A result's shadow, which may hold a reference to one element.
pub trait Holds<S: Shadow> {
    fn element(self) -> Ref<S>;
}
impl<S: Shadow> Holds<S> for Maybe<Ref<S>> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element(self) -> Ref<S> {
        self.0
    }
}
impl<S: Shadow> Holds<S> for Maybe<(Ref<S>, Ref<Slice<S>>)> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element(self) -> Ref<S> {
        self.0.0
    }
}

/// The pullback of borrowing an element, whose cell is null if there was none.
pub struct Borrowed<S: Shadow, Seed, Back>(
    When<And<S::Small, S::Floats>, Cell<S>>,
    PhantomData<fn(Seed) -> Back>,
);
always_copy!([S: Shadow, Seed, Back] Borrowed<S, Seed, Back>);

impl<S: Shadow, Seed: Holds<S>, Back: Shadow> Pullback for Borrowed<S, Seed, Back> {
    type Seed = Seed;
    type Back = Back;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Seed) -> Back {
        if let Some(cell) = self.0.get().filter(|cell| !cell.is_null()) {
            cell.add(seed.element().floats());
        }
        Back::zero()
    }
}

/// A shared reference to the part at `place`, if there is one.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn borrow<S: Shadow, Seed, Back>(
    tape: &impl Mode,
    place: Option<Mut<S>>,
) -> (Ref<S>, Borrowed<S, Seed, Back>) {
    let cell = place.map_or(Cell::NULL, |place| place.0.cell());
    let shadow = place.map_or_else(Ref::zero, |place| Ref::new(|| cell.load(tape), || place.0));
    (shadow, Borrowed(When::new(|| cell), PhantomData))
}

/// The outcome of a lookup that gives an `Option<&T>`.
pub type Lookup<Value, S, Back> = (Option<Value>, Maybe<Ref<S>>, Borrowed<S, Maybe<Ref<S>>, Back>);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn lookup<V, S: Shadow, Back>(
    tape: &impl Mode,
    value: Option<V>,
    place: impl FnOnce() -> Mut<S>,
) -> Lookup<V, S, Back> {
    let (shadow, pullback) = borrow(tape, value.is_some().then(place));
    (value, Maybe(shadow), pullback)
}

/// The outcome of a method that gives an `Option` of pointers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn view_if<V, S: Shadow, Back>(
    value: Option<V>,
    shadow: impl FnOnce() -> S,
) -> View<Option<V>, Maybe<S>, Back> {
    let shadow = if value.is_some() { shadow() } else { S::zero() };
    (value, Maybe(shadow), nothing())
}

type EndAndRest<T> = Maybe<(Ref<ShadowOf<T>>, Shared<T>)>;
type Split<'a, T> =
    (Option<(&'a T, &'a [T])>, EndAndRest<T>, Borrowed<ShadowOf<T>, EndAndRest<T>, (Shared<T>,)>);
type SplitMut<'a, T> =
    View<Option<(&'a mut T, &'a mut [T])>, Maybe<(Mut<ShadowOf<T>>, Unique<T>)>, (Unique<T>,)>;

#[cfg_attr(not(debug_assertions), inline(always))]
fn halves<S: Shadow>(cells: Slice<S>, mid: usize) -> (Slice<S>, Slice<S>) {
    (cells.part(0, mid), cells.part(mid, cells.count() - mid))
}

#[rules]
impl<T: Mirror> SliceRules<T> for [T] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get<I: Selector + SliceIndex<[T]>, M: Mode>(
        &self,
        tape: &M,
        (this, _): (Shared<T>, Nil),
        index: I,
    ) -> Lookup<&I::Output, I::Part<T::Shadow>, (Shared<T>, Nil)> {
        lookup(tape, self.get(index.clone()), || index.select(readable(tape, this, self.len())))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_mut<I: Selector + SliceIndex<[T]>, M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Unique<T>, Nil),
        index: I,
    ) -> View<Option<&mut I::Output>, Maybe<Mut<I::Part<T::Shadow>>>, (Unique<T>, Nil)> {
        let len = self.len();
        view_if(self.get_mut(index.clone()), || index.select(writable(tape, this, len)))
    }

    fn first<M: Mode>(
        &self,
        tape: &M,
        (this,): (Shared<T>,),
    ) -> Lookup<&T, T::Shadow, (Shared<T>,)> {
        lookup(tape, self.first(), || 0.select(readable(tape, this, self.len())))
    }

    fn last<M: Mode>(
        &self,
        tape: &M,
        (this,): (Shared<T>,),
    ) -> Lookup<&T, T::Shadow, (Shared<T>,)> {
        lookup(tape, self.last(), || (self.len() - 1).select(readable(tape, this, self.len())))
    }

    fn first_mut<M: Mode>(
        &mut self,
        tape: &M,
        (this,): (Unique<T>,),
    ) -> View<Option<&mut T>, Maybe<Mut<T::Shadow>>, (Unique<T>,)> {
        let len = self.len();
        view_if(self.first_mut(), || 0.select(writable(tape, this, len)))
    }

    fn last_mut<M: Mode>(
        &mut self,
        tape: &M,
        (this,): (Unique<T>,),
    ) -> View<Option<&mut T>, Maybe<Mut<T::Shadow>>, (Unique<T>,)> {
        let len = self.len();
        view_if(self.last_mut(), || (len - 1).select(writable(tape, this, len)))
    }

    #[track_caller]
    fn split_at<M: Mode>(
        &self,
        tape: &M,
        (this, _): (Shared<T>, Nil),
        mid: usize,
    ) -> View<(&[T], &[T]), (Shared<T>, Shared<T>), (Shared<T>, Nil)> {
        let values = self.split_at(mid);
        let (left, right) = halves(readable(tape, this, self.len()), mid);
        (values, (left.shared(), right.shared()), nothing())
    }

    #[track_caller]
    fn split_at_mut<M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Unique<T>, Nil),
        mid: usize,
    ) -> View<(&mut [T], &mut [T]), (Unique<T>, Unique<T>), (Unique<T>, Nil)> {
        let cells = writable(tape, this, self.len());
        let values = self.split_at_mut(mid);
        let (left, right) = halves(cells, mid);
        (values, (left.unique(), right.unique()), nothing())
    }

    fn split_first<M: Mode>(&self, tape: &M, (this,): (Shared<T>,)) -> Split<'_, T> {
        let (cells, some) = (readable(tape, this, self.len()), !self.is_empty());
        let (first, pullback) = borrow(tape, some.then(|| 0.select(cells)));
        (self.split_first(), Maybe((first, halves(cells, some.into()).1.shared())), pullback)
    }

    fn split_last<M: Mode>(&self, tape: &M, (this,): (Shared<T>,)) -> Split<'_, T> {
        let (cells, index) = (readable(tape, this, self.len()), self.len().checked_sub(1));
        let (last, pullback) = borrow(tape, index.map(|index| index.select(cells)));
        (self.split_last(), Maybe((last, cells.part(0, index.unwrap_or(0)).shared())), pullback)
    }

    fn split_first_mut<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> SplitMut<'_, T> {
        let cells = writable(tape, this, self.len());
        view_if(self.split_first_mut(), || (0.select(cells), (1..).select(cells)))
    }

    fn split_last_mut<M: Mode>(&mut self, tape: &M, (this,): (Unique<T>,)) -> SplitMut<'_, T> {
        let (cells, last) = (writable(tape, this, self.len()), self.len().saturating_sub(1));
        view_if(self.split_last_mut(), || (last.select(cells), (..last).select(cells)))
    }

    fn get_disjoint_mut<const N: usize, M: Mode>(
        &mut self,
        tape: &M,
        (this, _): (Unique<T>, Nil),
        indices: [usize; N],
    ) -> View<Result<[&mut T; N], GetDisjointMutError>, Maybe<[Mut<T::Shadow>; N]>, (Unique<T>, Nil)>
    {
        let cells = writable(tape, this, self.len());
        let values = self.get_disjoint_mut(indices);
        let shadows =
            if values.is_ok() { indices.map(|index| index.select(cells)) } else { Shadow::zero() };
        (values, Maybe(shadows), nothing())
    }

    fn as_slice<M: Mode>(
        &self,
        _: &M,
        (this,): (Shared<T>,),
    ) -> View<&[T], Shared<T>, (Shared<T>,)> {
        (self, this, nothing())
    }

    fn as_mut_slice<M: Mode>(
        &mut self,
        _: &M,
        (this,): (Unique<T>,),
    ) -> View<&mut [T], Unique<T>, (Unique<T>,)> {
        (self, this, nothing())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn flattened<S: Shadow, const N: usize>(rows: Slice<[S; N]>) -> Slice<S> {
    Slice::new(rows.start().part(0), rows.count() * N, rows.is_frozen())
}

#[rules]
impl<T: Mirror, const N: usize> FlattenRules<T, N> for [[T; N]] {
    fn as_flattened<M: Mode>(
        &self,
        tape: &M,
        (this,): (Shared<[T; N]>,),
    ) -> View<&[T], Shared<T>, (Shared<[T; N]>,)> {
        (self.as_flattened(), flattened(readable(tape, this, self.len())).shared(), nothing())
    }

    fn as_flattened_mut<M: Mode>(
        &mut self,
        tape: &M,
        (this,): (Unique<[T; N]>,),
    ) -> View<&mut [T], Unique<T>, (Unique<[T; N]>,)> {
        let cells = flattened(writable(tape, this, self.len()));
        (self.as_flattened_mut(), cells.unique(), nothing())
    }
}
