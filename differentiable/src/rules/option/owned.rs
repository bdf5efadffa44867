//! The methods that take an `Option` or a `Result` by value.

use super::shadow::{Opened, OpenedWith, Optional, Wrapped, open, unwrap, wrap};
use crate::engine::{
    Any, Function, Maybe, Mode, NIL, Nil, Pullback, ReadOnly, Shadow, Skip, Untracked, erased,
    nothing,
};
use crate::rules::calls::Once;
use crate::rules::cells::{Outcome, View, into_cells};
use crate::rules::iterator::collect::Halves;
use crate::rules::lift::{Join, Lift, chosen};
use core::fmt::Debug;
use differentiable_macros::rules;

type Item<O> = <O as Optional>::Item;
type Joined<A, B> = <A as Join<B>>::Joined;
/// A closure that is given the item of `O`.
type OfItem<O, R> = Function<(Item<O>,), R>;

#[cfg_attr(not(debug_assertions), inline(always))]
fn choose<A: Join<B>, B>(left: bool, a: A, b: B) -> A::Joined {
    if left { a.left() } else { A::right(b) }
}

/// The outcome of a method that keeps the item if `kept`. `rest` are its constant arguments.
macro_rules! keeping {
    ($tape:ident, $this:ident, $value:expr, $kept:ident $(, $rest:expr)*) => {{
        let (item, opened) = open($tape, $this);
        let value = $value;
        let kept = value.$kept();
        let only_if_kept = move |shadow| if kept { shadow } else { Shadow::zero() };
        (value, wrap(only_if_kept(item)), erased($tape, move |seed| (opened.close(only_if_kept(unwrap::<O::Item>(seed))), $($rest),*)))
    }};
}

/// The methods that `Option` and `Result` share. `$error` is what a fallback closure is given.
macro_rules! shared_rules {
    ($name:ident [$($generics:ident)*] $of:ident, $present:ident, [$($debug:tt)*], ($($error:ident: $type:ty => $nil:ty)?), $($own:tt)*) => {
        #[rules]
        impl<T, $($generics)*> $name<T, $($generics)*> for $of<T, $($generics)*> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            #[track_caller]
            fn unwrap<M: Mode, O: Optional>(self, tape: &M, (this,): (Any<O>,)) -> (T, O::Item, Opened<O>) where $($debug)* {
                let (item, opened) = open(tape, this);
                (self.unwrap(), item, opened)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            #[track_caller]
            fn expect<M: Mode, O: Optional>(self, tape: &M, (this, _): (Any<O>, Nil), message: &str) -> (T, O::Item, OpenedWith<O>) where $($debug)* {
                let (item, opened) = open(tape, this);
                (self.expect(message), item, OpenedWith(opened))
            }

            fn unwrap_or<M: Mode, O: Optional<Item: Join<D>>, D: Shadow>(self, tape: &M, (this, Any(other)): (Any<O>, Any<D>), default: T)
            -> Outcome<T, Joined<O::Item, D>, (Any<O>, Any<D>)> {
                let (present, (item, opened)) = (self.$present(), open(tape, this));
                let back = move |seed| {
                    let (item, other) = chosen(present, seed);
                    (opened.close(item), Any(other))
                };
                (self.unwrap_or(default), choose(present, item, other), erased(tape, back))
            }

            fn unwrap_or_default<M: Mode, O: Optional>(self, tape: &M, (this,): (Any<O>,)) -> Outcome<T, O::Item, (Any<O>,)> where T: Default {
                let (present, (item, opened)) = (self.$present(), open(tape, this));
                let if_present = move |shadow| if present { shadow } else { Shadow::zero() };
                (self.unwrap_or_default(), if_present(item), erased(tape, move |seed| opened.run(if_present(seed))))
            }

            fn unwrap_or_else<M: Mode, O: Optional<Item: Join<R>>, R: Shadow>(
                self, tape: &M, (this, function): (Any<O>, Function<($($nil,)?), R>), f: impl FnOnce($($type)?) -> T,
            ) -> Outcome<T, Joined<O::Item, R>, (Any<O>, Function<($($nil,)?), R>)> {
                let (present, (item, opened), mut once) = (self.$present(), open(tape, this), Once::new(function));
                let value = self.unwrap_or_else(|$($error)?| once.call(tape, Shadow::zero(), || f($($error)?)));
                let (other, call) = once.finish();
                let back = move |seed| {
                    let (item, other) = chosen(present, seed);
                    call(other);
                    (opened.close(item), Function::zero())
                };
                (value, choose(present, item, other), erased(tape, back))
            }

            fn map<U, M: Mode, O: Optional, R: Lift>(self, tape: &M, (this, function): (Any<O>, OfItem<O, R>), f: impl FnOnce(T) -> U)
            -> Outcome<$of<U, $($generics)*>, Wrapped<R>, (Any<O>, OfItem<O, R>)> {
                let ((item, opened), mut once) = (open(tape, this), Once::new(function));
                let value = self.map(|value| once.call(tape, (item,), || f(value)));
                let (shadow, call) = once.finish();
                (value, wrap(shadow), erased(tape, move |seed| (opened.close(call(unwrap::<R>(seed)).0), Function::zero())))
            }

            fn and_then<U, M: Mode, O: Optional, R: Shadow>(
                self, tape: &M, (this, function): (Any<O>, OfItem<O, R>), f: impl FnOnce(T) -> $of<U, $($generics)*>,
            ) -> Outcome<$of<U, $($generics)*>, R, (Any<O>, OfItem<O, R>)> {
                let ((item, opened), mut once) = (open(tape, this), Once::new(function));
                let value = self.and_then(|value| once.call(tape, (item,), || f(value)));
                let (shadow, call) = once.finish();
                (value, shadow, erased(tape, move |seed| (opened.close(call(seed).0), Function::zero())))
            }

            fn map_or<U, M: Mode, O: Optional, D: Shadow, R: Join<D>>(
                self, tape: &M, (this, Any(other), function): (Any<O>, Any<D>, OfItem<O, R>), default: U, f: impl FnOnce(T) -> U,
            ) -> Outcome<U, R::Joined, (Any<O>, Any<D>, OfItem<O, R>)> {
                let (present, (item, opened), mut once) = (self.$present(), open(tape, this), Once::new(function));
                let value = self.map_or(default, |value| once.call(tape, (item,), || f(value)));
                let (shadow, call) = once.finish();
                let back = move |seed| {
                    let (mapped, other) = chosen(present, seed);
                    (opened.close(call(mapped).0), Any(other), Function::zero())
                };
                (value, choose(present, shadow, other), erased(tape, back))
            }

            fn map_or_else<U, M: Mode, O: Optional, D: Shadow, R: Join<D>>(
                self, tape: &M, (this, fallback, function): (Any<O>, Function<($($nil,)?), D>, OfItem<O, R>),
                default: impl FnOnce($($type)?) -> U, f: impl FnOnce(T) -> U,
            ) -> Outcome<U, R::Joined, (Any<O>, Function<($($nil,)?), D>, OfItem<O, R>)> {
                let (present, (item, opened)) = (self.$present(), open(tape, this));
                let (mut fallback, mut once) = (Once::new(fallback), Once::new(function));
                let value = self.map_or_else(
                    |$($error)?| fallback.call(tape, Shadow::zero(), || default($($error)?)),
                    |value| once.call(tape, (item,), || f(value)),
                );
                let ((other, fall_back), (shadow, call)) = (fallback.finish(), once.finish());
                let back = move |seed| {
                    let (mapped, other) = chosen(present, seed);
                    fall_back(other);
                    (opened.close(call(mapped).0), Function::zero(), Function::zero())
                };
                (value, choose(present, shadow, other), erased(tape, back))
            }

            fn and<U, M: Mode, O: Shadow, P: Optional>(self, tape: &M, (_, that): (Any<O>, Any<P>), other: $of<U, $($generics)*>)
            -> Outcome<$of<U, $($generics)*>, Wrapped<P::Item>, (Any<O>, Any<P>)> {
                let (value, (item, opened)) = (self.and(other), open(tape, that));
                (value, wrap(item), erased(tape, move |seed| (Any::zero(), opened.close(unwrap::<P::Item>(seed)))))
            }

            fn inspect<M: Mode, O: Optional>(self, tape: &M, (this, _): (Any<O>, Nil), look: impl FnOnce(&T)) -> Kept<$of<T, $($generics)*>, O> {
                keeping!(tape, this, self.inspect(look), $present, NIL)
            }

            $($own)*
        }
    };
}

/// The shadow of an option that is one of two.
type Either<O, P> = Wrapped<Joined<Item<O>, Item<P>>>;

type Chosen<V, O, P, Second> = Outcome<V, Either<O, P>, (Any<O>, Second)>;

/// The outcome of a choice between two options. `then` is given the adjoint of the second.
#[cfg_attr(not(debug_assertions), inline(always))]
fn either<V, O: Optional<Item: Join<P::Item, Joined: Lift>>, P: Optional, B>(
    tape: &impl Mode,
    value: V,
    first: bool,
    (this, that): (Any<O>, Any<P>),
    then: impl Fn(Any<P>) -> B + Copy,
) -> Chosen<V, O, P, B> {
    let ((a, opened_a), (b, opened_b)) = (open(tape, this), open(tape, that));
    let back = move |seed| {
        let (a, b) = chosen(first, unwrap::<Joined<O::Item, P::Item>>(seed));
        let second = then(opened_b.close(b));
        (opened_a.close(a), second)
    };
    (value, wrap(choose(first, a, b)), erased(tape, back))
}

/// The outcome of `or_else`, whose closure is in `once`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn or_called<V, O: Optional<Item: Join<P::Item, Joined: Lift>>, A: Shadow, P: Optional>(
    tape: &impl Mode,
    value: V,
    this: Any<O>,
    once: Once<A, P>,
) -> Chosen<V, O, P, Function<A, P>> {
    let (first, (that, call)) = (!once.was_called(), once.finish());
    either(tape, value, first, (this, Any(that)), move |Any(seed)| {
        call(seed);
        Function::zero()
    })
}

type Kept<V, O> = Outcome<V, Wrapped<Item<O>>, (Any<O>, Nil)>;

shared_rules! {
    OptionRules [] Option, is_some, [], (),

    fn or<M: Mode, O: Optional<Item: Join<P::Item, Joined: Lift>>, P: Optional>(self, tape: &M, shadows: (Any<O>, Any<P>), other: Option<T>)
    -> Outcome<Option<T>, Either<O, P>, (Any<O>, Any<P>)> {
        let first = self.is_some();
        either(tape, self.or(other), first, shadows, |adjoint| adjoint)
    }

    fn xor<M: Mode, O: Optional<Item: Join<P::Item, Joined: Lift>>, P: Optional>(self, tape: &M, shadows: (Any<O>, Any<P>), other: Option<T>)
    -> Outcome<Option<T>, Either<O, P>, (Any<O>, Any<P>)> {
        let first = self.is_some();
        either(tape, self.xor(other), first, shadows, |adjoint| adjoint)
    }

    fn or_else<M: Mode, O: Optional<Item: Join<P::Item, Joined: Lift>>, P: Optional>(
        self, tape: &M, (this, function): (Any<O>, Function<(), P>), f: impl FnOnce() -> Option<T>,
    ) -> Outcome<Option<T>, Either<O, P>, (Any<O>, Function<(), P>)> {
        let mut once = Once::new(function);
        let value = self.or_else(|| once.call(tape, (), f));
        or_called(tape, value, this, once)
    }

    fn zip<U, M: Mode, O: Optional, P: Optional>(self, tape: &M, (this, that): (Any<O>, Any<P>), other: Option<U>)
    -> Outcome<Option<(T, U)>, Wrapped<(O::Item, P::Item)>, (Any<O>, Any<P>)> {
        let ((a, opened_a), (b, opened_b)) = (open(tape, this), open(tape, that));
        let back = move |seed| {
            let (a, b) = unwrap::<(O::Item, P::Item)>(seed);
            (opened_a.close(a), opened_b.close(b))
        };
        (self.zip(other), wrap((a, b)), erased(tape, back))
    }

    fn filter<M: Mode, O: Optional>(self, tape: &M, (this, _): (Any<O>, Nil), keep: impl FnOnce(&T) -> bool) -> Kept<Option<T>, O> {
        keeping!(tape, this, self.filter(keep), is_some, NIL)
    }

    fn ok_or<E, M: Mode, O: Optional>(self, tape: &M, (this, _): (Any<O>, Nil), error: E) -> Kept<Result<T, E>, O> {
        keeping!(tape, this, self.ok_or(error), is_ok, NIL)
    }

    fn ok_or_else<E, M: Mode, O: Optional>(self, tape: &M, (this, _): (Any<O>, Nil), error: impl FnOnce() -> E) -> Kept<Result<T, E>, O> {
        keeping!(tape, this, self.ok_or_else(error), is_ok, NIL)
    }

    fn is_some_and<M: Mode, O: ReadOnly>(self, _: &M, _: (Any<O>, Nil), test: impl FnOnce(T) -> bool) -> Tested<O> {
        (self.is_some_and(test), (), nothing())
    }

    fn is_none_or<M: Mode, O: ReadOnly>(self, _: &M, _: (Any<O>, Nil), test: impl FnOnce(T) -> bool) -> Tested<O> {
        (self.is_none_or(test), (), nothing())
    }
}

type Tested<O> = View<bool, (), (Any<O>, Nil)>;

shared_rules! {
    ResultRules [E] Result, is_ok, [E: Debug], (error: E => Untracked),

    fn or<F, M: Mode, O: Optional<Item: Join<P::Item, Joined: Lift>>, P: Optional>(self, tape: &M, shadows: (Any<O>, Any<P>), other: Result<T, F>)
    -> Outcome<Result<T, F>, Either<O, P>, (Any<O>, Any<P>)> {
        let first = self.is_ok();
        either(tape, self.or(other), first, shadows, |adjoint| adjoint)
    }

    fn or_else<F, M: Mode, O: Optional<Item: Join<P::Item, Joined: Lift>>, P: Optional>(
        self, tape: &M, (this, function): (Any<O>, Function<(Untracked,), P>), f: impl FnOnce(E) -> Result<T, F>,
    ) -> Outcome<Result<T, F>, Either<O, P>, (Any<O>, Function<(Untracked,), P>)> {
        let mut once = Once::new(function);
        let value = self.or_else(|error| once.call(tape, Shadow::zero(), || f(error)));
        or_called(tape, value, this, once)
    }

    fn ok<M: Mode, O: Optional>(self, tape: &M, (this,): (Any<O>,)) -> Outcome<Option<T>, Wrapped<O::Item>, (Any<O>,)> {
        keeping!(tape, this, self.ok(), is_some)
    }

    fn map_err<F, M: Mode, O: Optional>(self, tape: &M, (this, _): (Any<O>, Nil), f: impl FnOnce(E) -> F) -> Kept<Result<T, F>, O> {
        keeping!(tape, this, self.map_err(f), is_ok, NIL)
    }

    fn inspect_err<M: Mode, O: Optional>(self, tape: &M, (this, _): (Any<O>, Nil), look: impl FnOnce(&E)) -> Kept<Result<T, E>, O> {
        keeping!(tape, this, self.inspect_err(look), is_ok, NIL)
    }

    fn err<M: Mode>(self, _: &M, _: (Skip,)) -> View<Option<E>, Untracked, (Skip,)> {
        (self.err(), Shadow::zero(), nothing())
    }

    #[track_caller]
    fn unwrap_err<M: Mode>(self, _: &M, _: (Skip,)) -> View<E, Untracked, (Skip,)> where T: Debug {
        (self.unwrap_err(), Shadow::zero(), nothing())
    }

    #[track_caller]
    fn expect_err<M: Mode>(self, _: &M, _: (Skip, Nil), message: &str) -> View<E, Untracked, (Skip, Nil)> where T: Debug {
        (self.expect_err(message), Shadow::zero(), nothing())
    }

    fn is_ok_and<M: Mode, O: ReadOnly>(self, _: &M, _: (Any<O>, Nil), test: impl FnOnce(T) -> bool) -> Tested<O> {
        (self.is_ok_and(test), (), nothing())
    }
}

/// An option or a result inside another. Each line gives what `flatten` and `transpose` take and return.
macro_rules! nested {
    ($($flatten:ident $transpose:ident [$($error:ident)?]: $twice:ty => $once:ty, $mixed:ty => $turned:ty, $present:ident;)*) => {$(
        #[rules]
        impl<T $(, $error)?> $flatten<T $(, $error)?> for $twice {
            fn flatten<M: Mode, O: Optional>(self, tape: &M, (this,): (Any<O>,)) -> ($once, O::Item, Opened<O>) {
                let (item, opened) = open(tape, this);
                (self.flatten(), item, opened)
            }
        }

        #[rules]
        impl<T, E> $transpose<T, E> for $mixed {
            fn transpose<M: Mode, O: Optional>(self, tape: &M, (this,): (Any<O>,)) -> Outcome<$turned, Wrapped<O::Item>, (Any<O>,)> {
                keeping!(tape, this, self.transpose(), $present)
            }
        }
    )*};
}
nested! {
    OptionOfOption OptionOfResult []: Option<Option<T>> => Option<T>, Option<Result<T, E>> => Result<Option<T>, E>, is_ok;
    ResultOfResult ResultOfOption [E]: Result<Result<T, E>, E> => Result<T, E>, Result<Option<T>, E> => Option<Result<T, E>>, is_some;
}

type Unzipped<P> = (Maybe<<P as Halves>::First>, Maybe<<P as Halves>::Second>);

#[rules]
impl<T, U> OptionOfPair<T, U> for Option<(T, U)> {
    fn unzip<M: Mode, O: Optional<Item: Halves>>(
        self,
        tape: &M,
        (this,): (Any<O>,),
    ) -> Outcome<(Option<T>, Option<U>), Unzipped<O::Item>, (Any<O>,)> {
        let (pair, opened) = open(tape, this);
        let back = move |(Maybe(a), Maybe(b))| opened.run(O::Item::join(a, b));
        (self.unzip(), (Maybe(pair.split().0), Maybe(pair.split().1)), erased(tape, back))
    }
}

#[rules]
impl BoolRules for bool {
    fn then<T, M: Mode, R: Lift>(
        self,
        tape: &M,
        (_, function): (Nil, Function<(), R>),
        f: impl FnOnce() -> T,
    ) -> Outcome<Option<T>, Wrapped<R>, (Nil, Function<(), R>)> {
        let mut once = Once::new(function);
        let value = self.then(|| once.call(tape, (), f));
        let (shadow, call) = once.finish();
        (value, wrap(shadow), into_cells(tape, move |seed| call(unwrap::<R>(seed))))
    }

    fn then_some<T, M: Mode, S: Lift>(
        self,
        tape: &M,
        (_, Any(shadow)): (Nil, Any<S>),
        value: T,
    ) -> Outcome<Option<T>, Wrapped<S>, (Nil, Any<S>)> {
        (self.then_some(value), wrap(shadow), erased(tape, |seed| (NIL, Any(unwrap::<S>(seed)))))
    }
}
