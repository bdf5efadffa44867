//! Small kernels of different character, each with a gradient written by hand.
//!
//! Each module has three parts: the function as a user would write it, the hand-written gradient,
//! and the [`Kernel`] that holds their input.

pub mod arithmetic;
pub mod cholesky;
pub mod convolution;
pub mod denoising;
pub mod dense;
pub mod epidemic;
pub mod hidden_markov;
pub mod membrane;
pub mod option_price;
pub mod overloaded;
pub mod pair_forces;
pub mod ratings;
pub mod short_loops;
pub mod softmax;
pub mod sparse;
pub mod stencil;
pub mod steps;
pub mod synthesis;
pub mod tridiagonal;
pub mod update;
pub mod volatility;

use harness::Generator;

/// A function with its input, and the ways to differentiate it.
pub trait Kernel {
    const NAME: &str;

    type Gradient;

    fn generate(generator: &mut Generator) -> Self;

    fn function(&self) -> f64;

    fn gradient(&self) -> Self::Gradient;

    fn hand_written(&self) -> Self::Gradient;

    /// The value, and the derivative along `direction`.
    fn forward(&self, direction: &Self::Gradient) -> (f64, f64);

    /// The Hessian times `direction`.
    fn product(&self, direction: &Self::Gradient) -> Self::Gradient;

    fn flatten(gradient: Self::Gradient) -> Vec<f64>;
}

/// The methods of a [`Kernel`] whose gradient is a `Vec<f64>`, with respect to its field `$at`.
macro_rules! with_respect_to {
    ($function:ident($at:ident $(, $constant:ident)*)) => {
        type Gradient = Vec<f64>;

        fn function(&self) -> f64 {
            $function(&self.$at $(, &self.$constant)*)
        }

        fn gradient(&self) -> Vec<f64> {
            let Self { $at, $($constant),* } = self;
            gradient!(at: &$at[..], in: |at| $function(at $(, $constant)*))
        }

        fn hand_written(&self) -> Vec<f64> {
            hand_written(&self.$at $(, &self.$constant)*)
        }

        fn forward(&self, direction: &Vec<f64>) -> (f64, f64) {
            let Self { $at, $($constant),* } = self;
            value_with_derivative!(at: &$at[..], along: *direction, in: |at| $function(at $(, $constant)*))
        }

        // The tests then need not compile it.
        #[inline]
        fn product(&self, direction: &Vec<f64>) -> Vec<f64> {
            let Self { $at, $($constant),* } = self;
            hessian_vector_product!(at: &$at[..], along: *direction, in: |at| $function(at $(, $constant)*))
        }

        fn flatten(gradient: Vec<f64>) -> Vec<f64> {
            gradient
        }
    };
}
use with_respect_to;

/// Something to be done with every kernel.
pub trait Visitor {
    fn visit<K: Kernel>(&mut self, kernel: K);
}

fn generate<K: Kernel>() -> K {
    K::generate(&mut Generator::default())
}

pub fn visit_all(visitor: &mut impl Visitor) {
    visitor.visit::<arithmetic::Arithmetic>(generate());
    visitor.visit::<dense::Dense>(generate());
    visitor.visit::<stencil::Stencil>(generate());
    visitor.visit::<pair_forces::PairForces>(generate());
    visitor.visit::<cholesky::Cholesky>(generate());
    visitor.visit::<steps::Steps>(generate());
    visitor.visit::<short_loops::ShortLoops>(generate());
    visitor.visit::<update::InPlace>(generate());
    visitor.visit::<update::Functional>(generate());
    visitor.visit::<option_price::OptionPrice>(generate());
    visitor.visit::<hidden_markov::HiddenMarkov>(generate());
    visitor.visit::<convolution::Convolution>(generate());
    visitor.visit::<membrane::Membrane>(generate());
    visitor.visit::<tridiagonal::Tridiagonal>(generate());
    visitor.visit::<softmax::Softmax>(generate());
    visitor.visit::<epidemic::Epidemic>(generate());
    visitor.visit::<volatility::Volatility>(generate());
    visitor.visit::<sparse::Sparse>(generate());
    visitor.visit::<denoising::Denoising>(generate());
    visitor.visit::<ratings::Ratings>(generate());
    visitor.visit::<synthesis::Synthesis>(generate());
}
