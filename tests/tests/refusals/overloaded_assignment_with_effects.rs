use differentiable::prelude::*;

fn next(count: &mut usize) -> usize {
    *count += 1;
    *count
}

#[differentiable]
fn scatter<T: Scalar + std::ops::AddAssign>(x: &mut [T], y: &[T]) {
    let mut count = 0;
    *x.get_mut(next(&mut count)).unwrap() += y[next(&mut count)]; //~ one side changes what the other uses
}

fn main() {}
