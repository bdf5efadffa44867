//! The shadows of floats, and of the tuples, arrays and options that hold them by value.

use super::{Address, Constant, Contents, Inert, Live, Nil, ReadOnly, Shadow, Terminal};
use crate::Scalar;
use crate::engine::Collector;
use crate::engine::{And, Either, No, Or, Tape, Yes};
use core::mem::offset_of;

/// The shadow of a float.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Real<T>(pub T);

impl<T: Scalar> Real<T> {
    /// A tangent or an adjoint that has just been computed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn watched(float: T) -> Self {
        #[cfg(feature = "find-non-finite")]
        if !float.is_finite() {
            crate::engine::non_finite::report();
        }
        Self(float)
    }
}

impl<T: Scalar> Shadow for Real<T> {
    type Small = Yes;
    type Floats = Yes;
    type Real = Yes;
    const POINTERS: bool = false;
    fn relocate(self, _: &mut Collector) -> Self {
        self
    }
    /// Negative, because `x + -0.0` is exactly `x` and so costs nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self(T::neg_zero())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate(&mut self, other: Self) {
        *self = Self::watched(self.0 + other.0);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero_float(self) -> bool {
        T::vanishes(self.0)
    }
}
impl<T: Scalar> Live for Real<T> {}
impl<T: Scalar> Terminal for Real<T> {}
impl<T: Scalar> ReadOnly for Real<T> {}

/// The key of a field's or a variant's name: its FNV-1a hash.
pub const fn key(name: &str) -> u64 {
    let (mut hash, mut rest) = (0xcbf2_9ce4_8422_2325_u64, name.as_bytes());
    while let [byte, tail @ ..] = rest {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
        rest = tail;
    }
    hash
}

/// Finds the shadow of a field, `Part`, by the [`key`]s of its variant and its name. The shadow of
/// an enum has the fields of all variants side by side; that of a struct accepts any `VARIANT`.
///
/// `Part` is a parameter because an associated type could not be a private one. `Route` is for a field
/// behind a `Deref`.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate through this field",
    label = "not a field of a type with `#[derive(Differentiable)]`",
    note = "derive `Differentiable` for the type; put `#[differentiable]` on a `Deref` that leads to the field"
)]
pub trait Field<const VARIANT: u64, const NAME: u64, Part, Route = ()> {
    const OFFSET: usize;
}

impl<Why, const VARIANT: u64, const NAME: u64> Field<VARIANT, NAME, Self> for Constant<Why> {
    const OFFSET: usize = 0;
}

impl<const VARIANT: u64, const NAME: u64> Field<VARIANT, NAME, Nil> for () {
    const OFFSET: usize = 0;
}

/// The shadow of an `Option`, and of a `Result`, whose error is constant.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Maybe<S>(pub S);

impl<S: Shadow> Shadow for Maybe<S> {
    type Small = S::Small;
    type Floats = S::Floats;
    type Real = No;
    const POINTERS: bool = S::POINTERS;
    const OWN_CLONE: bool = S::OWN_CLONE;
    const INERT: bool = S::INERT;
    const CONTENTS: Contents = S::CONTENTS;
    fn relocate(self, collector: &mut Collector) -> Self {
        Self(self.0.relocate(collector))
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self(S::zero())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate(&mut self, other: Self) {
        self.0.accumulate(other.0);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn without_floats(self) -> Self {
        Self(self.0.without_floats())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate(self, tape: &Either) -> Self {
        Self(self.0.duplicate(tape))
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn element<To: Shadow>(self, _: usize) -> To {
        super::recast(self.0)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn assemble<From: Shadow>(from: From) -> Self {
        Self(from.element(0))
    }
}
impl<S: Shadow> Live for Maybe<S> {}
impl<S: Shadow> Terminal for Maybe<S> {}
impl<S: ReadOnly> ReadOnly for Maybe<S> {}
impl<S: Inert> Inert for Maybe<S> {}

impl<S> Field<{ key("Some") }, { key("0") }, S> for Maybe<S> {
    const OFFSET: usize = 0;
}
impl<S> Field<{ key("Ok") }, { key("0") }, S> for Maybe<S> {
    const OFFSET: usize = 0;
}
impl<S> Field<{ key("Err") }, { key("0") }, super::Untracked> for Maybe<S> {
    const OFFSET: usize = 0;
}

impl<S: Shadow, const N: usize> Shadow for [S; N] {
    type Small = No;
    type Floats = S::Floats;
    type Real = No;
    const POINTERS: bool = S::POINTERS;
    const OWN_CLONE: bool = S::OWN_CLONE;
    const INERT: bool = S::INERT;
    const CONTENTS: Contents = S::CONTENTS;
    fn relocate(self, collector: &mut Collector) -> Self {
        if S::POINTERS {
            return self.map(|element| element.relocate(collector));
        }
        collector.require_flat::<S>();
        self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        [S::zero(); N]
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate(&mut self, other: Self) {
        for (sum, term) in self.iter_mut().zip(&other) {
            sum.accumulate(*term);
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn without_floats(self) -> Self {
        self.map(S::without_floats)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn duplicate(self, tape: &Either) -> Self {
        if S::POINTERS { self.map(|element| element.duplicate(tape)) } else { self }
    }
    /// An array's address doubles as that of the slice that it coerces to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn innermost(address: Address, _: bool, _: &Tape) -> Address {
        Address { len: N, ..address }
    }
}
impl<S: Shadow, const N: usize> Live for [S; N] {}
impl<S: Shadow, const N: usize> Terminal for [S; N] {}
impl<S: ReadOnly, const N: usize> ReadOnly for [S; N] {}
impl<S: Inert, const N: usize> Inert for [S; N] {}

/// Calls a macro once for each length of tuple, with a type parameter and an index per element.
macro_rules! for_each_tuple {
    ($each:ident) => {
        $crate::engine::for_each_tuple!($each [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($each:ident [$($done:tt)*]) => {};
    ($each:ident [$($done:tt)*] $type:ident $index:tt $($rest:tt)*) => {
        $each!($($done)* $type $index);
        $crate::engine::for_each_tuple!($each [$($done)* $type $index] $($rest)*);
    };
}
pub(crate) use for_each_tuple;

macro_rules! fold_flags {
    ($combine:ident, $only:ty) => { $only };
    ($combine:ident, $first:ty, $($rest:ty),+) => { $combine<$first, fold_flags!($combine, $($rest),+)> };
}

/// The names by which a pattern finds the fields after a `..`.
const FROM_END: [&str; 12] =
    ["-1", "-2", "-3", "-4", "-5", "-6", "-7", "-8", "-9", "-10", "-11", "-12"];

macro_rules! tuple_field {
    ([$($all:ident)*] $type:ident $index:tt) => {
        impl<$($all,)* const VARIANT: u64> Field<VARIANT, { key(stringify!($index)) }, $type> for ($($all,)*) {
            const OFFSET: usize = offset_of!(Self, $index);
        }
        impl<$($all,)* const VARIANT: u64> Field<VARIANT, { key(FROM_END[[$(stringify!($all)),*].len() - 1 - $index]) }, $type> for ($($all,)*) {
            const OFFSET: usize = offset_of!(Self, $index);
        }
    };
    ($all:tt; $($type:ident $index:tt)*) => { $(tuple_field!($all $type $index);)* };
}

macro_rules! tuple_shadow {
    ($($type:ident $index:tt)*) => {
        impl<$($type: Shadow),*> Shadow for ($($type,)*) {
            type Small = fold_flags!(And, $($type::Small),*);
            type Floats = fold_flags!(Or, $($type::Floats),*);
            type Real = No;
            const POINTERS: bool = $($type::POINTERS)||*;
            const OWN_CLONE: bool = $($type::OWN_CLONE)||*;
            const INERT: bool = $($type::INERT)&&*;
            const CONTENTS: Contents = Contents::PLAIN$(.and($type::CONTENTS))*;
            fn relocate(self, collector: &mut Collector) -> Self {
                ($(self.$index.relocate(collector),)*)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn zero() -> Self {
                ($($type::zero(),)*)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn accumulate(&mut self, other: Self) {
                $(self.$index.accumulate(other.$index);)*
            }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn without_floats(self) -> Self {
        ($(self.$index.without_floats(),)*)
    }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn duplicate(self, tape: &Either) -> Self {
                ($(self.$index.duplicate(tape),)*)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn element<To: Shadow>(self, index: usize) -> To {
                match index {
                    $($index => super::recast(self.$index),)*
                    _ => super::recast::refuse(),
                }
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn assemble<From: Shadow>(from: From) -> Self {
                ($(from.element::<$type>($index),)*)
            }
        }
        impl<$($type: Shadow),*> Live for ($($type,)*) {}
        impl<$($type: Shadow),*> Terminal for ($($type,)*) {}
        impl<$($type: ReadOnly),*> ReadOnly for ($($type,)*) {}
        impl<$($type: Inert),*> Inert for ($($type,)*) {}
        tuple_field!([$($type)*]; $($type $index)*);
    };
}
for_each_tuple!(tuple_shadow);
