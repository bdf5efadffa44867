//! The tangents that are made of other tangents.

use super::{Tangent, add_to_default};
use crate::runtime::for_each_tuple;
use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::iter::zip;

fn elements_agree<T: Tangent>(this: &[T], other: &[T], symmetric: bool) -> bool {
    this.len() == other.len() && zip(this, other).all(|(a, b)| T::shapes_agree(a, b, symmetric))
}

fn add_elements<T: Tangent>(this: &mut [T], other: &[T], subtract: bool) {
    zip(this, other).for_each(|(a, b)| T::add_unchecked(a, b, subtract));
}

/// Writes each run of equal shapes once, as in `[f64; 1000]`.
fn describe_elements<T: Tangent>(elements: &[T]) -> String {
    let shapes: Vec<_> = elements.iter().map(T::describe_shape).collect();
    let runs = shapes.chunk_by(|a, b| a == b).map(|run| format!("{}; {}", run[0], run.len()));
    format!("[{}]", runs.collect::<Vec<_>>().join(", "))
}

impl<T: Tangent> Tangent for Vec<T> {
    fn default_tangent() -> Self {
        Self::new()
    }
    fn shapes_agree(this: &Self, other: &Self, symmetric: bool) -> bool {
        this.is_empty() || (symmetric && other.is_empty()) || elements_agree(this, other, symmetric)
    }
    fn add_unchecked(this: &mut Self, other: &Self, subtract: bool) {
        if this.is_empty() {
            add_to_default(this, other, subtract);
        } else {
            add_elements(this, other, subtract);
        }
    }
    fn multiply_floats(this: &mut Self, factor: f64) {
        this.iter_mut().for_each(|element| T::multiply_floats(element, factor));
    }
    fn describe_shape(this: &Self) -> String {
        describe_elements(this)
    }
}

impl<T: Tangent, const N: usize> Tangent for [T; N] {
    fn default_tangent() -> Self {
        core::array::from_fn(|_| T::default_tangent())
    }
    fn shapes_agree(this: &Self, other: &Self, symmetric: bool) -> bool {
        elements_agree(this, other, symmetric)
    }
    fn add_unchecked(this: &mut Self, other: &Self, subtract: bool) {
        add_elements(this, other, subtract);
    }
    fn multiply_floats(this: &mut Self, factor: f64) {
        this.iter_mut().for_each(|element| T::multiply_floats(element, factor));
    }
    fn describe_shape(this: &Self) -> String {
        describe_elements(this)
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
    fn add_unchecked(this: &mut Self, other: &Self, subtract: bool) {
        match (this, other) {
            (_, None) => {}
            (Some(this), Some(other)) => T::add_unchecked(this, other, subtract),
            (this, _) => add_to_default(this, other, subtract),
        }
    }
    fn multiply_floats(this: &mut Self, factor: f64) {
        if let Some(this) = this {
            T::multiply_floats(this, factor);
        }
    }
    fn describe_shape(this: &Self) -> String {
        match this {
            Some(this) => format!("Some({})", T::describe_shape(this)),
            None => "None".into(),
        }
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
    fn add_unchecked(this: &mut Self, other: &Self, subtract: bool) {
        T::add_unchecked(this, other, subtract);
    }
    fn multiply_floats(this: &mut Self, factor: f64) {
        T::multiply_floats(this, factor);
    }
    fn describe_shape(this: &Self) -> String {
        T::describe_shape(this)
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
            fn add_unchecked(this: &mut Self, other: &Self, subtract: bool) {
                $($type::add_unchecked(&mut this.$index, &other.$index, subtract);)*
            }
            fn multiply_floats(this: &mut Self, factor: f64) {
                $($type::multiply_floats(&mut this.$index, factor);)*
            }
            fn describe_shape(this: &Self) -> String {
                format!("({})", [$($type::describe_shape(&this.$index)),*].join(", "))
            }
        }
    };
}
for_each_tuple!(tuple_tangent);
