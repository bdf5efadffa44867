//! A fixed batch of programs. `README.md` has the command for a long campaign.

use fuzz::batch::{Judge, Options, Outcome};
use fuzz::campaign;
use fuzz::program::Program;

#[test]
fn derivatives_are_right() {
    let judge = Judge::new(Options::default()).unwrap();
    let tally = campaign::run(&judge, 0..24).unwrap();
    assert_eq!(tally.failed_seeds, [0; 0]);
    assert!(tally.outcomes[&Outcome::Right] >= 20, "too many were skipped: {tally}");

    // The judge must be able to say no, and to the right one.
    let bodies = [
        (Outcome::Right, "p * x[0]"),
        (Outcome::Skipped, "x[99]"),
        (Outcome::Invalid, "p * k"),
        (Outcome::Refused, "fn plain(p: f64) -> f64 { p } plain(p)"),
        (Outcome::Wrong, "halved(p)"),
    ];
    let programs = bodies.map(|(_, body)| {
        let source = format!(
            "#[differentiable(jvp = wrong_rule)]
            fn halved(p: f64) -> f64 {{ p / 2.0 }}
            fn wrong_rule(p: f64) -> (f64, impl Fn(f64) -> f64) {{ (p / 2.0, |step| step) }}
            #[differentiable]
            pub fn program(x: &[f64], w: Vec<f64>, p: f64, k: usize) -> f64 {{ {body} }}"
        );
        Program::parse(&source).unwrap()
    });
    for ((outcome, body), verdict) in bodies.iter().zip(judge.verdicts(&programs).unwrap()) {
        assert_eq!(verdict.outcome, *outcome, "{body}: {verdict}");
    }
}
