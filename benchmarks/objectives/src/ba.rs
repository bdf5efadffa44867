//! Bundle adjustment: how far from each observed feature a camera projects its point.

use differentiable::prelude::*;

use crate::vector::Vector;

#[derive(Clone, Copy, Debug, Differentiable)]
pub struct Camera {
    /// Along the axis of rotation, and as long as its angle.
    pub rotation: Vector,
    pub center: Vector,
    pub focal_length: f64,
    pub principal_point: [f64; 2],
    pub distortion: [f64; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub camera: usize,
    pub point: usize,
    pub weight: f64,
    pub feature: [f64; 2],
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub cameras: Vec<Camera>,
    pub points: Vec<Vector>,
    pub observations: Vec<Observation>,
}

impl Scene {
    /// The reprojection errors and the weight errors.
    pub fn errors(&self) -> (Vec<[f64; 2]>, Vec<f64>) {
        let errors = self.observations.iter().map(|seen| {
            let (camera, point) = (&self.cameras[seen.camera], self.points[seen.point]);
            (
                reprojection_error(camera, point, seen.weight, seen.feature),
                weight_error(seen.weight),
            )
        });
        errors.unzip()
    }
}

#[differentiable(wrt(camera, point, weight))]
pub fn reprojection_error(
    camera: &Camera,
    point: Vector,
    weight: f64,
    feature: [f64; 2],
) -> [f64; 2] {
    let [x, y] = camera.project(point);
    [weight * (x - feature[0]), weight * (y - feature[1])]
}

#[differentiable]
pub fn weight_error(weight: f64) -> f64 {
    1.0 - weight * weight
}

#[differentiable]
impl Camera {
    fn project(&self, point: Vector) -> [f64; 2] {
        let seen = rotate(self.rotation, point - self.center);
        let (x, y) = (seen.x / seen.z, seen.y / seen.z);
        let square = x * x + y * y;
        let distortion = 1.0 + self.distortion[0] * square + self.distortion[1] * square * square;
        let scale = self.focal_length * distortion;
        [scale * x + self.principal_point[0], scale * y + self.principal_point[1]]
    }
}

/// Rodrigues' formula.
#[differentiable]
fn rotate(rotation: Vector, point: Vector) -> Vector {
    let square = rotation.dot(rotation);
    if square == 0.0 {
        return point + rotation.cross(point);
    }
    let angle = square.sqrt();
    let axis = rotation * (1.0 / angle);
    let (sin, cos) = angle.sin_cos();
    point * cos + axis.cross(point) * sin + axis * (axis.dot(point) * (1.0 - cos))
}
