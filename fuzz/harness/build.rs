//! Writes the programs' libraries in `f32`. An alias would not do, as the macro reads the type's name.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let output: PathBuf = env::var_os("OUT_DIR").expect("cargo sets it").into();
    for file in ["library.rs", "hostile.rs"] {
        println!("cargo::rerun-if-changed=src/{file}");
        let source: String = fs::read_to_string(format!("src/{file}"))?;
        // `include!` takes no inner documentation.
        fs::write(output.join(file), source.replace("//!", "//").replace("f64", "f32"))?;
    }
    Ok(())
}
