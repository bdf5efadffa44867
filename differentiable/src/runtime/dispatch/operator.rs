//! Finds the rule of an operator: that of the floats, a user's impl, or none.

use super::Probe;
use crate::Scalar;
use crate::runtime::{
    Any, InHand, Inert, Mode, NIL, Need, Nil, Nothing, Pullback, Shadow, When, Yes, nothing,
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
    }

    pub struct Neg;
    impl<A: ops::Neg> Apply<A, Unary> for Neg {
        type Output = A::Output;
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn apply(a: A, _: Unary) -> A::Output {
            -a
        }
    }
}

#[diagnostic::on_unimplemented(
    message = "this operator has no derivative",
    label = "an operand depends on a differentiated parameter",
    note = "add `#[differentiable]` to the operator's `impl`, or wrap the operand in `without_derivative(..)`",
    note = "a float in the error of a `Result` has none either: return it in `Ok`"
)]
pub trait Operator<Op, Rhs> {
    type Output;
    type Shadows: Shadow;
    type Shadow: Shadow;
    type Left: Need;
    type Right: Need;

    #[allow(clippy::type_complexity)]
    fn apply<M: Mode>(
        self,
        rhs: Rhs,
        tape: &M,
        shadows: Self::Shadows,
    ) -> (
        Self::Output,
        Self::Shadow,
        Self::Left,
        Self::Right,
        impl Pullback<Seed = (Self::Shadow, Self::Left, Self::Right), Back = Self::Shadows>
        + use<Self, Op, Rhs, M>,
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
}

pub trait Integer {}
macro_rules! integers {
    ($($type:ty)*) => {$(impl Integer for $type {})*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize Unary);
impl<I: Integer> Integer for &I {}
impl<I: Integer> Integer for &mut I {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn probe_operator<Op, A, B>(_: Op, _: &A, _: &B) -> Probe<(Op, A, B), 0> {
    Probe::new()
}

/// The left operand of an operator on floats, with the types of both operands' shadows.
pub struct Scalars<A, T, Shadows, H>(pub A, PhantomData<(T, Shadows, H)>);

impl<A, T, Shadows, H> Scalars<A, T, Shadows, H> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(left: A) -> Self {
        Self(left, PhantomData)
    }
}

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

pub struct Hinted<const KNOWN: bool, const RECIPROCAL: bool, const FORWARD: bool, const BACK: bool>;

impl<const KNOWN: bool, const RECIPROCAL: bool, const FORWARD: bool, const BACK: bool> Hints
    for Hinted<KNOWN, RECIPROCAL, FORWARD, BACK>
{
    const KNOWN: bool = KNOWN;
    const RECIPROCAL: bool = RECIPROCAL;
    const SERIAL_FORWARD: bool = FORWARD;
    const SERIAL_BACK: bool = BACK;
}

/// The left operand of an operator that has no rule.
pub struct Unruled<A, Shadows>(A, PhantomData<Shadows>);

/// The answers to [`probe_operator`]. Each wraps the left operand in the type that has the rule.
#[derive(Clone, Copy)]
pub struct ScalarOperator<T>(PhantomData<T>);
#[derive(Clone, Copy)]
pub struct OverloadedOperator;
#[derive(Clone, Copy)]
pub struct PlainOperator;

impl<T> ScalarOperator<T> {
    /// An operand as the leaf of a [`Formula`](crate::runtime::Formula).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leaf(&self, operand: &impl Number<T>) -> When<Yes, T>
    where
        T: Copy,
    {
        When::new(|| operand.number())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn left<H, A, SA, SB>(self, _: H, a: A) -> Scalars<A, T, (SA, SB), H> {
        Scalars::new(a)
    }
}

impl OverloadedOperator {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leaf<A>(&self, _: &A) {}

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn left<A>(self, _: impl Sized, a: A) -> A {
        a
    }
}

impl PlainOperator {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leaf<A>(&self, _: &A) {}

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn left<A, SA, SB>(self, _: impl Sized, a: A) -> Unruled<A, (SA, SB)> {
        Unruled(a, PhantomData)
    }
}

macro_rules! answers {
    ($($name:ident $(<$scalar:ident>)? [$($bounds:tt)*] $rank:literal => $kind:ty = $answer:expr;)*) => {$(
        pub trait $name$(<$scalar>)? {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn operator(&self) -> $kind {
                $answer
            }
        }
        impl<Op, A, B, $($scalar)?> $name$(<$scalar>)? for Probe<(Op, A, B), $rank> where $($bounds)* {}
    )*};
}
answers! {
    OnScalars<T> [A: Number<T>, B: Number<T>] 0 => ScalarOperator<T> = ScalarOperator(PhantomData);
    OnIntegers [A: Integer, B: Integer] 1 => PlainOperator = PlainOperator;
    OnOverloads [A: Operator<Op, B>] 2 => OverloadedOperator = OverloadedOperator;
    OnPlain [] 3 => PlainOperator = PlainOperator;
}

#[allow(refining_impl_trait)]
#[diagnostic::do_not_recommend]
impl<Op: Apply<A, B>, A, B, SA: Inert, SB: Inert> Operator<Op, B> for Unruled<A, (SA, SB)> {
    type Output = Op::Output;
    type Shadows = (Any<SA>, Any<SB>);
    type Shadow = Nil;
    type Left = ();
    type Right = ();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply<M: Mode>(
        self,
        b: B,
        _: &M,
        _: Self::Shadows,
    ) -> (Op::Output, Nil, (), (), Nothing<(Nil, (), ()), Self::Shadows>) {
        (Op::apply(self.0, b), NIL, (), (), nothing())
    }
}

/// The pullback of a user's operator, which needs no operand back.
#[derive(Clone, Copy)]
pub struct Overloaded<P>(pub P);

impl<P: Pullback> Pullback for Overloaded<P> {
    type Seed = (P::Seed, (), ());
    type Back = P::Back;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, (seed, (), ()): Self::Seed) -> P::Back {
        self.0.run(seed)
    }
}

/// The pullback of a user's compound assignment, whose left shadow was lent from this cell.
#[derive(Clone, Copy)]
pub struct Assigned<S, P>(pub crate::runtime::Cell<S>, pub P);

impl<S: Shadow, R, P: Pullback<Seed: Shadow, Back = (crate::runtime::Mut<S>, R)>> Pullback
    for Assigned<S, P>
{
    type Seed = (S, (), ());
    type Back = (S, R);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, (seed, (), ()): Self::Seed) -> (S, R) {
        self.0.add(seed);
        let (_, right) = self.1.run(Shadow::zero());
        (self.0.take(), right)
    }
}

/// As [`Assigned`], if the left shadow was [in hand](InHand).
#[derive(Clone, Copy)]
pub struct AssignedInHand<P>(pub P);

impl<S, R, P: Pullback<Seed = InHand<S>, Back = (InHand<S>, R)>> Pullback for AssignedInHand<P> {
    type Seed = (S, (), ());
    type Back = (S, R);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, (seed, (), ()): Self::Seed) -> (S, R) {
        let (InHand(left), right) = self.0.run(InHand(seed));
        (left, right)
    }
}

/// As [`Overloaded`], for an operator with one operand.
#[derive(Clone, Copy)]
pub struct OverloadedUnary<P>(pub P);

impl<S, P: Pullback<Back = (S,)>> Pullback for OverloadedUnary<P> {
    type Seed = (P::Seed, (), ());
    type Back = (S, Nil);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, (seed, (), ()): Self::Seed) -> (S, Nil) {
        (self.0.run(seed).0, NIL)
    }
}

/// The derivative of a user's compound assignment, as that of a method.
pub trait AssignRule<Op, Rhs> {
    type Shadows;
    /// The left shadow if it is in hand, and otherwise `()`.
    type Shadow;
    #[allow(clippy::type_complexity)]
    fn assign<M: Mode>(
        &mut self,
        tape: &M,
        shadows: Self::Shadows,
        rhs: Rhs,
    ) -> (
        (),
        Self::Shadow,
        impl Pullback<Seed = Self::Shadow, Back = Self::Shadows> + use<Self, Op, Rhs, M>,
    );
}
