//! The rules of vectors, and those that quaternions share with them.

use super::tables;
use num_traits::{one, zero};

/// The rule of a function that reads a value's floats from the start of a slice.
macro_rules! from_slice {
    ($name:ident) => {
        const _: () = {
            use crate::engine::{Associated, Mode, Pullback, Real, Ref, Slice};
            type Shared = Ref<Slice<Real<F>>>;

            #[differentiable_macros::rules]
            impl Associated<This> {
                fn $name<M: Mode>(
                    tape: &M,
                    (cells,): (Shared,),
                    slice: &[F],
                ) -> (
                    This,
                    Passed<This>,
                    impl Pullback<Seed = Passed<This>, Back = (Shared,)> + use<>,
                ) {
                    let value = This::$name(slice);
                    // The shadow has the layout of the run of cells.
                    let cell = crate::rules::cells::readable(tape, cells, slice.len())
                        .start()
                        .part::<Passed<This>>(0);
                    (
                        value,
                        cell.load(tape),
                        crate::engine::pullback(move |seed| {
                            cell.add(seed);
                            crate::engine::zero()
                        }),
                    )
                }
            }
        };
    };
}
pub(super) use from_slice;

tables! {
    components for [Vec2 Vec3 Vec3A Vec4 Quat DVec2 DVec3 DVec4 DQuat] {
        functions {
            from_array(array: Array) = |(a,)| a, |d| (d,);
        }
        methods {
            to_array() -> Array = |(a,)| a, |d| (d,);
            dot(rhs: This) -> F = |(a, b)| dot(a, b), |d| (scaled(b, d), scaled(a, d));
            length() -> F = |(a,)| length(a), |d| (scaled(direction(a), d),);
            length_squared() -> F = |(a,)| dot(a, a), |d| (scaled(plus(a, a), d),);
            length_recip() -> F = |(a,)| length(a).recip(), |d| (scaled(direction(a), slopes::recip(length(a)).1.times(d)),);
            normalize() -> This = |(a,)| normalized(a), |d| (across(a, d),);
        }
        items {
            from_slice!(from_slice);
            conversion!(for This => Array, |this| this.to_array(), |a| a);
        }
    }

    vectors for [Vec2 Vec3 Vec3A Vec4 DVec2 DVec3 DVec4] {
        functions {
            splat(value: F) = |(x,)| [x; N], |d| (sum(d),);
        }
        methods {
            with_x(x: F) -> This = |(a, part)| replaced(a, 0, part), |d| (replaced(d, 0, 0.0), d[0]);
            with_y(y: F) -> This = |(a, part)| replaced(a, 1, part), |d| (replaced(d, 1, 0.0), d[1]);
            element_sum() -> F = |(a,)| sum(a), |d| ([d; N],);
            element_product() -> F = |(a,)| a.into_iter().fold(one(), core::ops::Mul::mul);
            min_element() -> F = |(a,)| mean_of_tied(a, value_of::<This, F, N>(a).min_element());
            max_element() -> F = |(a,)| mean_of_tied(a, value_of::<This, F, N>(a).max_element());
            min(rhs: This) -> This = |(a, b)| each(a, b, least);
            max(rhs: This) -> This = |(a, b)| each(a, b, greatest);
            clamp(min: This, max: This) -> This = |(a, low, high)| clamped(a, low, high);
            abs() -> This = |(a,)| a.map(Float::abs), |d| chained(a, d, slopes::abs);
            signum() -> This = |(a,)| [zero(); N], |_| ([0.0; N],);
            floor() -> This = |(a,)| [zero(); N], |_| ([0.0; N],);
            ceil() -> This = |(a,)| [zero(); N], |_| ([0.0; N],);
            round() -> This = |(a,)| [zero(); N], |_| ([0.0; N],);
            trunc() -> This = |(a,)| [zero(); N], |_| ([0.0; N],);
            fract() -> This = |(a,)| a, |d| (d,);
            recip() -> This = |(a,)| a.map(Float::recip), |d| chained(a, d, slopes::recip);
            sqrt() -> This = |(a,)| a.map(Float::sqrt), |d| chained(a, d, slopes::sqrt);
            exp() -> This = |(a,)| a.map(Float::exp), |d| chained(a, d, slopes::exp);
            ln() -> This = |(a,)| a.map(Float::ln), |d| chained(a, d, slopes::ln);
            sin() -> This = |(a,)| a.map(Float::sin), |d| chained(a, d, slopes::sin);
            cos() -> This = |(a,)| a.map(Float::cos), |d| chained(a, d, slopes::cos);
            powf(exponent: F) -> This = |(a, n)| a.map(|a| a.powf(n)), |d| (
                each(a, d, |a, d| slopes::powf(a, n).1.times(d)),
                sum(each(a, d, |a, d| slopes::powf(a, n).2().times(d))),
            );
            mul_add(factor: This, term: This) -> This = |(a, b, c)| plus(each(a, b, core::ops::Mul::mul), c);
            distance(rhs: This) -> F = |(a, b)| length(minus(a, b)), |d| opposed(scaled(direction(minus(a, b)), d));
            distance_squared(rhs: This) -> F = |(a, b)| dot(minus(a, b), minus(a, b)), |d| opposed(scaled(minus(a, b), d + d));
            try_normalize() -> Option<This> = |(a,)| normalized_or(a, [zero(); N]);
            normalize_or(fallback: This) -> This = |(a, b)| normalized_or(a, b);
            normalize_or_zero() -> This = |(a,)| normalized_or(a, [zero(); N]);
            project_onto(rhs: This) -> This = |(a, b)| projected(a, b);
            reject_from(rhs: This) -> This = |(a, b)| minus(a, projected(a, b));
            project_onto_normalized(rhs: This) -> This = |(a, b)| scaled(b, dot(a, b));
            reject_from_normalized(rhs: This) -> This = |(a, b)| minus(a, scaled(b, dot(a, b)));
            reflect(normal: This) -> This = |(a, n)| minus(a, scaled(plus(n, n), dot(a, n)));
            lerp(rhs: This, share: F) -> This = |(a, b, s)| lerp(a, b, s), |d| (scaled(d, 1.0 - s), scaled(d, s), dot(d, minus(b, a)));
            midpoint(rhs: This) -> This = |(a, b)| plus(a, b).map(half), |d| (d.map(half), d.map(half));
            clamp_length_min(min: F) -> This = |(a, low)| clamped_length(a, low, Float::infinity());
            clamp_length_max(max: F) -> This = |(a, high)| clamped_length(a, zero(), high);
            clamp_length(min: F, max: F) -> This = |(a, low, high)| clamped_length(a, low, high);
        }
        items {
            conversion!(for Array => This, |array| array, |a| a);
        }
    }

    of_two for [Vec2 DVec2] {
        functions {
            new(x: F, y: F) = |a| a.into(), |d| d.into();
            from_angle(angle: F) = |(t,)| plane_rotation(t)[0];
        }
        methods {
            extend(z: F) -> V3 = |(a, last)| padded(a, last), |d| (cut(d), d[2]);
            perp() -> This = |([x, y],)| [-y, x], |d| ([d[1], -d[0]],);
            perp_dot(rhs: This) -> F = |(a, b)| perp_dot(a, b), |d| (scaled([b[1], -b[0]], d), scaled([-a[1], a[0]], d));
            rotate(rhs: This) -> This = |([x, y], b)| apply([[x, y], [-y, x]], b);
            to_angle() -> F = |([x, y],)| y.atan2(x);
            angle_to(rhs: This) -> F = |(a, b)| perp_dot(a, b).atan2(dot(a, b));
        }
        items {
            conversion!(for (F, F) => This, |tuple| tuple, |a| a.into());
            conversion!(for This => (F, F), |this| this.to_array(), |a| a.into());
        }
    }

    of_three for [Vec3 Vec3A DVec3] {
        functions {
            new(x: F, y: F, z: F) = |a| a.into(), |d| d.into();
        }
        methods {
            with_z(z: F) -> This = |(a, part)| replaced(a, 2, part), |d| (replaced(d, 2, 0.0), d[2]);
            extend(w: F) -> V4 = |(a, last)| padded(a, last), |d| (cut(d), d[3]);
            truncate() -> V2 = |(a,)| cut(a), |d| (cut(d),);
            cross(rhs: This) -> This = |(a, b)| cross(a, b), |d| (cross(b, d), cross(d, a));
            angle_between(rhs: This) -> F = |(a, b)| angle_between(a, b);
            rotate_x(angle: F) -> This = |(a, t)| apply(axis_rotation(unit(0), t), a);
            rotate_y(angle: F) -> This = |(a, t)| apply(axis_rotation(unit(1), t), a);
            rotate_z(angle: F) -> This = |(a, t)| apply(axis_rotation(unit(2), t), a);
            rotate_axis(axis: This, angle: F) -> This = |(a, u, t)| rotated(quaternion(u, t), a);
        }
        items {
            conversion!(for (F, F, F) => This, |tuple| tuple, |a| a.into());
            conversion!(for This => (F, F, F), |this| this.to_array(), |a| a.into());
        }
    }

    of_four for [Vec4 DVec4] {
        functions {
            new(x: F, y: F, z: F, w: F) = |a| a.into(), |d| d.into();
        }
        methods {
            with_z(z: F) -> This = |(a, part)| replaced(a, 2, part), |d| (replaced(d, 2, 0.0), d[2]);
            with_w(w: F) -> This = |(a, part)| replaced(a, 3, part), |d| (replaced(d, 3, 0.0), d[3]);
            truncate() -> V3 = |(a,)| cut(a), |d| (cut(d),);
            project() -> V3 = |(a,)| dehomogenized(a), |d| (undehomogenized(a, d),);
        }
        items {
            conversion!(for (F, F, F, F) => This, |tuple| tuple, |a| a.into());
            conversion!(for This => (F, F, F, F), |this| this.to_array(), |a| a.into());
        }
    }

    aligned for [Vec3A] {
        items {
            conversion!(for V3 => This, |vector| vector.to_array(), |a| a);
            conversion!(for This => V3, |vector| vector.to_array(), |a| a);
        }
    }
}
