//! Midpoint steps on a small array: the misfit of an SIR model, by its daily contact rates.

use std::iter::zip;

use differentiable::prelude::*;
use harness::Generator;

use crate::{Kernel, with_respect_to};

const RECOVERY: f64 = 0.1;
const START: [f64; 3] = [0.99, 0.01, 0.0];

#[differentiable]
fn rates(y: [f64; 3], contact: f64) -> [f64; 3] {
    let infections = contact * y[0] * y[1];
    [-infections, infections - RECOVERY * y[1], RECOVERY * y[1]]
}

#[differentiable]
fn shifted(y: [f64; 3], slope: [f64; 3], step: f64) -> [f64; 3] {
    std::array::from_fn(|i| y[i] + step * slope[i])
}

#[differentiable(wrt(contacts))]
fn misfit(contacts: &[f64], infected: &[f64]) -> f64 {
    let (mut y, mut total) = (START, 0.0);
    for (&contact, observed) in contacts.iter().zip(infected) {
        let middle = shifted(y, rates(y, contact), 0.05);
        y = shifted(y, rates(middle, contact), 0.1);
        total += (y[1] - observed).powi(2);
    }
    total
}

fn hand_written(contacts: &[f64], infected: &[f64]) -> Vec<f64> {
    let (mut y, mut states): ([f64; 3], Vec<[f64; 5]>) =
        (START, Vec::with_capacity(contacts.len()));
    for &contact in contacts {
        let (before, middle): ([f64; 3], [f64; 3]) = (y, shifted(y, rates(y, contact), 0.05));
        y = shifted(y, rates(middle, contact), 0.1);
        states.push([before[0], before[1], middle[0], middle[1], y[1]]);
    }
    let (mut gradient, mut ds, mut di): (Vec<f64>, f64, f64) =
        (vec![0.0; contacts.len()], 0.0, 0.0);
    for ((d_contact, [s, i, sm, im, after]), (contact, observed)) in
        zip(zip(&mut gradient, states), zip(contacts, infected)).rev()
    {
        di += 2.0 * (after - observed);
        let d_late: f64 = 0.1 * (di - ds);
        let (dsm, dim): (f64, f64) =
            (d_late * contact * im, d_late * contact * sm - 0.1 * RECOVERY * di);
        let d_early: f64 = 0.05 * (dim - dsm);
        *d_contact = d_late * sm * im + d_early * s * i;
        ds += dsm + d_early * contact * i;
        di += dim + d_early * contact * s - 0.05 * RECOVERY * dim;
    }
    gradient
}

pub struct Epidemic {
    contacts: Vec<f64>,
    infected: Vec<f64>,
}

impl Kernel for Epidemic {
    const NAME: &str = "epidemic";

    fn generate(generator: &mut Generator) -> Self {
        Self {
            contacts: generator.vector(2000, 0.1..0.2),
            infected: generator.vector(2000, 0.0..0.1),
        }
    }

    with_respect_to!(misfit(contacts, infected));
}
