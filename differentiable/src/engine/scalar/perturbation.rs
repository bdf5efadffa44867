//! What a dual number carries beside its value: its derivative with respect to something outside.

use super::Scalar;
use crate::per_thread::{Hold, per_thread};
use alloc::{boxed::Box, vec::Vec};
use core::{any::Any, cell::RefCell};

/// A vector over `T`. Zero bytes must be a valid zero, and it must have no padding, because the tape
/// clears and compares scalars as bytes.
pub trait Perturbation<T>: Copy + Send + Sync + core::panic::RefUnwindSafe + 'static {
    fn none() -> Self;
    fn is_none(this: Self) -> bool;
    /// Whether it is zero, also where [`Self::is_none`] only knows that it is not a constant's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero_throughout(this: Self) -> bool {
        Self::is_none(this)
    }
    /// Applies a linear function.
    fn mapped(this: Self, linear: impl Fn(T) -> T) -> Self;
    fn plus(this: Self, other: Self) -> Self;
}

/// The derivative along one direction.
impl<T: Scalar> Perturbation<T> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn none() -> T {
        T::neg_zero()
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_none(this: T) -> bool {
        T::vanishes(this)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mapped(this: T, linear: impl Fn(T) -> T) -> T {
        linear(this)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plus(this: T, other: T) -> T {
        this + other
    }
}

/// The derivatives along `N` directions.
#[derive(Clone, Copy)]
pub struct Lanes<T, const N: usize> {
    /// Zero for a constant, whose arithmetic then skips the lanes. A `bool` would leave padding.
    varies: T,
    slopes: [T; N],
}

impl<T: Scalar, const N: usize> Lanes<T, N> {
    #[inline]
    pub(crate) fn new(slopes: [T; N]) -> Self {
        let is_constant = slopes.iter().all(|&slope| T::vanishes(slope));
        Self { varies: if is_constant { T::zero() } else { T::one() }, slopes }
    }

    #[inline]
    pub(crate) fn slope(&self, lane: usize) -> T {
        self.slopes[lane] + T::zero()
    }
}

impl<T: Scalar, const N: usize> Perturbation<T> for Lanes<T, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn none() -> Self {
        Self { varies: T::zero(), slopes: [T::zero(); N] }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_none(this: Self) -> bool {
        this.varies.is_zero()
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero_throughout(this: Self) -> bool {
        Self::is_none(this) || this.slopes.iter().all(|&slope| T::vanishes(slope))
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mapped(mut this: Self, linear: impl Fn(T) -> T) -> Self {
        if !Self::is_none(this) {
            this.slopes.iter_mut().for_each(|slope| *slope = linear(*slope));
        }
        this
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plus(mut this: Self, other: Self) -> Self {
        if !Self::is_none(other) {
            this.varies = other.varies;
            (0..N).for_each(|lane| this.slopes[lane] = this.slopes[lane] + other.slopes[lane]);
        }
        this
    }
}

/// A multiple of the perturbation of one node in a list of sums. Only a sum of different nodes is
/// recorded, so forward mode, which has the one node 0, records nothing.
#[derive(Clone, Copy)]
pub struct Node<T> {
    pub(crate) slope: T,
    /// As bytes, which need no padding.
    index: [u8; 8],
}

impl<T> Node<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(index: usize, slope: T) -> Self {
        Self { slope, index: (index as u64).to_ne_bytes() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn index(&self) -> usize {
        u64::from_ne_bytes(self.index) as usize
    }
}

impl<T: Scalar> Perturbation<T> for Node<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn none() -> Self {
        Self::new(0, T::neg_zero())
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_none(this: Self) -> bool {
        T::vanishes(this.slope)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mapped(this: Self, linear: impl Fn(T) -> T) -> Self {
        Self { slope: linear(this.slope), ..this }
    }
    #[inline]
    fn plus(this: Self, other: Self) -> Self {
        if this.index == other.index {
            Self { slope: this.slope + other.slope, ..this }
        } else if Self::is_none(this) {
            other
        } else if Self::is_none(other) {
            this
        } else {
            record([this, other])
        }
    }
}

/// The nodes `1..=inputs` are independent, and each later one is a sum of two earlier ones.
pub(crate) struct Sums<T> {
    pub inputs: usize,
    pub terms: Vec<[Node<T>; 2]>,
}

per_thread! {
    /// The open [`Sums`], innermost last. Each level of nesting has a scalar type of its own.
    static OPEN: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

fn with_open<R>(work: impl FnOnce(&mut Vec<Box<dyn Any>>) -> R) -> R {
    OPEN.with(|open| work(&mut open.borrow_mut()))
}

#[inline(never)]
fn record<T: Scalar>(terms: [Node<T>; 2]) -> Node<T> {
    with_open(|open| {
        let sums = open.iter_mut().rev().find_map(|sums| sums.downcast_mut::<Sums<T>>());
        let sums = sums.expect("cannot differentiate a nested derivative that uses other threads");
        sums.terms.push(terms);
        Node::new(sums.inputs + sums.terms.len(), T::one())
    })
}

/// While it lives, this thread records the sums of nodes.
pub(crate) struct Recorder {
    depth: usize,
    _hold: Hold,
}

impl Recorder {
    pub fn open<T: Scalar>(inputs: usize) -> Self {
        let _hold = Hold::new::<T>();
        with_open(|open| {
            open.push(Box::new(Sums::<T> { inputs, terms: Vec::new() }));
            Self { depth: open.len() - 1, _hold }
        })
    }

    #[cfg(feature = "rayon")]
    pub fn is_taken() -> bool {
        with_open(|open| !open.is_empty())
    }

    pub fn close<T: Scalar>(self) -> Sums<T> {
        let sums = with_open(|open| open.drain(self.depth..).next());
        *sums.and_then(|sums| sums.downcast().ok()).expect("it was opened for this scalar")
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        with_open(|open| open.truncate(self.depth));
    }
}
