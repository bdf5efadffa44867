//! A process checks one program at one point, and gives its verdict as the last line that it prints.

use std::process::exit;
use std::time::Duration;

/// The `main` of a batch. Its arguments are the numbers of a check and a point, and the seconds that
/// it may take.
pub fn main(checks: &[fn(usize)]) {
    let numbers: Vec<usize> = std::env::args().skip(1).flat_map(|word| word.parse()).collect();
    let [check, point, seconds] = numbers[..] else { panic!("expected three numbers") };
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_secs(seconds as u64));
        exit(1)
    });
    checks[check](point);
}

pub(crate) fn finish(verdict: &str) -> ! {
    println!("{verdict}");
    exit(0)
}

/// Ends the check of a point at which there is no reference.
pub(crate) fn give_up(reason: &str) -> ! {
    finish(&format!("skipped: {reason}"))
}
