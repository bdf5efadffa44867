//! Which shadow goes with which type.

use super::{Boxed, Buffer, Live, Maybe, Mut, Nil, Real, Ref, Shadow, Slice, for_each_tuple};
use crate::runtime::Yes;
use alloc::{boxed::Box, rc::Rc, string::String, sync::Arc, vec::Vec};
use core::marker::PhantomData;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not differentiable",
    label = "no derivative can pass through this type",
    note = "add `#[derive(Differentiable)]` to it, or mark the field or parameter `#[no_derivative]`"
)]
pub trait Mirror {
    type Shadow: Live;
    /// Whose type it is.
    const AUTHOR: Author = Author::Other;
}

#[derive(Clone, Copy)]
pub enum Author {
    Std,
    User,
    Other,
}

pub type ShadowOf<T> = <T as Mirror>::Shadow;

macro_rules! mirror {
    ($([$($generics:tt)*] $type:ty => $shadow:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Mirror for $type {
            type Shadow = $shadow;
            const AUTHOR: Author = Author::Std;
        }
    )*};
    ($($type:ty),*) => { mirror! { $([] $type => ();)* } };
}

mirror!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
mirror!((), bool, char, str, String, core::cmp::Ordering);
mirror! {
    [] f32 => Real<f32>;
    [] f64 => Real<f64>;
    [T: ?Sized] PhantomData<T> => ();
    [T: Mirror] [T] => Slice<T::Shadow>;
    [T: Mirror] Vec<T> => Buffer<T::Shadow>;
    [T: Mirror, const N: usize] [T; N] => [T::Shadow; N];
    [T: Mirror] Option<T> => Maybe<T::Shadow>;
    [T: Mirror, E] Result<T, E> => Maybe<T::Shadow>;
    [T: Mirror + ?Sized] &T => Ref<T::Shadow>;
    [T: Mirror + ?Sized] &mut T => Mut<T::Shadow>;
    [T: Mirror + ?Sized] Box<T> => Boxed<T::Shadow>;
    [T: Mirror + ?Sized] Rc<T> => Boxed<T::Shadow, Yes>;
    [T: Mirror + ?Sized] Arc<T> => Boxed<T::Shadow, Yes>;
    [S: Live] Having<S> => S;
    [T: Mirror + ?Sized] RefTo<T> => Ref<T::Shadow>;
    [T: Mirror + ?Sized] MutTo<T> => Mut<T::Shadow>;
}

macro_rules! mirror_tuple {
    ($($type:ident $index:tt)*) => {
        mirror! { [$($type: Mirror),*] ($($type,)*) => ($($type::Shadow,)*); }
    };
}
for_each_tuple!(mirror_tuple);

/// Stands in a signature for a type that cannot be named there, and has this shadow.
pub struct Having<S>(PhantomData<S>);
/// Stands in a signature for `&T`, without its lifetime.
pub struct RefTo<T: ?Sized>(PhantomData<T>);
/// Stands in a signature for `&mut T`, without its lifetime.
pub struct MutTo<T: ?Sized>(PhantomData<T>);

/// `<Mirrored<T>>::ANSWER` says whether a type without generic parameters has a shadow: the
/// inherent constant wins where it exists, and that of [`NotMirrored`] is found otherwise.
pub struct Mirrored<T: ?Sized>(PhantomData<T>);

impl<T: Mirror + ?Sized> Mirrored<T> {
    pub const ANSWER: bool = true;
    pub const IS_STD: bool = matches!(T::AUTHOR, Author::Std);
    pub const IS_OWN: bool = matches!(T::AUTHOR, Author::User);
}

pub trait NotMirrored {
    const ANSWER: bool = false;
    const IS_STD: bool = false;
    const IS_OWN: bool = true;
}
impl<T: ?Sized> NotMirrored for Mirrored<T> {}

/// The shadow of a type, or [`Nil`] if `MIRRORED` says that it has none.
pub trait ShadowIf<const MIRRORED: bool> {
    type Shadow: Shadow;
}
impl<T: Mirror + ?Sized> ShadowIf<true> for T {
    type Shadow = T::Shadow;
}
impl<T: ?Sized> ShadowIf<false> for T {
    type Shadow = Nil;
}

/// `<fn(&'a ()) -> *const T as Elision>::Type` is `T`, with `'a` for the lifetimes that it leaves out.
pub trait Elision {
    type Type: ?Sized;
}
impl<A, T: ?Sized> Elision for fn(A) -> *const T {
    type Type = T;
}
