//! The rules, by topic.

/// The shadow of a parameter that is a size or an index,
macro_rules! constant {
    ($parameter:ident) => {
        crate::engine::Nil
    };
}

/// and its Jacobian.
macro_rules! unit {
    ($parameter:ident) => {
        ()
    };
}

mod constructors;
mod conversions;
mod decompositions;
mod elementwise;
mod iteration;
mod mapping;
mod operators;
mod rearrange;
mod reductions;
mod updates;

use super::shadow::Stored;
use crate::engine::Ref;

/// The shadow of a borrowed matrix with the storage `S`.
type Lent<T, R, C, S> = Ref<<S as Stored<T, R, C>>::Run>;
/// The shadows of a method that takes only `&self`.
type Single<T, R, C, S> = (Lent<T, R, C, S>,);

/// The traits that hold rules and their markers.
pub mod prelude {
    pub use super::decompositions::{
        CholeskyRules as _, LuRules as _, SquareRules as _, TriangleRules as _,
    };
    pub use super::elementwise::{ElementwiseRules as _, VectorRules as _};
    pub use super::iteration::{IterationRules as _, OwnedIterationRules as _};
    pub use super::mapping::MappingRules as _;
    pub use super::rearrange::{DiagonalRules as _, RearrangeRules as _};
    pub use super::reductions::{GeometryRules as _, ReductionRules as _};
    pub use super::updates::{MutableViewRules as _, UpdateRules as _, WindowRules as _};
}
