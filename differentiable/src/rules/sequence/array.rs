//! The methods that arrays have and slices lack.

use crate::engine::{Function, Mirror, Mode, Mut, Nothing, Pullback, Shadow, erased, nothing};
use crate::rules::calls::Calls;
use crate::rules::cells::Outcome;
use crate::rules::lift::Lift;
use differentiable_macros::rules;

type Mapping<S, R, const N: usize> = ([S; N], Function<(S,), R>);

#[rules]
impl<T: Mirror, const N: usize> ArrayRules<T, N> for [T; N] {
    fn map<U, M: Mode, R: Lift>(
        self,
        tape: &M,
        shadows: Mapping<T::Shadow, R, N>,
        mut f: impl FnMut(T) -> U,
    ) -> Outcome<[U; N], R::Lifted<[R; N]>, Mapping<T::Shadow, R, N>> {
        let (elements, function) = shadows;
        let (mut calls, mut results) = (Calls::new(tape, N), [R::zero(); N]);
        let values = self.map(|element| {
            let (i, value) = (calls.count(), || f(element));
            let (value, shadow) = calls.call(tape, function, (elements[i],), value);
            results[i] = shadow;
            value
        });
        let calls = calls.finish();
        let back = move |seed| {
            let (seeds, mut adjoints): ([R; N], [T::Shadow; N]) = (R::lower(seed), Shadow::zero());
            for (i, call) in calls.backwards() {
                (adjoints[i],) = call.run(seeds[i]);
            }
            (adjoints, Function::zero())
        };
        (values, R::lift(|| results), erased(tape, back))
    }

    fn each_ref(&self) -> [&T; N] {
        core::array::from_fn(|i| &self[i])
    }

    #[primitive(this => Nothing)]
    fn each_mut(&mut self) -> [&mut T; N] {
        let first = this.cell(tape).part::<T::Shadow>(0);
        (self.each_mut(), core::array::from_fn(|i| Mut::new(first.at(i))), nothing())
    }
}
