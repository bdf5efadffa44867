//! Estimates the rates of an epidemic from daily counts, with argmin's L-BFGS.
//!
//! Run with `cargo run --release --bin lbfgs`.

use argmin::core::Executor;
use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};
use differentiable::{argmin::Problem, prelude::*};
use examples::{Series, plot};
use std::error::Error;

const DAYS: usize = 60;
const STEPS_A_DAY: usize = 10;

/// Logarithms, so that every step of the solver keeps the rates positive.
#[derive(Clone, Debug, Differentiable)]
struct Epidemic {
    log_infection: f64,
    log_recovery: f64,
    log_first_cases: f64,
}

#[differentiable]
impl Epidemic {
    /// The share of the population that is ill on each day, in the SIR model.
    fn course(&self) -> Vec<f64> {
        let (infection, recovery) = (self.log_infection.exp(), self.log_recovery.exp());
        let mut ill = self.log_first_cases.exp();
        let (mut healthy, mut course) = (1.0 - ill, Vec::new());
        for _ in 0..DAYS {
            course.push(ill);
            for _ in 0..STEPS_A_DAY {
                let infected = healthy * -(-infection * ill / STEPS_A_DAY as f64).exp_m1();
                healthy -= infected;
                ill = ill * (-recovery / STEPS_A_DAY as f64).exp() + infected;
            }
        }
        course
    }

    #[differentiable(wrt(self))]
    fn misfit(&self, observed: &[f64]) -> f64 {
        self.course().iter().zip(observed).map(|(ill, seen)| (ill - seen).powi(2)).sum()
    }
}

fn epidemic(infection: f64, recovery: f64, first_cases: f64) -> Epidemic {
    let [log_infection, log_recovery, log_first_cases] =
        [infection, recovery, first_cases].map(f64::ln);
    Epidemic { log_infection, log_recovery, log_first_cases }
}

fn truth() -> Epidemic {
    epidemic(0.45, 0.12, 0.002)
}

fn guess() -> Epidemic {
    epidemic(0.3, 0.2, 0.01)
}

fn estimate(observed: &[f64]) -> Result<Epidemic, Box<dyn Error>> {
    let mut model = guess();
    let problem =
        Problem::new(&model, differentiable_fn!(|model: &Epidemic| model.misfit(observed)));
    let outcome = Executor::new(problem, LBFGS::new(MoreThuenteLineSearch::new(), 7))
        .configure(|state| state.param(model.flatten_value()).max_iters(100))
        .run()?;
    println!("misfit {:.1e} after {} iterations", outcome.state.best_cost, outcome.state.iter);
    model.unflatten_value(&outcome.state.best_param.ok_or("the solver took no step")?);
    Ok(model)
}

fn main() -> Result<(), Box<dyn Error>> {
    let fitted = estimate(&truth().course())?;
    println!("fitted {fitted:.4?}\ntruth  {:.4?}", truth());
    let by_day = |model: Epidemic| (0..).map(f64::from).zip(model.course()).collect();
    let series = [
        Series::Line("estimate", by_day(fitted)),
        Series::Dots("observed", by_day(truth())),
        Series::Line("first guess", by_day(guess())),
    ];
    plot("lbfgs", "An epidemic, fitted by L-BFGS", ["day", "share that is ill"], &series)
}

#[test]
fn recovers_the_rates_behind_the_counts() {
    let fitted = estimate(&truth().course()).unwrap();
    let mut errors = fitted.flatten_value::<f64>();
    errors.subtract_tangent(&truth().flatten_value());
    assert!(errors.norm_tangent::<f64>() < 1e-5, "{fitted:?}");
}
