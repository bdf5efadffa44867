//! The messages and their answers. Inputs and outputs stay text, because a tree of JSON values
//! would take more memory than the derivatives that are being measured.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::timing::Evaluation;
use crate::{Result, evals};

#[derive(Deserialize)]
struct Envelope {
    id: Value,
}

#[derive(Deserialize)]
struct Message<'a> {
    kind: Kind,
    module: Option<String>,
    function: Option<String>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Start,
    Define,
    Evaluate,
    Analysis,
    End,
}

#[derive(Serialize)]
pub struct Answer {
    /// Null if the line has none that can be read.
    id: Value,
    #[serde(flatten)]
    body: Body,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body {
    Started { tool: &'static str },
    Defined { success: bool },
    Evaluated { success: bool, output: Box<RawValue>, timings: Vec<Timing> },
    Failed { success: bool, error: String },
    Noted {},
}

#[derive(Serialize)]
struct Timing {
    name: &'static str,
    nanoseconds: u128,
}

pub fn answer(line: &[u8]) -> Answer {
    let (id, outcome) = match serde_json::from_slice(line) {
        // serde would also take a list for a struct.
        Ok(Envelope { id }) if line.trim_ascii_start().starts_with(b"{") => (id, respond(line)),
        Ok(_) => (Value::Null, Err("a message must be an object".into())),
        Err(error) => (Value::Null, Err(error.into())),
    };
    let body = outcome.unwrap_or_else(|e| Body::Failed { success: false, error: e.to_string() });
    Answer { id, body }
}

fn respond(line: &[u8]) -> Result<Body> {
    let Message { kind, module, function, input } = serde_json::from_slice(line)?;
    let eval = || evals::find(module.as_ref().ok_or("missing field `module`")?);
    match kind {
        Kind::Start => Ok(Body::Started { tool: "differentiable" }),
        Kind::Define => eval().map(|_| Body::Defined { success: true }),
        Kind::Evaluate => report(eval()?(
            &function.ok_or("missing field `function`")?,
            input.ok_or("missing field `input`")?,
        )?),
        Kind::Analysis | Kind::End => Ok(Body::Noted {}),
    }
}

fn report(Evaluation { output, durations }: Evaluation) -> Result<Body> {
    // serde_json turns infinities and NaN into null.
    if output.get().contains("null") {
        return Err("the output is not finite, so JSON cannot hold it".into());
    }
    let timings = durations.iter().map(|d| Timing { name: "evaluate", nanoseconds: d.as_nanos() });
    Ok(Body::Evaluated { success: true, output, timings: timings.collect() })
}
