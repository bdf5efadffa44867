//! The operators of a generic `T: Mul` that turns out to be a float or an integer.

use super::Arithmetic;
use crate::engine::scalar::Scalar;
use crate::engine::{
    Apply, Mode, Nil, Nothing, Number, Operator, Pullback, Real, Ref, Unary, nothing, op, pullback,
};

macro_rules! float_operator {
    ($op:ident [$($lifetime:lifetime)*] [$($generic:ident)?] $float:ty, $left:ty: $sa:ty, $right:ty: $sb:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($lifetime,)* $($generic: Scalar)?> Operator<op::$op, $right> for $left {
            type Output = $float;
            type Shadows = ($sa, $sb);
            type Shadow = Real<$float>;
            #[inline]
            fn apply<M: Mode>(self, rhs: $right, tape: &M, (da, db): Self::Shadows)
                -> ($float, Real<$float>, impl Pullback<Seed = Real<$float>, Back = ($sa, $sb)> + use<$($lifetime,)* $($generic,)? M>)
            {
                let (a, b): ($float, $float) = (self.number(), rhs.number());
                let (shadow, record) = Arithmetic::<op::$op, $float>::forward(((), da, db), tape, a, b);
                let back = move |seed| record.pull(seed);
                (op::$op::apply(self, rhs), shadow, pullback(back))
            }
        }
    };
    // Only the primitive floats have operators on references.
    ($op:ident behind references to $($float:ty),*) => {$(
        float_operator!($op ['b] [] $float, $float: Real<$float>, &'b $float: Ref<Real<$float>>);
        float_operator!($op ['a] [] $float, &'a $float: Ref<Real<$float>>, $float: Real<$float>);
        float_operator!($op ['a 'b] [] $float, &'a $float: Ref<Real<$float>>, &'b $float: Ref<Real<$float>>);
    )*};
}

macro_rules! assignment {
    ($op:ident $assign:ident [$($lifetime:lifetime)?] [$($generic:ident)?] $float:ty, $right:ty: $sb:ty) => {
        #[diagnostic::do_not_recommend]
        impl<'a, $($lifetime)? $($generic: Scalar)?> Operator<op::$assign, $right> for &'a mut $float {
            type Output = ();
            type Shadows = (Real<$float>, $sb);
            type Shadow = Real<$float>;
            #[inline]
            fn apply<M: Mode>(self, rhs: $right, tape: &M, shadows: Self::Shadows)
                -> ((), Real<$float>, impl Pullback<Seed = Real<$float>, Back = (Real<$float>, $sb)> + use<'a, $($lifetime,)? $($generic,)? M>)
            {
                let (value, shadow, pullback) = Operator::<op::$op, $right>::apply(*self, rhs, tape, shadows);
                *self = value;
                ((), shadow, pullback)
            }
        }
    };
}

macro_rules! operators {
    ($($op:ident $assign:ident)*) => {$(
        float_operator!($op [] [T] T, T: Real<T>, T: Real<T>);
        float_operator!($op behind references to f32, f64);
        assignment!($op $assign [] [T] T, T: Real<T>);
        assignment!($op $assign ['b] [] f32, &'b f32: Ref<Real<f32>>);
        assignment!($op $assign ['b] [] f64, &'b f64: Ref<Real<f64>>);
    )*};
}
operators!(Add AddAssign Sub SubAssign Mul MulAssign Div DivAssign Rem RemAssign);
float_operator!(Neg [] [T] T, T: Real<T>, Unary: Nil);

macro_rules! integer_operator {
    ($left:ty, $right:ty: $sb:ty) => {
        #[diagnostic::do_not_recommend]
        #[allow(refining_impl_trait, clippy::extra_unused_lifetimes)]
        impl<'a, Op: Apply<$left, $right>> Operator<Op, $right> for $left {
            type Output = Op::Output;
            type Shadows = ((), $sb);
            type Shadow = ();
            #[inline]
            fn apply<M: Mode>(self, rhs: $right, _: &M, _: ((), $sb)) -> (Op::Output, (), Nothing<(), ((), $sb)>) {
                (Op::apply(self, rhs), (), nothing())
            }
        }
    };
    ($($type:ident)*) => {$(
        integer_operator!($type, $type: ());
        integer_operator!($type, Unary: Nil);
        integer_operator!(&'a mut $type, $type: ());
    )*};
}
integer_operator!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
