//! Runs rustc on files that use the library. Cargo builds the library once, and is then left out.

use std::cell::Cell;
use std::io::{Error, Result};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, fs};

/// How the last error starts if rustc did not end by itself, as after an overflow of its stack.
pub const DIED: &str = "rustc died";

pub const PASSES: &str = "DIFFERENTIABLE_PASSES";

pub struct Compiler {
    /// Cargo's output for the profile that the fuzzer itself was built with.
    artifacts: PathBuf,
    /// A folder of this compiler's own.
    scratch: PathBuf,
    /// The optimisations that the macros run, a bit for each, unless the environment names others.
    pub passes: Cell<u32>,
}

impl Compiler {
    pub fn new(name: &str) -> Result<Compiler> {
        let executable = env::current_exe()?;
        let artifacts = executable.ancestors().skip(1).find(|folder| folder.join("deps").is_dir());
        let artifacts = artifacts.ok_or(Error::other("the fuzzer must be run by cargo"))?;
        let profile = artifacts.file_name().filter(|name| *name != "debug");
        let built = Command::new(env!("CARGO"))
            .args(["build", "--quiet", "-p", "differentiable", "-p", "fuzz-harness", "--profile"])
            .arg(profile.unwrap_or("dev".as_ref()))
            .arg("--target-dir")
            .args(artifacts.parent())
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .status()?;
        if !built.success() {
            return Err(Error::other("the library does not build"));
        }
        static COMPILERS: AtomicUsize = AtomicUsize::new(0);
        let number: usize = COMPILERS.fetch_add(1, Relaxed);
        let scratch = artifacts.join(format!("fuzz-{name}-{}-{number}", std::process::id()));
        fs::create_dir_all(&scratch)?;
        Ok(Compiler { artifacts: artifacts.to_owned(), scratch, passes: Cell::new(u32::MAX) })
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.scratch.join(file)
    }

    /// The setting that repeats a compilation.
    pub fn chosen_passes(&self) -> String {
        env::var(PASSES).unwrap_or_else(|_| self.passes.get().to_string())
    }

    /// Compiles `source` as `main.rs`, and returns each error as rustc words it.
    pub fn errors(&self, source: &str, flags: &[&str]) -> Result<Vec<String>> {
        fs::write(self.path("main.rs"), source)?;
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["main.rs", "--edition=2024", "--cap-lints=allow"]).args(flags);
        rustc.arg("-L").arg(self.artifacts.join("deps"));
        for name in ["differentiable", "fuzz_harness"] {
            let library = self.artifacts.join(Path::new(&format!("lib{name}.rlib")));
            rustc.arg(format!("--extern={name}={}", library.display()));
        }
        // Huge pages make rustc nearly a tenth faster.
        rustc.env("MALLOC_CONF", "thp:always,metadata_thp:always");
        rustc.env(PASSES, self.chosen_passes());
        let output = rustc.current_dir(&self.scratch).output()?;
        if output.status.success() {
            return Ok(Vec::new());
        }
        let report = format!("\n{}", String::from_utf8_lossy(&output.stderr));
        let mut errors: Vec<_> =
            report.split("\nerror").skip(1).map(|error| format!("error{error}")).collect();
        if errors.is_empty() || output.status.code() != Some(1) {
            errors.push(format!(
                "{DIED} ({}): {}",
                output.status,
                errors.last().unwrap_or(&report)
            ));
        }
        Ok(errors)
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.scratch);
    }
}
