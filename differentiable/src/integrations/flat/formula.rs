//! Both modes of a rule, from a formula on dual numbers and perhaps its adjoint.

use super::{Floats, Whole};
use crate::Scalar;
use crate::engine::scalar::Dual;
use crate::engine::{Mode, Pullback, always_copy};
use crate::rules::scale;
use core::marker::PhantomData;

/// The shape of the shadow `S`, filled with floats,
pub type Plain<S, F> = <S as Floats<F>>::Of<F>;
/// and with dual numbers.
pub type Duals<S, F> = <S as Floats<F>>::Of<Dual<F, F>>;

/// The derivative of `formula` at a point, along `tangents`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn along<F: Scalar, In: Floats<F>, Out: Floats<F>>(
    at: Plain<In, F>,
    tangents: Plain<In, F>,
    formula: impl Fn(Duals<In, F>) -> Duals<Out, F>,
) -> Plain<Out, F> {
    let duals =
        In::zip(at, tangents, &mut |value: F, perturbation: F| Dual { value, perturbation });
    Out::map(formula(duals), |dual: Dual<F, F>| dual.perturbation)
}

/// The value at which a formula runs, for a question that only its own crate can answer.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn value_of<V: Whole<Parts = [F; N]>, F: Scalar, const N: usize>(duals: [Dual<F, F>; N]) -> V {
    V::from_parts(duals.map(|dual| dual.value))
}

/// The adjoint of a formula that has none written out: one pass for each float of the arguments.
#[inline]
pub fn transposed<F: Scalar, In: Floats<F>, Out: Floats<F>>(
    at: Plain<In, F>,
    seed: Plain<Out, F>,
    formula: impl Fn(Duals<In, F>) -> Duals<Out, F>,
) -> Plain<In, F> {
    let mut counter = 0..;
    let positions = In::map(at, |_: F| counter.next());
    In::map(positions, |wanted: Option<u8>| {
        let unit =
            In::map(positions, |it: Option<u8>| if it == wanted { F::one() } else { F::zero() });
        let (slopes, mut sum) = (along::<F, In, Out>(at, unit, &formula), F::zero());
        Out::zip(seed, slopes, &mut |seed: F, slope: F| sum = sum + scale(seed, slope));
        sum
    })
}

/// Whether a result has no influence. Its slopes have no say then, even if they are NaN.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn vanishes<F: Scalar, S: Floats<F>>(floats: Plain<S, F>) -> bool {
    let mut all = true;
    S::map(floats, |float: F| all &= F::vanishes(float));
    all
}

/// The pullback that applies `Adjoint` to the floats of its seed.
pub struct Transpose<F, In, Out, Adjoint>(Adjoint, PhantomData<(F, In, Out)>);
always_copy!([F, In, Out, Adjoint: Copy] Transpose<F, In, Out, Adjoint>);

impl<F: Scalar, In: Floats<F>, Out: Floats<F>, Adjoint> Pullback for Transpose<F, In, Out, Adjoint>
where
    Adjoint: Fn(Plain<Out, F>) -> Plain<In, F> + Copy,
{
    type Seed = Out;
    type Back = In;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Out) -> In {
        let seed = seed.read();
        let has_slopes = size_of::<Adjoint>() > 0;
        if has_slopes && vanishes::<F, Out>(seed) { In::zero() } else { In::write(self.0(seed)) }
    }
}

/// The outcome of a rule whose derivative is the linear map `tangent`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn linear<F: Scalar, In: Floats<F>, Out: Floats<F>, Value, Adjoint>(
    tape: &impl Mode,
    shadows: In,
    value: Value,
    tangent: impl FnOnce(Plain<In, F>) -> Plain<Out, F>,
    adjoint: Adjoint,
) -> (Value, Out, Transpose<F, In, Out, Adjoint>)
where
    Adjoint: Fn(Plain<Out, F>) -> Plain<In, F> + Copy,
{
    let varies = tape.is_forward() && !vanishes::<F, In>(shadows.read());
    let shadow = if varies { Out::write(tangent(shadows.read())) } else { Out::zero() };
    (value, shadow, Transpose(adjoint, PhantomData))
}
