//! `ArrayVec` and `SmallVec`, against finite differences.

use differentiable::prelude::*;

macro_rules! tests {
    ($module:ident: $vector:ty) => {
        mod $module {
            use super::*;

            type Vector = $vector;

            #[derive(Clone, Differentiable)]
            struct Path {
                steps: Vector,
            }

            #[differentiable]
            fn walk(path: &Path, scale: f64) -> f64 {
                let mut steps: Vector = path.steps.iter().map(|step| step * scale).collect();
                steps.push(path.steps[0].sin());
                steps.insert(1, scale);
                let removed = steps.remove(0);
                steps[2] *= removed;
                steps.extend([scale * scale, 2.0]);
                steps.swap(0, 2);
                let last = steps.pop().unwrap() * steps.swap_remove(1);
                let first: f64 = steps.drain(..1).product();
                let mut total = steps.as_slice()[0] * Vector::from([scale; 8])[7];
                for step in steps {
                    total = 0.5 * total + step.powi(2);
                }
                total * first * last
            }

            #[test]
            fn it_is_a_field_and_a_variable() {
                let path = Path { steps: [0.7, -1.3, 0.4].into_iter().collect() };
                check_gradient!(at: &path, 1.5, in: walk, order: 2);
                assert_eq!(gradient!(at: &path, 1.5, in: walk).0.steps.len(), 3);
            }
        }
    };
}
tests!(in_an_array: arrayvec::ArrayVec<f64, 8>);
tests!(small: smallvec::SmallVec<[f64; 8]>);
