//! What the rules that the macro calls by itself do to values.

use super::Gathering;
use alloc::vec::Vec;

pub fn repeat_vec<T: Clone>(value: T, count: usize) -> Vec<T> {
    alloc::vec![value; count]
}

pub fn vec_from_array<T, const N: usize>(array: [T; N]) -> Vec<T> {
    array.into()
}

pub fn gather<T>(items: Gathering<'_, T>, item: T) -> Gathering<'_, T> {
    items.with(item)
}

pub fn gathered<T>(items: Gathering<'_, T>) -> Vec<T> {
    items.into_vec()
}

pub fn num_cast<T: num_traits::NumCast, A: num_traits::ToPrimitive>(value: A) -> Option<T> {
    T::from(value)
}

pub fn from_f32<T: num_traits::FromPrimitive>(value: f32) -> Option<T> {
    T::from_f32(value)
}

pub fn from_f64<T: num_traits::FromPrimitive>(value: f64) -> Option<T> {
    T::from_f64(value)
}

pub fn iterated<C>(container: C) -> C {
    container
}

pub const fn slots<T, const N: usize>() -> [Option<T>; N] {
    [const { None }; N]
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn unwrap_slots<T, const N: usize>(mut slots: [Option<T>; N]) -> [T; N] {
    core::array::from_fn(|i| slots[i].take().expect("each slot is filled"))
}
