//! Each workload at a size and at ten times that size.

use harness::{Generator, Options, best_seconds, run, units};

use crate::memory::with_peak;
use crate::workloads::{self, Workload};

const SIZES: [usize; 2] = [2_000, 20_000];

pub fn report(options: &Options) {
    let selected = Vec::from_iter(workloads::ALL.iter().filter(|w| options.selects(w.name)));
    if selected.is_empty() {
        return;
    }
    let sizes = SIZES.map(|size| format!("n={size}"));
    let columns = [sizes[0].as_str(), &sizes[1], "growth"].map(String::from);
    println!(
        "{:22}{:>33}{:>33}{:>33}",
        "", "time of function", "time of gradient", "memory of gradient"
    );
    row("", [columns.clone(), columns.clone(), columns]);
    selected.into_iter().for_each(measure);
}

fn measure(workload: &Workload) {
    let inputs = SIZES.map(|size| Generator::default().vector(size, 0.1..0.9));
    let functions = inputs.iter().map(|x| run(|| (workload.function)(x)));
    let gradients = inputs.iter().map(|x| run(|| (workload.gradient)(x)));
    let seconds = best_seconds(&Vec::from_iter(functions.chain(gradients)));
    let bytes = inputs.each_ref().map(|x| with_peak(|| (workload.gradient)(x)).1 as f64);

    let cells = |pair: &[f64], unit: fn(f64) -> String| {
        [unit(pair[0]), unit(pair[1]), format!("{:.1}", pair[1] / pair[0])]
    };
    let memory = cells(&bytes, |bytes| units::memory(bytes as usize));
    row(
        workload.name,
        [cells(&seconds[..2], units::time), cells(&seconds[2..], units::time), memory],
    );
}

fn row(name: &str, groups: [[String; 3]; 3]) {
    let cells: String = groups.as_flattened().iter().map(|cell| format!(" {cell:>10}")).collect();
    println!("{name:22}{cells}");
}
