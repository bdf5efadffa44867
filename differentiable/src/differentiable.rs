//! The traits of values that have a tangent.

use crate::Tangent;
use crate::runtime::{Mirror, Tape};
use crate::tangent::mismatch;
use crate::types::Advance;

/// A type that derivatives can be taken of, and with respect to.
///
/// [Derive it](macro@crate::Differentiable) for your own structs and enums.
///
/// | Type | Tangent |
/// |---|---|
/// | `f32`, `f64` | itself |
/// | `Vec<T>`, `[T]` | a `Vec` of tangents |
/// | an array, a tuple, an `Option` | the same, of tangents |
/// | `&T`, `&mut T`, `Box<T>`, `Rc<T>`, `Arc<T>` | that of `T` |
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
pub trait Differentiable: Mirror {
    /// The type of this type's gradients and directions.
    type TangentVector: Tangent;

    /// A zero tangent with the lengths and variants of this value.
    fn zero_tangent(&self) -> Self::TangentVector;

    /// A shadow with fresh zero cells for everything that the value reaches.
    #[doc(hidden)]
    fn shadow(&self, tape: &Tape, frozen: bool) -> Self::Shadow;

    /// A frozen shadow whose cells are the floats of `zero`, the zero tangent, if it can be one.
    #[doc(hidden)]
    fn shadow_over(&self, _zero: &mut Self::TangentVector, _tape: &Tape) -> Option<Self::Shadow> {
        None
    }

    /// Adds `tangent` to the shadow's floats. Parts without cells are constants, and are skipped.
    #[doc(hidden)]
    fn seed(shadow: &mut Self::Shadow, tangent: &Self::TangentVector);

    /// Copies the shadow's floats into `tangent`, which came from `zero_tangent`.
    #[doc(hidden)]
    fn read(shadow: &Self::Shadow, tangent: &mut Self::TangentVector);
}

/// A value that can take a step along a tangent, as in gradient descent.
///
/// Every [`Differentiable`] type has it, unless it holds floats behind a `&T`. What an `Rc` or an
/// `Arc` holds must be `Clone`: if it is shared, it is cloned first, and other owners do not move.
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
        Self::advance(self, direction);
    }
}

impl<T: Differentiable + Advance<T::TangentVector> + ?Sized> MoveBy for T {}
