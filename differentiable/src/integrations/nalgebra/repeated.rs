//! The pseudo-inverse of an `SVD` whose values repeat. It is smooth there, though the fields are not.
//!
//! For a small symmetric `K` within each group, `A = U (Σ + K) Vᵀ` has smooth factors. Their changes travel in a
//! hidden part of the shadow. The fields are public, so that part holds only if none of them is changed or used
//! otherwise, which a [`Seal`] checks on the way back. A tangent cannot show it, and stays NaN.

use super::matrices::{Symbols, add_image, changes, constants, product, values};
use super::na::DMatrix;
use super::symbol::{Sym, constant, graph_of};
use crate::engine::LinearMap;
use alloc::{vec, vec::Vec};

/// The smooth factors of one group, in any basis.
pub struct Repeated {
    /// In nalgebra's order.
    pub positions: Vec<usize>,
    pub u: Symbols,
    pub v: Symbols,
    pub k: Symbols,
}

/// Makes `x` and an echo `-x` of each operand. A pseudo-inverse reads their sum, so the two adjoints come back
/// equal, unless the field has been through something else.
struct Seal {
    epsilon: f64,
}

impl LinearMap for Seal {
    fn apply(&self, transposed: bool, from: &[f64], to: &mut [f64]) {
        if !transposed {
            let both = from.iter().copied().chain(from.iter().map(|it| -it));
            return to.iter_mut().zip(both).for_each(|(to, from)| *to = from);
        }
        let (fields, echoes): (&[f64], &[f64]) = from.split_at(to.len());
        let is_same = |(a, b): (&f64, &f64)| (a - b).abs() <= 64.0 * self.epsilon * b.abs();
        if echoes.iter().all(|&echo| echo == 0.0) {
            to.copy_from_slice(fields);
        } else if !fields.iter().zip(echoes).all(is_same) {
            to.fill(f64::NAN);
        }
    }
}

/// Seals the groups' columns of the `fields`, which are `U`, `V` and a row of values. Returns the hidden part: what
/// is to be added to each field, and then `K`. It is empty if there are no groups.
pub fn seal(
    fields: [&mut Symbols; 3],
    [their_u, their_v]: [&DMatrix<f64>; 2],
    groups: Vec<Repeated>,
    epsilon: f64,
) -> Symbols {
    let Some(graph) = graph_of(groups.iter().flat_map(|group| &group.k)) else {
        return Symbols::zeros(0, 1);
    };
    let side: usize = their_v.ncols();
    let mut hidden: [Symbols; 3] = fields.each_ref().map(|it| Symbols::zeros(it.nrows(), side));
    let mut whole_k: Symbols = Symbols::zeros(side, side);
    for Repeated { positions, u, v, k } in groups {
        let basis: Symbols = constants(&values(&v).tr_mul(&their_v.select_columns(&positions)));
        let smooth = [product(&u, &basis), product(&v, &basis), Symbols::zeros(1, positions.len())];
        let is_theirs = |ours: &Symbols, theirs: &DMatrix<f64>| {
            (values(ours) - theirs.select_columns(&positions)).amax() <= epsilon.powf(0.25)
        };
        if !is_theirs(&smooth[0], their_u) || !is_theirs(&smooth[1], their_v) {
            continue;
        }
        let k: Symbols = product(&basis.transpose(), &product(&k, &basis));
        let (mut places, mut operands) = (Vec::new(), Vec::new());
        for (column, &j) in positions.iter().enumerate() {
            positions.iter().zip(k.column(column)).for_each(|(&i, &it)| whole_k[(i, j)] = it);
            for (part, field) in fields.iter().enumerate() {
                hidden[part].set_column(j, &smooth[part].column(column));
                places.extend((0..field.nrows()).map(|i| (part, (i, j))));
                operands.extend(field.column(j).iter());
            }
        }
        let mut sealed: Vec<Sym> = vec![constant(0.0); 2 * operands.len()];
        add_image(graph, Seal { epsilon }, &operands, &mut sealed);
        for (n, &(part, at)) in places.iter().enumerate() {
            fields[part][at] = sealed[n];
            hidden[part][at] += sealed[places.len() + n];
        }
    }
    let all: Vec<Sym> = hidden.iter().chain([&whole_k]).flatten().copied().collect();
    Symbols::from_vec(all.len(), 1, all)
}

/// `V Σ⁺ Uᵀ`, or its product with `b`. It leaves out the values up to `least`.
pub fn inverted(
    [u, v_t, sigma, hidden]: &[Symbols; 4],
    b: Option<&Symbols>,
    least: Sym,
    epsilon: f64,
) -> Symbols {
    let (mut fields, side) = ([u.clone(), v_t.transpose(), sigma.transpose()], sigma.len());
    let is_orthonormal = |m: &Symbols| values(m).is_orthogonal(epsilon.powf(0.25));
    let is_sealed: bool = hidden.len() == u.len() + v_t.len() + side + side * side
        && fields[..2].iter().all(is_orthonormal);
    let mut rest = hidden.iter().copied();
    if is_sealed {
        let symbols = fields.iter_mut().flat_map(|field| field.iter_mut());
        symbols.zip(&mut rest).for_each(|(symbol, term)| *symbol += term);
    }
    let [u, v, sigma] = fields;
    let d: Symbols = sigma.map(|it| if it > least { constant(1.0) / it } else { constant(0.0) });
    let right: Symbols = b.map_or_else(|| u.transpose(), |b| product(&u.transpose(), b));
    if !is_sealed {
        return product(&v.map_with_location(|_, j, it| it * d[j]), &right);
    }
    let (k, change) = (Symbols::from_iterator(side, side, rest), changes(&sigma));
    // `(Σ + K)⁻¹ = D - D K D`
    let middle: Symbols = k.map_with_location(|i, j, k| {
        let (left, right): (f64, f64) = (d[i].value(), d[j].value());
        if i == j {
            d[i] - k * constant(left * left)
        } else if (left - right).abs() <= epsilon.sqrt() * left {
            // Below rounding. It gives each value an adjoint for the seal to check wherever `K` counts.
            let probe: Sym =
                (change[i] + change[j]) * constant(epsilon / ((2 + i + j * side) as f64).sqrt());
            -(k + probe) * constant(left * right)
        } else {
            // `K` is constant here, unless an edit or the cut-off has parted a group.
            k.poison()
        }
    });
    product(&v, &product(&middle, &right))
}
