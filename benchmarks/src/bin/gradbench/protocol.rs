//! The messages and their answers.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::timing::Evaluation;
use crate::{Result, evals};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Message {
    Start,
    Define { module: String },
    Evaluate { module: String, function: String, input: Value },
    Analysis,
    End,
}

/// The answer's `id` is null if the line has none that can be read.
pub fn answer(line: &[u8]) -> Value {
    let (id, outcome) = match serde_json::from_slice::<Value>(line) {
        Ok(message) => (message["id"].clone(), respond(message)),
        Err(error) => (Value::Null, Err(error.into())),
    };
    let mut answer =
        outcome.unwrap_or_else(|error| json!({ "success": false, "error": error.to_string() }));
    answer["id"] = id;
    answer
}

fn respond(message: Value) -> Result<Value> {
    if message["id"].is_null() {
        return Err("a message must be an object with an `id`".into());
    }
    Ok(match serde_json::from_value(message)? {
        Message::Start => json!({ "tool": "differentiable" }),
        Message::Define { module } => {
            evals::find(&module)?;
            json!({ "success": true })
        }
        Message::Evaluate { module, function, input } => {
            report(evals::find(&module)?(&function, &input)?)?
        }
        Message::Analysis | Message::End => json!({}),
    })
}

fn report(Evaluation { output, durations }: Evaluation) -> Result<Value> {
    if contains_null(&output) {
        return Err("the output is not finite, so JSON cannot hold it".into());
    }
    let timings: Vec<Value> = durations
        .iter()
        .map(|duration| json!({ "name": "evaluate", "nanoseconds": duration.as_nanos() }))
        .collect();
    Ok(json!({ "success": true, "output": output, "timings": timings }))
}

// serde_json turns infinities and NaN into null.
fn contains_null(value: &Value) -> bool {
    match value {
        Value::Array(elements) => elements.iter().any(contains_null),
        Value::Object(fields) => fields.values().any(contains_null),
        other => other.is_null(),
    }
}
