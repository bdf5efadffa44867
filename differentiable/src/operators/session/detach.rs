//! Makes the result of `without_derivative` a constant to every order.

use crate::engine::scalar::Dual;
use crate::engine::tangent::Combine;
use crate::engine::{Mirror, Probe, ReadOnly};
use crate::{MoveBy, Scalar};
use core::any::type_name;

/// Whether a type is made of dual numbers. This has to work without bounds, so it goes by the name.
#[cfg_attr(not(debug_assertions), inline(always))]
fn holds_duals<X>() -> bool {
    let dual = type_name::<Dual<(), ()>>();
    let (name, dual) = (type_name::<X>(), &dual[..dual.len() - "(), ()>".len()]);
    name.len() > dual.len() && (name.starts_with(dual) || name.contains(dual))
}

struct Unperturb;

impl Combine for Unperturb {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn combine<F: Scalar>(&mut self, this: F, _: F) -> F {
        F::unperturbed(this)
    }
}

pub trait DetachOwned<X> {
    fn detach(&self, value: X) -> X;
}

impl<X: MoveBy + Mirror<Shadow: ReadOnly>> DetachOwned<X> for Probe<X, 0> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn detach(&self, mut value: X) -> X {
        if holds_duals::<X>() {
            let shape = value.zero_tangent();
            X::advance(&mut value, &shape, &mut Unperturb);
        }
        value
    }
}

pub trait DetachOther<X> {
    fn detach(&self, value: X) -> X;
}

impl<X> DetachOther<X> for Probe<X, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    fn detach(&self, value: X) -> X {
        assert!(
            !holds_duals::<X>(),
            "in a higher derivative, `without_derivative` needs a value that owns its floats and \
             has `MoveBy`: give it a copy, as in `without_derivative(slice.to_vec())`"
        );
        value
    }
}
