//! The shadows of the items that a loop draws from an iterator.

use super::{
    Buffer, Cell, Column, Constant, Flag, Live, Mode, Mut, Nil, No, Not, ReadOnly, Ref, Shadow,
    Slice, Tape, Terminal, Values, When, Yes,
};
use core::marker::PhantomData;

/// The shadow of something that iterates as `I`.
#[diagnostic::on_unimplemented(
    message = "iterating over this has no derivative",
    note = "collect it into a `Vec` first, or wrap it in `without_derivative(..)`"
)]
pub trait Feeds<I: Iterator>: Shadow {
    type Feed: Feed<I, Plan: Plan<Source = Self>>;
    fn feed(self, tape: &impl Mode, iterator: &I) -> Self::Feed;
}

pub trait Feed<I: Iterator> {
    type Plan: Plan;
    /// What the reverse needs about the whole loop. If `keep`, that includes up to `trips` values.
    fn plan(&self, tape: &impl Mode, iterator: &I, keep: bool, trips: usize) -> Self::Plan;
    fn next(&mut self, tape: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self::Plan>;
}

/// An item with its shadow, and the record of drawing it, or of finding that there is none.
pub type Drawn<T, P> = (Option<(T, <P as Plan>::Item)>, <P as Plan>::Step);

pub trait Plan: Copy {
    type Source: Shadow;
    type Item: Shadow;
    type Step: Copy;
    /// Whether [`Plan::column`] holds the items' values.
    type Contiguous: Flag;

    /// The reverse of drawing item `k`.
    fn give_back(self, step: Self::Step, k: usize, adjoint: Self::Item);

    /// The reverse of a draw that gave no item, or one that the loop did not use.
    #[inline(always)]
    fn abandon(self, _step: Self::Step) {}

    /// The adjoint of what was iterated over, once every item has been given back.
    #[inline(always)]
    fn source(self) -> Self::Source {
        Shadow::zero()
    }

    #[inline(always)]
    fn column(self) -> Column<Self::Contiguous> {
        Column::EMPTY
    }
}

/// A loop's least and greatest number of trips, given those of one more of its iterators.
#[inline(always)]
pub fn trips((least, most): (usize, usize), iterator: &impl Iterator) -> (usize, usize) {
    let (lower, upper) = iterator.size_hint();
    (least.min(lower), most.min(upper.unwrap_or(usize::MAX)))
}

/// [`Feed::next`], with the item's type known before the shadow's is.
#[inline(always)]
pub fn draw<I: Iterator, F: Feed<I>>(
    tape: &impl Mode,
    feed: &mut F,
    iterator: &mut I,
) -> Drawn<I::Item, F::Plan> {
    feed.next(tape, iterator)
}

/// The feed and the plan of constants.
#[derive(Clone, Copy)]
pub struct ConstantItems<Source, Item>(PhantomData<(Source, Item)>);

impl<I: Iterator, Why: Copy + 'static> Feeds<I> for Constant<Why> {
    type Feed = ConstantItems<Self, Self>;
    #[inline(always)]
    fn feed(self, _: &impl Mode, _: &I) -> Self::Feed {
        ConstantItems(PhantomData)
    }
}

impl<I: Iterator> Feeds<I> for () {
    type Feed = ConstantItems<(), Nil>;
    #[inline(always)]
    fn feed(self, _: &impl Mode, _: &I) -> Self::Feed {
        ConstantItems(PhantomData)
    }
}

impl<I: Iterator, Source: Shadow, Item: Shadow> Feed<I> for ConstantItems<Source, Item> {
    type Plan = Self;
    #[inline(always)]
    fn plan(&self, _: &impl Mode, _: &I, _: bool, _: usize) -> Self {
        *self
    }
    #[inline(always)]
    fn next(&mut self, _: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self> {
        (iterator.next().map(|item| (item, Item::zero())), ())
    }
}

impl<Source: Shadow, Item: Shadow> Plan for ConstantItems<Source, Item> {
    type Source = Source;
    type Item = Item;
    type Step = ();
    type Contiguous = No;
    #[inline(always)]
    fn give_back(self, (): (), _: usize, _: Item) {}
}

/// What a [`Cursor`] yields at each stop.
pub trait Stop<S: Shadow>: Copy + 'static {
    type Item: Shadow;
    /// Whether the item is a read of the element, whose value then stays as it is.
    type Reads: Flag;
    /// `elements` runs from the stop for as long as the item does.
    fn item(tape: &impl Mode, elements: Slice<S>) -> Self::Item;
    #[inline(always)]
    fn give_back(_element: Cell<S>, _adjoint: Self::Item) {}
}

macro_rules! stops {
    ($($name:ident: $item:ty, $reads:ty, |$tape:pat_param, $elements:ident| $make:expr $(, |$cell:ident, $adjoint:ident| $back:expr)?;)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $name;
        impl<S: Shadow> Stop<S> for $name {
            type Item = $item;
            type Reads = $reads;
            #[inline(always)]
            fn item($tape: &impl Mode, $elements: Slice<S>) -> $item {
                $make
            }
            $(#[inline(always)]
            fn give_back($cell: Cell<S>, $adjoint: $item) {
                $back
            })?
        }
    )*};
}
stops! {
    EachRef: Ref<S>, Yes, |tape, at| Ref::to(at.start(), tape), |cell, adjoint| if S::Small::SET { cell.add(adjoint.floats()) };
    EachCopy: S, Yes, |tape, at| at.start().load(tape), |cell, adjoint| cell.add(adjoint);
    EachValue: S, No, |tape, at| at.start().load(tape), |cell, adjoint| cell.add(adjoint);
    EachMut: Mut<S>, No, |_, at| Mut::new(at.start());
    EachSlice: Ref<Slice<S>>, No, |_, at| at.shared();
    EachSliceMut: Mut<Slice<S>>, No, |_, at| at.unique();
}

/// The shadow of one of std's iterators over a slice, which stops at evenly spaced elements.
///
/// It never changes: the iterator's own `len` tells how far it has come. That holds as long as the
/// iterator is advanced from the front only. `Adjacent` says that the stride is 1.
#[derive(Clone, Copy)]
pub struct Cursor<S: Shadow, Each, Adjacent = Yes> {
    elements: Slice<S>,
    values: Values,
    /// The element at the first stop.
    first: usize,
    stride: isize,
    stops: usize,
    /// The greatest length of an item that is a slice.
    width: usize,
    each: PhantomData<(Each, Adjacent)>,
}

impl<S: Shadow, Each> Cursor<S, Each> {
    /// Stops at each of the `values`.
    #[inline(always)]
    pub fn over<T>(tape: &Tape, elements: Slice<S>, values: &[T]) -> Self {
        let elements = elements.filled(values.len(), tape).part(0, values.len());
        let (stops, values) = (values.len(), Values::of(values, elements.is_frozen()));
        Self { elements, values, first: 0, stride: 1, stops, width: 1, each: PhantomData }
    }
}

impl<S: Shadow, Each, Adjacent> Cursor<S, Each, Adjacent> {
    /// The element at the next stop, when `left` stops are left.
    #[inline(always)]
    fn position(&self, left: usize) -> usize {
        self.first.wrapping_add_signed(self.stride.wrapping_mul((self.stops - left) as isize))
    }

    /// The cursor of an adaptor. Of the `left` stops it begins at number `skip`, moves by `step`
    /// and makes `stops`.
    #[inline(always)]
    pub fn adapted<E, A>(
        self,
        left: usize,
        skip: usize,
        step: isize,
        stops: usize,
    ) -> Cursor<S, E, A> {
        let first =
            self.position(left).wrapping_add_signed(self.stride.wrapping_mul(skip as isize));
        let Self { elements, values, width, .. } = self;
        Cursor {
            elements,
            values,
            first,
            stride: self.stride.wrapping_mul(step),
            stops,
            width,
            each: PhantomData,
        }
    }

    /// The same stops, with items that are slices of up to `width` elements.
    #[inline(always)]
    pub fn with_width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// All the elements, also those that it has passed or will never stop at.
    #[inline(always)]
    pub fn elements(self) -> Slice<S> {
        self.elements
    }
}

impl<S: Shadow, Each: Stop<S>, Adjacent: Flag> Shadow for Cursor<S, Each, Adjacent> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const INERT: bool = S::INERT;
    const MAY_BE_CONSTANT: bool = false;
    #[inline(always)]
    fn zero() -> Self {
        Self {
            elements: Slice::zero(),
            values: Values::NONE,
            first: 0,
            stride: 0,
            stops: 0,
            width: 0,
            each: PhantomData,
        }
    }
}
impl<S: Shadow, Each: Stop<S>, Adjacent: Flag> Live for Cursor<S, Each, Adjacent> {}
impl<S: Shadow, Each: Stop<S>, Adjacent: Flag> Terminal for Cursor<S, Each, Adjacent> {}
impl<S: super::Inert, Each: Stop<S>, Adjacent: Flag> super::Inert for Cursor<S, Each, Adjacent> {}
impl<S: ReadOnly, Each: Stop<S, Item: ReadOnly>, Adjacent: Flag> ReadOnly
    for Cursor<S, Each, Adjacent>
{
}

/// The feed of a [`Cursor`] that was made from a `Source`.
pub struct Walk<Source, S: Shadow, Each, Adjacent> {
    cursor: Cursor<S, Each, Adjacent>,
    position: usize,
    source: PhantomData<Source>,
}

/// The plan of a [`Walk`]: it records nothing for an item.
#[derive(Clone, Copy)]
pub struct Walked<Source, S: Shadow, Each: Stop<S>, Adjacent: Flag> {
    first: Cell<S>,
    stride: When<Not<Adjacent>, isize>,
    column: Column<Contiguous<S, Each, Adjacent>>,
    source: PhantomData<Source>,
}

type Contiguous<S, Each, Adjacent> =
    super::And<super::And<Adjacent, <Each as Stop<S>>::Reads>, <S as Shadow>::Real>;

impl<S: Shadow, Each, Adjacent> Cursor<S, Each, Adjacent> {
    #[inline(always)]
    fn walk<Source>(self, left: usize) -> Walk<Source, S, Each, Adjacent> {
        Walk { position: self.position(left), cursor: self, source: PhantomData }
    }
}

impl<I: Iterator, Source: Shadow, S: Shadow, Each: Stop<S>, Adjacent: Flag> Feed<I>
    for Walk<Source, S, Each, Adjacent>
{
    type Plan = Walked<Source, S, Each, Adjacent>;

    #[inline(always)]
    fn plan(&self, tape: &impl Mode, _: &I, keep: bool, trips: usize) -> Self::Plan {
        let values = self.cursor.values.skip::<S>(self.position);
        Walked {
            first: self.cursor.elements.start().at(self.position),
            stride: When::new(|| self.cursor.stride),
            column: if keep { Column::new::<S>(tape, values, trips) } else { Column::EMPTY },
            source: PhantomData,
        }
    }

    #[inline(always)]
    fn next(&mut self, tape: &impl Mode, iterator: &mut I) -> Drawn<I::Item, Self::Plan> {
        let Cursor { elements, width, stride, .. } = self.cursor;
        let item = iterator.next().map(|item| {
            let at = self.position;
            self.position = at.wrapping_add_signed(if Adjacent::SET { 1 } else { stride });
            (
                item,
                Each::item(tape, elements.part(at, width.min(elements.count().wrapping_sub(at)))),
            )
        });
        (item, ())
    }
}

impl<Source: Shadow, S: Shadow, Each: Stop<S>, Adjacent: Flag> Plan
    for Walked<Source, S, Each, Adjacent>
{
    type Source = Source;
    type Item = Each::Item;
    type Step = ();
    type Contiguous = Contiguous<S, Each, Adjacent>;

    #[inline(always)]
    fn give_back(self, (): (), k: usize, adjoint: Each::Item) {
        Each::give_back(self.first.offset(self.stride.get().unwrap_or(1) * k as isize), adjoint);
    }

    /// Only an array holds its elements by value. It was copied to the cells that start at `first`.
    #[inline(always)]
    fn source(self) -> Source {
        if Source::Floats::SET { self.first.part::<Source>(0).get() } else { Source::zero() }
    }

    #[inline(always)]
    fn column(self) -> Column<Self::Contiguous> {
        self.column
    }
}

impl<I: ExactSizeIterator, S: Shadow, Each: Stop<S>, Adjacent: Flag> Feeds<I>
    for Cursor<S, Each, Adjacent>
{
    type Feed = Walk<Self, S, Each, Adjacent>;
    #[inline(always)]
    fn feed(self, _: &impl Mode, iterator: &I) -> Self::Feed {
        self.walk(iterator.len())
    }
}

/// The shadow of a container that iterates as `I` over adjacent elements.
pub trait Container<I>: Shadow {
    type Element: Shadow;
    type Each: Stop<Self::Element>;
    /// `iterator` has not been advanced yet.
    fn cursor(self, tape: &Tape, iterator: &I) -> Cursor<Self::Element, Self::Each>;
}

macro_rules! containers {
    ($([$($generics:tt)*] $shadow:ty, $iterator:ty, $each:ty, |$this:ident, $tape:pat_param, $len:pat_param| $elements:expr;)*) => {$(
        impl<T, S: Shadow, $($generics)*> Container<$iterator> for $shadow {
            type Element = S;
            type Each = $each;
            #[inline(always)]
            fn cursor(self, tape: &Tape, iterator: &$iterator) -> Cursor<S, $each> {
                let ($this, $tape, $len) = (self, tape, iterator.len());
                Cursor::over(tape, $elements, iterator.as_slice())
            }
        }

        impl<T, S: Shadow, $($generics)*> Feeds<$iterator> for $shadow {
            type Feed = Walk<Self, S, $each, Yes>;
            #[inline(always)]
            fn feed(self, tape: &impl Mode, iterator: &$iterator) -> Self::Feed {
                self.cursor(tape, iterator).walk(iterator.len())
            }
        }
    )*};
}

use alloc::vec;
use core::{array, slice};
containers! {
    [] Ref<Slice<S>>, slice::Iter<'_, T>, EachRef, |this, _, _| this.get();
    [] Ref<Buffer<S>>, slice::Iter<'_, T>, EachRef, |this, _, _| this.get().elements();
    [Shared: Flag] Ref<super::Boxed<Slice<S>, Shared>>, slice::Iter<'_, T>, EachRef, |this, _, _| this.get().get().current();
    [const N: usize] Ref<[S; N]>, slice::Iter<'_, T>, EachRef, |this, _, _| this.elements();
    [] Mut<Slice<S>>, slice::IterMut<'_, T>, EachMut, |this, tape, _| Slice::fetch(this.address(tape));
    [] Mut<Buffer<S>>, slice::IterMut<'_, T>, EachMut, |this, tape, _| Buffer::lend(this.cell(tape));
    [const N: usize] Mut<[S; N]>, slice::IterMut<'_, T>, EachMut, |this, tape, _| Slice::new(this.address(tape).cell(), N, false);
    [] Buffer<S>, vec::IntoIter<T>, EachValue, |this, tape, len| { this }.filled(len, tape);
    [const N: usize] [S; N], array::IntoIter<T, N>, EachValue, |this, tape, _| Slice::new(this.settle(tape).cell(), N, false);
}

impl<S: Shadow, const N: usize> Ref<[S; N]> {
    #[inline(always)]
    pub fn elements(self) -> Slice<S> {
        match self.address.get().filter(|address| !address.is_null()) {
            Some(address) => Slice::new(address.cell(), N, false),
            None => Slice::zero(),
        }
    }
}
