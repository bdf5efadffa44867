//! Puts a Jacobian together from its products with seed vectors, one for each pass.
//!
//! A dense one takes a unit vector for each column, or in reverse mode for each row. A sparse one
//! takes a sum of unit vectors for each colour, and one more vector that tests the pattern.

use crate::boundary::count_floats;
use crate::engine::scalar::{OneScalar, Orders};
use crate::engine::{Digest, Mirror, Probe};
use crate::operators::Colouring;
use crate::{Matrix, Scalar, SparseMatrix, Sparsity, Tangent};
use alloc::vec::Vec;
use core::marker::PhantomData;

/// Where a Jacobian may have entries.
pub trait Pattern: Sized {
    type Jacobian<S>;
    fn sparsity(&self) -> Option<&Sparsity>;
    fn jacobian<S: Scalar>(assembly: &Assembly<S, Self>) -> Self::Jacobian<S>;
}

pub struct Everywhere;

impl Pattern for Everywhere {
    type Jacobian<S> = Matrix<S>;
    fn sparsity(&self) -> Option<&Sparsity> {
        None
    }
    fn jacobian<S: Scalar>(assembly: &Assembly<S, Self>) -> Matrix<S> {
        let (rows, columns) = (assembly.rows.unwrap_or(0), assembly.columns);
        let (down, across) = if assembly.reverse { (columns, 1) } else { (1, rows) };
        Matrix::from_fn(rows, columns, |row, column| {
            assembly.products[row * down + column * across]
        })
    }
}

impl Pattern for Sparsity {
    type Jacobian<S> = SparseMatrix<S>;
    fn sparsity(&self) -> Option<&Sparsity> {
        Some(self)
    }
    #[track_caller]
    fn jacobian<S: Scalar>(assembly: &Assembly<S, Self>) -> SparseMatrix<S> {
        let jacobian =
            SparseMatrix::from_fn(&assembly.pattern, |row, column| assembly.entry(row, column));
        assembly.test_pattern(&jacobian);
        jacobian
    }
}

pub struct Assembly<S, P> {
    pattern: P,
    columns: usize,
    /// Known once the function has run.
    rows: Option<usize>,
    /// Whether the products are of rows, from a pullback.
    reverse: bool,
    /// How many passes are done.
    done: usize,
    /// Their results, end to end.
    products: Vec<S>,
    /// The function's value in the first pass.
    value: Option<Digest>,
}

impl<S: Scalar, P: Pattern> Assembly<S, P> {
    /// `inputs` is a tangent of the arguments.
    #[track_caller]
    pub fn new(_: PhantomData<S>, pattern: P, inputs: &impl Tangent) -> Self {
        let columns = count_floats(inputs);
        let rows = pattern.sparsity().map(|sparsity| {
            let given = sparsity.columns();
            assert!(
                given == columns,
                "the pattern has {given} columns, and the arguments have {columns} floats"
            );
            sparsity.rows()
        });
        Self { pattern, columns, rows, reverse: false, done: 0, products: Vec::new(), value: None }
    }

    pub(super) fn columns(&self) -> usize {
        self.columns
    }

    fn colouring(&self, reverse: bool) -> Option<&Colouring> {
        self.pattern.sparsity().map(|sparsity| sparsity.colouring(reverse))
    }

    fn passes(&self, reverse: bool) -> usize {
        let dense = if reverse { self.rows.unwrap_or(0) } else { self.columns.max(1) };
        self.colouring(reverse).map_or(dense, |colouring| colouring.count + 1)
    }

    pub fn is_complete(&self) -> bool {
        self.done >= self.passes(self.reverse)
    }

    /// Whether the rest takes fewer passes in reverse mode. A first forward pass counts the rows.
    pub fn prefers_reverse(&self) -> bool {
        // To colour the lines that a full one crosses takes quadratic time, so bounds choose.
        if let Some(sparsity) = self.pattern.sparsity() {
            return sparsity.fewest_colours(true) < sparsity.fewest_colours(false);
        }
        self.rows.is_some() && self.passes(true) + self.done < self.passes(false)
    }

    /// Element `index` of the seed vector of a pass.
    fn seed(&self, pass: usize, index: usize) -> S {
        match self.colouring(self.reverse) {
            Some(colouring) if pass == colouring.count => weight(index),
            Some(colouring) if pass == colouring.colours[index] => S::one(),
            None if pass == index => S::one(),
            _ => S::zero(),
        }
    }

    fn entry(&self, row: usize, column: usize) -> S {
        let (seeded, read) = if self.reverse { (row, column) } else { (column, row) };
        let pass = self.colouring(self.reverse).map_or(seeded, |it| it.colours[seeded]);
        self.product(pass)[read]
    }

    fn product(&self, pass: usize) -> &[S] {
        let len = if self.reverse { self.columns } else { self.rows.unwrap_or(0) };
        &self.products[pass * len..][..len]
    }

    #[track_caller]
    pub(super) fn note_rows(&mut self, rows: usize) {
        let expected = *self.rows.get_or_insert(rows);
        assert!(
            expected == rows,
            "the Jacobian should have {expected} rows, and the result has {rows} floats"
        );
    }

    /// The passes must all be of one function.
    #[track_caller]
    pub fn note_value(&mut self, value: &impl Mirror) {
        note_run(&mut self.value, value);
    }

    /// The seed of the next pass, in the shape of the arguments or of the result.
    pub fn direction<V: Tangent>(&self, shape: &V) -> V {
        let len = if self.reverse { self.rows.unwrap_or(0) } else { self.columns };
        filled(shape, (0..len).map(|index| self.seed(self.done, index)))
    }

    /// Takes the result of a forward pass.
    #[track_caller]
    pub fn add_column<V: Tangent>(&mut self, tangent: &V) {
        let before = self.products.len();
        self.add_product(tangent);
        self.note_rows(self.products.len() - before);
    }

    fn add_product<V: Tangent>(&mut self, tangent: &V) {
        V::read_floats(tangent, None, &mut |float, _| self.products.push(float));
        self.done += 1;
    }

    /// Makes every pass in reverse mode. `outputs` is a tangent of the result.
    #[track_caller]
    pub fn add_rows<V: Tangent, G: Tangent>(&mut self, outputs: &V, pullback: impl Fn(V) -> G) {
        self.note_rows(count_floats(outputs));
        (self.reverse, self.done) = (true, 0);
        self.products.clear();
        while !self.is_complete() {
            self.add_product(&pullback(self.direction(outputs)));
        }
    }

    /// Makes every pass. `multiply` takes the seeds of `N` at once to their products.
    pub(super) fn add_in_lanes<const N: usize>(
        &mut self,
        reverse: bool,
        mut multiply: impl FnMut(&mut dyn Iterator<Item = [f64; N]>) -> Vec<[f64; N]>,
    ) {
        const { assert!(N > 0, "a derivative needs at least one lane") };
        self.reverse = reverse;
        while !self.is_complete() {
            let seeds = |index: usize| {
                core::array::from_fn(|lane| f64::from_scalar(self.seed(self.done + lane, index)))
            };
            let products: Vec<[f64; N]> = multiply(&mut (0..).map(seeds));
            for lane in 0..N {
                self.products
                    .extend(products.iter().map(|lanes| S::from_scalar(lanes[lane] + 0.0)));
            }
            self.done += N;
        }
    }

    #[track_caller]
    pub fn finish(self) -> P::Jacobian<S> {
        P::jacobian(&self)
    }

    /// An entry outside the pattern would be added to another of its colour. So the product with a
    /// vector of unlike weights, which was the last pass, must be what the entries give.
    #[track_caller]
    fn test_pattern(&self, jacobian: &SparseMatrix<S>) {
        let product = self.product(self.passes(self.reverse) - 1);
        let mut sums: Vec<_> = product.iter().map(|&sum| (sum, S::zero())).collect();
        for (row, column, entry) in jacobian.entries() {
            let (seeded, read) = if self.reverse { (row, column) } else { (column, row) };
            let (term, (rest, size)) = (entry * weight(seeded), sums[read]);
            sums[read] = (rest - term, size + term.abs());
        }
        // A line whose terms cancel has only rounding errors. The median says how large those may be.
        let mut sizes: Vec<f64> = sums.iter().map(|&(_, size)| f64::from_scalar(size)).collect();
        sizes.retain(|size| size.is_normal());
        sizes.sort_unstable_by(f64::total_cmp);
        let usual: S =
            S::from_scalar(sizes.get(sizes.len().saturating_sub(1) / 2).map_or(0.0, |size| *size));
        let (relative, noise) = (S::epsilon().sqrt(), S::epsilon().powf(S::from_scalar(0.75)));
        let is_off = |&(rest, size): &(S, S)| rest.abs() > relative * size + noise * usual;
        if let Some(line) = sums.iter().position(is_off) {
            let kind = if self.reverse { "column" } else { "row" };
            panic!("{kind} {line} of the derivative has an entry outside the sparsity pattern");
        }
    }
}

/// A number from 1 to 2. It is not linear in the index, or a stencil such as `[1, -2, 1]` would cancel.
fn weight<S: Scalar>(index: usize) -> S {
    let mix = |word: u64| (word ^ (word >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash: u64 = mix(mix(mix(index as u64 + 1))) >> 44;
    S::from_scalar(1.0 + hash as f64 / f64::from(1 << 20))
}

/// Compares the value of a run with that of the `first`.
#[track_caller]
pub(super) fn note_run(first: &mut Option<Digest>, value: &impl Mirror) {
    let value = Digest::rough().with(value);
    assert!(
        first.get_or_insert(value).is_near(value),
        "cannot take this derivative in several passes, as the function gave another result when \
         it ran again: draw random numbers beforehand, and use a `BTreeMap` for a `HashMap`"
    );
}

fn filled<S: Scalar, V: Tangent>(shape: &V, floats: impl Iterator<Item = S>) -> V {
    let mut tangent = shape.clone();
    tangent.unflatten_tangent(&floats.collect::<Vec<_>>());
    tangent
}

/// `probe(&arguments).entry_type()` is their scalar if they have just one, and otherwise `f64`.
pub trait OfOneScalar<S> {
    fn entry_type(&self) -> PhantomData<S> {
        PhantomData
    }
}
impl<S, X: OneScalar<S>> OfOneScalar<S> for Probe<X, 0> {}

pub trait OfAnyScalars {
    fn entry_type(&self) -> PhantomData<f64> {
        PhantomData
    }
}
impl<X> OfAnyScalars for Probe<X, 1> {}
