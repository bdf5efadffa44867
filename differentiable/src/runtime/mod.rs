//! All that generated code may name. Nothing here is public API, and code that is written by hand
//! against it could break the promises that the engine relies on.

pub mod macros;

pub use crate::boundary::{
    Checkpoints, Claims, Elements, Entry, Exit, Is, Itself, MutableReferent, Pointee, Sealed, Sent,
    State, Tangents, keep, replay_input, replay_seed, scratch, shadow_kind_of, shadow_with,
    tangent_in, transposed, zero_like,
};
pub use crate::engine::scalar::Total;
pub use crate::engine::scalar::{Keeper, MapAs, MapField, MapScalars, Orders};
pub use crate::engine::{
    Adoption, Contents, Generic, Instance, ShadowBy, array_kind, boxed_function, expect,
    function_kind, item_kind, probe_field, typed,
};
pub use crate::engine::{
    AlsoOnVec, Annotated, Any, Anywhere, Applied, AsRule, AssignRule, Assigned, AssignedInHand,
    Author, ByMut, ByNumber, ByOwner, ByRef, ByValue, COMPILED, Call, Cell,
    ClosureWithDerivativeState, Collector, Consumed, Course, Cut, Digest, Discarded, Down, Either,
    Elision, Encoded, End, Erased, Field, Float, Flow, Flowing, Found, FromResidual, Function,
    Generation, Having, HiddenIn, Hinted, Hoisted, HoistedPass, InHand, IndexMutRule, IndexRule,
    Indexing, Known, Live, Maybe, MethodNeedsDifferentiableAttribute, Mirror, Mirrored, Missing,
    Mode, Mut, MutTo, NIL, NIL_KIND, NO_ITEMS, Name, Nil, No, NoCompanion, NotMirrored, Nothing,
    Object, Observed, OpaqueResult, Operator, Outlined, Outlook, OverloadedUnary, Plan, Pullback,
    ReadOnly, Real, Receiver, Ref, RefTo, Reference, Reverse, SameItems, SameResult, Saved, Shadow,
    ShadowIf, ShadowOf, SignedNumber, Skip, Slot, Still, Stream, StreamBack, Streams, Tags, Taken,
    Tape, Terminal, Trace, Trips, Try, UNTAKEN, Unary, Unhidden, Up, Used, Yes, abandon,
    accumulate, admit, answer, answer_anyway, applied_as, at_literal, bind, changes_no_capture,
    conjure, constant_place, default, dereference, draw, element, erase, erased, expect_same,
    field, found_by_path, frozen_like, handover, has_iterator_methods, if_captured, indexer, inert,
    is_captured, is_empty, is_made_by_iterator, is_on_floats, is_set, key, kind, lend, member,
    merge, op, outlined, owning, pass, peel, pin, pinned, prepare_call, probe, probe_error,
    probe_held, probe_self, probe_std, pullback, question, read, reflow, reflowed, refresh, repeat,
    rest, result_of, root, same, search, selectors, shared_kind, tie, to_no_items, total, type_of,
    unambiguous, unique_kind, unknown, wants, way_back, write, zero, zero_of,
};
pub use crate::engine::{
    AssignBound, Implemented, Implies, NoOwner, OfTrait, OnPointer, OperatorBound, Registered,
    Tied, Unregistered, implemented, registry,
};
pub use crate::engine::{
    Buffer, Dereferences, Derived, IteratorRule, NotUniquely, Projects, ProjectsUniquely, Uniquely,
    offset_of, operator_methods,
};
pub use crate::integrations::foreign;
pub use crate::operators::check;
pub use crate::operators::function::Bundle;
pub use crate::operators::session::{
    Arguments, Assembly, DetachOther, DetachOwned, Everywhere, FixedScalar, LacksSpread, LossAlone,
    LossWithAux, MayBeGeneric, Nest, OfAnyScalars, OfOneScalar, Recording, Repeatable, at_point,
    directed, forward, give_duals, gradient, input, input_into, lifted, lifter, reverse,
    shadow_type, tangent, unit_directed,
};
pub use crate::raw::widely;
pub use crate::rules::own::{ConsumerRule, ExtendRule, IntoIteratorRule, Iterating, consumer};
pub use crate::rules::{
    AsRefBound, Completes, FromRule, Gathering, IntoBound, OwnAsRef, StreamsItems, Varying, Viewed,
    cast, functions, iter_functions, plain_functions,
};
pub use crate::rules::{
    Convert, FloatCoreBound, IntoRule, RealBound, Recast, SignedBound, ToFloatBound, num_traits,
};
pub use crate::{__no_tangent as no_tangent, types::derived};
pub use crate::{Coordinates, Differentiable, Sparsity, Tangent, without_derivative};
pub use alloc::{rc::Rc, sync::Arc, vec::Vec};
pub use differentiable_macros::{detached, find_hiders};

#[cfg(feature = "find-non-finite")]
pub use crate::engine::non_finite::now_at;
#[cfg(feature = "ndarray")]
pub use crate::integrations::ndarray;
#[cfg(feature = "rayon")]
pub use crate::integrations::rayon as parallel;
#[cfg(feature = "serde")]
pub use crate::integrations::serde;

/// The traits whose methods generated code calls.
pub mod prelude {
    pub use crate::boundary::{KeepsItself as _, KeepsReferent as _};
    #[allow(unused_imports, reason = "it is empty without features")]
    pub use crate::integrations::prelude::*;
    pub use crate::operators::function::CallRules as _;
    pub use crate::{engine::prelude::*, rules::prelude::*};
}

/// The traits that answer for a common method or a free function that has no rule.
#[allow(clippy::all, reason = "they are named after other methods")]
pub mod fallbacks {
    differentiable_macros::fallbacks!();
}
