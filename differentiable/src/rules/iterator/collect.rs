//! The consumers that build collections. Std builds the values, so it also decides when to stop.

use super::collection::{Filling, Gathers, ShadowIn};
use super::draws::{Draws, Yields, expected, markers};
use super::own::{Consumable, consumer};
use crate::engine::{
    Any, Constant, Erased, Mode, Nil, Plan, Shadow, Stream, Streams, Trace, erased,
};

/// The shadow of a pair.
pub trait Halves: Shadow {
    type First: Shadow;
    type Second: Shadow;
    fn split(self) -> (Self::First, Self::Second);
    fn join(first: Self::First, second: Self::Second) -> Self;
}

impl<A: Shadow, B: Shadow> Halves for (A, B) {
    type First = A;
    type Second = B;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn split(self) -> Self {
        self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn join(first: A, second: B) -> Self {
        (first, second)
    }
}

impl<Why: Copy + 'static> Halves for Constant<Why> {
    type First = Self;
    type Second = Self;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn split(self) -> (Self, Self) {
        (self, self)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn join(first: Self, _: Self) -> Self {
        first
    }
}

type Built<B, S, Back> = (B, S, Erased<S, Back>);

markers!(CollectMarkers: __has1_collect, __has1_unzip, __has2_partition);

pub trait CollectsAny<S, How>: Iterator + Sized {
    #[inline]
    fn __rule1_collect<B, M: Mode>(
        self,
        tape: &M,
        (Any(shadow),): (Any<S>,),
    ) -> Built<B, S::Shadow, (Any<S>,)>
    where
        S: Consumable<consumer::FromIterator, Self, B, How>,
    {
        shadow.consumed(tape, self)
    }
}
impl<I: Iterator, S, How> CollectsAny<S, How> for I {}

#[diagnostic::do_not_recommend]
impl<
    I: Iterator,
    S: Streams<I, Stream: Stream<I, Plan: Plan<Item = E>>>,
    E: Gathers<B, I::Item>,
    B: FromIterator<I::Item>,
> Consumable<consumer::FromIterator, I, B, ()> for S
{
    type Shadow = ShadowIn<B, I::Item, E>;
    #[inline]
    fn consumed(self, tape: &impl Mode, items: I) -> Built<B, Self::Shadow, (Any<S>,)> {
        let (mut draws, mut filling) =
            (Draws::all(tape, self, items), Filling::<E::Into, _, _>::new(tape));
        let collection = B::from_iter(draws.by_ref().map(|(item, shadow)| {
            filling.push(tape, &item, shadow);
            item
        }));
        let (drawing, (shadow, filled)) = (draws.finish(), filling.finish(tape, &collection));
        let back = move |_| {
            let mut adjoints = filled.adjoints();
            (drawing.reverse(|_| adjoints.next()),)
        };
        (collection, shadow, erased(tape, back))
    }
}

/// `collect` into a pair is `unzip`.
#[diagnostic::do_not_recommend]
impl<I, S, A, B, FromA, FromB, First, Second>
    Consumable<consumer::FromIterator, I, (FromA, FromB), ((), ())> for S
where
    I: Iterator<Item = (A, B)>,
    S: Streams<I, Stream: Stream<I, Plan: Plan<Item = (First, Second)>>>,
    FromA: Default + Extend<A>,
    FromB: Default + Extend<B>,
    First: Gathers<FromA, A>,
    Second: Gathers<FromB, B>,
{
    type Shadow = (ShadowIn<FromA, A, First>, ShadowIn<FromB, B, Second>);
    fn consumed(
        self,
        tape: &impl Mode,
        items: I,
    ) -> Built<(FromA, FromB), Self::Shadow, (Any<S>,)> {
        items.__rule1_unzip(tape, (Any(self),))
    }
}

#[allow(clippy::type_complexity)]
pub trait Collects<S: Yields<Self, E>, E: Shadow>: Iterator + Sized {
    #[inline]
    fn __rule1_unzip<A, B, FromA, FromB, M: Mode>(
        self,
        tape: &M,
        (Any(shadow),): (Any<S>,),
    ) -> Built<
        (FromA, FromB),
        (ShadowIn<FromA, A, E::First>, ShadowIn<FromB, B, E::Second>),
        (Any<S>,),
    >
    where
        Self: Iterator<Item = (A, B)>,
        FromA: Default + Extend<A>,
        FromB: Default + Extend<B>,
        E: Halves<First: Gathers<FromA, A>, Second: Gathers<FromB, B>>,
    {
        let mut draws = Draws::all(tape, shadow, self);
        let mut firsts = Filling::<<E::First as Gathers<FromA, A>>::Into, _, _>::new(tape);
        let mut seconds = Filling::<<E::Second as Gathers<FromB, B>>::Into, _, _>::new(tape);
        let items = draws.by_ref().map(|(item, shadow)| {
            let (first, second) = shadow.split();
            firsts.push(tape, &item.0, first);
            seconds.push(tape, &item.1, second);
            item
        });
        let (collections, drawing): ((FromA, FromB), _) = (items.unzip(), draws.finish());
        let ((first, firsts), (second, seconds)) =
            (firsts.finish(tape, &collections.0), seconds.finish(tape, &collections.1));
        let back = move |_| {
            let (mut firsts, mut seconds) = (firsts.adjoints(), seconds.adjoints());
            (drawing.reverse(|_| Some(E::join(firsts.next()?, seconds.next()?))),)
        };
        (collections, (first, second), erased(tape, back))
    }

    #[inline]
    fn __rule2_partition<B: Default + Extend<Self::Item>, F: FnMut(&Self::Item) -> bool, M: Mode>(
        self,
        tape: &M,
        (Any(shadow), _): (Any<S>, Nil),
        mut accept: F,
    ) -> Built<(B, B), (ShadowIn<B, Self::Item, E>, ShadowIn<B, Self::Item, E>), (Any<S>, Nil)>
    where
        E: Gathers<B, Self::Item>,
    {
        let mut sides = Trace::new(tape, expected(&self));
        let mut draws = Draws::all(tape, shadow, self);
        let mut collections = [B::default(), B::default()];
        let mut fillings = [(); 2].map(|()| Filling::<E::Into, _, _>::new(tape));
        for (item, shadow) in &mut draws {
            let rejected = !accept(&item);
            sides.push(tape, rejected);
            fillings[usize::from(rejected)].push(tape, &item, shadow);
            collections[usize::from(rejected)].extend([item]);
        }
        let (drawing, sides) = (draws.finish(), sides.finish());
        let [firsts, seconds] = fillings;
        let ((first, firsts), (second, seconds)) =
            (firsts.finish(tape, &collections[0]), seconds.finish(tape, &collections[1]));
        let back = move |_| {
            let (mut sides, mut adjoints) =
                (sides.backwards(), [firsts.adjoints(), seconds.adjoints()]);
            (drawing.reverse(|_| adjoints[usize::from(sides.next()?.1)].next()), Nil::zero())
        };
        (collections.into(), (first, second), erased(tape, back))
    }
}

impl<I: Iterator, S: Streams<I, Stream: Stream<I, Plan: Plan<Item = E>>>, E: Shadow> Collects<S, E>
    for I
{
}
