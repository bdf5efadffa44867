//! Swizzles, and the casts between the two precisions.

use super::types::Vector;
use crate::Scalar;
use crate::engine::{Mode, Pullback, Shadow, pullback};
use crate::integrations::flat::{Flat, Packed, Passed};
use crate::rules::Cast;
use differentiable_macros::rules;
use glam::*;

/// The indices that the name of a swizzle spells.
const fn indices<const M: usize>(name: &str) -> [usize; M] {
    let (mut indices, mut i) = ([0; M], 0);
    while i < M {
        // The alphabet has `w` just before `x`.
        indices[i] = (name.as_bytes()[i] - b'w' + 3) as usize % 4;
        i += 1;
    }
    indices
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn scatter<F: Scalar, const N: usize, const M: usize>(
    indices: [usize; M],
    seed: Vector<F, M>,
) -> (Vector<F, N>,) {
    let mut sum = Vector::<F, N>::zero();
    indices.into_iter().zip(seed.0).for_each(|(index, part)| sum.0[index].accumulate(part));
    (sum,)
}

macro_rules! swizzles {
    ($($rules:ident: $trait:ident, $n:literal { $($result:ty, $m:literal: $($name:ident)*;)* })*) => {$(
        #[rules]
        impl<F: Scalar, V: $trait + Flat<Shadow = Vector<F, $n>>> $rules<F, V> for V {$($(
            fn $name<M: Mode>(&self, _: &M, (this,): (Vector<F, $n>,))
            -> ($result, Vector<F, $m>, impl Pullback<Seed = Vector<F, $m>, Back = (Vector<F, $n>,)> + use<>) {
                const INDICES: [usize; $m] = indices(stringify!($name));
                ($trait::$name(*self), Packed::new(INDICES.map(|i| this.0[i])), pullback(|seed| scatter(INDICES, seed)))
            }
        )*)*}
    )*};
}

swizzles! {
    Vec2Rules: Vec2Swizzles, 2 {
        V, 2: xx xy yx yy;
        V::Vec3, 3: xxx xxy xyx xyy yxx yxy yyx yyy;
    }
    Vec3Rules: Vec3Swizzles, 3 {
        V::Vec2, 2: xx xy xz yx yy yz zx zy zz;
        V, 3: xxx xxy xxz xyx xyy xyz xzx xzy xzz yxx yxy yxz yyx yyy yyz yzx yzy yzz zxx zxy zxz
            zyx zyy zyz zzx zzy zzz;
    }
    Vec4Rules: Vec4Swizzles, 4 {
        V::Vec2, 2: xx xy xz xw yx yy yz yw zx zy zz zw wx wy wz ww;
        V::Vec3, 3: xxx xxy xxz xxw xyx xyy xyz xyw xzx xzy xzz xzw xwx xwy xwz xww yxx yxy yxz yxw yyx
            yyy yyz yyw yzx yzy yzz yzw ywx ywy ywz yww zxx zxy zxz zxw zyx zyy zyz zyw zzx
            zzy zzz zzw zwx zwy zwz zww wxx wxy wxz wxw wyx wyy wyz wyw wzx wzy wzz wzw wwx
            wwy wwz www;
        V, 4: xyzw xywz xzyw xzwy xwyz xwzy yxzw yxwz yzxw yzwx ywxz ywzx zxyw zxwy zyxw zywx zwxy
            zwyx wxyz wxzy wyxz wyzx wzxy wzyx;
    }
}

macro_rules! casts {
    ($($rules:ident: $from:ident $name:ident $to:ident $float:ty;)*) => {
        $(#[rules]
        impl $rules for $from {
            fn $name<M: Mode>(&self, _: &M, (this,): (Passed<$from>,))
            -> ($to, Passed<$to>, impl Pullback<Seed = Passed<$to>, Back = (Passed<$from>,)> + use<>) {
                let back = |seed: Passed<$to>| (Packed::new(seed.0.map(Cast::<$float>::cast_back)),);
                (self.$name(), Packed::new(this.0.map(Cast::<$float>::cast)), pullback(back))
            }
        })*

        pub mod prelude {
            pub use super::{Vec2Rules as _, Vec3Rules as _, Vec4Rules as _, $($rules as _),*};
        }
    };
}

casts! {
    Vec2Cast: Vec2 as_dvec2 DVec2 f64;
    Vec3Cast: Vec3 as_dvec3 DVec3 f64;
    Vec3ACast: Vec3A as_dvec3 DVec3 f64;
    Vec4Cast: Vec4 as_dvec4 DVec4 f64;
    QuatCast: Quat as_dquat DQuat f64;
    DVec2Cast: DVec2 as_vec2 Vec2 f32;
    DVec3Cast: DVec3 as_vec3 Vec3 f32;
    DVec4Cast: DVec4 as_vec4 Vec4 f32;
    DQuatCast: DQuat as_quat Quat f32;
}
