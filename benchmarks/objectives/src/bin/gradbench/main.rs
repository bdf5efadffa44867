//! A GradBench tool: answers each line of JSON on standard input with one on standard output.

mod evals;
mod protocol;
mod sizes;
mod timing;

use std::io::{self, BufRead, Write};

/// The error is the text of the answer.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> io::Result<()> {
    let mut output = io::stdout().lock();
    // Unlike `lines`, this lets invalid UTF-8 through to be answered as a malformed message.
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        if !line.trim_ascii().is_empty() {
            serde_json::to_writer(&mut output, &protocol::answer(&line))?;
            writeln!(output)?;
            output.flush()?;
        }
    }
    Ok(())
}
