use differentiable::prelude::*;

#[differentiable]
fn counted(x: f64) -> f64 {
    static mut CALLS: u32 = 0; //~ the derivative would get its own copy of this `static`
    unsafe { CALLS += 1 };
    x
}

fn main() {}
