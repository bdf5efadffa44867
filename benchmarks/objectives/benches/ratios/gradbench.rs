//! The GradBench objectives, at sizes that GradBench uses.

use harness::{Generator, Table, run};
use objectives::{det, generate, gmm, gradients, hello, llsq, lse, lstm, ode};

/// The bits in an ASCII character.
const LSTM_WIDTH: usize = 7;

pub fn compare(table: &mut Table) {
    let mut generator = Generator::default();

    let x = generator.number(1.0..2.0);
    table.row("hello", &[run(|| hello::square(x)), run(|| gradients::hello(x))]);

    let (n, m) = (4096, 128);
    let x = generator.vector(m, 0.0..1.0);
    table.row(
        &format!("llsq n={n} m={m}"),
        &[run(|| llsq::squared_error(&x, n)), run(|| gradients::llsq(&x, n))],
    );

    for n in [10_000, 320_000] {
        let x = generator.vector(n, 0.0..1.0);
        table.row(
            &format!("lse n={n}"),
            &[run(|| lse::log_sum_exp(&x)), run(|| gradients::lse(&x))],
        );
    }

    for (d, k, n) in [(10, 25, 1000), (32, 50, 1000)] {
        let (components, points) =
            (generate::gmm_components(&mut generator, k, d), generator.matrix(n, d, -2.0..2.0));
        let prior = gmm::WishartPrior { extra_freedom: 0.0, gamma: 1.0 };
        table.row(
            &format!("gmm d={d} k={k} n={n}"),
            &[
                run(|| gmm::log_posterior(&components, &points, &prior)),
                run(|| gradients::gmm(&components, &points, &prior)),
            ],
        );
    }

    for (l, c) in [(2, 1024), (4, 4096)] {
        let model = generate::lstm_model(&mut generator, l, LSTM_WIDTH);
        let states = generate::lstm_states(&mut generator, l, LSTM_WIDTH);
        let sequence = generate::lstm_sequence(&mut generator, c, LSTM_WIDTH);
        table.row(
            &format!("lstm l={l} c={c}"),
            &[
                run(|| lstm::loss(&model, &states, &sequence)),
                run(|| gradients::lstm(&model, &states, &sequence)),
            ],
        );
    }

    for (n, s) in [(1000, 100), (10_000, 10)] {
        let x = generator.vector(n, 1.0..3.0);
        table.row(
            &format!("ode n={n} s={s}"),
            &[run(|| ode::last_component(&x, s)), run(|| gradients::ode(&x, s))],
        );
    }

    let ell = 10;
    let matrix = generator.vector(ell * ell, 0.0..1.0);
    table.row(
        &format!("det ell={ell}"),
        &[run(|| det::determinant(&matrix, ell)), run(|| gradients::det(&matrix, ell))],
    );
}
