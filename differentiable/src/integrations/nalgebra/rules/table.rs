//! The notation for the rules that are a formula on symbols.
//!
//! ```text
//! inverse(&'a self) -> Rotation3<T>;
//! slerp(&'a self, end: &'a Rotation3<T>, t: T) -> Rotation3<T> = matrix_slerp(&this, &end, t);
//! pow(&'a self, n: u32) -> OMatrix<T, D, D> as value where [D: Side] = power(&this, n);
//! ```
//!
//! In a formula each argument is its symbols, owned, and `as` names the value. Without a formula, nalgebra's own
//! code runs on the symbols. That is right only if it has no branch that skips a term whose value is zero.

/// The body of a rule.
macro_rules! by_formula {
    ($tape:ident, $shadows:ident, $how:ty, ($($name:ident = $argument:expr),*), $real:expr => $result:ty, |$value:pat_param| $formula:expr) => {{
        let (mut call, arguments) = (Call::<T>::new($tape), All(($($argument,)*)));
        let symbols = Argument::<T, $how>::enter(&arguments, $shadows, &mut call);
        let ($($name,)*) = arguments.0;
        let value: $result = $real;
        let ($(mut $name,)*) = symbols;
        call.finish($tape, value, $shadows, |$value| $formula)
    }};
}

/// The first of the groups of tokens.
macro_rules! either {
    ({ $($first:tt)* } $($others:tt)*) => { $($first)* };
}

/// Nalgebra's own method as a formula.
macro_rules! own {
    ([&$lifetime:lifetime mut] $this:ident.$name:ident($($argument:ident: $type:ty),*)) => {{
        let result = own!([] $this.$name($($argument: $type),*));
        ($this, result)
    }};
    ([$(&$lifetime:lifetime)?] $this:ident.$name:ident($($argument:ident: $type:ty),*)) => {
        $this.$name($(As::<$type>(PhantomData).pass(&$argument)),*)
    };
}

/// The rules of methods, as a trait. The formulas know the receiver by the name in `|..|`.
macro_rules! methods {
    ([$($header:tt)*] for $owner:ty $(where [$($outer:tt)*])?, $how:ty, |$this:ident| $(
        $name:ident $([$($generics:tt)*])? ($(&$lifetime:lifetime $(mut $($never:lifetime)?)?)? self $(, $argument:ident: $type:ty)*)
        -> $result:ty $(as $value:ident)? $(where [$($bounds:tt)*])? $(= $formula:expr)?;
    )*) => {
        #[differentiable_macros::rules(supertraits = Sized $(where $($outer)*)?)]
        #[allow(unused_mut, unused_variables, clippy::extra_unused_lifetimes, clippy::too_many_arguments, clippy::let_unit_value)]
        $($header)* for $owner $(where $($outer)*)? {$(
            fn $name<'a, $($($generics)*,)? M: Mode>(
                $(&$lifetime $(mut $($never)?)?)? self,
                tape: &M,
                shadows: ShadowsOf<($(&$lifetime $(mut $($never)?)?)? $owner, $($type,)*), T, $how>,
                $($argument: $type),*
            ) -> Derived<$result, ShadowsOf<($(&$lifetime $(mut $($never)?)?)? $owner, $($type,)*), T, $how>>
            where
                $result: Returned,
                $($($bounds)*)?
            {
                by_formula!(
                    tape, shadows, $how, ($this = self $(, $argument = $argument)*), $this.$name($($argument),*) => $result,
                    |either!($({ $value })? { _ })| either!($({ $formula })? {
                        own!([$(&$lifetime $(mut $($never)?)?)?] $this.$name($($argument: $type),*))
                    })
                )
            }
        )*}
    };
}

/// The rules of associated functions.
macro_rules! functions {
    ([$($header:tt)*] for $owner:ty $(where [$($outer:tt)*])?, $how:ty, $(
        $name:ident $([$($generics:tt)*])? ($($argument:ident: $type:ty),*)
        -> $result:ty $(as $value:ident)? $(where [$($bounds:tt)*])? $(= $formula:expr)?;
    )*) => {
        #[differentiable_macros::rules]
        #[allow(unused_mut, unused_variables, clippy::extra_unused_lifetimes)]
        $($header)* Associated<$owner> $(where $($outer)*)? {$(
            fn $name<'a, $($($generics)*,)? M: Mode>(tape: &M, shadows: ShadowsOf<($($type,)*), T, $how>, $($argument: $type),*)
            -> Derived<$result, ShadowsOf<($($type,)*), T, $how>>
            where
                $result: Returned,
                $($($bounds)*)?
            {
                by_formula!(
                    tape, shadows, $how, ($($argument = $argument),*), <$owner>::$name($($argument),*) => $result,
                    |either!($({ $value })? { _ })| either!($({ $formula })? {
                        <<$owner as Argument<T, Typed>>::Symbols>::$name($(As::<$type>(PhantomData).pass(&$argument)),*)
                    })
                )
            }
        )*}
    };
}

pub use super::super::argument::{
    All, Argument, As, ByValue as _, Held, Index, ShadowsOf, Typed, Writable,
};
pub use super::super::call::{Call, Returned};
pub use super::super::fallback::faithful;
pub use super::super::jacobian::Derived;
pub use super::super::solver::Factorable;
pub use super::super::symbol::{Sym, constant};
pub use crate::engine::{Associated, Mode};
pub use core::marker::PhantomData;
