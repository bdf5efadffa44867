//! The free functions of num-traits, and their companions.

pub use num_traits::{abs, cast::cast, clamp, pow::pow, signum};

pub mod functions {
    use crate::Scalar;
    use crate::engine::{
        Any, Cell, Erased, Float, Mirror, Mode, NIL, Nil, Pullback, Real, Ref, Shadow, erase,
        erased,
    };
    use crate::rules::SignedBound;
    use crate::rules::cells::Outcome;
    use crate::rules::conversion::cast::{Recast, Recasting};
    use core::ops::Mul;
    use differentiable_macros::rules;
    use num_traits::{NumCast, One};

    #[rules]
    fn cast<A: NumCast, T: NumCast, M: Mode, S: Recast<T>>(
        tape: &M,
        (Any(shadow),): (Any<S>,),
        value: A,
    ) -> (Option<T>, S::Shadow, Recasting<S, T>) {
        (T::from(value), shadow.recast(tape), Recasting::NEW)
    }

    macro_rules! signed {
        ($($name:ident $rule:ident),*) => {$(
            #[rules]
            fn $name<T: SignedBound, M: Mode>(tape: &M, (this,): (T::Shadow,), value: T) -> Outcome<T, T::Shadow, (T::Shadow,)> {
                let cell: Cell<T::Shadow> = tape.cell(this);
                let (value, shadow, pullback) = SignedBound::$rule(&value, tape, (Ref::to(cell, tape),));
                let back = move |seed| {
                    cell.add(pullback.run(seed).0.floats());
                    (cell.take(),)
                };
                (value, shadow, erased(tape, back))
            }
        )*};
    }
    signed!(abs __rule1_abs, signum __rule1_signum);

    type Three<S> = (S, S, S);

    #[rules]
    fn clamp<T: Mirror<Shadow: Number<T>> + PartialOrd, M: Mode>(
        tape: &M,
        shadows: Three<T::Shadow>,
        input: T,
        min: T,
        max: T,
    ) -> Outcome<T, T::Shadow, Three<T::Shadow>> {
        let (shadow, pullback) = Number::clamped(tape, shadows, [&input, &min, &max]);
        (num_traits::clamp(input, min, max), shadow, pullback)
    }

    /// The shadow of a float or an integer `T`.
    #[diagnostic::on_unimplemented(
        message = "this function of a `{T}` has no derivative",
        note = "it has one for floats and integers: write out what it does"
    )]
    pub trait Number<T>: Shadow {
        fn raised(
            self,
            tape: &impl Mode,
            _base: &T,
            _exponent: usize,
        ) -> (Self, Erased<Self, (Self, Nil)>) {
            (self, erased(tape, |seed| (seed, NIL)))
        }

        fn clamped(
            tape: &impl Mode,
            shadows: Three<Self>,
            _: [&T; 3],
        ) -> (Self, Erased<Self, Three<Self>>) {
            (shadows.0, erased(tape, |_| Shadow::zero()))
        }
    }

    impl<T> Number<T> for () {}

    impl<T: Scalar> Number<T> for Real<T> {
        #[inline]
        fn raised(
            self,
            tape: &impl Mode,
            base: &T,
            exponent: usize,
        ) -> (Self, Erased<Self, (Self, Nil)>) {
            let exponent: i32 = exponent
                .try_into()
                .expect("cannot differentiate a `pow` whose exponent is no `i32`");
            let (_, shadow, rule) = Float(*base).__rule2_powi(tape, (self, Any(NIL)), exponent);
            (shadow, erased(tape, move |seed| (rule.run(seed).0, NIL)))
        }

        #[inline]
        fn clamped(
            tape: &impl Mode,
            shadows: Three<Self>,
            [&input, &min, &max]: [&T; 3],
        ) -> (Self, Erased<Self, Three<Self>>) {
            let (_, shadow, rule) = Float(input).__rule3_clamp(tape, shadows, min, max);
            (shadow, erase(tape, rule))
        }
    }

    #[rules]
    fn pow<T: Mirror<Shadow: Number<T>> + Clone + One + Mul<Output = T>, M: Mode>(
        tape: &M,
        (this, _): (T::Shadow, Nil),
        base: T,
        exponent: usize,
    ) -> Outcome<T, T::Shadow, (T::Shadow, Nil)> {
        let (shadow, pullback) = this.raised(tape, &base, exponent);
        (num_traits::pow(base, exponent), shadow, pullback)
    }
}
