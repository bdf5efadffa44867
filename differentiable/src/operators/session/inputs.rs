//! The arguments of a reverse-mode operator.

use crate::Differentiable;
use crate::engine::differentiable::Backing;
use crate::engine::{Contents, Deferred, ReadOnly, Reverse, Shadow, Tape, for_each_tuple};
use core::borrow::BorrowMut;

/// The shadow of an operator's argument.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate with respect to a value that may hold a `&mut`",
    note = "pass it by value or by `&`, and borrow it mutably inside the closure"
)]
pub trait Argument: Shadow {}
#[diagnostic::do_not_recommend]
impl<S: ReadOnly> Argument for S {}

/// The function works on a duplicate of the shadow, so that this one keeps its shape whatever the
/// function does. `V` is the tangent, or a `&mut` to it.
#[derive(Clone)]
pub struct Input<S, V> {
    shadow: S,
    duplication: Deferred,
    zero: V,
    read: fn(&S, &mut V),
}

/// An input, and the shadow for the function.
type Entered<T, V> = (Input<crate::engine::ShadowOf<T>, V>, crate::engine::ShadowOf<T>);

/// `lasting` says that a borrowed argument stays borrowed until the pullback has run, once.
/// `S` and `V` stay unknown for a `T` without the derive, so that its error is not repeated.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn input<T: Differentiable<Shadow = S, TangentVector = V>, S: Argument, V>(
    tape: &Reverse,
    value: &T,
    lasting: bool,
) -> (Input<S, V>, S) {
    enter(tape, value, lasting, value.zero_tangent())
}

/// A lasting input whose tangent goes into the caller's.
#[inline]
pub fn input_into<'g, T: Differentiable<Shadow = S, TangentVector = V>, S: Argument, V>(
    tape: &Reverse,
    value: &T,
    gradient: &'g mut V,
) -> (Input<S, &'g mut V>, S) {
    T::clear_tangent(value, gradient);
    enter(tape, value, true, gradient)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn enter<T: Differentiable, V: BorrowMut<T::TangentVector>>(
    tape: &Reverse,
    value: &T,
    lasting: bool,
    mut zero: V,
) -> Entered<T, V> {
    tape.note_argument::<T::Shadow>();
    if !(lasting && Input::<T::Shadow, V>::IS_USED_AS_IT_IS) {
        return Input::duplicated::<T>(tape, value.new_shadow(tape, false), zero);
    }
    let (shadow, is_tangent) = match value.shadow_over(Backing::Written(zero.borrow_mut()), tape) {
        Some(shadow) => (shadow, true),
        None => (value.new_shadow(tape, true), false),
    };
    // If the adjoints accumulate in the gradient itself, there is nothing to read afterwards.
    let read = if is_tangent { |_: &_, _: &mut _| () } else { read::<T, V> };
    (Input { shadow, duplication: Deferred::NONE, zero, read }, shadow)
}

impl<S: Shadow, V> Input<S, V> {
    /// Whether the function cannot change the shadow of an argument that lasts.
    pub(super) const IS_USED_AS_IT_IS: bool = S::BORROWED && !S::CONTENTS.has(Contents::CELL);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicated<T: Differentiable<Shadow = S>>(tape: &Tape, shadow: S, zero: V) -> (Self, S)
    where
        V: BorrowMut<T::TangentVector>,
    {
        let (duplicate, duplication) = match const { S::CONTENTS.has(Contents::CELL) } {
            true => tape.copy_of_argument(shadow),
            false => tape.unshared(shadow),
        };
        (Self { shadow, duplication, zero, read: read::<T, V> }, duplicate)
    }

    /// The input for a lasting argument whose cells are the caller's gradient.
    #[inline]
    pub(super) fn unread(shadow: S, zero: V) -> Self {
        Self { shadow, duplication: Deferred::NONE, zero, read: |_, _| () }
    }

    /// The input for a lasting argument whose shadow holds tangents.
    #[inline]
    pub(super) fn around<T: Differentiable<Shadow = S, TangentVector = V>>(
        tape: &Tape,
        shadow: S,
        zero: V,
    ) -> (Self, S) {
        let (input, given): (Self, S) = match Self::IS_USED_AS_IT_IS {
            true => {
                (Self { shadow, duplication: Deferred::NONE, zero, read: read::<T, V> }, shadow)
            }
            false => Self::duplicated::<T>(tape, shadow, zero),
        };
        (Self { shadow: shadow.without_floats(), ..input }, given)
    }
}

#[inline]
fn read<T: Differentiable, V: BorrowMut<T::TangentVector>>(shadow: &T::Shadow, zero: &mut V) {
    T::read_shadow(shadow, zero.borrow_mut());
}

/// An [`Input`], or a tuple of them. A tuple of one gives its tangent alone.
pub trait Inputs {
    type Shadows;
    type Tangents;
    fn into_tangents(self, adjoints: Self::Shadows) -> Self::Tangents;
}

impl<S: Shadow, V> Inputs for Input<S, V> {
    type Shadows = S;
    type Tangents = V;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_tangents(self, adjoint: S) -> V {
        // Taken apart, it lets the optimiser see which function `read` is.
        let Self { shadow, duplication, mut zero, read } = self;
        duplication.run();
        let mut whole = shadow;
        whole.accumulate(adjoint);
        read(&whole, &mut zero);
        zero
    }
}

/// The tuple of the arguments of `gradient!(of: function)`.
pub trait Arguments {
    type Inputs: Inputs;
    fn inputs(
        this: &Self,
        tape: &Reverse,
        lasting: bool,
    ) -> (Self::Inputs, <Self::Inputs as Inputs>::Shadows);
}

/// What a function without `__of` and `__spread` of its own would need.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate this function with `of:`",
    note = "it needs `#[differentiable]`. If it has that and takes an `impl Trait`, call it in a closure"
)]
pub trait Spreads {}

/// Stands in for those two methods, so that their absence is one error.
pub trait LacksSpread: Sized {
    fn __of<F, Outcome>(self, function: F, _: impl Fn(((),)) -> Outcome) -> F
    where
        Self: Spreads,
    {
        function
    }
    fn __spread<R>(self, _: impl Sized, _: &Reverse, _: impl Sized, _: impl Sized) -> R {
        unreachable!("`__of` does not compile")
    }
}
impl<Companion> LacksSpread for Companion {}

macro_rules! inputs {
    ($($type:ident $index:tt)*) => {
        impl<$($type: Differentiable<Shadow: Argument>),*> Arguments for ($($type,)*) {
            type Inputs = ($(Input<$type::Shadow, $type::TangentVector>,)*);
            #[inline]
            fn inputs(this: &Self, tape: &Reverse, lasting: bool) -> (Self::Inputs, ($($type::Shadow,)*)) {
                let entered = ($(input(tape, &this.$index, lasting),)*);
                (($(entered.$index.0,)*), ($(entered.$index.1,)*))
            }
        }

        #[allow(unused_parens)]
        impl<$($type: Inputs),*> Inputs for ($($type,)*) {
            type Shadows = ($($type::Shadows,)*);
            type Tangents = ($($type::Tangents),*);
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn into_tangents(self, adjoints: Self::Shadows) -> Self::Tangents {
                ($(self.$index.into_tangents( adjoints.$index)),*)
            }
        }
    };
}
for_each_tuple!(inputs);
