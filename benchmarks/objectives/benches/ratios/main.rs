//! Prints ratios of running times.

mod calls;
mod gradbench;
mod network;
mod spellings;

use harness::{Options, Table};

fn main() {
    let options = &Options::from_arguments();
    let table = |title, columns: &'static [&str; 2]| {
        Table::new(title, columns, options).ratio(columns[1], columns[0])
    };
    gradbench::compare(&mut table("Objective", &["function", "gradient"]));
    network::compare_gradient(&mut table("Width of a callee", &["function", "gradient"]));
    network::compare_annotation(&mut table("A normal call", &["plain", "annotated"]));
    spellings::compare(&mut table("Gradient by spelling", &["indices", "iterators"]));
    calls::compare(&mut table("A call for each element", &["fused", "called"]));
}
