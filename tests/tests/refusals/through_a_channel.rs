use differentiable::prelude::*;
use std::sync::mpsc;

#[differentiable]
fn relayed(x: f64) -> f64 {
    let (sender, receiver) = mpsc::channel();
    sender.send(x).unwrap(); //~ `send` has no derivative
    receiver.recv().unwrap()
}

fn main() {}
