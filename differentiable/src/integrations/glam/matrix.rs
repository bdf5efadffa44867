//! The rules of matrices, and those that affine transforms share with them.

use super::{tables, vector::from_slice};

tables! {
    columns for [Mat2 Mat3 Mat3A Mat4 Affine2 Affine3 Affine3A DMat2 DMat3 DMat4 DAffine2 DAffine3] {
        functions {
            from_cols_array(array: &Array) = |(a,)| in_columns(a), |d| (flattened(d),);
            from_cols_array_2d(columns: &Columns) = |(m,)| m, |d| (d,);
        }
        methods {
            to_cols_array() -> Array = |(m,)| flattened(m), |d| (in_columns(d),);
            to_cols_array_2d() -> Columns = |(m,)| m, |d| (d,);
        }
        items {
            from_slice!(from_cols_slice);
        }
    }

    two_columns for [Mat2 DMat2] {
        functions {
            from_cols(x: Column, y: Column) = |m| m.into(), |d| d.into();
            from_diagonal(vector: V2) = |(a,)| diagonal(a);
            from_angle(angle: F) = |(t,)| plane_rotation(t);
            from_scale_angle(scale: V2, angle: F) = |(s, t)| product(plane_rotation(t), diagonal(s));
            from_mat3(matrix: M3) = |(m,)| resized(m);
        }
        methods {
            mul_vec2(rhs: V2) -> V2 = |(m, v)| apply(m, v), |d| unapply(m, v, d);
            mul_mat2(rhs: &This) -> This = |(a, b)| product(a, b), |d| factors(a, b, d);
        }
    }

    three_columns for [Mat3 Mat3A DMat3] {
        functions {
            from_diagonal(vector: V3) = |(a,)| diagonal(a);
            from_mat4(matrix: M4) = |(m,)| resized(m);
        }
        methods {
            mul_vec3(rhs: V3) -> V3 = |(m, v)| apply(m, v), |d| unapply(m, v, d);
            mul_mat3(rhs: &This) -> This = |(a, b)| product(a, b), |d| factors(a, b, d);
        }
    }

    four_columns for [Mat4 DMat4] {
        functions {
            from_diagonal(vector: V4) = |(a,)| diagonal(a);
        }
        methods {
            mul_vec4(rhs: V4) -> V4 = |(m, v)| apply(m, v), |d| unapply(m, v, d);
            mul_mat4(rhs: &This) -> This = |(a, b)| product(a, b), |d| factors(a, b, d);
        }
    }

    square for [Mat2 Mat3 Mat3A Mat4 DMat2 DMat3 DMat4] {
        methods {
            col(index: usize) -> Column = |(m, ())| m[index], |d| (replaced([[0.0; N]; N], index, d), ());
            row(index: usize) -> Column = |(m, ())| transpose(m)[index], |d| (transpose(replaced([[0.0; N]; N], index, d)), ());
            transpose() -> This = |(m,)| transpose(m), |d| (transpose(d),);
            mul_scalar(rhs: F) -> This = |(m, s)| m.map(|column| scaled(column, s));
            determinant() -> F = |(m,)| determinant(m);
            inverse() -> This = |(m,)| inverse(m), |d| (uninvert(m, d),);
            try_inverse() -> Option<This> = |(m,)| inverse(m), |d| (uninvert(m, d),);
        }
        items {
            float_on_the_left!(F, This);
            total!([] This);
        }
    }
}
