//! Races the derivatives of each kernel against its function and its hand-written gradient.

use harness::{Options, Table, run};
use kernels::{Kernel, Visitor};

struct Race<'a>(Table<'a>);

impl Visitor for Race<'_> {
    fn visit<K: Kernel>(&mut self, kernel: K) {
        let direction = kernel.hand_written();
        let runs = [
            run(|| kernel.function()),
            run(|| kernel.gradient()),
            run(|| kernel.hand_written()),
            run(|| kernel.forward(&direction)),
        ];
        self.0.row(K::NAME, &runs);
    }
}

fn main() {
    let options = Options::from_arguments();
    let table = Table::new("Kernel", &["function", "gradient", "hand", "forward"], &options)
        .ratio("gradient", "function")
        .ratio("gradient", "hand")
        .ratio("forward", "function");
    kernels::visit_all(&mut Race(table));
}
