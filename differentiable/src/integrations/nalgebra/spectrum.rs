//! Eigenvalues, singular values and their vectors, as symbols.
//!
//! Each starts from a decomposition of the value, in whose basis the matrix is `Λ + B` for a `B` that is zero.
//! Repeated values form a *group*. Only their mean is smooth, so each has that plus a [`Splitting`].

use super::matrices::{
    Symbols, add_image, changes, constants, mirrored, product, undefined_along, values,
};
use super::na::{DMatrix, DVector, SVD};
use super::repeated::Repeated;
use super::symbol::{Sym, constant, graph_of, order_of, undefined};
use crate::engine::LinearMap;
use crate::integrations::dense::normalizer;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// What nalgebra has found. It settles the order of the values, and the signs of the vectors.
pub struct Found {
    pub values: Vec<f64>,
    /// Of the floats that it was found in.
    pub epsilon: f64,
}

impl Found {
    /// The positions of the values, from the largest to the least.
    fn ranking(&self) -> Vec<usize> {
        ranking(&self.values)
    }

    /// By what share of their scale two values must differ to count as distinct. A second derivative divides
    /// by the gap, and so needs a wider one.
    fn resolution(&self, order: usize) -> f64 {
        let narrow: f64 = 4.0 * self.values.len() as f64 * self.epsilon;
        if order > 1 { narrow.max(self.epsilon.powf(0.7)) } else { narrow }
    }

    /// The gap that is enough for any two values.
    fn tolerance(&self, order: usize) -> f64 {
        self.size() * self.resolution(order)
    }

    /// The gap that is enough for values whose terms have this `scale`, as those of a graded matrix are small.
    fn local_tolerance(&self, scale: f64, order: usize) -> f64 {
        const MARGIN: f64 = 16.0;
        self.size().min(MARGIN * scale) * self.resolution(order)
    }

    /// By what share nalgebra's result may be off, and still be the one that is differentiated.
    fn accuracy(&self) -> f64 {
        self.epsilon.powf(0.25)
    }

    fn size(&self) -> f64 {
        self.values.iter().fold(0.0, |size: f64, value| size.max(value.abs()))
    }

    fn sorted(&self) -> Vec<f64> {
        self.ranking().into_iter().map(|k| self.values[k]).collect()
    }

    /// The runs of repeated values, in sorted order.
    fn groups(&self, order: usize) -> Vec<Range<usize>> {
        let (tolerance, sorted): (f64, Vec<f64>) = (self.tolerance(order), self.sorted());
        runs(0..sorted.len(), |k| sorted[k - 1] - sorted[k] <= tolerance)
    }

    /// The same, but small values that the matrix tells apart are parted, if their gap is above the rounding of
    /// `floor`. Those that nalgebra has blurred stay together, in a group that is marked `false` as no true tie.
    fn fine_groups(&self, exact: &Eigen, floor: f64, order: usize) -> Vec<(Range<usize>, bool)> {
        let (Eigen { values, scales, .. }, sorted) = (exact, self.sorted());
        let gap = |k: usize| values[k - 1] - values[k];
        let error = |k: usize| (sorted[k] - values[k]).abs();
        let parted = |group: Range<usize>| {
            let parts: Vec<Range<usize>> = runs(group.clone(), |k| {
                gap(k) <= self.local_tolerance(scales[k - 1].max(scales[k]).max(floor), order)
            });
            let mut cuts = parts[1..].iter().map(|part| part.start);
            if cuts.all(|k| error(k - 1) + error(k) <= gap(k) * self.accuracy()) {
                parts.into_iter().map(|part| (part, true)).collect()
            } else {
                vec![(group, false)]
            }
        };
        self.groups(order).into_iter().flat_map(parted).collect()
    }

    fn splitting(&self, width: f64, is_at_zero: bool, is_tie: bool, order: usize) -> Splitting {
        let rounding: f64 =
            if is_tie && width > 0.0 { width / self.size() / self.epsilon.powf(0.75) } else { 0.0 };
        Splitting {
            rounding,
            precision: self.epsilon.sqrt(),
            is_at_zero,
            has_tangent: is_tie && order <= 1,
        }
    }

    /// Puts sorted columns in nalgebra's order.
    fn arranged(&self, sorted: &Symbols) -> Symbols {
        let mut result: Symbols = sorted.clone();
        for (rank, position) in self.ranking().into_iter().enumerate() {
            result.set_column(position, &sorted.column(rank));
        }
        result
    }
}

fn ranking(values: &[f64]) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..values.len()).collect();
    positions.sort_by(|&p, &q| values[q].total_cmp(&values[p]));
    positions
}

/// Cuts the `positions` before each one that is not joined to the one before.
fn runs(positions: Range<usize>, is_joined: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let all: Vec<usize> = positions.collect();
    all.chunk_by(|_, &k| is_joined(k)).map(|run| run[0]..run[0] + run.len()).collect()
}

/// Gives each column the sign of nalgebra's. One that is another vector has no derivative along `a`: nalgebra
/// skips the rotation of a block that is small beside the rest.
pub fn matched(mut vectors: Symbols, theirs: &DMatrix<f64>, a: &Symbols, found: &Found) -> Symbols {
    let mut none: Option<Sym> = None;
    for (mut column, theirs) in vectors.column_iter_mut().zip(theirs.column_iter()) {
        if column.map(Sym::value).dot(&theirs) < 0.0 {
            column.neg_mut();
        }
        if (column.map(Sym::value) - theirs).norm() > found.accuracy() {
            let none: Sym = *none.get_or_insert_with(|| undefined(a));
            column.apply(|symbol| *symbol = none.poison());
        }
    }
    vectors
}

/// How the values of a group move away from their mean, or singular values away from 0. That is not linear.
///
/// A smooth function gives them equal adjoints, or zeros at 0, and then it has no effect on the gradient.
/// Any other gets NaN. A tangent cannot know its use, so it is 0, as at any other kink; but a second derivative
/// would need its square, and gets NaN. So does the tangent of values that only seem to tie.
struct Splitting {
    /// By how much adjoints may differ because rounding has parted the values,
    rounding: f64,
    /// and by what share of their size.
    precision: f64,
    is_at_zero: bool,
    has_tangent: bool,
}

impl LinearMap for Splitting {
    fn apply(&self, transposed: bool, from: &[f64], to: &mut [f64]) {
        let common: f64 = if self.is_at_zero { 0.0 } else { from[0] };
        let slack: f64 = self.rounding + self.precision * common.abs();
        let is_smooth: bool = if transposed {
            from.iter().all(|it| (it - common).abs() <= slack)
        } else {
            self.has_tangent
        };
        if !is_smooth {
            to.fill(f64::NAN);
        }
    }
}

impl Splitting {
    fn add_to(self, members: &mut [Sym], causes: &Symbols) {
        if let Some(graph) = graph_of(causes) {
            add_image(graph, self, causes.as_slice(), members);
        }
    }
}

/// The `X` and `M` of `(Λ + B) X = X (Λ + M)`, where `M` is zero between groups and `X` is the identity within
/// them. `gap(i, j)` is `λⱼ - λᵢ`. Each round makes one more derivative right.
fn separated(
    b: &Symbols,
    groups: &[Range<usize>],
    gap: impl Fn(usize, usize) -> f64,
) -> (Symbols, Symbols) {
    let side: usize = b.nrows();
    let group: Vec<usize> = groups.iter().flat_map(|it| it.clone().map(|_| it.start)).collect();
    let start: (Symbols, Symbols) = (Symbols::identity(side, side), Symbols::zeros(side, side));
    (0..order_of(b)).fold(start, |(x, _), _| {
        let bx: Symbols = product(b, &x);
        let m: Symbols =
            bx.map_with_location(|i, j, it| if group[i] == group[j] { it } else { constant(0.0) });
        let rest: Symbols = bx - product(&x, &m);
        let next = |i: usize, j: usize, it: Sym| {
            if group[i] == group[j] { it } else { rest[(i, j)] / constant(gap(i, j)) }
        };
        (x.map_with_location(next), m)
    })
}

fn normalized(mut x: Symbols) -> Symbols {
    x.column_iter_mut().for_each(|mut column| _ = column.normalize_mut());
    x
}

fn block(m: &Symbols, group: &Range<usize>) -> Symbols {
    m.view_range(group.clone(), group.clone()).into()
}

fn mean_of_diagonal(m: &Symbols) -> Sym {
    m.trace() / constant(m.nrows() as f64)
}

/// The part of a group's block that parts its values.
fn deviation(m: &Symbols) -> Symbols {
    m - Symbols::from_diagonal_element(m.nrows(), m.nrows(), mean_of_diagonal(m))
}

fn poison_columns(vectors: &mut Symbols, group: &Range<usize>, none: Sym) {
    vectors.columns_range_mut(group.clone()).apply(|symbol| *symbol = none.poison());
}

/// `|uₖ|ᵀ |A| |vₖ|` for each column: the size of the terms of a value, whose rounding is its uncertainty.
fn scales(u: &DMatrix<f64>, a: &DMatrix<f64>, v: &DMatrix<f64>) -> Vec<f64> {
    u.abs().component_mul(&(a.abs() * v.abs())).row_sum().iter().copied().collect()
}

/// Each pair of columns, as often as Jacobi's method needs from a good start.
fn sweeps(side: usize) -> impl Iterator<Item = (usize, usize)> {
    const SWEEPS: usize = 8;
    let pairs = (0..side).flat_map(|q| (0..q).map(move |p| (p, q)));
    core::iter::repeat_n(pairs, SWEEPS).flatten()
}

/// The sine and the cosine of the rotation that makes a symmetric 2×2 matrix diagonal.
fn jacobi(pp: f64, pq: f64, qq: f64) -> (f64, f64) {
    (0.5 * (2.0 * pq / (qq - pp)).atan()).sin_cos()
}

/// The decomposition of a symmetric matrix, from the largest value to the least.
struct Eigen {
    values: Vec<f64>,
    scales: Vec<f64>,
    vectors: DMatrix<f64>,
}

/// Jacobi's rotations polish nalgebra's, which may lose digits where the matrix is nearly diagonal or is graded.
fn diagonalized(a: &DMatrix<f64>) -> Eigen {
    let (side, mut v): (usize, DMatrix<f64>) =
        (a.nrows(), a.clone().symmetric_eigen().eigenvectors);
    let mut d: DMatrix<f64> = v.tr_mul(&(a * &v));
    let (mut scales, largest): (Vec<f64>, f64) = (scales(&v, a, &v), a.amax());
    for (p, q) in sweeps(side) {
        let scale: f64 = largest.min(scales[p].sqrt() * scales[q].sqrt());
        if d[(p, q)].abs() > scale * side as f64 * f64::EPSILON {
            let (sin, cos) = jacobi(d[(p, p)], d[(p, q)], d[(q, q)]);
            let turned = |a: f64, b: f64| (cos * a - sin * b, sin * a + cos * b);
            for k in 0..side {
                (v[(k, p)], v[(k, q)]) = turned(v[(k, p)], v[(k, q)]);
                (d[(k, p)], d[(k, q)]) = turned(d[(k, p)], d[(k, q)]);
            }
            (0..side).for_each(|k| (d[(p, k)], d[(q, k)]) = turned(d[(p, k)], d[(q, k)]));
            let shared: f64 = sin * sin * (scales[q] - scales[p]);
            (scales[p], scales[q]) = (scales[p] + shared, scales[q] - shared);
        }
    }
    let ranks: Vec<usize> = ranking(d.diagonal().as_slice());
    let (values, scales) = ranks.iter().map(|&k| (d[(k, k)], scales[k])).unzip();
    Eigen { values, scales, vectors: v.select_columns(&ranks) }
}

fn is_finite(a: &Symbols) -> bool {
    a.iter().all(|symbol| symbol.value().is_finite())
}

/// The eigenvectors and the eigenvalues of the matrix that the lower triangle of `a` stands for.
pub fn eigen(a: &Symbols, found: &Found) -> (Symbols, Symbols) {
    let (a, side, order): (Symbols, usize, usize) = (mirrored(a), a.nrows(), order_of(a));
    if !is_finite(&a) {
        return (undefined_along(&a, a.shape()), undefined_along(&a, (1, side)));
    }
    let exact: Eigen = diagonalized(&values(&a));
    let (lambda, v, sorted) = (&exact.values, constants(&exact.vectors), found.sorted());
    // Vectors and second derivatives divide by the gap, and a function such as `exp` rounds away one below `ε`.
    let wide: Vec<(Range<usize>, bool)> = found.fine_groups(&exact, 1.0, order);
    let marked = if order > 1 { wide.clone() } else { found.fine_groups(&exact, 0.0, order) };
    let groups: Vec<Range<usize>> = marked.iter().map(|(group, _)| group.clone()).collect();
    let b: Symbols = product(&v.transpose(), &product(&changes(&a), &v));
    let (x, m): (Symbols, Symbols) = separated(&b, &groups, |i, j| lambda[j] - lambda[i]);
    let (mut vectors, mut all) = (product(&v, &normalized(x)), Symbols::zeros(1, side));
    let none: Sym = if groups.len().min(wide.len()) < side { undefined(&a) } else { constant(0.0) };
    for (group, _) in wide.iter().chain(&marked).filter(|(group, _)| group.len() > 1) {
        poison_columns(&mut vectors, group, none);
    }
    for (group, is_tie) in &marked {
        let (m, members) = (block(&m, group), &mut all.as_mut_slice()[group.clone()]);
        members.fill(constant(lambda[group.start]) + mean_of_diagonal(&m));
        if group.len() > 1 {
            let width: f64 = sorted[group.start] - sorted[group.end - 1];
            found.splitting(width, false, *is_tie, order).add_to(members, &deviation(&m));
        }
    }
    (found.arranged(&vectors), found.arranged(&all))
}

/// `U`, the sorted singular values and `V`. Where two values nearly repeat, nalgebra's may be far from a
/// decomposition of `a`. One-sided Jacobi rotations then make the columns of `A V` orthogonal.
fn decomposed(a: &DMatrix<f64>) -> (DMatrix<f64>, DVector<f64>, DMatrix<f64>) {
    let SVD { u, v_t, singular_values: sigma } = a.clone().svd(true, true);
    let (u, v_t) = u.zip(v_t).expect("both were asked for");
    let (side, mut v): (usize, DMatrix<f64>) = (a.ncols(), v_t.transpose());
    let (mut c, rounding): (DMatrix<f64>, f64) = (a * &v, a.nrows() as f64 * f64::EPSILON);
    if (&c - &u * DMatrix::from_diagonal(&sigma)).amax() <= 8.0 * rounding * sigma.amax() {
        return (u, sigma, v);
    }
    for (p, q) in sweeps(side) {
        let [pp, pq, qq] = [(p, p), (p, q), (q, q)].map(|(i, j)| c.column(i).dot(&c.column(j)));
        if pq.abs() > rounding * pp.sqrt() * qq.sqrt() {
            let (sin, cos): (f64, f64) = jacobi(pp, pq, qq);
            for mut row in c.row_iter_mut().chain(v.row_iter_mut()) {
                (row[p], row[q]) = (cos * row[p] - sin * row[q], sin * row[p] + cos * row[q]);
            }
        }
    }
    let normalize = |k: usize| c.column_mut(k).try_normalize_mut(0.0).unwrap_or(0.0);
    let sigma: DVector<f64> = DVector::from_iterator(side, (0..side).map(normalize));
    let ranks: Vec<usize> = ranking(sigma.as_slice());
    (c.select_columns(&ranks), sigma.select_rows(&ranks), v.select_columns(&ranks))
}

/// A matrix with no fewer rows than columns, in the basis of the right singular vectors of its value.
struct Tall {
    /// By which it is multiplied, so that its squares are in range.
    factor: f64,
    sigma: DVector<f64>,
    u: DMatrix<f64>,
    v: Symbols,
    /// `A V`
    c: Symbols,
}

impl Tall {
    fn new(a: &Symbols) -> Self {
        let factor: f64 = normalizer(values(a).amax());
        let a: Symbols = a * constant(factor);
        let (u, sigma, v) = decomposed(&values(&a));
        let v: Symbols = constants(&v);
        let c: Symbols =
            constants(&(&u * DMatrix::from_diagonal(&sigma))) + product(&changes(&a), &v);
        Self { factor, sigma, u, v, c }
    }

    /// Whether a group's values are the same, or are 0, to within the rounding of their own terms in `a`.
    fn is_tie(&self, a: &Symbols, group: &Range<usize>, is_zero: bool, found: &Found) -> bool {
        let columns = |m: &DMatrix<f64>| m.columns_range(group.clone()).into_owned();
        let (u, a, v) = (columns(&self.u), values(a), columns(&values(&self.v)));
        let own = u.component_mul(&(&a * &v)).row_sum().abs();
        // The error of the vectors adds `ε²` of the largest value.
        let scale: f64 = scales(&u, &a, &v).into_iter().fold(found.size() * f64::EPSILON, f64::max);
        own.max() - if is_zero { 0.0 } else { own.min() } <= found.local_tolerance(scale, 1)
    }

    /// [`separated`] for `AᵀA`.
    fn separated(&self, groups: &[Range<usize>]) -> (Symbols, Symbols) {
        let (b, sigma) = (changes(&product(&self.c.transpose(), &self.c)), &self.sigma);
        separated(&b, groups, |i, j| (sigma[j] - sigma[i]) * (sigma[j] + sigma[i]))
    }
}

/// The mean of the square roots of the eigenvalues of `σ² + m`, by the binomial series.
fn mean_root(sigma: f64, m: &Symbols) -> Sym {
    let (ratio, identity) = (m / constant(sigma * sigma), Symbols::identity(m.nrows(), m.nrows()));
    let series: Symbols = (1..=order_of(m)).rev().fold(identity.clone(), |rest, k| {
        &identity + product(&ratio, &rest) * constant(1.5 / k as f64 - 1.0)
    });
    mean_of_diagonal(&series) * constant(sigma)
}

/// `U`, `V`, the singular values, and for a first derivative the groups of those that repeat and are not 0.
pub fn singular(a: &Symbols, found: &Found) -> (Symbols, Symbols, Symbols, Vec<Repeated>) {
    let ((rows, side), order): ((usize, usize), usize) = (a.shape(), order_of(a));
    if rows < side {
        let (v, u, all, mut repeated) = singular(&a.transpose(), found);
        repeated.iter_mut().for_each(|group| core::mem::swap(&mut group.u, &mut group.v));
        return (u, v, all, repeated);
    }
    let is_found = |tall: &Tall| {
        let mut errors =
            tall.sigma.iter().zip(found.sorted()).map(|(ours, it)| ours / tall.factor - it);
        errors.all(|error| error.abs() <= found.size() * found.accuracy())
    };
    let Some(tall) = is_finite(a).then(|| Tall::new(a)).filter(is_found) else {
        let none = |rows: usize| undefined_along(a, (rows, side));
        return (none(rows), none(side), none(1), Vec::new());
    };
    let (groups, sorted) = (found.groups(order), found.sorted());
    let (x, m): (Symbols, Symbols) = tall.separated(&groups);
    let x: Symbols = normalized(x);
    let (mut u, mut v, mut all) =
        (product(&tall.c, &x), product(&tall.v, &x), Symbols::zeros(1, side));
    let (none, mut repeated): (Sym, Vec<Repeated>) = (undefined(a), Vec::new());
    for group in &groups {
        let (m, members) = (block(&m, group), &mut all.as_mut_slice()[group.clone()]);
        let (largest, least): (f64, f64) = (sorted[group.start], sorted[group.end - 1]);
        let is_zero: bool = least <= found.tolerance(order);
        // What a second derivative takes for a tie is wider, and has no tangent anyway.
        let is_tie = || order > 1 || tall.is_tie(a, group, is_zero, found);
        if is_zero {
            found
                .splitting(largest, true, is_tie(), order)
                .add_to(members, &u.columns_range(group.clone()).into());
        } else {
            let sigma: Sym = mean_root(tall.sigma[group.start], &m);
            members.fill(sigma / constant(tall.factor));
            u.columns_range_mut(group.clone()).unscale_mut(sigma);
            if group.len() > 1 && order == 1 {
                // `(σ + K)² = σ² + m`, and `u` still has the part of `K` that parts the values.
                let (half, own) =
                    (constant(0.5 / sigma.value()), u.columns_range(group.clone()).into_owned());
                repeated.push(Repeated {
                    positions: found.ranking()[group.clone()].to_vec(),
                    u: &own - product(&own, &deviation(&m)) * (half / sigma),
                    v: v.columns_range(group.clone()).into(),
                    k: &m * (half / constant(tall.factor)),
                });
            }
            if group.len() > 1 {
                found
                    .splitting(largest - least, false, is_tie(), order)
                    .add_to(members, &deviation(&m));
            }
        }
        if is_zero || group.len() > 1 {
            poison_columns(&mut u, group, none);
        }
        if group.len() > 1 {
            poison_columns(&mut v, group, none);
        }
    }
    (found.arranged(&u), found.arranged(&v), found.arranged(&all), repeated)
}

/// [`pseudo_inverse`], which has no derivative if nalgebra's `value` is further from it than its condition explains.
pub fn pseudo_inverse_like(a: &Symbols, least: f64, value: &DMatrix<f64>, epsilon: f64) -> Symbols {
    let inverse: Symbols = pseudo_inverse(a, least);
    let size: f64 = values(&inverse).amax();
    let share: f64 = epsilon.powf(0.25) + epsilon * a.len() as f64 * (size * values(a).amax());
    if (values(&inverse) - value).amax() > share * size {
        undefined_along(a, value.shape())
    } else {
        inverse
    }
}

/// Leaves out the singular values up to `least`. It is `W (A W)⁺` for any basis `W` of the right singular
/// vectors that remain, and so is smooth where values repeat.
fn pseudo_inverse(a: &Symbols, least: f64) -> Symbols {
    let (rows, side): (usize, usize) = a.shape();
    if rows < side {
        return pseudo_inverse(&a.transpose(), least).transpose();
    }
    if !is_finite(a) {
        return undefined_along(a, (side, rows));
    }
    let tall: Tall = Tall::new(a);
    let rank: usize = tall.sigma.iter().filter(|&&sigma| sigma > least * tall.factor).count();
    let mut basis: Symbols = tall.separated(&[0..rank, rank..side]).0.columns(0, rank).into();
    (0..rank).for_each(|k| basis.column_mut(k).unscale_mut(constant(tall.sigma[k])));
    let image: Symbols = product(&tall.c, &basis);
    let gram: Symbols = product(&image.transpose(), &image);
    let inverse: Symbols = super::matrices::solution(&gram, &image.transpose());
    product(&product(&tall.v, &basis), &inverse) * constant(tall.factor)
}
