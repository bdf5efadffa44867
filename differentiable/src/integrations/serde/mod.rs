//! Serde for derived tangents. Nothing here is public API.
//!
//! A tangent's fields go through [`Serial`] rather than serde's own traits, which long arrays and
//! `#[tangent(Self)]` structs lack.

mod option;

pub use ::serde::{self as library, Deserialize, Deserializer, Serialize, Serializer};

use crate::Scalar;
use crate::engine::for_each_tuple;
use ::serde::de::{DeserializeOwned, Error};
use alloc::{boxed::Box, collections::BTreeMap, format, vec::Vec};

/// A tangent that can be written and read.
#[diagnostic::on_unimplemented(
    message = "the tangent `{Self}` cannot be serialized",
    note = "the keys of its maps need `Serialize` and `Deserialize`"
)]
pub trait Serial: Sized {
    /// Whether serde would write some value of the type as JSON's `null`.
    const NULLABLE: bool = false;
    /// If it would so write `this`, how many `Some` that would lose.
    fn null_depth(_this: &Self) -> Option<usize> {
        Self::NULLABLE.then_some(0)
    }
    fn write<S: Serializer>(this: &Self, to: S) -> Result<S::Ok, S::Error>;
    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error>;
}

/// Gives a [`Serial`] value `Serialize`.
pub struct Out<'a, T>(pub &'a T);

impl<T: Serial> Serialize for Out<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        T::write(self.0, to)
    }
}

/// Gives a [`Serial`] value `Deserialize`.
pub struct In<T>(pub T);

impl<'de, T: Serial> Deserialize<'de> for In<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::read(from).map(Self)
    }
}

/// Each entry says how to write the type, and how to make it from the type that is read.
macro_rules! serial {
    ($([$($generics:tt)*] $type:ty, |$this:ident, $to:ident| $write:expr, |$read:ident: $form:ty| $value:expr $(, { $($items:tt)* })?;)*) => {$(
        impl<$($generics)*> Serial for $type {
            $($($items)*)?
            fn write<To: Serializer>($this: &Self, $to: To) -> Result<To::Ok, To::Error> {
                $write
            }
            fn read<'de, From: Deserializer<'de>>(from: From) -> Result<Self, From::Error> {
                <$form>::deserialize(from).and_then(|$read| $value)
            }
        }
    )*};
}
serial! {
    [] f32, |this, to| float(*this, to), |read: Self| Ok(read);
    [] f64, |this, to| float(*this, to), |read: Self| Ok(read);
    [] (), |this, to| this.serialize(to), |read: Self| Ok(read), { const NULLABLE: bool = true; };
    [T: Serial] Box<T>, |this, to| T::write(this, to), |read: In<T>| Ok(Self::new(read.0)), {
        const NULLABLE: bool = T::NULLABLE;
        fn null_depth(this: &Self) -> Option<usize> {
            T::null_depth(this)
        }
    };
    [T: Serial] Vec<T>,
        |this, to| to.collect_seq(this.iter().map(Out)),
        |read: Vec<In<T>>| Ok(read.into_iter().map(|element| element.0).collect());
    [T: Serial, const N: usize] [T; N],
        |this, to| to.collect_seq(this.iter().map(Out)),
        |read: In<Vec<T>>| read.0.try_into().map_err(|all: Vec<T>| wrong_length(all.len(), N));
    [K: Serialize + DeserializeOwned + Ord, T: Serial] BTreeMap<K, T>,
        |this, to| to.collect_map(this.iter().map(|(key, value)| (key, Out(value)))),
        |read: BTreeMap<K, In<T>>| Ok(read.into_iter().map(|(key, value)| (key, value.0)).collect());
}

/// JSON would write `null` for a float that is not finite, and serde tells no text format from another.
fn float<T: Scalar + Serialize, S: Serializer>(float: T, to: S) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() && !float.is_finite() {
        return Err(::serde::ser::Error::custom(format_args!(
            "cannot write a tangent that holds {float:?} as text: use a binary format"
        )));
    }
    float.serialize(to)
}

fn wrong_length<E: Error>(found: usize, wanted: usize) -> E {
    E::invalid_length(found, &format!("an array of length {wanted}").as_str())
}

macro_rules! tuple {
    ($($type:ident $index:tt)*) => {
        serial! {
            [$($type: Serial),*] ($($type,)*),
                |this, to| ($(Out(&this.$index),)*).serialize(to),
                |read: ($(In<$type>,)*)| Ok(($(read.$index.0,)*));
        }
    };
}
for_each_tuple!(tuple);
