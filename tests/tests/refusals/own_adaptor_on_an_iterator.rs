use differentiable::prelude::*;

struct Countdown(usize);

impl Iterator for Countdown {
    type Item = usize;
    fn next(&mut self) -> Option<usize> {
        self.0 = self.0.checked_sub(1)?;
        Some(self.0)
    }
}

impl Countdown {
    fn iter(self) -> Self {
        self
    }
    fn enumerate(self) -> std::vec::IntoIter<(usize, usize)> {
        self.map(|i| (i, i)).collect::<Vec<_>>().into_iter()
    }
}

#[differentiable]
fn f(x: &[f64]) -> f64 {
    Countdown(3).iter().enumerate().map(|(i, j)| x[i] * x[j]).sum() //~ has one of its own
}

fn main() {}
