use differentiable::prelude::*;

#[differentiable]
mod gas {
    #[derive(differentiable::Differentiable)]
    pub struct Gas(f64);

    impl Gas {
        pub fn pressure(&self) -> f64 {
            8.314 * self.kelvin() //~ in a function that `pressure` calls: cannot differentiate through a raw pointer
        }

        fn kelvin(&self) -> f64 {
            unsafe { *(&raw const self.0) }
        }
    }
}

fn main() {}
