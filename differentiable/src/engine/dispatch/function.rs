//! Closures and functions as values.
//!
//! A closure in a derivative keeps its signature, so that it still fits every bound, field and `dyn`
//! that the user wrote. It holds two bodies. A caller that has shadows for it announces them first; the
//! closure *answers*, and runs its derivative. Called in any other way it runs its plain body.

use crate::engine::{
    Constant, Contents, Either, Erased, Inert, Lens, Live, Mirror, Mode, Nil, No, Nothing, Place,
    Pointed, Pullback, Reach, ReadOnly, Ref, Shadow, ShadowOf, Terminal, Yes, erase, nothing, read,
};
use crate::per_thread::{Hold, per_thread};
use crate::raw::Ptr;
use core::{any::TypeId, cell::Cell, marker::PhantomData};

/// The shadow of a function value. What it captures is pinned, and reached from inside it.
#[derive(Clone, Copy)]
pub struct Function<Arguments, Result> {
    answers: bool,
    /// Whether it changes a capture that has a derivative.
    changes: bool,
    /// Whether it may capture a way to a `Cell` or a `RefCell`.
    is_opaque: bool,
    signature: PhantomData<(Arguments, Result)>,
}

impl<A: Shadow, R: Shadow> Function<A, R> {
    pub const NEW: Self =
        Self { answers: true, changes: false, is_opaque: true, signature: PhantomData };
    pub const CHANGING: Self = Self { changes: true, ..Self::NEW };

    /// For a closure whose captures have these contents.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn capturing(self, contents: Contents) -> Self {
        Self { is_opaque: contents.has(Contents::CELL.and(Contents::OPAQUE)), ..self }
    }

    /// Calls `value`, a call of this function's value, with these shadows. For rules.
    #[inline]
    pub fn call<V>(
        self,
        tape: &impl Mode,
        arguments: A,
        value: impl FnOnce() -> V,
    ) -> (V, R, Erased<R, A>) {
        let mut frame = self.open(tape, arguments);
        frame.announce();
        let value = value();
        let (shadow, pullback) = frame.finish();
        (value, shadow, pullback)
    }
}

impl<A: Shadow, R: Shadow> Shadow for Function<A, R> {
    type Small = Yes;
    type Floats = No;
    type Real = No;
    const POINTERS: bool = true;
    const MAY_BE_CONSTANT: bool = false;
    const CONTENTS: Contents = Contents::OPAQUE.and(Contents::LOAN);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero() -> Self {
        Self { answers: false, ..Self::NEW }
    }
}
impl<A: Shadow, R: Shadow> Live for Function<A, R> {}
impl<A: Shadow, R: Shadow> Terminal for Function<A, R> {}

/// A function that only decides, such as a predicate, loses nothing if it runs its plain body.
impl<L: Lens<Target = Self>, A: ReadOnly, R: Inert, Last> Reach<L, Nil, Function<(), ()>, Last>
    for Function<A, R>
{
    type Record = Pointed<L, Nil>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reach(tape: &impl Mode, place: Place<L>) -> (Nil, Self::Record) {
        let function: Self = read(tape, place).0;
        assert!(
            !function.changes,
            "cannot differentiate a predicate that changes a variable with a derivative, or another such closure \
             that plain code calls: write a loop, or call it in annotated code"
        );
        if function.is_opaque || A::CONTENTS.has(Contents::CELL.and(Contents::OPAQUE)) {
            tape.note_escape(Self::CONTENTS);
        }
        (Nil::zero(), Pointed::new(&place))
    }
}

/// Captured by a closure that must be neither `Copy` nor `Clone`.
pub struct ClosureWithDerivativeState;

/// Captured by a closure beside a value whose shadow is `S`.
#[derive(Copy)]
pub struct Captured<S: Shadow>(pub PhantomData<S>);

#[expect(clippy::non_canonical_clone_impl, reason = "a closure that owns a cell is not `Copy`")]
impl<S: Shadow> Clone for Captured<S> {
    fn clone(&self) -> Self {
        const {
            assert!(
                !S::CONTENTS.has(Contents::OWN_CELL),
                "cannot differentiate the clone or the `cycle` of a closure that owns a `Cell` or a \
                 `RefCell`: make a new closure each time"
            );
        }
        *self
    }
}

per_thread! {
    /// The call that has been announced and not yet answered.
    static PENDING: Cell<Option<(Ptr<()>, TypeId)>> = const { Cell::new(None) };
}

pub struct Frame<'t, A, R> {
    tape: &'t Either,
    arguments: A,
    reply: Option<(R, Erased<R, A>)>,
    /// From the announcement to the answer.
    hold: Option<Hold>,
}

impl<A, R> Drop for Frame<'_, A, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        PENDING.with(Cell::take);
    }
}

/// One call of a function value, from the callee's side. It is dropped before the callee returns.
pub struct Callee<'t, A, R> {
    tape: &'t Either,
    /// The caller leaves it alone during the call.
    frame: Ptr<Frame<'t, A, R>>,
}

impl<'t, A: Shadow, R: Shadow> Callee<'t, A, R> {
    /// Nothing bounds `'t`, so the borrow of `self` is what keeps a flow from outliving the tape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tape(&self) -> &Either {
        self.tape
    }

    /// The tape for a closure that returns a flow. It is called only on the tape that it was made on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tape_for(&self, _: &'t Either) -> &'t Either {
        self.tape
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn arguments(&self) -> A {
        self.frame.shared().arguments
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reply(&self, shadow: R, pullback: impl Pullback<Seed = R, Back = A>) {
        let reply = Some((shadow, erase(self.tape, pullback)));
        self.frame.unique().reply = reply;
    }
}

/// The first thing that a closure does.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn answer<'t, A: Shadow, R: Shadow>(
    _: PhantomData<Function<A, R>>,
) -> Option<Callee<'t, A, R>> {
    let (frame, signature) = PENDING.with(Cell::take)?;
    assert!(
        signature == TypeId::of::<(A, R)>(),
        "a closure was called with shadows of other types"
    );
    let frame: Ptr<Frame<A, R>> = frame.part(0);
    frame.unique().hold = None;
    Some(Callee { tape: frame.shared().tape, frame })
}

/// For a closure that has only its derivative: a call from plain code gives it constants.
#[inline]
pub fn answer_anyway<'t, A: Shadow, R: Shadow>(
    kind: PhantomData<Function<A, R>>,
    tape: &'t Either,
) -> Option<Callee<'t, A, R>> {
    answer(kind).or_else(|| {
        let frame: Ptr<Frame<A, R>> = tape.records(1);
        frame.set(Function::NEW.open(tape, A::zero()));
        Some(Callee { tape, frame })
    })
}

/// One call of a function value, from the caller's side.
pub trait Call {
    type Shadow: Shadow;
    type Pullback: Pullback<Seed = Self::Shadow>;
    fn announce(&mut self);
    fn finish(&mut self) -> (Self::Shadow, Self::Pullback);
}

impl<A: Shadow, R: Shadow> Call for Frame<'_, A, R> {
    type Shadow = R;
    type Pullback = Erased<R, A>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn announce(&mut self) {
        self.hold = Some(Hold::new::<A>());
        let call = (Ptr::new(self).part(0), TypeId::of::<(A, R)>());
        PENDING.with(|pending| pending.set(Some(call)));
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(&mut self) -> (R, Erased<R, A>) {
        self.reply.take().expect(
            "cannot differentiate a closure that a macro returns from: write the `return` in the closure",
        )
    }
}

/// The shadow of what can be called. `Nils` is a tuple of one `Nil` for each argument.
#[diagnostic::on_unimplemented(message = "this function value has no derivative")]
pub trait Callable<Nils>: Shadow {
    type Arguments: Shadow;
    type Call<'t>: Call<Pullback: Pullback<Back = Self::Arguments>>;
    fn prepare_call(self, tape: &impl Mode, arguments: Self::Arguments) -> Self::Call<'_>;
}

impl<A: Shadow, R: Shadow> Function<A, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(self, tape: &impl Mode, arguments: A) -> Frame<'_, A, R> {
        assert!(
            self.answers || tape.is_guest(),
            "cannot differentiate a call of a function value that was made outside `#[differentiable]` code"
        );
        Frame { tape: tape.either(), arguments, reply: None, hold: None }
    }
}

impl<Nils, A: Shadow, R: Shadow> Callable<Nils> for Function<A, R> {
    type Arguments = A;
    type Call<'t> = Frame<'t, A, R>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare_call(self, tape: &impl Mode, arguments: A) -> Frame<'_, A, R> {
        self.open(tape, arguments)
    }
}

/// A call of a constant function, which takes only constants.
pub struct PlainCall<Nils>(PhantomData<Nils>);

impl<Nils: Shadow> Call for PlainCall<Nils> {
    type Shadow = Nil;
    type Pullback = Nothing<Self::Shadow, Nils>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn announce(&mut self) {}
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(&mut self) -> (Self::Shadow, Self::Pullback) {
        (Shadow::zero(), nothing())
    }
}

impl<Nils: Shadow, Why: Copy + 'static> Callable<Nils> for Constant<Why> {
    type Arguments = Nils;
    type Call<'t> = PlainCall<Nils>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare_call(self, _: &impl Mode, _: Nils) -> PlainCall<Nils> {
        PlainCall(PhantomData)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn prepare_call<'t, Nils, L: Lens<Target: Callable<Nils>>, B>(
    tape: &'t impl Mode,
    function: Place<L, B>,
    _: Nils,
    arguments: <L::Target as Callable<Nils>>::Arguments,
) -> <L::Target as Callable<Nils>>::Call<'t> {
    read(tape, function).0.prepare_call(tape, arguments)
}

/// Calls a macro for the function types that can be written without a bound: pointers and trait objects.
macro_rules! for_each_function {
    ($each:ident) => {
        $crate::engine::for_each_function! { @signatures $each
            [] ()
            [A] (A => ShadowOf<A>)
            [A: ?Sized] (&A => Ref<ShadowOf<A>>)
            [A, B] (A => ShadowOf<A>, B => ShadowOf<B>)
            [A, B: ?Sized] (A => ShadowOf<A>, &B => Ref<ShadowOf<B>>)
            [A: ?Sized, B] (&A => Ref<ShadowOf<A>>, B => ShadowOf<B>)
            [A: ?Sized, B: ?Sized] (&A => Ref<ShadowOf<A>>, &B => Ref<ShadowOf<B>>)
            [A, B, C] (A => ShadowOf<A>, B => ShadowOf<B>, C => ShadowOf<C>)
            [A, B, C: ?Sized] (A => ShadowOf<A>, B => ShadowOf<B>, &C => Ref<ShadowOf<C>>)
            [A, B: ?Sized, C] (A => ShadowOf<A>, &B => Ref<ShadowOf<B>>, C => ShadowOf<C>)
            [A: ?Sized, B, C] (&A => Ref<ShadowOf<A>>, B => ShadowOf<B>, C => ShadowOf<C>)
        }
    };
    (@signatures $each:ident $($generics:tt ($($argument:ty => $shadow:ty),*))*) => {$(
        $crate::engine::for_each_function!(@types $each $generics ($($shadow,)*);
            fn($($argument),*) -> R,
            dyn Fn($($argument),*) -> R + '_,
            dyn Fn($($argument),*) -> R + Send + Sync + '_,
            dyn FnMut($($argument),*) -> R + '_,
            dyn FnOnce($($argument),*) -> R + '_);
    )*};
    (@types $each:ident $generics:tt $shadows:ty; $($function:ty),*) => {$($each!($generics $shadows; $function);)*};
}
pub(crate) use for_each_function;

macro_rules! mirror {
    ([$($generics:ident $(: ?$sized:ident)?),*] $shadows:ty; $function:ty) => {
        #[allow(coherence_leak_check)]
        impl<$($generics: Mirror $(+ ?$sized)?,)* R: Mirror> Mirror for $function {
            type Shadow = Function<$shadows, R::Shadow>;
        }
    };
}
for_each_function!(mirror);
