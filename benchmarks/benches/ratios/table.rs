//! A table that times and prints its rows as they are added.

use std::hint::black_box;

use crate::timing::best_seconds;

pub struct Table<'a> {
    /// Taken by the first row, so that a table with every row filtered out prints nothing.
    heading: Option<String>,
    filter: &'a str,
}

impl<'a> Table<'a> {
    pub fn new(title: &str, [baseline, subject]: [&str; 2], filter: &'a str) -> Self {
        let heading = format!("\n{title:36} {baseline:>11} {subject:>11} {:>7}", "ratio");
        Self { heading: Some(heading), filter }
    }

    pub fn row<A, B>(&mut self, name: &str, baseline: impl Fn() -> A, subject: impl Fn() -> B) {
        if !name.contains(self.filter) {
            return;
        }
        if let Some(heading) = self.heading.take() {
            println!("{heading}");
        }
        // Hiding the closures hides what they capture, so no call can be hoisted or folded.
        let [baseline, subject] =
            best_seconds([&|| drop(black_box(black_box(&baseline)())), &|| {
                drop(black_box(black_box(&subject)()))
            }]);
        let ratio = subject / baseline;
        println!("{name:36} {:>11} {:>11} {ratio:7.2}", with_unit(baseline), with_unit(subject));
    }
}

fn with_unit(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.1} ns", seconds * 1e9),
        1e-6..1e-3 => format!("{:.1} µs", seconds * 1e6),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}
