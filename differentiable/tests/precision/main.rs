//! The rules of floats, libm, num-complex and glam against values of arbitrary precision, over the
//! whole range of `f32` and `f64` and near their special points.
#![cfg(all(feature = "glam", feature = "libm", feature = "num-complex"))]

mod functions;
mod sweep;
mod table;

use differentiable::prelude::*;
use functions::*;
use sweep::Sweep;

/// One test for each line: a function, its float, the table's families, and whether it is generic.
macro_rules! sweeps {
    ($($name:ident: $function:ident $float:ident [$($family:literal),*] $($second_order:ident)?;)*) => {$(
        #[test]
        #[allow(clippy::unnecessary_cast)]
        fn $name() {
            let rows: Vec<_> = [$($family),*].iter().flat_map(|it| table::rows(stringify!($float), it)).collect();
            let mut sweep = Sweep::new($float::EPSILON as f64, $float::MAX_EXP, [$($family),*][0]);
            let widened = |floats: Vec<$float>| floats.into_iter().map(|x| x as f64).collect::<Vec<_>>();
            for row in &rows {
                let rule = row.rule.as_str();
                let x: Vec<$float> = row.point.iter().map(|&x| x as $float).collect();
                let along = |axis, step: f64| -> Vec<$float> {
                    (0..x.len()).map(|i| if i == axis { step as $float } else { 0.0 }).collect()
                };
                let (value, pullback) = value_with_pullback!(at: &x, in: |x| $function(x, rule));
                assert!(value == $function(&x, rule) || value.is_nan());
                if !sweep.admits(row, value as f64) {
                    continue;
                }
                sweep.first_order(row, |seed| widened(pullback(seed as $float)), |axis, step| {
                    derivative!(at: &x, along: along(axis, step), in: |x| $function(x, rule)) as f64
                });
                $(sweep.$second_order(row, |seed, axis, step| {
                    widened(hessian_vector_product!(at: &x, along: along(axis, step), in: |x| times(seed, $function(x, rule))))
                });)?
            }
            sweep.finish(rows.len());
        }
    )*};
}

#[differentiable(wrt(y))]
fn times<T: Scalar>(factor: f64, y: T) -> T {
    T::from(factor).unwrap() * y
}

sweeps! {
    floats_in_single_precision: real f32 ["real"] second_order;
    floats_in_double_precision: real f64 ["real"] second_order;
    libm_in_single_precision: concrete_f32 f32 ["real", "first"];
    libm_in_double_precision: concrete_f64 f64 ["real", "first"];
    complex_in_single_precision: complex f32 ["complex"] second_order;
    complex_in_double_precision: complex f64 ["complex"] second_order;
    glam_in_single_precision: geometry_f32 f32 ["glam"];
    glam_in_double_precision: geometry_f64 f64 ["glam"];
}
