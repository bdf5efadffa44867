//! A crate that depends on the library, and whose source is replaced for each measurement.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::Result;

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
        let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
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
        Ok(Self { folder })
    }

    /// The user time of Cargo and the compiler.
    pub fn seconds(&self, source: &str, profile: Profile) -> Result<f64> {
        fs::write(self.folder.join("src/lib.rs"), format!("#![allow(unused)]\n{source}"))?;
        let command: &[&str] = match profile {
            Profile::Check => &["check"],
            Profile::Debug => &["build"],
            Profile::Release => &["build", "--release"],
        };
        let before = user_seconds()?;
        let status = Command::new(env!("CARGO"))
            .args(command)
            .args(["--quiet", "--offline", "--target-dir", "target"])
            .env("CARGO_INCREMENTAL", "0")
            .current_dir(&self.folder)
            .status()?;
        if !status.success() {
            return Err(format!("cannot build {}", self.folder.display()).into());
        }
        Ok(user_seconds()? - before)
    }
}

fn user_seconds() -> Result<f64> {
    Ok(getrusage(UsageWho::RUSAGE_CHILDREN)?.user_time().num_microseconds() as f64 / 1e6)
}
