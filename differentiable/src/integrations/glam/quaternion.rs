//! The rules of quaternions.

use super::tables;
use glam::EulerRot;

tables! {
    quaternions for [Quat DQuat] {
        functions {
            from_xyzw(x: F, y: F, z: F, w: F) = |q| q.into(), |d| d.into();
            from_vec4(vector: V4) = |(q,)| q, |d| (d,);
            from_axis_angle(axis: V3, angle: F) = |(u, t)| quaternion(u, t);
            from_scaled_axis(vector: V3) = |(v,)| from_scaled_axis(v);
            from_rotation_x(angle: F) = |(t,)| quaternion(unit(0), t);
            from_rotation_y(angle: F) = |(t,)| quaternion(unit(1), t);
            from_rotation_z(angle: F) = |(t,)| quaternion(unit(2), t);
            from_euler(order: EulerRot, first: F, second: F, third: F) = |((), a, b, c)| euler(order, [a, b, c]);
        }
        methods {
            xyz() -> V3 = |(q,)| cut(q), |d| (cut(d),);
            conjugate() -> This = |(q,)| conjugate(q), |d| (conjugate(d),);
            inverse() -> This = |(q,)| conjugate(q), |d| (conjugate(d),);
            mul_quat(rhs: This) -> This = |(p, q)| composed(p, q), |d| decomposed(p, q, d);
            mul_vec3(rhs: V3) -> V3 = |(q, v)| rotated(q, v), |d| unrotated(q, v, d);
            to_scaled_axis() -> V3 = |(q,)| to_scaled_axis(q);
            lerp(end: This, share: F) -> This = |(p, q, s)| {
                // Targets differ in the sign that they give a cosine of -0.0.
                let (start, end): (This, This) = (value_of(p), value_of(q));
                let side: F = if start.dot(end) == 0.0 { start.lerp(end, 1.0) } else { start }.dot(end);
                normalized(lerp(p, if side < 0.0 { negated(q) } else { q }, s))
            };
            slerp(end: This, share: F) -> This = |(p, q, s)| slerp(p, q, s, value_of::<This, F, N>(p).dot(value_of(q)));
        }
        items {
            conversion!(for This => V4, |this| this.to_array(), |q| q);
        }
    }
}
