//! The shadow of a flat value, and its floats as nested arrays.

use crate::Scalar;
use crate::engine::Collector;
use crate::engine::{
    Field, InArray, Indexed, Lens, Live, Maybe, Member, Nil, No, Place, ReadOnly, Real, Shadow,
    Tape, Terminal, Yes, always_copy, field, for_each_tuple, key,
};
use crate::rules::Varying;
use core::{array, marker::PhantomData, ops::Index};

/// The shadows of `N` components or columns. `Kind` says what the operators and fields mean.
#[repr(transparent)]
pub struct Packed<Kind, S, const N: usize>(pub [S; N], PhantomData<Kind>);
always_copy!([Kind, S: Copy, const N: usize] Packed<Kind, S, N>);

impl<Kind, S, const N: usize> Packed<Kind, S, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(parts: [S; N]) -> Self {
        Self(parts, PhantomData)
    }
}

impl<Kind: 'static, S: Shadow, const N: usize> Shadow for Packed<Kind, S, N> {
    type Small = Yes;
    type Floats = Yes;
    type Real = No;
    const POINTERS: bool = false;
    fn relocate(self, collector: &mut Collector) -> Self {
        collector.require_flat::<S>();
        self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self::new(Shadow::zero())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate(&mut self, other: Self) {
        self.0.accumulate(other.0);
    }
}
impl<Kind: 'static, S: Shadow, const N: usize> Live for Packed<Kind, S, N> {}
impl<Kind: 'static, S: Shadow, const N: usize> Terminal for Packed<Kind, S, N> {}
impl<Kind: 'static, S: Shadow, const N: usize> ReadOnly for Packed<Kind, S, N> {}
impl<Kind: 'static, S: Shadow, const N: usize> Varying for Packed<Kind, S, N> {}

/// Names the parts of one kind of shadow. Rustc has checked that the value has such a field.
macro_rules! fields {
    ($kind:ty: $($name:ident $(: $part:ty)? = $index:expr),*) => {$(
        impl<S, const N: usize, const VARIANT: u64>
            crate::engine::Field<VARIANT, { crate::engine::key(stringify!($name)) }, fields!(@part $($part,)? S)>
            for Packed<$kind, S, N>
        {
            const OFFSET: usize = size_of::<S>().wrapping_mul($index);
        }
    )*};
    (@part $part:ty $(, $default:ty)?) => { $part };
}
pub(crate) use fields;

/// No field of a value has this name.
const ALL: u64 = key("..");

impl<Kind, S, const N: usize> Field<ALL, ALL, [S; N]> for Packed<Kind, S, N> {
    const OFFSET: usize = 0;
}

impl<V, Kind: 'static, S: Shadow, const N: usize> Indexed<V, usize> for Packed<Kind, S, N>
where
    V: super::Whole + Index<usize>,
{
    type Lens<L: Lens<Target = Self>> = InArray<Member<L, [S; N], ALL, ALL>, S>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index<L: Lens<Target = Self>>(
        tape: &Tape,
        place: Place<L>,
        base: &V,
        index: &usize,
    ) -> Place<Self::Lens<L>> {
        let _ = base.index(*index);
        <[S; N] as Indexed<[(); N], usize>>::index(tape, field(place), &[(); N], index)
    }
}

/// A shadow that holds floats `F` by value, and nothing else.
pub trait Floats<F: Copy>: Shadow {
    /// Arrays and tuples of its shape, with a `T` for each float.
    type Of<T: Copy>: Copy;
    fn read(self) -> Self::Of<F>;
    fn write(floats: Self::Of<F>) -> Self;
    /// Visits the floats in order.
    fn zip<A: Copy, B: Copy, C: Copy>(
        a: Self::Of<A>,
        b: Self::Of<B>,
        f: &mut impl FnMut(A, B) -> C,
    ) -> Self::Of<C>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn map<A: Copy, C: Copy>(a: Self::Of<A>, mut f: impl FnMut(A) -> C) -> Self::Of<C> {
        Self::zip(a, a, &mut |a: A, _: A| f(a))
    }
}

/// Each line gives the shape, then the bodies of `read`, `write` and `zip`.
macro_rules! floats {
    ($([$($generics:tt)*] $shadow:ty => $shape:ty, |$a:ident, $b:ident, $f:ident| { $read:expr, $write:expr, $zip:expr })*) => {$(
        #[allow(unused_variables, clippy::unused_unit)]
        impl<Float: Scalar, $($generics)*> Floats<Float> for $shadow {
            type Of<T: Copy> = $shape;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(self) -> Self::Of<Float> {
                let $a = self;
                $read
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write($a: Self::Of<Float>) -> Self {
                $write
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn zip<X: Copy, Y: Copy, Z: Copy>($a: Self::Of<X>, $b: Self::Of<Y>, $f: &mut impl FnMut(X, Y) -> Z) -> Self::Of<Z> {
                $zip
            }
        }
    )*};
}
floats! {
    [] Real<Float> => T, |a, b, f| { a.0, Self::watched(a), f(a, b) }
    [] Nil => (), |a, b, f| { (), Self::zero(), () }
    [S: Floats<Float>] Maybe<S> => S::Of<T>, |a, b, f| { a.0.read(), Self(S::write(a)), S::zip(a, b, f) }
    [S: Floats<Float>, const N: usize] [S; N] => [S::Of<T>; N], |a, b, f| {
        a.map(S::read), a.map(S::write), array::from_fn(|i| S::zip(a[i], b[i], f))
    }
    [Kind: 'static, S: Floats<Float>, const N: usize] Packed<Kind, S, N> => [S::Of<T>; N], |a, b, f| {
        a.0.map(S::read), Self::new(a.map(S::write)), <[S; N]>::zip(a, b, f)
    }
}

macro_rules! tuple {
    ($($type:ident $index:tt)*) => {
        floats! {
            [$($type: Floats<Float>),*] ($($type,)*) => ($($type::Of<T>,)*), |a, b, f| {
                ($(a.$index.read(),)*), ($($type::write(a.$index),)*), ($($type::zip(a.$index, b.$index, f),)*)
            }
        }
    };
}
for_each_tuple!(tuple);
