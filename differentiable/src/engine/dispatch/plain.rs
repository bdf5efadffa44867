//! Whether a call without a rule loses a derivative.

use super::{Exposed, Probe, Taken, UNTAKEN, Untaken};
use crate::engine::{
    Cut, Encoded, Erroneous, Inert, Live, NIL, Nil, ReadOnly, Shadow, Tape, Untracked,
    for_each_tuple,
};
use alloc::{string::String, vec::Vec};
use core::{marker::PhantomData, ops::Deref};

/// The shadow of an operand that plain code may do anything with.
pub trait Harmless {}
impl<S: Inert + Live> Harmless for S {}
impl Harmless for Nil {}
impl Harmless for Cut {}

/// The shadows of a call's operands, as nested pairs of `PhantomData`.
pub trait Operands {
    type Shadows;
}
impl Operands for () {
    type Shadows = ();
}
impl<S, Rest: Operands> Operands for (PhantomData<S>, Rest) {
    type Shadows = (S, Rest::Shadows);
}

pub trait AllHarmless {}
impl AllHarmless for () {}
impl<S: Harmless, Rest: AllHarmless> AllHarmless for (PhantomData<S>, Rest) {}

/// The same, but some may be errors, which plain code may turn into other errors.
pub trait AllErrors {}
impl AllErrors for () {}
impl<S: MayBeError, Rest: AllErrors> AllErrors for (PhantomData<S>, Rest) {}

pub trait MayBeError {}
impl<S: Harmless> MayBeError for S {}
impl MayBeError for Untracked {}

impl Taken {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn operands<T>(self, _: T) -> Probe<T, 0> {
        Probe::new()
    }
}

impl<R> Untaken<R> {
    pub fn operands<T>(self, _: T) -> Ruled {
        Ruled
    }
}

/// The call has a rule, so there is nothing to check. This answers every question at once.
#[derive(Clone, Copy)]
pub struct Ruled;

impl Ruled {
    pub fn judge(self) -> (Self, Taken, Untaken) {
        (self, Taken, UNTAKEN)
    }
    pub fn result<R, Use>(self, _: &Tape, _: &R, _: Use) -> Self {
        self
    }
    pub fn beside<T: ?Sized>(self, _operand: &T) -> &() {
        &()
    }
    pub fn beside_error<T: ?Sized>(self, _operand: &T) -> &() {
        &()
    }
    pub fn judgement(self) {}
    pub fn shadow(self) -> Nil {
        NIL
    }
}

#[derive(Clone, Copy)]
pub struct Constants;
pub struct Active<Shadows>(PhantomData<Shadows>);
crate::engine::always_copy!([Shadows] Active<Shadows>);

impl Constants {
    pub fn beside_error<T: ?Sized>(self, _operand: &T) -> &() {
        &()
    }
    /// There is no active value to leave in `operand`.
    pub fn beside<T: ?Sized>(self, _operand: &T) -> &() {
        &()
    }
}

impl Erroneous {
    /// The call could leave an error in `operand`, which it may change.
    pub fn beside_error<T: ?Sized>(self, operand: &T) -> &T {
        operand
    }
    pub fn beside<T: ?Sized>(self, _operand: &T) -> &() {
        &()
    }
}

impl<Shadows> Active<Shadows> {
    pub fn beside_error<T: ?Sized>(self, _operand: &T) -> &() {
        &()
    }
    pub fn beside<T: ?Sized>(self, operand: &T) -> &T {
        operand
    }
}

impl<Shadows: Shadow> Active<Shadows> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn result<R, Use>(
        self,
        tape: &Tape,
        _: &R,
        _: Use,
    ) -> Probe<(Self, PhantomData<R>, Use), 0> {
        Exposed::<Shadows>::default().has_no_cell().hides_no_cell(tape);
        Probe::new()
    }
}

pub trait AllConstant {
    /// Also gives the selectors of the call as it was written, and with a read-only receiver.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn judge(&self) -> (Constants, Taken, Untaken) {
        (Constants, Taken, UNTAKEN)
    }
}
impl<T: AllHarmless> AllConstant for Probe<T, 0> {}

pub trait SomeErrors {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn judge(&self) -> (Erroneous, Taken, Untaken) {
        (Erroneous, Taken, UNTAKEN)
    }
}
impl<T: AllErrors> SomeErrors for Probe<T, 1> {}

pub trait SomeActive {
    type Shadows;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn judge(&self) -> (Active<Self::Shadows>, Untaken, Taken) {
        (Active(PhantomData), UNTAKEN, Taken)
    }
}
impl<T: Operands> SomeActive for Probe<T, 2> {
    type Shadows = T::Shadows;
}

/// The result goes on into the function's.
pub struct Used;
/// The result only picks a branch or an index, or is printed.
pub struct Observed;
/// The call is made for its effects.
pub struct Discarded;

/// A question whose [judgement](super::question) is that no derivative is lost. Its error is seen only
/// if a type was inferred after the question was asked.
#[diagnostic::on_unimplemented(
    message = "a derivative would be lost here",
    note = "wrap the value in `without_derivative(..)` to treat it as a constant"
)]
pub trait Allowed {}

// A plain call, as its operands, its result and the use of that.
impl<R, Use> Allowed for (Constants, PhantomData<R>, Use) {}
impl<R, Use> Allowed for (Erroneous, PhantomData<R>, Use) {}
#[diagnostic::do_not_recommend]
impl<S: ReadOnly, R: Discrete> Allowed for (Active<S>, PhantomData<R>, Used) {}
impl<S: ReadOnly, R> Allowed for (Active<S>, PhantomData<R>, Observed) {}
impl<S: Inert, R> Allowed for (Active<S>, PhantomData<R>, Discarded) {}

macro_rules! results {
    ($([$($generics:tt)*] $judge:ty),*) => {$(
        impl<$($generics)*> $judge {
            /// Its `shadow()` is a plain call's. What is made from active operands could be a float in
            /// disguise, unless it is an index or a truth value.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn result<R, Use>(self, _: &Tape, _: &R, _: Use) -> Probe<(Self, PhantomData<R>, Use), 0> {
                Probe::new()
            }
        }
    )*};
}
results!([] Constants, [] Erroneous);

#[diagnostic::on_unimplemented(
    message = "the result of this call has no derivative",
    note = "wrap its arguments in `without_derivative(..)` to treat them as constants"
)]
pub trait ClearResult {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shadow(&self) -> Nil {
        NIL
    }
}
impl<R, Use> ClearResult for Probe<(Constants, PhantomData<R>, Use), 0> {}
impl<S, Use> ClearResult for Probe<(Active<S>, PhantomData<usize>, Use), 0> {}
impl<S, Use> ClearResult for Probe<(Active<S>, PhantomData<Option<usize>>, Use), 0> {}
impl<S, Use> ClearResult for Probe<(Active<S>, PhantomData<bool>, Use), 0> {}
impl<Use> ClearResult for Probe<(Erroneous, PhantomData<bool>, Use), 0> {}

pub trait FallibleResult {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shadow(&self) -> Untracked {
        Shadow::zero()
    }
}
impl<S, T: Discrete, E, Use> FallibleResult
    for Probe<(Active<S>, PhantomData<Result<T, E>>, Use), 1>
{
}
impl<R, Use> FallibleResult for Probe<(Erroneous, PhantomData<R>, Use), 1> {}

pub trait EncodedResult {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shadow(&self) -> Encoded {
        Shadow::zero()
    }
}
impl<Judge, R: Discrete, Use> EncodedResult for Probe<(Judge, PhantomData<R>, Use), 2> {}

/// Any other result is not used, or is refused already.
pub trait RefusedResult {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shadow(&self) -> Nil {
        NIL
    }
}
impl<T> RefusedResult for Probe<T, 3> {}

/// A type whose values are piecewise constant functions of any float.
pub trait Discrete {}

macro_rules! discrete {
    ($($type:ty),*) => { $(impl Discrete for $type {})* };
    ($($type:ident $index:tt)*) => { impl<$($type: Discrete),*> Discrete for ($($type,)*) {} };
}
discrete!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
discrete!(bool, char, String, str, core::cmp::Ordering, core::num::FpCategory);
for_each_tuple!(discrete);
impl<T: Discrete + ?Sized> Discrete for &T {}
impl<T: Discrete + ?Sized> Discrete for &mut T {}
impl<T: Discrete> Discrete for Option<T> {}
impl<T: Discrete, E> Discrete for Result<T, E> {}
impl<T: Discrete> Discrete for core::ops::Range<T> {}
impl<T: Discrete> Discrete for Vec<T> {}
impl<T: Discrete> Discrete for [T] {}
impl<T: Discrete, const N: usize> Discrete for [T; N] {}

/// A receiver that plain code may read. Its name is the borrow checker's advice if it is changed.
pub struct MethodNeedsDifferentiableAttribute<'a, T: ?Sized>(pub &'a T);

impl<T: ?Sized> Deref for MethodNeedsDifferentiableAttribute<'_, T> {
    type Target = T;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deref(&self) -> &T {
        self.0
    }
}

/// The shadow of a receiver as that of a shared reference to it.
pub trait Shared {
    type Shadow;
}
impl<S: Live> Shared for S {
    type Shadow = crate::engine::Ref<S>;
}
impl<Why> Shared for crate::engine::Constant<Why> {
    type Shadow = Self;
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn shared_kind<S: Shared>(_: PhantomData<S>) -> PhantomData<S::Shadow> {
    PhantomData
}

/// The shadow of an operand that may be changed.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn unique_kind<S: Shadow>(_: PhantomData<S>) -> PhantomData<crate::engine::Mut<S>> {
    PhantomData
}

/// Checks that the operand of an operation without any rule is a constant.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn inert<S: Inert>(_: PhantomData<S>) -> Nil {
    NIL
}
