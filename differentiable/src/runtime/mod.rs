//! All that generated code may name. Nothing here is public API, and code that is written by hand
//! against it could break the promises that the engine relies on.

pub mod macros;

pub use crate::boundary::{
    Checkpoints, Claims, Crossing, Elements, Entry, Exit, Is, Itself, MutableReferent, Pointee,
    Sealed, Sent, State, Tangents, keep, replay_input, replay_seed, scratch, shadow_kind_of,
    shadow_with, tangent_in, terms, transposed, zero_like,
};
pub use crate::engine::scalar::{MadeOf, OneScalar, Total, is_term};
pub use crate::engine::{
    Address, Adoption, AlsoOnVec, Annotated, Any, Anywhere, Applied, AsRule, AssignBound,
    AssignRule, Assigned, AssignedInHand, Author, Borrowing, Buffer, ByMut, ByNumber, ByOwner,
    ByRef, ByValue, COMPILED, Call, Captured, Cell, ClosureWithDerivativeState, Collector,
    Consumed, Contents, Course, Cut, Dereferences, Derived, Digest, Discarded, Down, Either,
    Elision, Encoded, End, Erased, Field, Float, Flow, Flowing, Found, FromResidual, Function,
    Generation, Generic, HasAttribute, Having, HiddenIn, Hinted, Hoisted, HoistedPass, Implemented,
    Implies, InHand, IndexMutRule, IndexRule, Inherent, Instance, IteratorRule, Known, LacksRule,
    Live, Maybe, MethodNeedsDifferentiableAttribute, Mirror, Mirrored, Missing, Mode, Must, Mut,
    MutTo, NIL, NIL_KIND, NO_ITEMS, Name, Nil, No, NoCompanion, NoOwner, NotMirrored, NotUniquely,
    Nothing, Object, Observed, OfTrait, OnPointer, OpaqueResult, Operator, OperatorBound, Outlined,
    Outlook, OverloadedUnary, Plan, Projects, ProjectsUniquely, Pullback, ReadOnly, Real, Receiver,
    Ref, RefTo, Reference, Registered, Reverse, SameItems, SameResult, Saved, Shadow, ShadowBy,
    ShadowIf, ShadowOf, SignedNumber, Skip, Slot, Still, Stream, StreamBack, Streams, Tags, Taken,
    Tape, Terminal, Tied, Trace, Trips, Try, UNTAKEN, Unary, Unhidden, Uniquely, Unregistered, Up,
    Used, Witness, Yes, abandon, accumulate, admit, answer, answer_anyway, applied_as, are_one,
    array_kind, as_long_as, at_literal, bind, boxed_function, changes_no_capture, conjure,
    constant_place, default, dereference, draw, element, element_address, erase, erased, expect,
    expect_same, field, foreseen, found_by_path, frozen_like, function_kind, handover,
    has_iterator_methods, has_no_destructor, if_captured, implemented, indexer, inert, is_captured,
    is_empty, is_made_by_iterator, is_on_floats, is_set, is_vector, item_kind, key, kind, lend,
    member, merge, offset_of, offset_of_elements, op, operator_methods, outlined, owning, pass,
    peel, pin, pinned, prepare_call, probe, probe_error, probe_field, probe_held, probe_self,
    probe_std, pullback, question, read, reflow, reflowed, refresh, registry, repeat, rest,
    result_of, root, route, same, search, selectors, shared_kind, tie, to_no_items, total, type_of,
    typed, unambiguous, unique_kind, unknown, wants, way_back, write, zero, zero_of,
};
pub use crate::integrations::foreign;
pub use crate::operators::check;
pub use crate::operators::flattened;
pub use crate::operators::function::Bundle;
pub use crate::operators::implicit::{factor_densely, solved, solver};
pub use crate::operators::session::{
    Arguments, Assembly, Everywhere, LacksSpread, Lent, LossAlone, LossWithAux, Nest, OfAnyScalars,
    OfOneScalar, Recording, Repeatable, at_point, destination, direction_of, first_order_graph,
    forward, gradient, gradient_with_product, hessian_sparsity, input, is_loss, jacobian_sparsity,
    outputs, pairing, reverse, second, second_order_graph, shadow_type, tangent, unit_directed,
    variables,
};
pub use crate::raw::widely;
pub use crate::rules::own::{ConsumerRule, ExtendRule, IntoIteratorRule, Iterating, consumer};
pub use crate::rules::{
    AsMutBound, AsPrimitiveBound, AsRefBound, BorrowBound, Completes, Convert, EuclidBound,
    FloatCoreBound, FromRule, Gathering, IntoBound, IntoRule, InvBound, MulAddBound, OwnAsMut,
    OwnAsRef, PowBound, RealBound, SignedBound, StreamsItems, Summed, ToFloatBound, TotalBound,
    TryFromRule, Varying, Viewed, ViewedMut, Withheld, cast, functions, iter_functions, num_traits,
    plain_functions,
};
pub use crate::{__no_tangent as no_tangent, types::derived};
pub use crate::{Coordinates, Differentiable, Sparsity, Tangent, without_derivative};
pub use alloc::{collections::VecDeque, rc::Rc, sync::Arc, vec::Vec};
pub use differentiable_macros::{detached, find_hiders, implicit_writes};

#[cfg(feature = "find-non-finite")]
pub use crate::engine::non_finite::now_at;
#[cfg(feature = "nalgebra")]
pub use crate::integrations::nalgebra::free as nalgebra;
#[cfg(feature = "nalgebra-0_34")]
pub use crate::integrations::nalgebra_0_34::free as nalgebra_0_34;
#[cfg(feature = "ndarray")]
pub use crate::integrations::ndarray;
#[cfg(feature = "rayon")]
pub use crate::integrations::rayon as parallel;
#[cfg(feature = "serde")]
pub use crate::integrations::serde;

/// The traits of num-traits that a call by path may mean.
pub mod floats {
    pub use num_traits::{Float, NumCast, Signed, ToPrimitive, float::FloatCore, real::Real};
}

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
