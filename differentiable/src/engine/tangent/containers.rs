//! The tangents that are made of other tangents.

use super::{Combine, Shape, Tangent, take_shape};
use crate::Scalar;
use crate::engine::for_each_tuple;
use alloc::{boxed::Box, collections::BTreeMap, format, vec, vec::Vec};
use core::{fmt::Debug, iter::zip, ops::Range};

fn elements_agree<T: Tangent>(this: &[T], other: &[T], symmetric: bool) -> bool {
    this.len() == other.len() && zip(this, other).all(|(a, b)| T::shapes_agree(a, b, symmetric))
}

fn read_elements<T: Tangent, S: Scalar>(this: &[T], other: &[T], read: &mut impl FnMut(S, S)) {
    if other.is_empty() {
        this.iter().for_each(|a| T::read_floats(a, None, read));
    } else {
        zip(this, other).for_each(|(a, b)| T::read_floats(a, Some(b), read));
    }
}

fn update_elements<T: Tangent>(this: &mut [T], other: &[T], how: &mut impl Combine) {
    if other.is_empty() {
        this.iter_mut().for_each(|a| T::update_floats(a, None, how));
    } else {
        zip(this, other).for_each(|(a, b)| T::update_floats(a, Some(b), how));
    }
}

impl<T: Tangent> Tangent for Vec<T> {
    fn default_tangent() -> Self {
        Self::new()
    }
    fn shapes_agree(this: &Self, other: &Self, symmetric: bool) -> bool {
        this.is_empty() || (symmetric && other.is_empty()) || elements_agree(this, other, symmetric)
    }
    fn read_floats<S: Scalar>(this: &Self, other: Option<&Self>, read: &mut impl FnMut(S, S)) {
        read_elements(this, other.map_or(&[], |other| other), read);
    }
    fn update_floats(this: &mut Self, other: Option<&Self>, how: &mut impl Combine) {
        if let Some(other) = other.filter(|_| this.is_empty()) {
            take_shape(this, other);
        }
        update_elements(this, other.map_or(&[], |other| other), how);
    }
    fn shape_of(this: &Self) -> Shape {
        Shape::Elements(this.iter().map(T::shape_of).collect())
    }
}

impl<T: Tangent, const N: usize> Tangent for [T; N] {
    fn default_tangent() -> Self {
        core::array::from_fn(|_| T::default_tangent())
    }
    fn shapes_agree(this: &Self, other: &Self, symmetric: bool) -> bool {
        elements_agree(this, other, symmetric)
    }
    fn read_floats<S: Scalar>(this: &Self, other: Option<&Self>, read: &mut impl FnMut(S, S)) {
        read_elements(this, other.map_or(&[], |other| other), read);
    }
    fn update_floats(this: &mut Self, other: Option<&Self>, how: &mut impl Combine) {
        update_elements(this, other.map_or(&[], |other| other), how);
    }
    fn shape_of(this: &Self) -> Shape {
        Shape::Elements(this.iter().map(T::shape_of).collect())
    }
}

impl<T: Tangent> Tangent for Option<T> {
    fn default_tangent() -> Self {
        None
    }
    fn shapes_agree(this: &Self, other: &Self, symmetric: bool) -> bool {
        match (this, other) {
            (Some(this), Some(other)) => T::shapes_agree(this, other, symmetric),
            (Some(_), None) => symmetric,
            (None, _) => true,
        }
    }
    fn read_floats<S: Scalar>(this: &Self, other: Option<&Self>, read: &mut impl FnMut(S, S)) {
        if let Some(this) = this {
            T::read_floats(this, other.and_then(Self::as_ref), read);
        }
    }
    fn update_floats(this: &mut Self, other: Option<&Self>, how: &mut impl Combine) {
        if let Some(other) = other.filter(|_| this.is_none()) {
            take_shape(this, other);
        }
        if let Some(this) = this {
            T::update_floats(this, other.and_then(Self::as_ref), how);
        }
    }
    fn shape_of(this: &Self) -> Shape {
        Shape::Optional(this.as_ref().map(T::shape_of).map(Box::new))
    }
}

impl<K: Clone + Debug + Ord + 'static, T: Tangent> Tangent for BTreeMap<K, T> {
    fn default_tangent() -> Self {
        Self::new()
    }
    fn shapes_agree(this: &Self, other: &Self, symmetric: bool) -> bool {
        let values_agree = |(a, b)| T::shapes_agree(a, b, symmetric);
        this.is_empty()
            || (symmetric && other.is_empty())
            || (this.keys().eq(other.keys())
                && zip(this.values(), other.values()).all(values_agree))
    }
    fn read_floats<S: Scalar>(this: &Self, other: Option<&Self>, read: &mut impl FnMut(S, S)) {
        let mut partners = other.into_iter().flat_map(Self::values);
        this.values().for_each(|value| T::read_floats(value, partners.next(), read));
    }
    fn update_floats(this: &mut Self, other: Option<&Self>, how: &mut impl Combine) {
        if let Some(other) = other.filter(|_| this.is_empty()) {
            take_shape(this, other);
        }
        if !this.is_empty() {
            how.note_keys::<K>();
        }
        let mut partners = other.into_iter().flat_map(Self::values);
        this.values_mut().for_each(|value| T::update_floats(value, partners.next(), how));
    }
    fn shape_of(this: &Self) -> Shape {
        Shape::Entries(
            this.iter().map(|(key, value)| (format!("{key:?}"), T::shape_of(value))).collect(),
        )
    }
}

/// The tangents of recursive types hold boxes.
impl<T: Tangent> Tangent for Box<T> {
    fn default_tangent() -> Self {
        Self::new(T::default_tangent())
    }
    fn shapes_agree(this: &Self, other: &Self, symmetric: bool) -> bool {
        T::shapes_agree(this, other, symmetric)
    }
    fn read_floats<S: Scalar>(this: &Self, other: Option<&Self>, read: &mut impl FnMut(S, S)) {
        T::read_floats(this, other.map(Self::as_ref), read);
    }
    fn update_floats(this: &mut Self, other: Option<&Self>, how: &mut impl Combine) {
        T::update_floats(this, other.map(Self::as_ref), how);
    }
    fn shape_of(this: &Self) -> Shape {
        T::shape_of(this)
    }
}

impl<T: Tangent> Tangent for Range<T> {
    fn default_tangent() -> Self {
        T::default_tangent()..T::default_tangent()
    }
    fn shapes_agree(this: &Self, other: &Self, symmetric: bool) -> bool {
        T::shapes_agree(&this.start, &other.start, symmetric)
            && T::shapes_agree(&this.end, &other.end, symmetric)
    }
    fn read_floats<S: Scalar>(this: &Self, other: Option<&Self>, read: &mut impl FnMut(S, S)) {
        T::read_floats(&this.start, other.map(|other| &other.start), read);
        T::read_floats(&this.end, other.map(|other| &other.end), read);
    }
    fn update_floats(this: &mut Self, other: Option<&Self>, how: &mut impl Combine) {
        T::update_floats(&mut this.start, other.map(|other| &other.start), how);
        T::update_floats(&mut this.end, other.map(|other| &other.end), how);
    }
    fn shape_of(this: &Self) -> Shape {
        let ends = vec![("start", T::shape_of(&this.start)), ("end", T::shape_of(&this.end))];
        Shape::Fields("Range", ends)
    }
}

macro_rules! tuple_tangent {
    ($($type:ident $index:tt)*) => {
        impl<$($type: Tangent),*> Tangent for ($($type,)*) {
            fn default_tangent() -> Self {
                ($($type::default_tangent(),)*)
            }
            fn shapes_agree(this: &Self, other: &Self, symmetric: bool) -> bool {
                $($type::shapes_agree(&this.$index, &other.$index, symmetric))&&*
            }
            fn read_floats<S: Scalar>(this: &Self, other: Option<&Self>, read: &mut impl FnMut(S, S)) {
                $($type::read_floats(&this.$index, other.map(|other| &other.$index), read);)*
            }
            fn update_floats(this: &mut Self, other: Option<&Self>, how: &mut impl Combine) {
                $($type::update_floats(&mut this.$index, other.map(|other| &other.$index), how);)*
            }
            fn shape_of(this: &Self) -> Shape {
                Shape::Tuple(vec![$($type::shape_of(&this.$index)),*])
            }
        }
    };
}
for_each_tuple!(tuple_tangent);
