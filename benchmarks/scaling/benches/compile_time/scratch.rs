//! A crate that depends on the library, and whose source is replaced for each measurement.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use nix::sys::resource::{Resource, UsageWho, getrusage, setrlimit};
use nix::sys::time::TimeValLike;

use crate::Result;

/// A compiler that takes more is stopped.
const LIMIT_SECONDS: u32 = 120;
const LIMIT_GIB: u32 = 12;

#[derive(Clone, Copy, Debug)]
pub enum Profile {
    Check,
    Debug,
    Release,
}

pub struct Scratch {
    folder: PathBuf,
}

impl Scratch {
    pub fn create() -> Result<Self> {
        let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile_time");
        let manifest = format!(
            r#"
            package = {{ name = "scratch", edition = "2024" }}
            dependencies = {{ differentiable.path = {:?}, libm = "0.2" }}
            workspace = {{}}
            "#,
            project.join("differentiable")
        );
        fs::create_dir_all(folder.join("src"))?;
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(project.join("Cargo.lock"), folder.join("Cargo.lock"))?;
        setrlimit(Resource::RLIMIT_CPU, LIMIT_SECONDS.into(), LIMIT_SECONDS.into())?;
        setrlimit(Resource::RLIMIT_AS, u64::from(LIMIT_GIB) << 30, u64::from(LIMIT_GIB) << 30)?;
        Ok(Self { folder })
    }

    /// The user time of Cargo and the compiler. It is infinite if the compiler was stopped.
    pub fn seconds(&self, source: &str, profile: Profile) -> Result<f64> {
        fs::write(self.folder.join("src/lib.rs"), format!("#![allow(unused)]\n{source}"))?;
        let command: &[&str] = match profile {
            Profile::Check => &["check"],
            Profile::Debug => &["build"],
            Profile::Release => &["build", "--release"],
        };
        let before = user_seconds()?;
        let output = Command::new(env!("CARGO"))
            .args(command)
            .args(["--quiet", "--offline", "--target-dir", "target"])
            .env("CARGO_INCREMENTAL", "0")
            // LLVM recurses once for each `let` in scope when it writes debug information.
            .env("RUST_MIN_STACK", (64 << 20).to_string())
            .current_dir(&self.folder)
            .output()?;
        let seconds = user_seconds()? - before;
        let errors = String::from_utf8_lossy(&output.stderr);
        let stops = ["SIGKILL", "SIGXCPU", "out of memory", "memory allocation", "bad_alloc"];
        if output.status.success() {
            Ok(seconds)
        } else if stops.iter().any(|stop| errors.contains(stop)) {
            Ok(f64::INFINITY)
        } else {
            eprint!("{errors}");
            Err(format!("cannot build {}", self.folder.display()).into())
        }
    }
}

fn user_seconds() -> Result<f64> {
    Ok(getrusage(UsageWho::RUSAGE_CHILDREN)?.user_time().num_microseconds() as f64 / 1e6)
}
