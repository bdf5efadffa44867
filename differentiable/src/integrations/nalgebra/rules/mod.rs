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

#[macro_use]
mod table;

mod blas;
mod constructors;
mod conversions;
mod decompositions;
mod editing;
mod elementwise;
mod factors;
mod functions;
mod graphics;
mod iteration;
mod mapping;
mod operators;
mod points;
mod poses;
mod products;
mod quaternions;
mod rearrange;
mod reductions;
mod rotations;
mod spectral;
mod updates;
mod views;

use super::shadow::Stored;
use crate::engine::Ref;

/// The shadow of a borrowed matrix with the storage `S`.
type Lent<T, R, C, S> = Ref<<S as Stored<T, R, C>>::Run>;
/// The shadows of a method that takes only `&self`.
type Single<T, R, C, S> = (Lent<T, R, C, S>,);

/// The traits that hold rules and their markers.
pub mod prelude {
    pub use super::blas::{InPlaceRules as _, SquareInPlaceRules as _, VectorInPlaceRules as _};
    pub use super::decompositions::{
        CholeskyRules as _, LuRules as _, SquareRules as _, TriangleRules as _,
    };
    pub use super::editing::{EditingRules as _, ResizingRules as _, SelectionRules as _};
    pub use super::elementwise::{ElementwiseRules as _, VectorRules as _};
    pub use super::factors::{
        CholeskyUpdateRules as _, FactoringRules as _, FullPivLuRules as _,
        FullPivLuTriangleRules as _, LuFactorRules as _, LuTriangleRules as _,
        PermutationRules as _, QrRules as _, SquareQrRules as _,
    };
    pub use super::functions::{
        ExponentialRules as _, FixedVectorRules as _, FunctionRules as _, SpatialVectorRules as _,
        SquareFunctionRules as _, VectorFunctionRules as _,
    };
    pub use super::graphics::{
        Homogeneous2Rules as _, Homogeneous3Rules as _, OrthographicRules as _,
        PerspectiveRules as _, Transform2Rules as _, Transform3Rules as _,
    };
    pub use super::iteration::{IterationRules as _, OwnedIterationRules as _};
    pub use super::mapping::MappingRules as _;
    pub use super::points::{
        PointRules as _, ScaleRules as _, SpatialPointRules as _, TranslationRules as _,
        UnitQuaternionWrapperRules as _, UnitVectorRules as _,
    };
    pub use super::poses::{
        Isometry2Rules as _, Isometry3Rules as _, IsometryMatrix2Rules as _,
        IsometryMatrix3Rules as _, IsometryRules as _, Similarity2Rules as _,
        Similarity3Rules as _, SimilarityMatrix2Rules as _, SimilarityMatrix3Rules as _,
        SimilarityRules as _,
    };
    pub use super::quaternions::{QuaternionRules as _, UnitQuaternionRules as _};
    pub use super::rearrange::{DiagonalRules as _, RearrangeRules as _};
    pub use super::reductions::{GeometryRules as _, ReductionRules as _};
    pub use super::rotations::{
        ComplexActions as _, PlanarActions as _, PlanarRules as _, QuaternionActions as _,
        RotationMatrixRules as _, SpatialActions as _, SpatialRules as _, UnitComplexRules as _,
    };
    pub use super::spectral::{
        EigenRules as _, SingularRules as _, SvdRules as _, SymmetricRules as _,
    };
    pub use super::updates::{MutableViewRules as _, UpdateRules as _, WindowRules as _};
    pub use super::views::{MutableColumnRules as _, MutableLineRules as _, ViewReadingRules as _};
}
type Both<T, R, C, S, R2, C2, S2> = (Lent<T, R, C, S>, Lent<T, R2, C2, S2>);
