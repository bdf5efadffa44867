//! `base[index]`: a step into std's sequences, or a call of the user's `Index`.

use super::{Behind, InArray, InSlice, Lens, Place, Reflow, Spilled, Values, Way};
use crate::runtime::{
    Address, Buffer, Cell, Constant, Erased, Mirror, Mode, Mut, No, Open, Probe, Pullback, Ref,
    Shadow, ShadowOf, Shut, Slice, Tape, Yes,
};
use alloc::vec::Vec;
use core::ops::{self, Index, IndexMut};

/// A shadow that follows an index into a `V` without running any of the user's code.
#[diagnostic::on_unimplemented(
    message = "indexing `{V}` has no derivative",
    label = "indexes a value that depends on a differentiated parameter",
    note = "add `#[differentiable]` to its `Index` and `IndexMut` impls"
)]
pub trait Indexed<V: ?Sized, I>: Shadow {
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
        if self.wanted { Slice::fetch(self.address).filled(len, tape) } else { Slice::zero() }
    }
}

impl<L: Lens> Place<L> {
    /// A step to a cell that was found some other way, as in a map.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn at_cell<S: Shadow>(
        self,
        find: impl FnOnce(Cell<L::Target>) -> Cell<S>,
    ) -> Place<InSlice<L, S, No>> {
        self.view(if self.wanted { find(self.cell()).into() } else { Address::NULL })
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
        Place {
            values: Values::of(&base[i..], slice.is_frozen()),
            ..place.after_index(i).view(slice.start().at(i).into())
        }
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
                let place = if place.wanted { place } else { Place { address: Self::nowhere(tape.either()), ..place } };
                let place = place.spill(tape);
                place.view(Slice::<S>::new(place.address.cell(), N, false).part(start_of(range), len).0)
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
type ElementPlace<L, V, I> = Place<<<L as Lens>::Target as Indexed<V, I>>::Lens<L>>;
pub type Indexing<Value, Element, This> = (Value, Element, Erased<Element, This>);

/// The reference that a user's `index` returned, with the call's pullback.
#[derive(Clone, Copy)]
pub struct Returned<Receiver: Reflow, R>(Receiver, Erased<R, Receiver::Seed>);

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
    fn with(self, root: Cell<Self::Root>, work: impl FnOnce(Cell<R>)) {
        let mut adjoint = R::zero();
        work(Cell::new(&mut adjoint));
        self.0.reflow(root, self.1.run(adjoint));
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way<Self::Root>) {
        self.0.reconcile(way);
    }
}

pub struct Builtin;
pub struct Custom;

/// `probe(..).indexer()` finds this first, if the base has a rule,
pub trait ChooseCustom {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn indexer(&self) -> Custom {
        Custom
    }
}
impl<V: IndexRule<I> + ?Sized, I> ChooseCustom for Probe<(*const V, I), 0> {}

/// and otherwise this.
pub trait ChooseBuiltin {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn indexer(&self) -> Builtin {
        Builtin
    }
}
impl<T> ChooseBuiltin for Probe<T, 1> {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn probe_index<V: ?Sized, I>(_: &V, _: &I) -> Probe<(*const V, I), 0> {
    Probe::new()
}

impl Builtin {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn shared<L: Lens<Target: Indexed<V, I>>, B, V: ?Sized, I>(
        self,
        tape: &Tape,
        place: Place<L, B>,
        base: &V,
        index: &I,
    ) -> (ElementPlace<L, V, I>, Natural) {
        (Indexed::index(tape, super::scrutinee(place), base, index), Natural)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unique<L: Lens<Target: Indexed<V, I>>, B, V: ?Sized, I>(
        self,
        tape: &Tape,
        place: Place<L, B>,
        base: &V,
        index: &I,
    ) -> (ElementPlace<L, V, I>, Natural) {
        self.shared(tape, place, base, index)
    }
}

macro_rules! custom_index {
    ($name:ident, $rule:ident, $pointer:ident, $($mutability:tt)?) => {
        #[cfg_attr(not(debug_assertions), inline(always))]
        #[allow(clippy::type_complexity)]
        pub fn $name<'a, L: Lens, B, V: $rule<I> + ?Sized, I: Clone, How>(
            self,
            tape: &impl Mode,
            place: Place<L, B>,
            base: &'a $($mutability)? V,
            index: &I,
        ) -> (
            Place<Behind<Returned<<Place<L> as super::Pass<$pointer<V::Shadow>, How>>::Record, $pointer<ShadowOf<V::Output>>>, $pointer<ShadowOf<V::Output>>>>,
            Computed<&'a $($mutability)? V::Output>,
        )
        where
            Place<L>: super::Pass<$pointer<V::Shadow>, How>,
        {
            let place = super::scrutinee(place);
            let (this, receiver) = super::pass(tape, place);
            let (value, element, pullback) = $rule::index_rule(base, tape, this, index.clone());
            let returned: Place<_> = place.step(tape.cell(element).into(), Returned(receiver, pullback));
            (returned.follow(tape), Computed(value))
        }
    };
}

impl Custom {
    custom_index!(shared, IndexRule, Ref,);
    custom_index!(unique, IndexMutRule, Mut, mut);
}

/// Says that the element is still to be taken, by the user's own expression.
pub struct Natural;
/// The element, from a rule that has already run the user's `index`.
pub struct Computed<R>(R);

impl Natural {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn gate(&self) -> Open {
        Open
    }
    pub fn computed<R>(self) -> R {
        unreachable!()
    }
}

impl<R> Computed<R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn gate(&self) -> Shut {
        crate::runtime::SHUT
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn computed(self) -> R {
        self.0
    }
}
