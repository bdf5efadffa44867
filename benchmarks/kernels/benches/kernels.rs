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
            run(|| kernel.product(&direction)),
        ];
        self.0.row(K::NAME, &runs);
    }
}

#[cfg(feature = "tapes")]
struct TapeRace<'a>(Table<'a>);

#[cfg(feature = "tapes")]
impl kernels::overloaded::Visitor for TapeRace<'_> {
    fn visit<K: kernels::overloaded::Overloaded>(&mut self, kernel: K) {
        use kernels::overloaded::tapes;

        let at = kernel.parameters();
        let runs = [
            run(|| kernel.gradient()),
            run(|| tapes::aad(&kernel, &at)),
            run(|| tapes::echidna(&kernel, &at)),
            run(|| tapes::reverse(&kernel, &at)),
        ];
        self.0.row(K::NAME, &runs);
    }
}

fn main() {
    let options = Options::from_arguments();
    let table =
        Table::new("Kernel", &["function", "gradient", "hand", "forward", "product"], &options)
            .ratio("gradient", "function")
            .ratio("gradient", "hand")
            .ratio("forward", "function")
            .ratio("product", "gradient");
    kernels::visit_all(&mut Race(table));

    #[cfg(feature = "tapes")]
    kernels::overloaded::visit_all(&mut TapeRace(
        Table::new("Against tapes", &["gradient", "aad", "echidna", "reverse"], &options)
            .ratio("aad", "gradient")
            .ratio("echidna", "gradient")
            .ratio("reverse", "gradient"),
    ));
}
