//! Options, in text formats that write `Some(x)` as they write `x`.
//!
//! Where that is `null`, as for `Some(())` and `Some(None)`, it would come back as `None`. So the text
//! `Some(null)` is written, with a `Some` for each level. No other tangent is written like that: the
//! only other text is the name of a variant.

use super::{Deserialize, Deserializer, In, Out, Serial, Serializer};
use ::serde::de::value::{EnumAccessDeserializer, MapAccessDeserializer, SeqAccessDeserializer};
use ::serde::de::{EnumAccess, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use ::serde::forward_to_deserialize_any;
use alloc::format;
use core::{fmt, marker::PhantomData};

impl<T: Serial> Serial for Option<T> {
    const NULLABLE: bool = true;

    fn null_depth(this: &Self) -> Option<usize> {
        this.as_ref().map_or(Some(0), |content| Some(T::null_depth(content)? + 1))
    }

    fn write<S: Serializer>(this: &Self, to: S) -> Result<S::Ok, S::Error> {
        match (this, Self::null_depth(this)) {
            (None, _) => to.serialize_none(),
            (Some(_), Some(depth)) if to.is_human_readable() => {
                to.serialize_some(&format!("{}null{}", "Some(".repeat(depth), ")".repeat(depth)))
            }
            (Some(content), _) => to.serialize_some(&Out(content)),
        }
    }

    fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if T::NULLABLE && from.is_human_readable() {
            return Ok(Option::<Content<T>>::deserialize(from)?.map(|content| content.0));
        }
        Ok(Option::<In<T>>::deserialize(from)?.map(|content| content.0))
    }
}

/// What is in a `Some`. It takes a look at the value, and then hands it to `T`.
struct Content<T>(T);

impl<'de, T: Serial> Deserialize<'de> for Content<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ContentVisitor(PhantomData)).map(Self)
    }
}

struct ContentVisitor<T>(PhantomData<T>);

/// Each line makes a deserializer that gives the visited value again.
macro_rules! replay {
    ($($visit:ident<$generic:ident: $bound:path>($type:ty) -> $error:ty = $again:expr;)*) => {$(
        fn $visit<$generic: $bound>(self, value: $type) -> Result<T, $error> {
            T::read(Replay { value: $again(value), is_null: false })
        }
    )*};
}

impl<'de, T: Serial> Visitor<'de> for ContentVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a tangent")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        match text.strip_prefix("Some(").and_then(|rest| rest.strip_suffix(')')) {
            Some("null") => self.visit_unit(),
            inner => {
                T::read(Replay { value: inner.unwrap_or(text).into_deserializer(), is_null: false })
            }
        }
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        T::read(Replay { value: ().into_deserializer(), is_null: true })
    }

    fn visit_none<E: Error>(self) -> Result<T, E> {
        self.visit_unit()
    }

    replay! {
        visit_f64<E: Error>(f64) -> E = IntoDeserializer::<E>::into_deserializer;
        visit_i64<E: Error>(i64) -> E = IntoDeserializer::<E>::into_deserializer;
        visit_u64<E: Error>(u64) -> E = IntoDeserializer::<E>::into_deserializer;
        visit_seq<A: SeqAccess<'de>>(A) -> A::Error = SeqAccessDeserializer::new;
        visit_map<A: MapAccess<'de>>(A) -> A::Error = MapAccessDeserializer::new;
        visit_enum<A: EnumAccess<'de>>(A) -> A::Error = EnumAccessDeserializer::new;
        visit_some<D: Deserializer<'de>>(D) -> D::Error = core::convert::identity;
    }
}

/// A value that has been looked at. As in JSON, an option or a newtype around it takes no room.
struct Replay<D> {
    value: D,
    is_null: bool,
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Replay<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.value.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        if self.is_null { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.value.deserialize_enum(name, variants, visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
