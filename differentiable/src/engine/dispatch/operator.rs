//! Finds the rule of an operator: that of the floats, a user's impl, or none.

use crate::Scalar;
use crate::engine::{
    Inert, Mode, NIL, Nil, Nothing, OnFloats, Pass, Place, Pullback, Reflow, Shadow, always_copy,
    reflowed, root,
};
use alloc::boxed::Box;
use core::marker::PhantomData;

/// An operator as a type. A compound assignment takes `&mut A`, and its rule gives the new shadow.
pub trait Apply<A, B> {
    type Output;
    fn apply(a: A, b: B) -> Self::Output;
}

/// The right operand of a unary operator.
#[derive(Clone, Copy)]
pub struct Unary;

pub mod op {
    use super::{Apply, Unary};
    use core::ops;

    macro_rules! binary {
        ($($op:ident $method:ident $assign:ident $assign_method:ident;)*) => {$(
            #[derive(Clone, Copy)]
            pub struct $op;
            impl<A: ops::$op<B>, B> Apply<A, B> for $op {
                type Output = A::Output;
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn apply(a: A, b: B) -> A::Output {
                    ops::$op::$method(a, b)
                }
            }

            pub struct $assign;
            impl<A: ops::$assign<B>, B> Apply<&mut A, B> for $assign {
                type Output = ();
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn apply(a: &mut A, b: B) {
                    ops::$assign::$assign_method(a, b);
                }
            }
        )*};
    }
    binary! {
        Add add AddAssign add_assign;
        Sub sub SubAssign sub_assign;
        Mul mul MulAssign mul_assign;
        Div div DivAssign div_assign;
        Rem rem RemAssign rem_assign;
        BitAnd bitand BitAndAssign bitand_assign;
        BitOr bitor BitOrAssign bitor_assign;
        BitXor bitxor BitXorAssign bitxor_assign;
        Shl shl ShlAssign shl_assign;
        Shr shr ShrAssign shr_assign;
    }

    macro_rules! unary {
        ($($op:ident $method:ident),*) => {$(
            #[derive(Clone, Copy)]
            pub struct $op;
            impl<A: ops::$op> Apply<A, Unary> for $op {
                type Output = A::Output;
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn apply(a: A, _: Unary) -> A::Output {
                    ops::$op::$method(a)
                }
            }
        )*};
    }
    unary!(Neg neg, Not not);
}

#[diagnostic::on_unimplemented(
    message = "this operator has no derivative",
    label = "an operand depends on a differentiated parameter",
    note = "add `#[differentiable]` to the operator's `impl` or to the trait that has it as a supertrait, or wrap the operand in `without_derivative(..)`",
    note = "a float in the error of a `Result` has none either: return it in `Ok`"
)]
pub trait Operator<Op, Rhs> {
    type Output;
    type Shadows: Shadow;
    type Shadow: Shadow;

    #[allow(clippy::type_complexity)]
    fn apply<M: Mode>(
        self,
        rhs: Rhs,
        tape: &M,
        shadows: Self::Shadows,
    ) -> (
        Self::Output,
        Self::Shadow,
        impl Pullback<Seed = Self::Shadow, Back = Self::Shadows> + use<Self, Op, Rhs, M>,
    );
}

/// A float, or a pointer to one.
pub trait Number<T> {
    fn number(&self) -> T;
}

macro_rules! numbers {
    ($([$($generics:tt)*] $type:ty => $scalar:ty,  |$this:pat_param| $number:expr;)*) => {$(
        impl<$($generics)*> Number<$scalar> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn number(&self) -> $scalar {
                let $this = self;
                $number
            }
        }
    )*};
}
numbers! {
    [] f32 => f32,  |this| *this;
    [] f64 => f64,  |this| *this;
    [T: Scalar] Unary => T,  |_| T::zero();
    [T, N: Number<T>] &N => T,  |this| N::number(this);
    [T, N: Number<T>] &mut N => T,  |this| N::number(this);
    [T, N: Number<T>] Box<N> => T,  |this| N::number(this);
    [T, N: Number<T>] alloc::rc::Rc<N> => T,  |this| N::number(this);
    [T, N: Number<T>] alloc::sync::Arc<N> => T,  |this| N::number(this);
    [T, N: Number<T> + Clone] alloc::borrow::Cow<'_, N> => T,  |this| N::number(this);
    [T, N: Number<T>] core::cell::Ref<'_, N> => T,  |this| N::number(this);
    [T, N: Number<T>] core::cell::RefMut<'_, N> => T,  |this| N::number(this);
}

pub trait Integer {}
macro_rules! integers {
    ($($type:ty)*) => {$(impl Integer for $type {})*};
}
integers!(bool u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize Unary);
impl<I: Integer> Integer for &I {}
impl<I: Integer> Integer for &mut I {}

/// Its `apply` gives the value, its shadow, and an [`Applied`]. The first rank that fits the operands
/// answers: floats, integers, a user's impl, a bound, or an operator without a rule.
pub struct Operation<Op, A, B, const RANK: u8>(PhantomData<fn(Op, A, B)>);

/// Methods of a tape and of a pullback. In a function that has an error, rustc stays quiet about them.
pub trait Operates: Sized {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __operation<Op, A, B>(&self, _: Op, _: &A, _: &B) -> Operation<Op, A, B, 0> {
        Operation(PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __applied<Left, Right>(self, left: Left, right: Right) -> Applied<Self, Left, Right> {
        Applied(self, left, right)
    }
}
impl<T> Operates for T {}

macro_rules! ranks {
    ($($rank:literal)*) => {$(
        impl<Op, A, B> core::ops::Deref for Operation<Op, A, B, $rank> {
            type Target = Operation<Op, A, B, { $rank + 1 }>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn deref(&self) -> &Self::Target {
                &Operation(PhantomData)
            }
        }
    )*};
}
ranks!(0 1 2 3 4);

/// The record of an operator: its pullback, and each operand if that needs it. They are apart so that
/// a loop can keep an operand once, or compute it again.
#[derive(Clone, Copy)]
pub struct Applied<P, Left, Right>(pub P, pub Left, pub Right);

/// What the macro knows about an operator, which makes its derivative cheaper.
pub trait Hints {
    /// It is a product with a literal or a `const`.
    const KNOWN: bool;
    /// It is `1.0 / b`.
    const RECIPROCAL: bool;
    /// Its derivative is unlikely to be vectorised, in forward mode and in reverse mode.
    const SERIAL_FORWARD: bool;
    const SERIAL_BACK: bool;
}

/// A bit for each hint, in their order. Rustc takes time for each constant argument.
pub struct Hinted<const BITS: u8>;

impl<const BITS: u8> Hints for Hinted<BITS> {
    const KNOWN: bool = BITS & 1 != 0;
    const RECIPROCAL: bool = BITS & 2 != 0;
    const SERIAL_FORWARD: bool = BITS & 4 != 0;
    const SERIAL_BACK: bool = BITS & 8 != 0;
}

impl Hints for () {
    const KNOWN: bool = false;
    const RECIPROCAL: bool = false;
    const SERIAL_FORWARD: bool = false;
    const SERIAL_BACK: bool = false;
}

/// Stands beside `apply` in code that never runs, so that literals get the types that they have in the
/// user's own expression.
pub fn applied_as<V, S, R>(_: V) -> (V, S, R) {
    unreachable!()
}

type Whole<S> = Place<crate::engine::Whole<S>>;
type RecordOf<S, To, How> = <Whole<S> as Pass<To, How>>::Record;

impl<Op, A, B> Operation<Op, A, B, 1> {
    /// Only floats are the leaves of formulas.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leaf<T>(&self, _: &T) {}
}

impl<P: OnFloats, Left, Right> OnFloats for Applied<P, Left, Right> {
    const ALL: bool = P::ALL;
}

pub(super) type Overloaded<P, SA, ToA, HowA, SB, ToB, HowB> =
    Applied<Coerced<P, RecordOf<SA, ToA, HowA>, RecordOf<SB, ToB, HowB>>, (), ()>;

impl<Op, A: Operator<Op, B>, B> Operation<Op, A, B, 2> {
    /// `rule` is [`Operator::apply`]. Only where that is named does its pullback have the impl's own
    /// type, which borrows nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[expect(clippy::type_complexity, reason = "the form of every operator")]
    pub fn apply<'t, M: Mode, V, S, P, SA: Shadow, SB: Shadow, ToA, ToB, HowA, HowB>(
        &self,
        tape: &'t M,
        rule: impl FnOnce(A, B, &'t M, (ToA, ToB)) -> (V, S, P),
        a: A,
        b: B,
        (_, sa, sb): (impl Hints, SA, SB),
    ) -> (V, S, Overloaded<P, SA, ToA, HowA, SB, ToB, HowB>)
    where
        Whole<SA>: Pass<ToA, HowA>,
        Whole<SB>: Pass<ToB, HowB>,
    {
        coerced(
            tape,
            (sa, sb),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |shadows| rule(a, b, tape, shadows),
        )
    }
}

/// Calls `rule` with the shadows that it wants.
#[cfg_attr(not(debug_assertions), inline(always))]
#[expect(clippy::type_complexity, reason = "the form of every operator")]
pub(super) fn coerced<V, S, P, SA: Shadow, SB: Shadow, ToA, ToB, HowA, HowB>(
    tape: &impl Mode,
    (mut sa, mut sb): (SA, SB),
    rule: impl FnOnce((ToA, ToB)) -> (V, S, P),
) -> (V, S, Overloaded<P, SA, ToA, HowA, SB, ToB, HowB>)
where
    Whole<SA>: Pass<ToA, HowA>,
    Whole<SB>: Pass<ToB, HowB>,
{
    let (sa, to_a) = root(&mut sa).pass(tape);
    let (sb, to_b) = root(&mut sb).pass(tape);
    let (value, shadow, pullback) = rule((sa, sb));
    (value, shadow, Applied(Coerced(pullback, to_a, to_b), (), ()))
}

/// [`Operator::apply`] where the operands have no use for it.
pub type NoRule<'t, M> = fn(Unary, Unary, &'t M, ()) -> ((), (), Nothing<(), ()>);

#[allow(refining_impl_trait)]
#[diagnostic::do_not_recommend]
impl<Op> Operator<Op, Unary> for Unary {
    type Output = ();
    type Shadows = ();
    type Shadow = ();
    fn apply<M: Mode>(self, _: Unary, _: &M, (): ()) -> ((), (), Nothing<(), ()>) {
        unreachable!()
    }
}

/// The pullback of a user's operator, and of the coercions of its operands' shadows.
#[derive(Clone, Copy)]
pub struct Coerced<P, A, B>(P, A, B);

impl<P, A, B> Coerced<P, A, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leaf<T>(&self, _: &T) {}
}

impl<P, A, B, Left, Right> Applied<Coerced<P, A, B>, Left, Right> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn pull<S>(self, seed: S) -> (A::Root, B::Root)
    where
        P: Pullback<Seed = S, Back = (A::Seed, B::Seed)>,
        A: Reflow,
        B: Reflow,
    {
        let Coerced(pullback, to_a, to_b) = self.0;
        let (a, b) = pullback.run(seed);
        (reflowed(to_a, a), reflowed(to_b, b))
    }
}

impl<P, A, B> OnFloats for Coerced<P, A, B> {
    const ALL: bool = false;
}

/// The shadows of the operands of an operator that has no rule.
#[diagnostic::on_unimplemented(
    message = "this operator has no derivative",
    label = "an operand depends on a differentiated parameter",
    note = "add `#[differentiable]` to the operator's `impl` or to the trait that has it as a supertrait, or wrap the operand in `without_derivative(..)`",
    note = "a float in the error of a `Result` has none either: return it in `Ok`"
)]
#[cfg_attr(
    any(feature = "glam", feature = "nalgebra", feature = "nalgebra-0_34", feature = "ndarray"),
    diagnostic::on_unimplemented(
        note = "is it from another version of nalgebra, glam or ndarray than its feature is for? See `cargo tree --duplicates`"
    )
)]
pub trait ConstantOperands {}
#[diagnostic::do_not_recommend]
impl<A: Inert, B: Inert> ConstantOperands for (A, B) {}

macro_rules! without_rule {
    ($($rank:literal [$($bounds:tt)*] [$($shadows:tt)*]),*) => {$(
        impl<Op, A, B> Operation<Op, A, B, $rank> where $($bounds)* {
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn apply<'t, M, SA, SB>(
                &self,
                _: &'t M,
                _: NoRule<'t, M>,
                a: A,
                b: B,
                _: (impl Hints, SA, SB),
            ) -> (Op::Output, Nil, Applied<Unruled<SA, SB>, (), ()>)
            where
                Op: Apply<A, B>,
                $($shadows)*
            {
                (Op::apply(a, b), NIL, Applied(Unruled(PhantomData), (), ()))
            }
        }
    )*};
}
// An integer has no derivative to lose, even if it comes from an error.
without_rule!(1 [A: Integer, B: Integer] [], 5 [] [(SA, SB): ConstantOperands]);

/// The pullback of an operator on constants.
pub struct Unruled<SA, SB>(PhantomData<(SA, SB)>);
always_copy!([SA, SB] Unruled<SA, SB>);

impl<SA, SB> Unruled<SA, SB> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leaf<T>(&self, _: &T) {}
}

impl<SA: Shadow, SB: Shadow, Left, Right> Applied<Unruled<SA, SB>, Left, Right> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn pull(self, _: Nil) -> (SA, SB) {
        (SA::zero(), SB::zero())
    }
}

impl<SA, SB> OnFloats for Unruled<SA, SB> {
    const ALL: bool = false;
}
