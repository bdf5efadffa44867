use differentiable::prelude::*;

struct Total<'a>(&'a mut f64);

impl std::ops::Shl<f64> for Total<'_> {
    type Output = ();
    fn shl(self, term: f64) {
        *self.0 += term;
    }
}

#[differentiable]
fn f(x: f64) -> f64 {
    let mut sum = 0.0;
    let () = Total(&mut sum) << x; //~ may write through a `&mut`
    sum * x
}

fn main() {}
