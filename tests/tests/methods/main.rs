//! The less common methods of std's collections, against finite differences. The others are in `rules`.

/// Tests of a body each, in both modes.
macro_rules! cases {
    ($($name:ident: |$x:ident| $body:block)*) => {$(
        #[test]
        fn $name() {
            #[differentiable]
            fn f($x: &[f64]) -> f64 $body
            tests::check_around!(f, crate::POINT);
        }
    )*};
}

mod deque;
mod events;
mod heap;
mod iterator;
mod map;
#[expect(clippy::map_flatten, reason = "this very method is under test")]
mod option;
mod slice;
mod sort;
mod vec;

use differentiable::prelude::*;
use std::panic::{UnwindSafe, catch_unwind};

const POINT: [f64; 6] = [0.73, -1.34, 0.41, 1.92, -0.57, 1.16];

/// Depends on each element in another way, so that a misplaced adjoint shows.
#[differentiable]
fn weigh(values: &[f64]) -> f64 {
    let mut sum = 0.0;
    for (i, value) in values.iter().enumerate() {
        sum += (value + i as f64).sin();
    }
    sum
}

/// The message that `run` panics with.
fn panic_of<R>(run: impl FnOnce() -> R + UnwindSafe) -> String {
    let payload = catch_unwind(run).err().expect("it must panic");
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap().to_owned()
}
