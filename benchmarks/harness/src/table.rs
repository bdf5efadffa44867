//! A table that times and prints its rows as they are added.

use std::hint::black_box;

use crate::timing::best_seconds;
use crate::{Options, geometric_mean, units};

/// One call of the code being measured.
pub type Run<'a> = Box<dyn Fn() + 'a>;

pub fn run<'a, T>(call: impl Fn() -> T + 'a) -> Run<'a> {
    // Hiding the closure hides what it captures, so no call can be hoisted or folded.
    Box::new(move || drop(black_box(black_box(&call)())))
}

/// Ends with the geometric mean of each ratio when it is dropped.
pub struct Table<'a> {
    title: &'a str,
    columns: &'a [&'a str],
    ratios: Vec<Ratio>,
    rows: usize,
    options: &'a Options,
}

struct Ratio {
    heading: String,
    numerator: usize,
    denominator: usize,
    values: Vec<f64>,
}

impl<'a> Table<'a> {
    pub fn new(title: &'a str, columns: &'a [&'a str], options: &'a Options) -> Self {
        Self { title, columns, ratios: Vec::new(), rows: 0, options }
    }

    /// Adds a column that divides two of the timed ones.
    pub fn ratio(mut self, numerator: &str, denominator: &str) -> Self {
        self.ratios.push(Ratio {
            heading: format!("{numerator}/{denominator}"),
            numerator: self.column(numerator).expect("a timed column"),
            denominator: self.column(denominator).expect("a timed column"),
            values: Vec::new(),
        });
        self
    }

    /// Takes one run for each timed column.
    pub fn row(&mut self, name: &str, runs: &[Run]) {
        assert_eq!(runs.len(), self.columns.len());
        if !self.options.selects(name) {
            return;
        }
        match &self.options.repeat {
            None => self.time(name, runs),
            Some((column, times)) => match self.column(column) {
                Some(index) => {
                    // Working memory that is kept between calls is set up outside the profile.
                    runs[index]();
                    repeat(&runs[index], *times);
                    println!("{name}: {column}, {times} times");
                }
                None => eprintln!("{name}: the columns are {}", self.columns.join(", ")),
            },
        }
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| *column == name)
    }

    fn time(&mut self, name: &str, runs: &[Run]) {
        if self.rows == 0 {
            println!();
            self.print(self.title, |column| self.columns[column].into(), |r| r.heading.clone());
        }
        let seconds = best_seconds(runs);
        for ratio in &mut self.ratios {
            ratio.values.push(seconds[ratio.numerator] / seconds[ratio.denominator]);
        }
        let ratio = |ratio: &Ratio| format!("{:.2}", ratio.values[self.rows]);
        self.print(name, |column| units::time(seconds[column]), ratio);
        self.rows += 1;
    }

    fn print(&self, name: &str, time: impl Fn(usize) -> String, ratio: impl Fn(&Ratio) -> String) {
        print!("{name:26}");
        (0..self.columns.len()).for_each(|column| print!(" {:>10}", time(column)));
        self.ratios.iter().for_each(|r| print!("  {:>1$}", ratio(r), r.heading.len()));
        println!();
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        if self.rows > 1 {
            let mean = |ratio: &Ratio| format!("{:.2}", geometric_mean(&ratio.values));
            self.print("geometric mean", |_| String::new(), mean);
        }
    }
}

/// Never inlined, so that a profiler can be told to watch only this.
#[inline(never)]
fn repeat(run: &Run, times: u32) {
    (0..times).for_each(|_| run());
}
