//! Takes rotations and transforms apart, for formulas.

use super::algebra::*;
use super::rotation::{euler_axes, half};
use crate::Scalar;
use crate::engine::scalar::Dual;
use crate::integrations::flat::Whole;
use crate::rules::constant;
use core::array::from_fn;
use glam::EulerRot;

/// [`value_of`](crate::integrations::flat::value_of) for a matrix.
#[inline]
pub fn matrix_of<V: Whole<Parts = [[F; R]; C]>, F: Scalar, const R: usize, const C: usize>(
    duals: [[Dual<F, impl Copy>; R]; C],
) -> V {
    V::from_parts(duals.map(|column| column.map(|dual| dual.value)))
}

/// `m` without one column and one row.
#[inline]
pub fn minor<T: Copy, const N: usize, const LESS: usize>(
    m: [[T; N]; N],
    column: usize,
    row: usize,
) -> [[T; LESS]; LESS] {
    from_fn(|i| from_fn(|j| m[i + usize::from(i >= column)][j + usize::from(j >= row)]))
}

/// The quaternion of a rotation matrix, by Shepperd's method with the pivot that glam takes.
#[inline]
pub fn quaternion_of<T: Scalar>(m: [[T; 3]; 3]) -> [T; 4] {
    let ([x, y, z], zero): ([T; 3], T) = (from_fn(|i| m[i][i]), T::zero());
    let pivot: usize =
        if z <= zero { usize::from(y - x > zero) } else { 2 + usize::from(y + x > zero) };
    let twist = |i: usize| m[(i + 1) % 3][(i + 2) % 3] - m[(i + 2) % 3][(i + 1) % 3];
    // Four times the product of each component and the pivot.
    let products: [T; 4] = from_fn(|i| match (i.min(pivot), i.max(pivot)) {
        (3, 3) => T::one() + x + y + z,
        (axis, 3) => twist(axis),
        (a, b) if a == b => T::one() + m[a][a] + m[a][a] - (x + y + z),
        (a, b) => m[a][b] + m[b][a],
    });
    scaled(products, half(products[pivot].sqrt().recip()))
}

/// The same with the sign of glam's `value`, for a matrix whose rounding may have led to another pivot.
#[inline]
pub fn quaternion_like<T: Scalar>(m: [[T; 3]; 3], value: [impl Scalar; 4]) -> [T; 4] {
    let q: [T; 4] = quaternion_of(m);
    if dot(q.map(T::unperturbed), value.map(T::from_scalar)) < T::zero() { negated(q) } else { q }
}

/// A zero that has no derivative along any of `a`.
#[inline]
fn undefined<T: Scalar, const N: usize>(a: [T; N]) -> T {
    sum(a.map(|it| T::along(it, T::nan())))
}

/// Without a rotation the axis jumps, and glam's constants would give their product the slope 0.
#[inline]
pub fn axis_and_angle<T: Scalar>([x, y, z, w]: [T; 4]) -> ([T; 3], T) {
    let sine: T = length([x, y, z]);
    if sine < constant(1e-8) {
        return ([undefined([x, y, z]); 3], undefined([x, y, z]));
    }
    (normalized([x, y, z]), sine.atan2(w) * constant(2.0))
}

/// In gimbal lock, they jump.
#[inline]
pub fn euler_angles<T: Scalar>(order: EulerRot, m: [[T; 3]; 3]) -> (T, T, T) {
    let (axes, sequence): ([usize; 3], [usize; 3]) = euler_axes(order);
    let [i, j, last]: [usize; 3] = sequence.map(|at| axes[at]);
    let k: usize = 3 - i - j;
    let radius: T = length(if last == i { [m[i][j], m[i][k]] } else { [m[i][i], m[j][i]] });
    let middle: T = if last == i { radius.atan2(m[i][i]) } else { (-m[k][i]).atan2(radius) };
    let angles: [T; 3] = if radius <= T::epsilon() * constant(16.0) {
        [sum(m.map(undefined)); 3]
    } else if last == i {
        [m[i][j].atan2(m[i][k]), middle, m[j][i].atan2(-m[k][i])]
    } else {
        [m[k][j].atan2(m[k][k]), middle, m[j][i].atan2(m[i][i])]
    };
    let angles: [T; 3] = if j == (i + 1) % 3 { negated(angles) } else { angles };
    sequence.map(|at| angles[at]).into()
}

/// The lengths of the columns. The first is negative if they mirror.
#[inline]
pub fn scales<T: Scalar, const N: usize>(m: [[T; N]; N]) -> [T; N] {
    let sign: T = determinant(m.map(|column| column.map(T::unperturbed))).signum();
    from_fn(|i| if i == 0 { length(m[i]) * sign } else { length(m[i]) })
}

#[inline]
pub fn scale_rotation_translation<T: Scalar, const R: usize>(
    m: [[T; R]; 4],
    rotation: [impl Scalar; 4],
) -> ([T; 3], [T; 4], [T; 3]) {
    let linear: [[T; 3]; 3] = resized(m);
    let scale: [T; 3] = scales(linear);
    (scale, quaternion_like(from_fn(|i| linear[i].map(|it| it / scale[i])), rotation), cut(m[3]))
}
