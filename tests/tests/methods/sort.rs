//! Ties in an unstable sort or a selection, which std orders by the type of the elements.

use crate::weigh;
use differentiable::prelude::*;

/// Each element has a float, whose integer part is its key, and some ballast.
macro_rules! ties {
    ($($name:ident: $(#[$copy:meta])? $ballast:ty = $value:expr;)*) => {$(
        #[test]
        fn $name() {
            #[derive(Differentiable)]
            $(#[$copy])?
            struct Element(f64, #[no_derivative] #[allow(dead_code)] $ballast);

            #[differentiable(wrt(x))]
            fn f(x: &[f64], len: usize, nth: Option<usize>) -> f64 {
                let mut all = Vec::new();
                for i in 0..len {
                    all.push(Element((i * 7 % 5) as f64 + 0.5 + 0.4 * (x[i % 6] * i as f64 / len as f64).sin(), $value));
                }
                match nth {
                    Some(nth) => { all.select_nth_unstable_by_key(nth, |it| it.0 as u8); }
                    None => all.sort_unstable_by_key(|it| it.0 as u8),
                }
                let mut y = 0.0;
                for i in 0..len {
                    y += all[i].0 / (i + 1) as f64;
                }
                y
            }
            for len in [1, 2, 19, 21, 33, 70, 300] {
                for nth in [None, Some(0), Some(len / 3), Some(len - 1)] {
                    check_gradient!(at: &crate::POINT[..], in: |x: &[f64]| f(x, len, nth));
                }
            }
        }
    )*};
}
ties! {
    small: () = ();
    small_and_copy: #[derive(Clone, Copy)] () = ();
    two_words: u64 = 0;
    owning: String = String::new();
    with_a_lock: std::sync::Once = std::sync::Once::new();
    large: [u8; 80] = [0; 80];
    very_large: [u8; 200] = [0; 200];
}

cases! {
    ties_of_floats: |x| {
        let mut v: Vec<f64> = (0..90).map(|i| (i * 7 % 5) as f64 + 0.5 + 0.4 * (x[i % 6] * i as f64 / 90.0).sin()).collect();
        v[..40].select_nth_unstable_by_key(9, |e| *e as u8);
        v[40..].sort_unstable_by_key(|e| *e as u8);
        weigh(&v)
    }

    the_parts_of_a_selection: |x| {
        let (mut v, middle) = (x.to_vec(), x.len() / 2);
        let (lesser, median, greater) = v.select_nth_unstable_by(middle, f64::total_cmp);
        *median *= lesser.iter().sum::<f64>();
        greater[0] *= *median;
        let least = *v.select_nth_unstable_by(0, |a, b| a.partial_cmp(b).unwrap()).1;
        weigh(&v) * least
    }
}
