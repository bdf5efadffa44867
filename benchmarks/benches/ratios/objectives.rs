//! The GradBench objectives, at sizes that GradBench uses.

use benchmarks::generate::Generator;
use benchmarks::{det, gmm, gradients, hello, llsq, lse, lstm, ode};

use crate::table::Table;

/// The bits in an ASCII character.
const LSTM_WIDTH: usize = 7;

pub fn compare(table: &mut Table) {
    let mut generator = Generator::default();

    let x = generator.number(1.0..2.0);
    table.row("hello", || hello::square(x), || gradients::hello(x));

    let (n, m) = (4096, 128);
    let x = generator.vector(m, 0.0..1.0);
    table.row(
        &format!("llsq n={n} m={m}"),
        || llsq::squared_error(&x, n),
        || gradients::llsq(&x, n),
    );

    for n in [10_000, 320_000] {
        let x = generator.vector(n, 0.0..1.0);
        table.row(&format!("lse n={n}"), || lse::log_sum_exp(&x), || gradients::lse(&x));
    }

    for (d, k, n) in [(10, 25, 1000), (32, 50, 1000)] {
        let (components, points) = (generator.gmm_components(k, d), generator.gmm_points(n, d));
        let prior = gmm::WishartPrior { extra_freedom: 0.0, gamma: 1.0 };
        table.row(
            &format!("gmm d={d} k={k} n={n}"),
            || gmm::log_posterior(&components, &points, &prior),
            || gradients::gmm(&components, &points, &prior),
        );
    }

    for (l, c) in [(2, 1024), (4, 4096)] {
        let model = generator.lstm_model(l, LSTM_WIDTH);
        let states = generator.lstm_states(l, LSTM_WIDTH);
        let sequence = generator.lstm_sequence(c, LSTM_WIDTH);
        table.row(
            &format!("lstm l={l} c={c}"),
            || lstm::loss(&model, &states, &sequence),
            || gradients::lstm(&model, &states, &sequence),
        );
    }

    for (n, s) in [(1000, 100), (10_000, 10)] {
        let x = generator.vector(n, 1.0..3.0);
        table.row(
            &format!("ode n={n} s={s}"),
            || ode::last_component(&x, s),
            || gradients::ode(&x, s),
        );
    }

    let ell = 10;
    let matrix = generator.vector(ell * ell, 0.0..1.0);
    table.row(
        &format!("det ell={ell}"),
        || det::determinant(&matrix, ell),
        || gradients::det(&matrix, ell),
    );
}
