//! The traits of values that have a tangent.

use crate::engine::tangent::Combine;
use crate::engine::tangent::floats::{Add, Replace};
use crate::engine::tangent::mismatch;
use crate::engine::{Cell, Mirror, Shadow, Tape};
use crate::{Scalar, Tangent};
use alloc::vec::Vec;

/// A type that derivatives can be taken of, and with respect to.
///
/// [Derive it](macro@crate::Differentiable) for your own structs and enums, or see
/// [`Coordinates`](crate::Coordinates). It cannot be implemented by hand.
///
/// | Type | Tangent |
/// |---|---|
/// | `f32`, `f64` | itself |
/// | `Vec<T>`, `[T]`, `VecDeque<T>` | a `Vec` of tangents |
/// | an array, a tuple, an `Option` | the same, of tangents |
/// | `Result<T, E>` | an `Option` of the tangent of `T`: an error is a constant |
/// | `BTreeMap<K, T>`, `HashMap<K, T>` | a `BTreeMap` of tangents. Keys are `Clone + Debug + Hash + Ord + 'static` |
/// | `&T`, `&mut T`, `Box<T>`, `Rc<T>`, `Arc<T>`, `Cow<T>` | that of `T` |
/// | `RefCell<T>`, `Cell<T>` where `T: Copy` | that of `T` |
/// | `Range<T>`, `RangeInclusive<T>` of floats | a `Range<T>` |
/// | integers, `bool`, `char`, strings, `PhantomData` | `()` |
///
/// ```
/// use differentiable::Differentiable;
///
/// let sample = (vec![1.5, 2.5], Box::new(3.0), "label");
/// assert_eq!(sample.zero_tangent(), (vec![0.0, 0.0], 0.0, ()));
/// ```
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
pub trait Differentiable: Mirror {
    /// The type of this type's gradients and directions.
    type TangentVector: Tangent;

    /// A zero tangent with the lengths and variants of this value.
    #[inline]
    fn zero_tangent(&self) -> Self::TangentVector {
        Self::tangent_like::<true>(self)
    }

    /// Every float that has a tangent, in the order of [`Tangent::flatten_tangent`].
    ///
    /// ```
    /// # use differentiable::prelude::*;
    /// let mut sample = (vec![1.0, 2.0], "label", Some(3.0));
    /// assert_eq!(sample.flatten_value::<f64>(), [1.0, 2.0, 3.0]);
    /// sample.unflatten_value(&[4.0, 5.0, 6.0]);
    /// assert_eq!(sample, (vec![4.0, 5.0], "label", Some(6.0)));
    /// ```
    fn flatten_value<S: Scalar>(&self) -> Vec<S> {
        Self::tangent_like::<false>(self).flatten_tangent()
    }

    // The prelude brings the rest into scope too, so their names keep clear of a user's.

    /// A tangent with the shape of `this`, which holds zeros or else the floats of `this`.
    #[doc(hidden)]
    fn tangent_like<const ZERO: bool>(this: &Self) -> Self::TangentVector;

    /// Makes `tangent` the zero tangent of `this`, without allocating if it has that shape already.
    #[doc(hidden)]
    #[inline]
    fn clear_tangent(this: &Self, tangent: &mut Self::TangentVector) {
        *tangent = this.zero_tangent();
    }

    /// A shadow with fresh zero cells for everything that the value reaches.
    #[doc(hidden)]
    fn new_shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow;

    /// A frozen shadow whose cells are the floats of a tangent, if they can be.
    #[doc(hidden)]
    fn shadow_over(
        &self,
        _backing: Backing<Self::TangentVector>,
        _tape: &Tape,
    ) -> Option<Self::Shadow> {
        None
    }

    /// Adds `tangent` to the shadow's floats. Parts without cells are constants, and are skipped.
    #[doc(hidden)]
    fn seed_shadow(shadow: &mut Self::Shadow, tangent: &Self::TangentVector);

    /// Copies the shadow's floats into `tangent`, which came from `zero_tangent`.
    #[doc(hidden)]
    fn read_shadow(shadow: &Self::Shadow, tangent: &mut Self::TangentVector);
}

/// A value that can take a step along a tangent, as in gradient descent.
///
/// Every [`Differentiable`] type has it, unless it holds floats behind a `&T`. What an `Rc` or an
/// `Arc` holds must be `Clone`: if it is shared, it is cloned first, and other owners do not move.
/// A `Cell` or a `RefCell` directly behind it is changed in place, once for each owner in the value.
///
/// ```
/// use differentiable::MoveBy;
///
/// let mut weights = vec![1.0, 2.0];
/// weights.move_by(&vec![0.5, -0.5]);
/// assert_eq!(weights, [1.5, 1.5]);
/// ```
pub trait MoveBy: Differentiable + Advance<<Self as Differentiable>::TangentVector> {
    /// Adds each float of `direction` to the matching float of this value.
    ///
    /// # Panics
    ///
    /// If `direction` has another shape than the value, before anything is changed. A default
    /// tangent fits any shape.
    #[track_caller]
    fn move_by(&mut self, direction: &Self::TangentVector) {
        if !Self::admits(self, direction) {
            mismatch("move a value", &self.zero_tangent(), "by a tangent", direction);
        }
        Self::advance(self, direction, &mut Add);
    }

    /// Overwrites every float that [`flatten_value`](Differentiable::flatten_value) lists.
    ///
    /// # Panics
    ///
    /// If there are more or fewer `floats` than the value has, before anything is changed.
    #[track_caller]
    fn unflatten_value<S: Scalar>(&mut self, floats: &[S]) {
        let mut target = Self::zero_tangent(self);
        target.unflatten_tangent(floats);
        Self::advance(self, &target, &mut Replace);
    }
}

impl<T: Differentiable + Advance<T::TangentVector> + ?Sized> MoveBy for T {}

/// A value that can move along a `Direction`, which is stored as `Storage` says.
///
/// The derive puts this bound on field types. It must not imply `Differentiable`, because such a
/// bound would hide from the compiler what the field's tangent is.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be moved along a tangent",
    note = "`move_by` cannot write through a `&T`, and needs `Clone` behind an `Rc` or an `Arc`"
)]
pub trait Advance<Direction, Storage = Inline> {
    /// Whether each part of `direction` is a default or has the shape of the value.
    fn admits(this: &Self, direction: &Direction) -> bool;
    /// Combines each float of the value with its partner in `direction`, if that has one.
    fn advance(this: &mut Self, direction: &Direction, how: &mut impl Combine);
    /// Whether it is a cell, whose owners all move with it.
    const IS_CELL: bool = false;
    /// The same as `advance`, for a cell.
    fn advance_cell(_this: &Self, _direction: &Direction, _how: &mut impl Combine) {}
}

/// A tangent that is stored as it is.
pub struct Inline;

/// A tangent whose own floats are to be the cells of a borrowed argument.
pub enum Backing<'a, V> {
    /// A direction.
    Read(&'a V),
    /// A gradient.
    Written(&'a mut V),
}

impl<V> Backing<'_, V> {
    #[inline]
    pub(crate) fn tangent(&self) -> &V {
        match self {
            Self::Read(tangent) => tangent,
            Self::Written(tangent) => tangent,
        }
    }

    /// The first of its `count` floats as a cell, given the tangent's `as_ptr` and `as_mut_ptr`.
    #[inline]
    pub(crate) fn first<T, S: Shadow>(
        self,
        tape: &Tape,
        count: usize,
        read: impl Fn(&V) -> *const T,
        written: impl Fn(&mut V) -> *mut T,
    ) -> Cell<S> {
        let first: *const T = match self {
            Self::Read(tangent) => read(tangent),
            Self::Written(tangent) => written(tangent),
        };
        Cell::spanning(first, count).during(tape.life()).part(0)
    }
}
