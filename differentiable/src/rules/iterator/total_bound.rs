//! What the bounds `T: Sum` and `T: Product` become where `T` may have an impl of the user's.

use super::draws::{Draws, expected};
use super::own::{Consumable, ConsumerRule, consumer};
use super::parameter::StreamsItems;
use crate::engine::scalar::{Term, Total};
use crate::engine::{
    Any, Mirror, Mode, OperatorBound, Pullback, Shadow, Streams, Trace, erased, op,
};
use crate::rules::cells::Outcome;
use core::iter::{Product, Sum};

/// `Rule` has the derivative of the [`consumer`] `Trait` for items `A`.
#[diagnostic::on_unimplemented(
    message = "this `sum` or `product` of `{Self}` has no derivative",
    note = "add `#[differentiable]` to its impl of `Sum` or `Product`"
)]
pub trait TotalBound<Trait, A>: Mirror + Sized {
    type Rule: ConsumerRule<Trait, A> + Mirror<Shadow = Self::Shadow> + Holds<Self>;
}

/// A `T`, or a wrapper around one.
pub trait Holds<T> {
    fn held(self) -> T;
}

impl<T> Holds<T> for T {
    #[inline]
    fn held(self) -> T {
        self
    }
}

/// A `T` whose sum is that of its operator.
pub struct Folded<T>(T);

impl<T> Holds<T> for Folded<T> {
    #[inline]
    fn held(self) -> T {
        self.0
    }
}

impl<T: Mirror> Mirror for Folded<T> {
    type Shadow = T::Shadow;
}

/// A `T` whose sum is that of its bound. `items.sum()` becomes `Summed::total(items.sum())`, so that
/// no other rule competes for a float.
pub struct Summed<T>(T);

impl<T> Summed<T> {
    #[inline]
    pub fn total(self) -> T {
        self.0
    }
}

/// The `How` of a [`Summed`].
pub struct ByBound;

impl<Trait, I: Iterator, S: Streams<I>, T: TotalBound<Trait, I::Item>>
    Consumable<Trait, I, Summed<T>, ByBound> for S
{
    type Shadow = T::Shadow;
    #[inline]
    fn consumed(self, tape: &impl Mode, items: I) -> Outcome<Summed<T>, T::Shadow, (Any<S>,)> {
        let (total, shadow, pullback) = T::Rule::consume(tape, (Any(self),), items);
        (Summed(total.held()), shadow, pullback)
    }
}

macro_rules! totals {
    ($($trait:ident $method:ident $op:ident $empty:ident;)*) => {$(
        impl<T: $trait<A>, A> $trait<A> for Summed<T> {
            #[inline]
            fn $method<I: Iterator<Item = A>>(items: I) -> Self {
                Self(T::$method(items))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Total + Mirror, A: Term<T>> TotalBound<consumer::$trait, A> for T
        where
            Folded<T>: ConsumerRule<consumer::$trait, A, Shadow = T::Shadow>,
        {
            type Rule = Folded<T>;
        }

        impl<T: Total + Mirror, A, E: Shadow> ConsumerRule<consumer::$trait, A> for Folded<T>
        where
            T: OperatorBound<op::$op, A, Value = T, Shadows = (<T as Mirror>::Shadow, E), Outcome = <T as Mirror>::Shadow>,
        {
            #[inline]
            fn consume<I: Iterator<Item = A>, S: Streams<I>, M: Mode>(tape: &M, (Any(shadow),): (Any<S>,), items: I)
                -> Outcome<Self, T::Shadow, (Any<S>,)>
            {
                let (items, flowing, entry) = StreamsItems::<I, E>::flow(shadow, tape, items);
                let mut steps = Trace::new(tape, expected(&items));
                let mut draws = Draws::all(tape, flowing, items);
                let (mut total, mut shadow): (T, T::Shadow) = (T::$empty(), Shadow::zero());
                for (item, of_item) in draws.by_ref() {
                    let step;
                    (total, shadow, step) = T::apply_erased(total, item, tape, (shadow, of_item));
                    steps.push(tape, step);
                }
                let (drawing, steps) = (draws.finish(), steps.finish());
                let back = move |mut seed: T::Shadow| {
                    let mut steps = steps.backwards();
                    let Any(flowing) = drawing.reverse(|_| {
                        let adjoint: E;
                        (seed, adjoint) = steps.next()?.1.run(seed);
                        Some(adjoint)
                    });
                    (Any(entry.run(flowing)),)
                };
                (Folded(total), shadow, erased(tape, back))
            }
        }
    )*};
}
totals! {
    Sum sum Add empty_sum;
    Product product Mul empty_product;
}
