//! The shadow of std's own iterators over adjacent elements.

use crate::engine::{
    Cell, Either, Flag, Inert, Live, Mode, Mut, No, ReadOnly, Ref, Shadow, Slice, Tape, Terminal,
    Values, Yes,
};
use core::marker::PhantomData;

/// What a [`Cursor`] yields at each stop.
pub trait Stop<S: Shadow>: Copy + 'static {
    type Item: Shadow;
    /// Whether the item is a read of the element, whose value then stays as it is.
    type Reads: Flag;
    /// Whether the item is a shared reference to the element.
    type Shares: Flag;
    /// Whether the iterator owns the elements.
    type Owns: Flag;
    /// Whether the item is a pointer to the element.
    type Points: Flag;
    /// Whether it is a slice that starts there.
    type Slices: Flag;
    /// `elements` runs from the stop for as long as the item does.
    fn item(tape: &impl Mode, elements: Slice<S>) -> Self::Item;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn give_back(_element: Cell<S>, _adjoint: Self::Item) {}
}

macro_rules! stops {
    ($($name:ident: $item:ty, $reads:ty, $shares:ty, $owns:ty, $points:ty, $slices:ty, |$tape:pat_param, $elements:ident| $make:expr $(, |$cell:ident, $adjoint:ident| $back:expr)?;)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $name;
        impl<S: Shadow> Stop<S> for $name {
            type Item = $item;
            type Reads = $reads;
            type Shares = $shares;
            type Owns = $owns;
            type Points = $points;
            type Slices = $slices;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn item($tape: &impl Mode, $elements: Slice<S>) -> $item {
                $make
            }
            $(#[cfg_attr(not(debug_assertions), inline(always))]
            fn give_back($cell: Cell<S>, $adjoint: $item) {
                $back
            })?
        }
    )*};
}
stops! {
    EachRef: Ref<S>, Yes, Yes, No, Yes, No, |tape, at| Ref::to(at.start().existing(), tape), |cell, adjoint| if S::Small::SET { cell.add(adjoint.floats()) };
    EachCopy: S, Yes, No, No, No, No, |tape, at| at.start().load(tape), |cell, adjoint| cell.add(adjoint);
    EachValue: S, No, No, Yes, No, No, |tape, at| at.start().load(tape), |cell, adjoint| cell.add(adjoint);
    EachMut: Mut<S>, No, No, No, Yes, No, |_, at| Mut::new(at.start().existing());
    EachSlice: Ref<Slice<S>>, No, No, No, No, Yes, |_, at| at.shared();
    EachSliceMut: Mut<Slice<S>>, No, No, No, No, Yes, |_, at| at.unique();
}

/// The shadow of one of std's iterators over a slice, which stops at evenly spaced elements.
///
/// The iterator's own `len` tells how far it has come, so the cursor changes only when an item is
/// taken from the back. `Adjacent` says that the stride is 1.
#[derive(Clone, Copy)]
pub struct Cursor<S: Shadow, Each, Adjacent = Yes> {
    pub(super) elements: Slice<S>,
    pub(super) values: Values,
    /// The element at the first stop.
    first: usize,
    pub(super) stride: isize,
    pub(super) stops: usize,
    /// The greatest length of an item that is a slice.
    pub(super) width: usize,
    each: PhantomData<(Each, Adjacent)>,
}

impl<S: Shadow, Each> Cursor<S, Each> {
    /// Stops at each of the `values`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn over<T>(tape: &Tape, elements: Slice<S>, values: &[T]) -> Self {
        let elements = elements.filled(values.len(), tape).part(0, values.len());
        let (stops, values) = (values.len(), Values::of(values, elements.is_frozen()));
        Self { elements, values, first: 0, stride: 1, stops, width: 1, each: PhantomData }
    }
}

impl<S: Shadow, Each> Cursor<S, Each, No> {
    /// Stops at `element`, if `stops` is 1.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn single(element: Cell<S>, stops: usize) -> Self {
        let elements = Slice::new(element, 1, false);
        Self {
            elements,
            values: Values::NONE,
            first: 0,
            stride: 1,
            stops,
            width: 1,
            each: PhantomData,
        }
    }
}

impl<S: Shadow, Each, Adjacent> Cursor<S, Each, Adjacent> {
    /// The element at the next stop, when `left` stops are left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn position(&self, left: usize) -> usize {
        let passed = self.stops.checked_sub(left);
        let passed = passed.expect("an iterator grew in code that has no derivative");
        self.first.wrapping_add_signed(self.stride.wrapping_mul(passed as isize))
    }

    /// The cursor of an adaptor. Of the `left` stops it begins at number `skip`, moves by `step`
    /// and makes `stops`.
    #[cfg_attr(not(debug_assertions), inline(always))]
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with_width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// Only these `stops` of a new cursor that moves forward. `cells` gives cells for their elements.
    #[cfg(feature = "rayon")]
    pub(crate) fn stretch(
        self,
        stops: core::ops::Range<usize>,
        cells: impl FnOnce(Slice<S>) -> Slice<S>,
    ) -> Self {
        if stops.is_empty() {
            return self;
        }
        let at = |stop: usize| self.position(self.stops - stop);
        let first = at(stops.start);
        let end = at(stops.end - 1).saturating_add(self.width).min(self.elements.count());
        let (elements, values) =
            (self.elements.part(first, end - first), self.values.skip::<S>(first));
        Self { elements: cells(elements), values, first: 0, stops: stops.len(), ..self }
    }

    /// All the elements, also those that it has passed or will never stop at.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn elements(self) -> Slice<S> {
        self.elements
    }
}

impl<S: Shadow, Each: Stop<S>, Adjacent: Flag> Shadow for Cursor<S, Each, Adjacent> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const CONTENTS: crate::engine::Contents = S::CONTENTS.shared();
    const OWN_CLONE: bool = Each::Owns::SET && S::OWN_CLONE;
    const INERT: bool = S::INERT;
    const MAY_BE_CONSTANT: bool = false;
    #[cfg_attr(not(debug_assertions), inline(always))]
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
    fn duplicate(self, tape: &Either) -> Self {
        tape.note_entangled();
        if Each::Owns::SET && S::POINTERS {
            Self { elements: self.elements.duplicate(tape), ..self }
        } else {
            self
        }
    }
}
impl<S: Shadow, Each: Stop<S>, Adjacent: Flag> Live for Cursor<S, Each, Adjacent> {}
impl<S: Shadow, Each: Stop<S>, Adjacent: Flag> Terminal for Cursor<S, Each, Adjacent> {}
impl<S: Inert, Each: Stop<S>, Adjacent: Flag> Inert for Cursor<S, Each, Adjacent> {}
impl<S: ReadOnly, Each: Stop<S, Item: ReadOnly>, Adjacent: Flag> ReadOnly
    for Cursor<S, Each, Adjacent>
{
}
