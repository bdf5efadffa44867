use differentiable::prelude::*;
use std::{collections::HashMap, sync::Mutex};

#[differentiable(wrt(x))]
fn cached(x: f64, cache: &Mutex<HashMap<u8, f64>>) -> f64 {
    let old = cache.lock().unwrap().insert(0, x); //~ puts a float into a cell
    assert!(old.is_none());
    cache.lock().unwrap()[&0]
}

fn main() {}
