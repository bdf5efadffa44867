//! Packages outside the workspace, for what only a user's own crate can show.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");

pub struct Package(PathBuf);

impl Package {
    /// It knows the library as `library`, and has the workspace's versions of everything else.
    /// `more` goes on with its `[dependencies]`.
    pub fn new(name: &str, edition: &str, library: &str, more: &str) -> Self {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let manifest = format!(
            "[workspace]\n\
             [package]\nname = {name:?}\nedition = {edition:?}\n\
             [profile.dev]\ndebug = false\nincremental = false\n\
             [dependencies]\n{library} = {{ package = \"differentiable\", path = {:?} }}\n{more}",
            workspace.join("differentiable"),
        );
        let package = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        package.write("Cargo.toml", &manifest);
        package.write("Cargo.lock", &fs::read_to_string(workspace.join("Cargo.lock")).unwrap());
        package
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.0.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// All packages share one, so that the library is built once.
    pub fn target() -> PathBuf {
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("target")
    }

    /// Runs a subcommand. If it fails, the error is what it printed.
    pub fn cargo(&self, subcommand: &str, arguments: &[&str]) -> Result<(), String> {
        let output = Command::new(env!("CARGO"))
            .args([subcommand, "--quiet", "--offline", "--color=never"])
            .args(arguments)
            .env("CARGO_TARGET_DIR", Self::target())
            .current_dir(&self.0)
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stderr).into_owned();
        if output.status.success() { Ok(()) } else { Err(report) }
    }
}
