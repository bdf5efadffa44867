//! How the time and the memory of a gradient grow with the work.

mod checkpoint;
mod growth;
mod memory;
mod workloads;

use harness::Options;

fn main() {
    let options = Options::from_arguments();
    growth::report(&options);
    if options.selects("checkpoint") {
        checkpoint::report();
    }
}
