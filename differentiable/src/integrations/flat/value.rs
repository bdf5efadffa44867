//! Flat values as operands, and as their own tangents.

use crate::Scalar;
use crate::engine::{Real, Shadow, Unary};

/// An operand. What it borrows is only read during the call, so its shadow is passed by value.
pub trait Flat {
    type Shadow: Shadow;
    /// Its floats, as nested arrays.
    type Parts: Copy;
    fn parts(this: &Self) -> Self::Parts;
}

/// A value that is made of its floats.
pub trait Whole: Flat {
    fn from_parts(parts: Self::Parts) -> Self;
}

impl<T: Scalar> Flat for T {
    type Shadow = Real<T>;
    type Parts = T;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn parts(this: &T) -> T {
        *this
    }
}

impl<V: Flat, const N: usize> Flat for [V; N] {
    type Shadow = [V::Shadow; N];
    type Parts = [V::Parts; N];
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn parts(this: &Self) -> Self::Parts {
        this.each_ref().map(V::parts)
    }
}

/// Makes a pointer to a flat value an operand.
macro_rules! borrowed {
    ($([$($generics:tt)*] $pointer:ty => $type:ty),*) => {$(
        impl<$($generics)*> Flat for $pointer {
            type Shadow = <$type as Flat>::Shadow;
            type Parts = <$type as Flat>::Parts;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn parts(this: &Self) -> Self::Parts {
                <$type as Flat>::parts(this)
            }
        }
    )*};
}
pub(crate) use borrowed;
borrowed!([] &f32 => f32, [] &f64 => f64);

/// Makes a type without floats an operand.
macro_rules! discrete {
    ($($type:ty),*) => {$(
        impl Flat for $type {
            type Shadow = crate::engine::Nil;
            type Parts = ();
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn parts(_: &Self) {}
        }
    )*};
}
pub(crate) use discrete;
discrete!(Unary, usize, u32, i32);

/// Makes a type differentiable. Its tangent is the type itself, which acts as its `Parts` do.
macro_rules! flat_type {
    ([$($generics:tt)*] $type:ty: $float:ty, $shadow:ty, |$this:ident| $parts:expr, |$floats:pat_param| $whole:expr) => {
        const _: () = {
            use crate::engine::{Mirror, Shadow, Tape};
            use crate::engine::tangent::{Combine, Shape};
            use crate::{Differentiable, Scalar, Tangent, engine::differentiable::Advance};

            impl<$($generics)*> Flat for $type {
                type Shadow = $shadow;
                type Parts = <$shadow as Floats<$float>>::Of<$float>;
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn parts($this: &Self) -> Self::Parts {
                    $parts
                }
            }
            borrowed!([$($generics)*] &$type => $type, [$($generics)*] &mut $type => $type);

            impl<$($generics)*> Whole for $type {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn from_parts($floats: Self::Parts) -> Self {
                    $whole
                }
            }

            impl<$($generics)*> Mirror for $type {
                type Shadow = $shadow;
                #[inline]
                fn digest_into(this: &Self, digest: &mut crate::engine::Digest) {
                    <$shadow as Floats<$float>>::map(Flat::parts(this), |float: $float| digest.part(&float));
                }
                #[inline]
                fn tag_floats(this: &mut Self, tags: &mut crate::engine::Tags) {
                    *this = Self::from_parts(<$shadow as Floats<$float>>::map(Flat::parts(&*this), |mut float: $float| {
                        Mirror::tag_floats(&mut float, tags);
                        float
                    }));
                }
            }

            impl<$($generics)*> Differentiable for $type {
                type TangentVector = Self;
                #[inline]
                fn tangent_like<const ZERO: bool>(this: &Self) -> Self {
                    if ZERO { Self::default_tangent() } else { *this }
                }
                #[inline]
                fn new_shadow(&self, _: &Tape, _: bool) -> $shadow {
                    Shadow::zero()
                }
                #[inline]
                fn seed_shadow(shadow: &mut $shadow, tangent: &Self) {
                    shadow.accumulate(<$shadow as Floats<$float>>::write(Flat::parts(tangent)));
                }
                #[inline]
                fn read_shadow(shadow: &$shadow, tangent: &mut Self) {
                    // An untouched shadow is -0.0, which this turns into 0.0.
                    let tidy = |float: $float| float + num_traits::zero::<$float>();
                    *tangent = Self::from_parts(<$shadow as Floats<$float>>::map(Floats::<$float>::read(*shadow), tidy));
                }
            }

            impl<$($generics)*> Advance<$type> for $type {
                #[inline]
                fn admits(_: &Self, _: &Self) -> bool {
                    true
                }
                #[inline]
                fn advance(this: &mut Self, direction: &Self, how: &mut impl Combine) {
                    Self::update_floats(this, Some(direction), how);
                }
            }

            impl<$($generics)*> Tangent for $type {
                #[inline]
                fn default_tangent() -> Self {
                    Self::from_parts(Tangent::default_tangent())
                }
                #[inline]
                fn shapes_agree(_: &Self, _: &Self, _: bool) -> bool {
                    true
                }
                #[inline]
                fn read_floats<S: Scalar>(this: &Self, other: Option<&Self>, read: &mut impl FnMut(S, S)) {
                    Tangent::read_floats(&Flat::parts(this), other.map(<Self as Flat>::parts).as_ref(), read);
                }
                #[inline]
                fn update_floats(this: &mut Self, other: Option<&Self>, how: &mut impl Combine) {
                    let mut parts = <Self as Flat>::parts(this);
                    Tangent::update_floats(&mut parts, other.map(<Self as Flat>::parts).as_ref(), how);
                    *this = Self::from_parts(parts);
                }
                fn shape_of(this: &Self) -> Shape {
                    Tangent::shape_of(&Flat::parts(this))
                }
            }

            #[cfg(feature = "serde")]
            const _: () = {
                use crate::integrations::serde::{Deserializer, Serial, Serializer};

                impl<$($generics)*> Serial for $type where $float: Serial {
                    fn write<S: Serializer>(this: &Self, to: S) -> Result<S::Ok, S::Error> {
                        Serial::write(&Flat::parts(this), to)
                    }
                    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                        Serial::read(from).map(Self::from_parts)
                    }
                }
            };

            operators!([$($generics)*] $float: $type, &'a $type, &'a mut $type);
        };
    };
}
pub(crate) use flat_type;

/// Lets `sum` and `product` fold a type.
macro_rules! total {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> crate::engine::scalar::Total for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn empty_sum() -> Self {
                core::iter::empty::<Self>().sum()
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn empty_product() -> Self {
                core::iter::empty::<Self>().product()
            }
        }
    };
}
pub(crate) use total;
