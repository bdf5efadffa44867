//! Points, unit vectors, translations and scales.

use super::super::call::Outputs;
use super::super::direct::Identity;
use super::super::jacobian::derived;
use super::super::na::{
    Const, DefaultAllocator, DimNameAdd, DimNameSum, OMatrix, OVector, Point, Point2, Point3,
    Quaternion, SVector, Scale, Translation, U1, Unit, allocator::Allocator,
};
use super::super::na::{Normed, RealField};
use super::super::rotations::vector_slerp;
use super::super::shadow::Fixed;
use super::super::simba::SupersetOf;
use super::table::*;
use crate::engine::{Dereferences, Real, Ref, ShadowOf, Slice, erased};
use crate::rules::AsRefRule;
use differentiable_macros::rules;

/// One more than `D`.
pub(super) type Next<const D: usize> = DimNameSum<Const<D>, U1>;
pub(super) type Homogeneous<T, const D: usize> = OMatrix<T, Next<D>, Next<D>>;

/// `new`, which takes the coordinates in the order of the shadow's.
macro_rules! from_coordinates {
    ($type:ident: $($size:literal ($($name:ident)*))*) => {$(
        #[rules]
        impl<T: Factorable> Associated<$type<T, $size>> {
            fn new<M: Mode>(tape: &M, shadows: ($(either!({ Real<T> } $name),)*), $($name: T),*)
            -> Derived<$type<T, $size>, ($(either!({ Real<T> } $name),)*)> {
                let pullback = erased(tape, |seed: Fixed<T, $size, 1>| seed.0[0].into());
                ($type::<T, $size>::new($($name),*), Fixed([shadows.into()]), pullback)
            }
        }
    )*};
}
from_coordinates!(Point: 1 (x) 2 (x y) 3 (x y z) 4 (x y z w) 5 (x y z w a) 6 (x y z w a b));
from_coordinates!(Translation: 1 (x) 2 (x y) 3 (x y z));
from_coordinates!(Scale: 1 (x) 2 (x y) 3 (x y z));

#[rules]
impl<T: Factorable, const D: usize> Associated<Point<T, D>> {
    fn from_slice<M: Mode>(
        tape: &M,
        shadows: (Ref<Slice<Real<T>>>,),
        floats: &[T],
    ) -> Derived<Point<T, D>, (Ref<Slice<Real<T>>>,)> {
        derived(tape, Point::from_slice(floats), shadows, (Identity(),))
    }
}

functions! {
    [impl<T: Factorable, const D: usize>] for Point<T, D>
    where [Const<D>: DimNameAdd<U1>, DefaultAllocator: Allocator<Next<D>>], Typed,
    from_homogeneous(vector: OVector<T, Next<D>>) -> Option<Point<T, D>>
        where [OVector<T, Next<D>>: Argument<T, Typed, Symbols = OVector<Sym, Next<D>>>];
}

methods! {
    [impl<T: Factorable, const D: usize> PointRules<T, D>] for Point<T, D>, Typed, |this|
    lerp(&'a self, end: &'a Point<T, D>, t: T) -> Point<T, D> = this + (end - this) * t;
    inf(&'a self, other: &'a Point<T, D>) -> Point<T, D> = this.coords.zip_map(&other.coords, RealField::min);
    sup(&'a self, other: &'a Point<T, D>) -> Point<T, D> = this.coords.zip_map(&other.coords, RealField::max);
    to_homogeneous(&'a self) -> OVector<T, Next<D>> where [Const<D>: DimNameAdd<U1>, DefaultAllocator: Allocator<Next<D>>];
    cast[To: Factorable](self) -> Point<To, D> where [Point<To, D>: SupersetOf<Point<T, D>>] = this;
}

methods! {
    [impl<T: Factorable> SpatialPointRules<T>] for Point3<T>, Typed, |this|
    xy(&'a self) -> Point2<T>;
    xz(&'a self) -> Point2<T>;
    yz(&'a self) -> Point2<T>;
}

macro_rules! vectors_that_act {
    ($($rules:ident $type:ident { $($own:tt)* })*) => {$(
        methods! {
            [impl<T: Factorable, const D: usize> $rules<T, D>] for $type<T, D>, Typed, |this|
            transform_point(&'a self, point: &'a Point<T, D>) -> Point<T, D>;
            to_homogeneous(&'a self) -> Homogeneous<T, D>
                where [Const<D>: DimNameAdd<U1>, DefaultAllocator: Allocator<Next<D>, Next<D>> + Allocator<Next<D>>];
            $($own)*
        }
    )*};
}
vectors_that_act! {
    TranslationRules Translation {
        inverse(&'a self) -> Translation<T, D>;
        inverse_mut(&'a mut self) -> ();
        inverse_transform_point(&'a self, point: &'a Point<T, D>) -> Point<T, D>;
    }
    ScaleRules Scale {
        try_inverse(&'a self) -> Option<Scale<T, D>>;
        try_inverse_transform_point(&'a self, point: &'a Point<T, D>) -> Option<Point<T, D>>;
    }
}

// One impl for all, as a call such as `Unit::new_normalize(v)` must find its rule before its type is known.
functions! {
    [impl<T: Factorable, X: Normed<Norm = T> + Argument<T, Typed, Symbols: Normed<Norm = Sym> + Outputs>>] for Unit<X>, Typed,
    new_unchecked(value: X) -> Unit<X> = value;
    new_normalize(value: X) -> Unit<X> = normalized(value).0;
    new_and_get(value: X) -> (Unit<X>, T) = normalized(value);
    try_new(value: X, least: T) -> Option<Unit<X>> = normalized(value).0;
    try_new_and_get(value: X, least: T) -> Option<(Unit<X>, T)> = normalized(value);
}

fn normalized<X: Normed>(value: X) -> (X, X::Norm) {
    let (unit, length) = Unit::new_and_get(value);
    (unit.into_inner(), length)
}

/// What every `Unit` has.
macro_rules! units {
    ($([$($generics:tt)*] $rules:path, $inner:ty, |$this:ident| { $($own:tt)* })*) => {$(
        methods! {
            [impl<T: Factorable, $($generics)*> $rules] for Unit<$inner>, Typed, |$this|
            into_inner(self) -> $inner;
            renormalize(&'a mut self) -> T;
            renormalize_fast(&'a mut self) -> ();
            $($own)*
        }

        impl<T: Factorable, $($generics)*> Dereferences for Unit<$inner> {
            type Elements = $inner;
        }

        impl<T: Factorable, $($generics)*> AsRefRule for Unit<$inner> {
            type Value<'a> = &'a $inner;
            type Lent = Ref<Self::Shadow>;
            fn __rule1_as_ref(&self, tape: &impl Mode, (this,): (Ref<ShadowOf<$inner>>,)) -> Derived<&$inner, (Ref<ShadowOf<$inner>>,)> {
                (self.as_ref(), this, erased(tape, |seed| (seed,)))
            }
        }
    )*};
}
units! {
    [] UnitQuaternionWrapperRules<T>, Quaternion<T>, |this| {}
    [const D: usize] UnitVectorRules<T, D>, SVector<T, D>, |this| {
        slerp(&'a self, end: &'a Unit<SVector<T, D>>, t: T) -> Unit<SVector<T, D>> = vector_slerp::<T, D>(&this, &end, t);
        try_slerp(&'a self, end: &'a Unit<SVector<T, D>>, t: T, least: T) -> Option<Unit<SVector<T, D>>> = vector_slerp::<T, D>(&this, &end, t);
        cast[To: Factorable](self) -> Unit<SVector<To, D>> where [SVector<To, D>: SupersetOf<SVector<T, D>>] = this;
    }
}
