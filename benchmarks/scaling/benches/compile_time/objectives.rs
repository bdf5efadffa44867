//! The source of the GradBench objectives, with and without their annotations.

use std::fs;
use std::path::Path;

use crate::Result;

const OBJECTIVES: [&str; 10] =
    ["ba", "det", "gmm", "hello", "ht", "llsq", "lse", "lstm", "ode", "vector"];
const DERIVATIVES: [&str; 2] = ["gradients", "jacobians"];

pub fn variants() -> Result<[(&'static str, String); 3]> {
    let annotated = modules(&OBJECTIVES)?;
    let lines = annotated.lines().filter(|line| !line.trim().starts_with("#[differentiable"));
    let plain = Vec::from_iter(lines).join("\n").replace(", Differentiable)]", ")]");
    let differentiated = annotated.clone() + &modules(&DERIVATIVES)?;
    Ok([("plain", plain), ("annotated", annotated), ("with their derivatives", differentiated)])
}

fn modules(names: &[&str]) -> Result<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../objectives/src");
    let module = |name| {
        let source = fs::read_to_string(folder.join(format!("{name}.rs")))?;
        Ok(format!("pub mod {name} {{\n{source}}}\n"))
    };
    names.iter().map(module).collect()
}
