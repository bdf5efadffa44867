use differentiable::prelude::*;

#[derive(Differentiable)]
struct Solver<'a> {
    step: f64,
    #[no_derivative]
    scratch: &'a mut [f64],
}

#[differentiable]
fn lent(x: &[f64]) -> f64 {
    let mut state = x.to_vec();
    let solver = Solver { step: x[0], scratch: &mut state }; //~ can change a variable
    solver.scratch.reverse();
    solver.step * state[0]
}

#[derive(Differentiable)]
struct Watcher<'a> {
    gain: f64,
    #[no_derivative]
    watched: Vec<&'a mut f64>,
}

#[differentiable]
fn pushed(gain: f64, mut level: f64) -> f64 {
    let mut watcher = Watcher { gain, watched: Vec::new() };
    watcher.watched.push(&mut level); //~ can change a variable
    *watcher.watched[0] *= 2.0;
    watcher.gain * level
}

struct Curve;

impl std::ops::Index<f64> for Curve {
    type Output = f64;
    fn index(&self, at: f64) -> &f64 {
        Box::leak(Box::new(at * at))
    }
}

#[differentiable]
fn keyed(x: f64) -> f64 {
    let height = Curve[x]; //~ an index that holds a float
    height * x
}

#[differentiable]
fn skipped(x: &[f64]) -> f64 {
    let mut sum = 0.0;
    let late: f64 = x.iter().map(|p| { sum += p; sum }).skip(4).take(2).sum(); //~ are skipped
    sum + late
}

fn main() {}
