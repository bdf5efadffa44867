//! The free functions of num-traits, and their companions.

pub use num_traits::{abs, cast::cast, clamp, pow::pow, signum};

pub mod functions {
    use crate::Scalar;
    use crate::engine::{
        Any, Cell, Erased, Float, Mirror, Mode, NIL, Nil, Pullback, Real, Ref, Shadow, erased,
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

    /// It takes any ordered type, so on a tie the input has the whole slope, as in its source.
    #[rules]
    fn clamp<T: Mirror + PartialOrd, M: Mode>(
        tape: &M,
        (a, b, c): Three<T::Shadow>,
        input: T,
        min: T,
        max: T,
    ) -> Outcome<T, T::Shadow, Three<T::Shadow>> {
        let Ranked(value, chosen) =
            num_traits::clamp(Ranked(input, 0), Ranked(min, 1), Ranked(max, 2));
        let back = move |seed| {
            let share = |position: usize| if position == chosen { seed } else { Shadow::zero() };
            (share(0), share(1), share(2))
        };
        (value, [a, b, c][chosen], erased(tape, back))
    }

    /// A value with its position, which comparisons ignore.
    struct Ranked<T>(T, usize);

    impl<T: PartialEq> PartialEq for Ranked<T> {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }

    impl<T: PartialOrd> PartialOrd for Ranked<T> {
        fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
            self.0.partial_cmp(&other.0)
        }
    }

    /// The shadow of a float or an integer `T`.
    #[diagnostic::on_unimplemented(
        message = "`pow` of a `{T}` has no derivative",
        note = "it has one for floats and integers: multiply in a loop"
    )]
    pub trait Base<T>: Shadow {
        fn raised(
            self,
            tape: &impl Mode,
            _base: &T,
            _exponent: usize,
        ) -> (Self, Erased<Self, (Self, Nil)>) {
            (self, erased(tape, |seed| (seed, NIL)))
        }
    }

    impl<T> Base<T> for () {}

    impl<T: Scalar> Base<T> for Real<T> {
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
    }

    #[rules]
    fn pow<T: Mirror<Shadow: Base<T>> + Clone + One + Mul<Output = T>, M: Mode>(
        tape: &M,
        (this, _): (T::Shadow, Nil),
        base: T,
        exponent: usize,
    ) -> Outcome<T, T::Shadow, (T::Shadow, Nil)> {
        let (shadow, pullback) = this.raised(tape, &base, exponent);
        (num_traits::pow(base, exponent), shadow, pullback)
    }
}
