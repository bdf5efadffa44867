//! Products of rows picked at random: the error of a matrix factorisation, by its factors.

use std::iter::zip;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

const RANK: usize = 16;

#[differentiable(wrt(factors))]
fn error(factors: &[f64], ratings: &[(usize, usize, f64)]) -> f64 {
    let mut total = 0.0;
    for &(user, item, rating) in ratings {
        let (p, q) = (&factors[user * RANK..][..RANK], &factors[item * RANK..][..RANK]);
        let predicted: f64 = p.iter().zip(q).map(|(p, q)| p * q).sum();
        total += (predicted - rating).powi(2);
    }
    total
}

fn hand_written(factors: &[f64], ratings: &[(usize, usize, f64)]) -> Vec<f64> {
    let mut gradient: Vec<f64> = vec![0.0; factors.len()];
    let (rows, d_rows) = (factors.as_chunks::<RANK>().0, gradient.as_chunks_mut::<RANK>().0);
    for &(user, item, rating) in ratings {
        let predicted: f64 = zip(rows[user], rows[item]).map(|(p, q)| p * q).sum();
        for (own, other) in [(user, item), (item, user)] {
            zip(&mut d_rows[own], rows[other])
                .for_each(|(d, x)| *d += 2.0 * (predicted - rating) * x);
        }
    }
    gradient
}

pub struct Ratings {
    factors: Vec<f64>,
    ratings: Vec<(usize, usize, f64)>,
}

impl Kernel for Ratings {
    const NAME: &str = "ratings";

    fn generate(generator: &mut Generator) -> Self {
        let rating =
            |_| (generator.index(200), 200 + generator.index(100), generator.number(1.0..5.0));
        Self {
            ratings: (0..3000).map(rating).collect(),
            factors: generator.vector(300 * RANK, 0.0..1.0),
        }
    }

    with_respect_to!(error(factors, ratings));
}
