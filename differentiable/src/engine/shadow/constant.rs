//! The shadows of what has no derivative.

use super::{Inert, Live, ReadOnly, Shadow, Terminal};
use crate::engine::Collector;
use crate::engine::{No, Yes};
use core::marker::PhantomData;

/// The shadow of a constant of any type. Every part of it is constant too.
#[derive(Clone, Copy)]
pub struct Constant<Why>(PhantomData<Why>);

/// A constant that refuses to be overwritten by a value with a derivative.
pub type Nil = Constant<Plain>;
/// A `#[no_derivative]` field: what is stored in it is cut off.
pub type Cut = Constant<Marked>;
/// Bits or text that plain code made from a value with a derivative. It must not become a float.
pub type Encoded = Constant<Encoding>;

/// The error of a `Result`, which may hold a float with a derivative. It can be passed
/// on, but its floats cannot be used.
pub type Untracked = Constant<Erroneous>;

#[derive(Clone, Copy)]
pub struct Erroneous;
#[derive(Clone, Copy)]
pub struct Plain;
#[derive(Clone, Copy)]
pub struct Marked;
#[derive(Clone, Copy)]
pub struct Encoding;

/// Why a constant may stand for a value that has floats, if the flag says so.
#[diagnostic::on_unimplemented(
    message = "a float in the error of a `Result` has no derivative",
    note = "return it in `Ok`, or wrap it in `without_derivative(..)` to treat it as a constant"
)]
pub trait Admits<Floats>: Copy + 'static {}
impl<Floats> Admits<Floats> for Plain {}
impl<Floats> Admits<Floats> for Marked {}
impl<Floats> Admits<Floats> for Encoding {}
#[diagnostic::do_not_recommend]
impl Admits<No> for Erroneous {}

pub const NIL: Nil = Constant(PhantomData);
pub const NIL_KIND: PhantomData<Nil> = PhantomData;

impl<Why: Copy + 'static> Shadow for Constant<Why> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = false;
    const INERT: bool = true;
    fn relocate(self, _: &mut Collector) -> Self {
        self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self(PhantomData)
    }
}
impl<Why: Copy + 'static> Terminal for Constant<Why> {}
impl<Why: Copy + 'static> ReadOnly for Constant<Why> {}
// An error's floats have a derivative that is not known, which is more than none.
impl Inert for Nil {}
impl Inert for Cut {}
impl Inert for Encoded {}

/// The shadow of integers, strings and other types with nothing to differentiate.
impl Shadow for () {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = false;
    const INERT: bool = true;
    fn relocate(self, _: &mut Collector) {}
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() {}
}
impl Live for () {}
impl Terminal for () {}
impl ReadOnly for () {}
impl Inert for () {}
