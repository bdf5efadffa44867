//! Inverses, determinants and linear systems. The shadow of a decomposition is that of the matrix
//! that it stands for.

use super::super::curved::curved;
use super::super::direct::Identity;
use super::super::formulas;
use super::super::jacobian::{Derived, Jacobian, derived, derived_if, gather, gradient};
use super::super::kept::on_tape;
use super::super::na::constraint::{SameNumberOfRows, ShapeConstraint};
use super::super::na::{
    Cholesky, DVector, DefaultAllocator, Dim, DimMin, LU, Matrix, OMatrix, Owned,
    allocator::Allocator,
};
use super::super::shadow::{Carrier, Dense, Run, Stored};
use super::super::solver::{Factorable, Permuted, Solver, cholesky_factor, cofactors, inversion};
use super::{Lent, Single};
use crate::engine::{Associated, Mirror, Mode, Ref, Tape};
use differentiable_macros::rules;

/// The shadow of an owned square matrix.
type Square<T, D> = <Owned<T, D, D> as Stored<T, D, D>>::Run;

/// A dimension of square matrices that have an LU decomposition.
pub trait Side: DimMin<Self, Output = Self> {}
impl<D: DimMin<D, Output = D>> Side for D {}

macro_rules! decompositions {
    ($($type:ty, $side:ident [$($bounds:tt)*], |$this:ident| $factor:expr;)*) => {$(
        impl<T: Factorable, D: $side> Mirror for $type
        where DefaultAllocator: Allocator<D, D> $($bounds)*, Owned<T, D, D>: Stored<T, D, D> {
            type Shadow = Square<T, D>;
        }

        impl<T: Factorable, D: $side> Dense<T> for $type
        where DefaultAllocator: Allocator<D, D> $($bounds)*, Owned<T, D, D>: Stored<T, D, D> {
            fn count(&self) -> usize {
                let $this = self;
                $factor.len()
            }
        }
    )*};
}
decompositions! {
    LU<T, D, D>, Side [+ Allocator<D>], |this| this.l();
    Cholesky<T, D>, Dim [], |this| this.l_dirty();
}

/// The symmetric matrix that the lower triangle stands for. The upper one is never read.
fn mirrored<T: Factorable>(n: usize) -> impl Jacobian<T> {
    gather(move |k| (k % n).max(k / n) + (k % n).min(k / n) * n)
}

#[rules]
impl<T: Factorable, D: Dim, S: Stored<T, D, D>> SquareRules<T, D, S> for Matrix<T, D, D, S> {
    fn try_inverse<M: Mode>(
        self,
        tape: &M,
        shadows: (S::Run,),
    ) -> Derived<Option<OMatrix<T, D, D>>, (S::Run,)>
    where
        DefaultAllocator: Allocator<D, D>,
        OMatrix<T, D, D>: Dense<T>,
    {
        derived_if(tape, self.try_inverse(), shadows, |inverse| inversion(on_tape(tape, inverse)))
    }

    fn determinant<M: Mode>(
        &self,
        tape: &M,
        shadows: Single<T, D, D, S>,
    ) -> Derived<T, Single<T, D, D, S>>
    where
        D: Side,
        DefaultAllocator: Allocator<D, D> + Allocator<D>,
    {
        derived(tape, self.determinant(), shadows, cofactors(on_tape(tape, self)))
    }

    fn cholesky<M: Mode>(
        self,
        tape: &M,
        shadows: (S::Run,),
    ) -> Derived<Option<Cholesky<T, D>>, (S::Run,)>
    where
        DefaultAllocator: Allocator<D, D>,
        Cholesky<T, D>: Dense<T>,
    {
        let n = self.nrows();
        derived_if(tape, self.cholesky(), shadows, |_| (mirrored::<T>(n),))
    }

    fn lu<M: Mode>(self, tape: &M, shadows: (S::Run,)) -> Derived<LU<T, D, D>, (S::Run,)>
    where
        D: Side,
        DefaultAllocator: Allocator<D, D> + Allocator<D>,
        LU<T, D, D>: Dense<T>,
    {
        derived(tape, self.lu(), shadows, (Identity(),))
    }
}

macro_rules! triangular_solves {
    ($($name:ident $triangle:ident),*) => {
        #[rules]
        impl<T: Factorable, D: Dim, S: Stored<T, D, D>> TriangleRules<T, D, S> for Matrix<T, D, D, S> {
            $(fn $name<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
                &self, tape: &M, shadows: (Lent<T, D, D, S>, Lent<T, R2, C2, S2>), b: &Matrix<T, R2, C2, S2>,
            ) -> Derived<Option<OMatrix<T, R2, C2>>, (Lent<T, D, D, S>, Lent<T, R2, C2, S2>)>
            where DefaultAllocator: Allocator<R2, C2>, ShapeConstraint: SameNumberOfRows<R2, D>, OMatrix<T, R2, C2>: Dense<T> {
                derived_if(tape, self.$name(b), shadows, |x| Solver::$triangle(on_tape(tape, self)).solution(on_tape(tape, x)))
            })*
        }
    };
}
triangular_solves!(solve_lower_triangular Lower, solve_upper_triangular Upper);

#[rules]
impl<T: Factorable, D: Dim> Associated<Cholesky<T, D>>
where
    DefaultAllocator: Allocator<D, D>,
    Owned<T, D, D>: Stored<T, D, D>,
{
    fn new<M: Mode>(
        tape: &M,
        shadows: (Square<T, D>,),
        matrix: OMatrix<T, D, D>,
    ) -> Derived<Option<Cholesky<T, D>>, (Square<T, D>,)> {
        matrix.__rule1_cholesky(tape, shadows)
    }
}

fn factors<T: Factorable, D: Side>(tape: &Tape, lu: &LU<T, D, D>) -> Permuted<T>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    let lower = on_tape(tape, &lu.l());
    let mut order =
        DVector::from_fn(lower.rows(), |i, _| super::super::na::convert::<_, T>(i as f64));
    lu.p().permute_rows(&mut order);
    Permuted { lower, upper: on_tape(tape, &lu.u()), order: on_tape(tape, &order) }
}

type Factored<V> = (Ref<V>,);

#[rules]
impl<T: Factorable, D: Side, V: Run<T>> LuRules<T, D, V> for LU<T, D, D>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
    Self: Mirror<Shadow = V>,
{
    fn solve<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self,
        tape: &M,
        shadows: (Ref<V>, Lent<T, R2, C2, S2>),
        b: &Matrix<T, R2, C2, S2>,
    ) -> Derived<Option<OMatrix<T, R2, C2>>, (Ref<V>, Lent<T, R2, C2, S2>)>
    where
        DefaultAllocator: Allocator<R2, C2>,
        ShapeConstraint: SameNumberOfRows<R2, D>,
        OMatrix<T, R2, C2>: Dense<T>,
    {
        derived_if(tape, self.solve(b), shadows, |x| {
            Solver::Lu(factors::<T, D>(tape, self)).solution(on_tape(tape, x))
        })
    }

    fn try_inverse<M: Mode>(
        &self,
        tape: &M,
        shadows: Factored<V>,
    ) -> Derived<Option<OMatrix<T, D, D>>, Factored<V>>
    where
        DefaultAllocator: Allocator<D, D>,
        OMatrix<T, D, D>: Dense<T>,
    {
        derived_if(tape, self.try_inverse(), shadows, |inverse| inversion(on_tape(tape, inverse)))
    }

    fn determinant<M: Mode>(&self, tape: &M, shadows: Factored<V>) -> Derived<T, Factored<V>> {
        let value = self.determinant();
        derived(tape, value, shadows, cofactors(on_tape(tape, &factors(tape, self).product())))
    }
}

#[rules]
impl<T: Factorable, D: Dim, V: Run<T>> CholeskyRules<T, D, V> for Cholesky<T, D>
where
    DefaultAllocator: Allocator<D, D>,
    Self: Mirror<Shadow = V>,
{
    fn solve<R2: Dim, C2: Dim, S2: Stored<T, R2, C2>, M: Mode>(
        &self,
        tape: &M,
        shadows: (Ref<V>, Lent<T, R2, C2, S2>),
        b: &Matrix<T, R2, C2, S2>,
    ) -> Derived<OMatrix<T, R2, C2>, (Ref<V>, Lent<T, R2, C2, S2>)>
    where
        DefaultAllocator: Allocator<R2, C2>,
        ShapeConstraint: SameNumberOfRows<R2, D>,
        OMatrix<T, R2, C2>: Dense<T>,
    {
        let x = self.solve(b);
        let jacobians = Solver::Cholesky(on_tape(tape, self.l_dirty())).solution(on_tape(tape, &x));
        derived(tape, x, shadows, jacobians)
    }

    fn inverse<M: Mode>(
        &self,
        tape: &M,
        shadows: Factored<V>,
    ) -> Derived<OMatrix<T, D, D>, Factored<V>>
    where
        DefaultAllocator: Allocator<D, D>,
        OMatrix<T, D, D>: Dense<T>,
    {
        let inverse = self.inverse();
        let jacobian = inversion(on_tape(tape, &inverse));
        derived(tape, inverse, shadows, jacobian)
    }

    fn l<M: Mode>(&self, tape: &M, shadows: Factored<V>) -> Derived<OMatrix<T, D, D>, Factored<V>>
    where
        DefaultAllocator: Allocator<D, D>,
        OMatrix<T, D, D>: Dense<T>,
    {
        let l = self.l();
        let jacobian = cholesky_factor(on_tape(tape, &l));
        derived(tape, l, shadows, jacobian)
    }

    fn unpack<M: Mode>(self, tape: &M, shadows: (V,)) -> Derived<OMatrix<T, D, D>, (V,)>
    where
        DefaultAllocator: Allocator<D, D>,
        OMatrix<T, D, D>: Dense<T>,
        V: Carrier<T>,
    {
        let l = self.unpack();
        let jacobian = cholesky_factor(on_tape(tape, &l));
        derived(tape, l, shadows, jacobian)
    }

    fn determinant<M: Mode>(&self, tape: &M, shadows: Factored<V>) -> Derived<T, Factored<V>> {
        let l = self.l();
        let matrix = on_tape(tape, &(&l * l.transpose()));
        derived(tape, self.determinant(), shadows, cofactors(matrix))
    }

    fn ln_determinant<M: Mode>(&self, tape: &M, shadows: Factored<V>) -> Derived<T, Factored<V>> {
        let inverse = on_tape(tape, &self.inverse());
        derived(
            tape,
            self.ln_determinant(),
            shadows,
            curved((gradient(move |k| inverse[k]),), |o| {
                vec![formulas::ln_determinant(&o.get(0, &(self.l() * self.l().transpose())))]
            }),
        )
    }
}
