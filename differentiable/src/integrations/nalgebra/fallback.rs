//! Where nalgebra cannot find an axis, it falls back on the identity or on zero. If that is the function's value, the
//! formula's derivative holds. If not, all that follows would be differentiated at the wrong point.

use super::geometric::Flat;
use super::solver::Factorable;
use super::symbol::Sym;
use crate::rules::elementary::wide;
use alloc::vec::Vec;
use num_traits::Float;

/// The `formula` of the operation `name`, unless nalgebra's `value` is a fallback that differs from it.
pub fn faithful<T: Factorable, S: Flat<Sym>>(name: &str, value: &impl Flat<T>, formula: S) -> S {
    let mut is_trivial: bool = true;
    value.each(&mut |float| is_trivial &= [0.0, 1.0, -1.0].contains(&wide(float)));
    if is_trivial {
        let floats: Vec<f64> = value.to_vec().into_iter().map(wide).collect();
        compare(name, &floats, &formula.to_vec(), wide(<T as Float>::epsilon()));
    }
    formula
}

fn compare(name: &str, value: &[f64], formula: &[Sym], epsilon: f64) {
    // Nalgebra's `acos` rounds an angle of a few `√ε` to none.
    let is_near = |(float, symbol): (&f64, &Sym)| (float - symbol.value()).abs() <= epsilon.cbrt();
    assert!(
        value.iter().zip(formula).all(is_near),
        "nalgebra's `{name}` has no derivative here: it returns the constant {value:?} in place of {:?}",
        formula.iter().map(|symbol| symbol.value()).collect::<Vec<f64>>()
    );
}
