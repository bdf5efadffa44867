//! Prints ratios of running times. `cargo bench NAME` keeps the rows whose name contains `NAME`.

mod network;
mod objectives;
mod spellings;
mod table;
mod timing;

use table::Table;

fn main() {
    // Cargo adds flags of its own, such as `--bench`.
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let filter = filter.unwrap_or_default();

    let mut gradients = Table::new("Gradient over function", ["function", "gradient"], &filter);
    objectives::compare(&mut gradients);
    network::compare_gradient(&mut gradients);

    network::compare_annotation(&mut Table::new(
        "A normal call, annotated over plain",
        ["plain", "annotated"],
        &filter,
    ));
    spellings::compare(&mut Table::new(
        "Gradient, iterators over indices",
        ["indices", "iterators"],
        &filter,
    ));
}
