//! Whether two outputs are the same up to rounding.

use serde_json::Value;

/// Relative to the largest number of an array, so that a small gradient is checked as well as a
/// large one.
const TOLERANCE: f64 = 1e-8;

pub fn agree(a: &Value, b: &Value) -> bool {
    if let (Value::Object(a), Value::Object(b)) = (a, b) {
        return a.keys().eq(b.keys()) && a.iter().all(|(name, field)| agree(field, &b[name]));
    }
    agree_within(a, b, TOLERANCE * magnitude(a).max(magnitude(b)))
}

pub fn magnitude(value: &Value) -> f64 {
    match value {
        Value::Array(elements) => elements.iter().map(magnitude).fold(0.0, f64::max),
        Value::Object(fields) => fields.values().map(magnitude).fold(0.0, f64::max),
        number => number.as_f64().map_or(0.0, f64::abs),
    }
}

fn agree_within(a: &Value, b: &Value, margin: f64) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree_within(a, b, margin))
        }
        _ => a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= margin),
    }
}
