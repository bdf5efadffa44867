//! Copies a value with each scalar `S` replaced by an `L`, which takes it to dual numbers and back.
//! Scalars are visited in the order of [`flatten_tangent`](crate::Tangent::flatten_tangent).

use super::Scalar;
use crate::engine::{Mirror, No, Shadow, Yes, for_each_tuple};
use alloc::{boxed::Box, collections::VecDeque, rc::Rc, string::String, sync::Arc, vec::Vec};
use core::marker::PhantomData;

pub use crate::raw::Keeper;

#[diagnostic::on_unimplemented(
    message = "cannot take a higher derivative through a value of type `{Self}`",
    label = "its floats cannot be replaced by dual numbers",
    note = "every float in it must have the same type, and a struct must derive `Differentiable` \
            and be generic over that type: `struct Model<T>`"
)]
pub trait MapScalars<'s, S, L> {
    type Mapped: 's;
    fn map_scalars(this: &Self, keeper: &'s Keeper, map: &mut impl FnMut(S) -> L) -> Self::Mapped;
}

/// [`MapScalars`] by cases. Without `IsScalar`, the impl for a `&T` would overlap that for a scalar.
pub trait MapAs<'s, S, L, IsScalar = No> {
    type Mapped: 's;
    fn map_as(this: &Self, keeper: &'s Keeper, map: &mut impl FnMut(S) -> L) -> Self::Mapped;
}

#[diagnostic::do_not_recommend]
impl<'s, S, L, X: Mirror + MapAs<'s, S, L, <X::Shadow as Shadow>::Real>> MapScalars<'s, S, L>
    for X
{
    type Mapped = X::Mapped;
    #[inline]
    fn map_scalars(this: &X, keeper: &'s Keeper, map: &mut impl FnMut(S) -> L) -> X::Mapped {
        X::map_as(this, keeper, map)
    }
}

impl<'s, S: Scalar, L: 's> MapAs<'s, S, L, Yes> for S {
    type Mapped = L;
    #[inline]
    fn map_as(this: &S, _: &Keeper, map: &mut impl FnMut(S) -> L) -> L {
        map(*this)
    }
}

/// The type that a field of a derived type must be mapped to. As a bound, its failure can have a
/// message.
#[diagnostic::on_unimplemented(
    message = "cannot take a higher derivative through a field that is fixed to `{Self}`",
    label = "its floats cannot be replaced by dual numbers",
    note = "make the struct generic over its scalar: `struct Model<T>`"
)]
pub trait MappedFrom<Mapped> {
    fn mapped_from(mapped: Mapped) -> Self;
}

#[diagnostic::do_not_recommend]
impl<X> MappedFrom<X> for X {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mapped_from(mapped: X) -> X {
        mapped
    }
}

/// A field that is mapped to a `New`. As a bound it names no associated type, which rustc could not
/// work out for a field whose type has one itself, as `ndarray`'s aliases do.
pub trait MapField<'s, S: Scalar, L: Scalar, New> {
    fn map_field(this: &Self, keeper: &'s Keeper, map: &mut impl FnMut(S) -> L) -> New;

    /// Maps a `#[no_derivative]` field, whose scalars are constants and are not visited.
    fn map_constant(this: &Self, keeper: &'s Keeper) -> New {
        Self::map_field(this, keeper, &mut |scalar| L::from_scalar(S::unperturbed(scalar)))
    }
}

impl<'s, S: Scalar, L: Scalar, X: MapScalars<'s, S, L>, New: MappedFrom<X::Mapped>>
    MapField<'s, S, L, New> for X
{
    #[inline]
    fn map_field(this: &X, keeper: &'s Keeper, map: &mut impl FnMut(S) -> L) -> New {
        New::mapped_from(X::map_scalars(this, keeper, map))
    }
}

/// What a pointer points at, which may be unsized.
pub trait MapPointee<'s, S, L> {
    type Mapped: ?Sized + 's;
    fn boxed(&self, keeper: &'s Keeper, map: &mut impl FnMut(S) -> L) -> Box<Self::Mapped>;
}

impl<'s, S, L, X: MapScalars<'s, S, L>> MapPointee<'s, S, L> for X {
    type Mapped = X::Mapped;
    fn boxed(&self, keeper: &'s Keeper, map: &mut impl FnMut(S) -> L) -> Box<X::Mapped> {
        Box::new(X::map_scalars(self, keeper, map))
    }
}

impl<'s, S, L, X: MapScalars<'s, S, L>> MapPointee<'s, S, L> for [X] {
    type Mapped = [X::Mapped];
    fn boxed(&self, keeper: &'s Keeper, map: &mut impl FnMut(S) -> L) -> Box<[X::Mapped]> {
        self.iter().map(|element| X::map_scalars(element, keeper, map)).collect()
    }
}

impl<S, L> MapPointee<'_, S, L> for str {
    type Mapped = str;
    fn boxed(&self, _: &Keeper, _: &mut impl FnMut(S) -> L) -> Box<str> {
        self.into()
    }
}

macro_rules! maps {
    ($([$($generics:tt)*] $type:ty => $mapped:ty, |$this:pat_param, $keeper:pat_param, $map:pat_param| $body:expr;)*) => {$(
        impl<'s, S, L, $($generics)*> MapAs<'s, S, L> for $type {
            type Mapped = $mapped;
            #[inline]
            fn map_as($this: &Self, $keeper: &'s Keeper, $map: &mut impl FnMut(S) -> L) -> $mapped {
                $body
            }
        }
    )*};
    ($($type:ty),*) => { maps! { $([] $type => $type, |this, _, _| Clone::clone(this);)* } };
}
maps!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
maps!((), bool, char, String, core::cmp::Ordering);
maps! {
    [X: ?Sized + 's] PhantomData<X> => Self, |_, _, _| PhantomData;
    [X: MapPointee<'s, S, L> + ?Sized] &X => &'s X::Mapped, |this, keeper, map| keeper.keep(X::boxed(this, keeper, map));
    [X: MapPointee<'s, S, L> + ?Sized] Box<X> => Box<X::Mapped>, |this, keeper, map| X::boxed(this, keeper, map);
    [X: MapPointee<'s, S, L> + ?Sized] Rc<X> => Rc<X::Mapped>, |this, keeper, map| X::boxed(this, keeper, map).into();
    [X: MapPointee<'s, S, L> + ?Sized] Arc<X> => Arc<X::Mapped>, |this, keeper, map| X::boxed(this, keeper, map).into();
    [X: MapScalars<'s, S, L>] Vec<X> => Vec<X::Mapped>, |this, keeper, map| this[..].boxed(keeper, map).into_vec();
    [X: MapScalars<'s, S, L>] VecDeque<X> => VecDeque<X::Mapped>,
        |this, keeper, map| this.iter().map(|element| X::map_scalars(element, keeper, map)).collect();
    [X: MapScalars<'s, S, L>, const N: usize] [X; N] => [X::Mapped; N],
        |this, keeper, map| this.each_ref().map(|element| X::map_scalars(element, keeper, map));
    [X: MapScalars<'s, S, L>] Option<X> => Option<X::Mapped>,
        |this, keeper, map| this.as_ref().map(|value| X::map_scalars(value, keeper, map));
}

macro_rules! map_tuple {
    ($($type:ident $index:tt)*) => {
        impl<'s, Old, New, $($type: MapScalars<'s, Old, New>),*> MapAs<'s, Old, New> for ($($type,)*) {
            type Mapped = ($($type::Mapped,)*);
            #[inline]
            fn map_as(this: &Self, keeper: &'s Keeper, map: &mut impl FnMut(Old) -> New) -> Self::Mapped {
                ($($type::map_scalars(&this.$index, keeper, map),)*)
            }
        }
    };
}
for_each_tuple!(map_tuple);
