//! How the time and the memory of a gradient grow with the work.

mod checkpoint;
mod forward;
mod growth;
mod memory;
mod passes;
mod workloads;

use harness::Options;

fn main() {
    let options = Options::from_arguments();
    growth::report(&options);
    if options.selects("forward") {
        forward::report();
    }
    if options.selects("passes") {
        passes::report();
    }
    if options.selects("checkpoint") {
        checkpoint::report();
    }
}
