//! How generated code finds a rule, or does without one, when the macro knows no types.
//!
//! Each question goes to rustc's method resolution, and the answer is a zero-sized type.

mod associated;
mod bound;
mod canonical;
mod companion;
mod dereference;
mod dynamic;
mod errors;
mod expected;
mod exposure;
mod function;
mod fusion;
mod hiding;
mod judgement;
mod leaks;
mod method;
mod numeric;
mod operator;
pub mod operator_methods;
mod overload;
mod plain;
mod precheck;
mod residual;
mod selector;

pub use associated::*;
pub use bound::*;
pub use canonical::*;
pub use companion::*;
pub use dereference::*;
pub use dynamic::*;
pub use errors::*;
pub use expected::*;
pub use exposure::*;
pub use function::*;
pub use fusion::*;
pub use hiding::*;
pub use judgement::*;
pub use leaks::*;
pub use method::*;
pub use numeric::*;
pub use operator::*;
pub use overload::*;
pub use plain::*;
pub use precheck::*;
pub use residual::*;
pub use selector::*;

use core::{marker::PhantomData, ops::Deref};

/// A question about the type `T`. It derefs to the next `RANK`, so that of several traits with one
/// method name, the first whose bounds `T` may meet answers.
pub struct Probe<T: ?Sized, const RANK: u8>(PhantomData<fn() -> PhantomData<T>>);

impl<T: ?Sized, const RANK: u8> Probe<T, RANK> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn new() -> Self {
        Self(PhantomData)
    }
}

macro_rules! ranks {
    ($($rank:literal)*) => {$(
        impl<T: ?Sized> Deref for Probe<T, $rank> {
            type Target = Probe<T, { $rank + 1 }>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn deref(&self) -> &Self::Target {
                &Probe(PhantomData)
            }
        }
    )*};
}
ranks!(0 1 2 3 4);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn probe<T: ?Sized>(_: &T) -> Probe<T, 0> {
    Probe::new()
}

/// A value of any type, in code that never runs.
pub fn conjure<T>() -> T {
    unreachable!()
}

/// A type that is inferred from later code.
#[cfg_attr(not(debug_assertions), inline(always))]
pub const fn unknown<T>() -> PhantomData<T> {
    PhantomData
}

/// Makes `value` have the type of `kind`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn tie<T: ?Sized>(_kind: PhantomData<T>, _value: &T) {}

/// The same for a value that is passed on.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn foreseen<T>(_kind: PhantomData<T>, value: T) -> T {
    value
}

/// The traits whose methods generated code calls.
pub mod prelude {
    pub use super::canonical::{HasShadow as _, LacksShadow as _};
    pub use super::companion::{IsNamesake as _, IsStd as _, Unregistered as _};
    pub use super::leaks::Answer as _;
    pub use super::method::{
        AsReceiver as _, BehindUnique as _, NotBehindUnique as _, SelfOfFirst as _,
        SelfOfMoved as _, SelfOfNone as _, SelfOfResult as _, SelfOfWrapped as _,
    };
    pub use super::operator::Operates as _;
    pub use super::operator_methods::prelude::*;
    pub use super::plain::{
        AllConstant as _, ClearResult as _, EncodedResult as _, FallibleResult as _,
        RefusedResult as _, SomeActive as _, SomeErrors as _,
    };
    pub use super::selector::Untied as _;
    pub use crate::engine::{
        FloatVariable as _, Indexes as _, OtherVariable as _, ReleasesCells as _,
        ReleasesNothing as _,
    };
}
