//! Which shadow goes with which type.

use super::{
    Adoption, Boxed, Buffer, Digest, Live, Maybe, Mut, Nil, Real, Ref, Shadow, Slice, Tags,
    for_each_tuple,
};
use crate::engine::Yes;
use alloc::borrow::{Cow, ToOwned};
use alloc::{boxed::Box, rc::Rc, string::String, sync::Arc, vec::Vec};
use core::marker::PhantomData;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not differentiable",
    label = "no derivative can pass through this type",
    note = "add `#[derive(Differentiable)]` to it, or mark the field or parameter `#[no_derivative]`"
)]
#[cfg_attr(
    any(feature = "glam", feature = "nalgebra", feature = "nalgebra-0_34", feature = "ndarray"),
    diagnostic::on_unimplemented(
        note = "is it from another version of nalgebra, glam or ndarray than its feature is for? See `cargo tree --duplicates`"
    )
)]
pub trait Mirror {
    type Shadow: Live;
    /// Whose type it is.
    const AUTHOR: Author = Author::Other;
    /// Adds what it owns to a digest. What it shares counts by its address.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn digest_into(_this: &Self, _digest: &mut Digest) {}
    /// Changes the lowest bits of the finite floats that it owns.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tag_floats(_this: &mut Self, _tags: &mut Tags) {}
    /// Starts to track the constant cells that it owns. Any that it leaves out stay constants.
    fn adopt(_this: &Self, _shadow: &mut Self::Shadow, _adoption: &mut Adoption) {}
}

/// The shadow of a generic struct or enum, given those of its type `Arguments`. That of a closure does not follow
/// from its type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not differentiable",
    label = "no derivative can pass through this type",
    note = "add `#[derive(Differentiable)]` to it, or mark the parameter `#[no_derivative]`"
)]
pub trait Instance<Arguments> {
    type Shadow: Live;
}

#[derive(Clone, Copy)]
pub enum Author {
    Std,
    User,
    Other,
}

pub type ShadowOf<T> = <T as Mirror>::Shadow;

/// After the shadow may come the bodies of `digest_into`, `tag_floats` and `adopt`.
macro_rules! mirror {
    ($([$($generics:tt)*] $type:ty => $shadow:ty
        $(, |$this:ident, $digest:ident| $digested:expr $(, |$tags:ident| $tagged:expr)?)?
        $(=> |$whole:ident, $own:ident, $adoption:ident| $adopted:expr)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Mirror for $type {
            type Shadow = $shadow;
            const AUTHOR: Author = Author::Std;
            $(#[inline]
            fn digest_into($this: &Self, $digest: &mut Digest) {
                $digested
            }
            $(#[inline]
            fn tag_floats($this: &mut Self, $tags: &mut Tags) {
                $tagged
            })?)?
            $(fn adopt($whole: &Self, $own: &mut Self::Shadow, $adoption: &mut Adoption) {
                $adopted
            })?
        }
    )*};
    (integers: $($type:ty),*) => { mirror! { $([] $type => (), |this, digest| digest.word(*this as u64);)* } };
    (floats: $($type:ty: $bits:ty),*) => { mirror! {$(
        [] $type => Real<$type>,
        |this, digest| digest.float(f64::from(*this)),
        |tags| if this.is_finite() { *this = <$type>::from_bits(this.to_bits() ^ <$bits>::from(tags.next())) };
    )*}};
    ($($type:ty),*) => { mirror! { $([] $type => ();)* } };
}

#[inline]
fn digest_option<T: Mirror>(option: Option<&T>, digest: &mut Digest) {
    digest.sequence(option.into_iter());
}

#[inline]
pub(crate) fn tag_each<'a, T: Mirror + 'a>(
    parts: impl IntoIterator<Item = &'a mut T>,
    tags: &mut Tags,
) {
    parts.into_iter().for_each(|part| T::tag_floats(part, tags));
}

mirror!(integers: u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, bool, char);
mirror!(floats: f32: u32, f64: u64);
mirror!((), str, String, core::cmp::Ordering, core::convert::Infallible);
mirror! {
    [T: ?Sized] PhantomData<T> => ();
    [T: Mirror] [T] => Slice<T::Shadow>, |this, digest| digest.sequence(this.iter()), |tags| tag_each(this, tags)
        => |this, shadow, adoption| adoption.slice(this, *shadow);
    [T: Mirror] Vec<T> => Buffer<T::Shadow>, |this, digest| digest.sequence(this.iter()), |tags| tag_each(this, tags)
        => |this, shadow, adoption| adoption.elements(this, shadow.filled(this.len(), adoption.tape()));
    [T: Mirror, const N: usize] [T; N] => [T::Shadow; N], |this, digest| digest.sequence(this.iter()), |tags| tag_each(this, tags)
        => |this, shadow, adoption| this.iter().zip(shadow).for_each(|(it, own)| adoption.part(it, own));
    [T: Mirror] Option<T> => Maybe<T::Shadow>, |this, digest| digest_option(this.as_ref(), digest), |tags| tag_each(this, tags)
        => |this, shadow, adoption| this.iter().for_each(|it| adoption.part(it, &mut shadow.0));
    [T: Mirror, E] Result<T, E> => Maybe<T::Shadow>, |this, digest| digest_option(this.as_ref().ok(), digest), |tags| tag_each(this, tags)
        => |this, shadow, adoption| this.iter().for_each(|it| adoption.part(it, &mut shadow.0));
    [T: Mirror + ?Sized] &T => Ref<T::Shadow>, |this, digest| digest.shared::<T>(this);
    [T: Mirror + ?Sized] &mut T => Mut<T::Shadow>, |this, digest| digest.part::<T>(this);
    [T: Mirror + ?Sized] Box<T> => Boxed<T::Shadow>, |this, digest| digest.part::<T>(this), |tags| T::tag_floats(this, tags)
        => |this, shadow, adoption| adoption.boxed::<T>(this, shadow);
    [T: Mirror + ?Sized] Rc<T> => Boxed<T::Shadow, Yes>, |this, digest| digest.shared::<T>(this)
        => |this, shadow, adoption| adoption.counted(this, shadow);
    [T: Mirror + ?Sized] Arc<T> => Boxed<T::Shadow, Yes>, |this, digest| digest.shared::<T>(this);
    [T: Mirror + ToOwned + ?Sized] Cow<'_, T> => Boxed<T::Shadow>, |this, digest| digest.part::<T>(this);
    [T: Mirror] core::cmp::Reverse<T> => (T::Shadow,), |this, digest| digest.part(&this.0), |tags| T::tag_floats(&mut this.0, tags)
        => |this, shadow, adoption| adoption.part(&this.0, &mut shadow.0);
    [S: Live] Having<S> => S;
    [T: Mirror + ?Sized] RefTo<T> => Ref<T::Shadow>;
    [T: Mirror + ?Sized] MutTo<T> => Mut<T::Shadow>;
}

macro_rules! mirror_tuple {
    ($($type:ident $index:tt)*) => {
        mirror! {
            [$($type: Mirror),*] ($($type,)*) => ($($type::Shadow,)*),
            |this, digest| { $(digest.part(&this.$index);)* },
            |tags| { $($type::tag_floats(&mut this.$index, tags);)* }
            => |this, shadow, adoption| { $(adoption.part(&this.$index, &mut shadow.$index);)* };
        }
    };
}
for_each_tuple!(mirror_tuple);

/// Stands in a signature for a type that cannot be named there, and has this shadow.
#[derive(Clone, Copy)]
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

impl<T, E> Mirrored<Result<T, E>> {
    pub const IS_RESULT: bool = true;
}

pub trait NotMirrored {
    const IS_RESULT: bool = false;
    const ANSWER: bool = false;
    const IS_STD: bool = false;
    const IS_OWN: bool = true;
}
impl<T: ?Sized> NotMirrored for Mirrored<T> {}

/// The shadow of a type, or [`Nil`] if `MIRRORED` says that it has none.
pub trait ShadowIf<const MIRRORED: bool> {
    type Shadow: Shadow;
    fn digest_field(_this: &Self, _digest: &mut Digest) {}
    fn tag_field(_this: &mut Self, _tags: &mut Tags) {}
    fn adopt_field(_this: &Self, _shadow: &mut Self::Shadow, _adoption: &mut Adoption) {}
}
impl<T: Mirror + ?Sized> ShadowIf<true> for T {
    type Shadow = T::Shadow;
    fn adopt_field(this: &T, shadow: &mut T::Shadow, adoption: &mut Adoption) {
        adoption.part(this, shadow);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn digest_field(this: &T, digest: &mut Digest) {
        digest.part(this);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tag_field(this: &mut T, tags: &mut Tags) {
        T::tag_floats(this, tags);
    }
}
impl<T: ?Sized> ShadowIf<false> for T {
    type Shadow = Nil;
}

/// The same in a signature, where `ANSWERS` is twice that answer, plus one for a `Result`. That needs a shadow
/// even for a constant value, to say that its error may have floats with derivatives.
pub trait ShadowBy<const ANSWERS: u8> {
    type Shadow: Shadow;
}
impl<T: ?Sized> ShadowBy<0> for T {
    type Shadow = Nil;
}
impl<T: ?Sized> ShadowBy<1> for T {
    type Shadow = Maybe<Nil>;
}
impl<T: Mirror + ?Sized> ShadowBy<2> for T {
    type Shadow = T::Shadow;
}
impl<T: Mirror + ?Sized> ShadowBy<3> for T {
    type Shadow = T::Shadow;
}

/// `<fn(&'a ()) -> *const T as Elision>::Type` is `T`, with `'a` for the lifetimes that it leaves out.
pub trait Elision {
    type Type: ?Sized;
}
impl<A, T: ?Sized> Elision for fn(A) -> *const T {
    type Type = T;
}

/// `<fn(&()) -> *const T as Borrowing>::Shadow` is the shadow of `T`, which may leave out its lifetimes. No
/// lifetime is named, so rustc does not ask that the type arguments of `T` outlive one.
pub trait Borrowing {
    type Shadow: Live;
}
impl<F: FnOnce(&'static ()) -> *const T, T: Mirror + ?Sized> Borrowing for F {
    type Shadow = T::Shadow;
}
