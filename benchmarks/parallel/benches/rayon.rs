//! A gradient through rayon on pools of one and two threads, and that of the sequential spelling.

use differentiable::prelude::*;
use harness::{Generator, Options, Table, run};
use rayon::{ThreadPoolBuilder, prelude::*};

#[derive(Differentiable)]
struct Network {
    hidden: Vec<Vec<f64>>,
    output: Vec<f64>,
}

#[differentiable(wrt(network))]
fn predict(network: &Network, input: &[f64]) -> f64 {
    let neurons = network.hidden.iter().zip(&network.output);
    neurons.map(|(row, w)| w * row.iter().zip(input).map(|(a, b)| a * b).sum::<f64>().tanh()).sum()
}

macro_rules! workloads {
    ($module:ident: $iter:ident $iter_mut:ident) => {
        mod $module {
            use super::*;

            /// Constant items, and a captured model.
            #[differentiable(wrt(network))]
            pub fn loss(network: &Network, inputs: &[Vec<f64>]) -> f64 {
                inputs.$iter().map(|input| (predict(network, input) - input[0]).powi(2)).sum()
            }

            /// Each item reads all the others.
            #[differentiable]
            pub fn pairs(x: &[f64]) -> f64 {
                let potential: Vec<f64> = x
                    .$iter()
                    .map(|a| x.iter().map(|b| ((a - b) * (a - b) + 0.1).sqrt().recip()).sum())
                    .collect();
                potential.iter().map(|p| p * p).sum()
            }

            /// Updates in place, with a short chain for each step.
            #[differentiable]
            pub fn steps(start: &[f64]) -> f64 {
                let (mut x, rate) = (start.to_vec(), start[0]);
                for _ in 0..10 {
                    x.$iter_mut().for_each(|x| *x += rate * x.sin());
                }
                x.iter().sum()
            }

            /// So little arithmetic that memory sets the pace.
            #[differentiable]
            pub fn squares(x: &[f64]) -> f64 {
                x.$iter().map(|x| x * x).sum()
            }
        }
    };
}
workloads!(parallel: par_iter par_iter_mut);
workloads!(sequential: iter iter_mut);

fn main() {
    let options = Options::from_arguments();
    let columns = ["iter", "1 thread", "2 threads"];
    let mut table = Table::new("rayon gradients", &columns, &options)
        .ratio("1 thread", "2 threads")
        .ratio("iter", "2 threads");
    let [one, two] = [1, 2].map(|n| ThreadPoolBuilder::new().num_threads(n).build().unwrap());

    macro_rules! row {
        ($name:literal, $function:ident($at:expr $(, $constant:expr)?)) => {
            let parallel = || gradient!(at: $at, in: |at| parallel::$function(at $(, $constant)?));
            let sequential = || gradient!(at: $at, in: |at| sequential::$function(at $(, $constant)?));
            let runs = [run(sequential), run(|| one.install(parallel)), run(|| two.install(parallel))];
            table.row($name, &runs);
        };
    }
    let mut random = Generator::default();
    let hidden = random.matrix(64, 32, -0.3..0.3);
    let network = &Network { hidden, output: random.vector(64, -1.0..1.0) };
    let (inputs, x) = (&random.matrix(2000, 32, -1.0..1.0), &random.vector(1_000_000, 0.1..1.0));
    row!("network 2000", loss(network, inputs));
    row!("pairs 1000", pairs(&x[..1000]));
    row!("steps 20000", steps(&x[..20_000]));
    row!("squares 1000000", squares(&x[..]));
}
