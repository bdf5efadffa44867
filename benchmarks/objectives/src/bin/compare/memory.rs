//! The peak memory of a tool and its children.
//!
//! On Linux a process inherits the peak of the one that starts it, and this one holds every input.
//! So a fresh copy of this program starts the tool, and reports after the tool's last answer.

use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};

use crate::Result;

const FLAG: &str = "--watch-memory";
const BYTES_PER_UNIT: i64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// Runs a shell command, and then prints its peak in bytes on a line of its own.
pub fn watcher(command: &str) -> Result<Command> {
    let mut watcher = Command::new(std::env::current_exe()?);
    watcher.args([FLAG, command]);
    Ok(watcher)
}

/// The command, if this process is a watcher.
pub fn watched_command() -> Option<String> {
    let mut arguments = std::env::args().skip(1);
    arguments.next().filter(|flag| flag == FLAG).and(arguments.next())
}

pub fn watch(command: &str) -> Result<()> {
    let status = Command::new("sh").args(["-c", command]).status()?;
    if !status.success() {
        return Err(format!("`{command}` ended with {status}").into());
    }
    println!("{}", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() * BYTES_PER_UNIT);
    Ok(())
}
