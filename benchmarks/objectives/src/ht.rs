//! Hand tracking: how far measured points lie from the skin of a posed hand.

use differentiable::prelude::*;

use crate::vector::Vector;

/// A rotation vector, a translation, and four angles for each finger.
pub const POSE_LENGTH: usize = 6 + 4 * FINGERS;
/// The wrist, four bones for each finger, and the forearm.
pub const BONES: usize = 2 + 4 * FINGERS;
const FINGERS: usize = 5;

/// A matrix that acts on homogeneous column vectors.
pub type Transform = [[f64; 4]; 4];

#[derive(Clone, Debug)]
pub struct Hand {
    pub bones: Vec<Bone>,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[usize; 3]>,
    pub is_mirrored: bool,
}

#[derive(Clone, Debug)]
pub struct Bone {
    /// An earlier bone.
    pub parent: Option<usize>,
    /// Where the bone rests, relative to its parent.
    pub rest: Transform,
    /// From the resting hand's coordinates to the bone's.
    pub inverse_rest: Transform,
}

#[derive(Clone, Debug)]
pub struct Vertex {
    pub rest: [f64; 4],
    /// How much each bone moves it.
    pub weights: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    pub point: Vector,
    /// The vertex or the triangle that the point belongs to.
    pub target: usize,
}

/// Three residuals for each measurement. The targets are vertices if there are no `barycentric`
/// coordinates, and otherwise triangles.
#[differentiable(wrt(pose, barycentric))]
pub fn residuals(
    pose: &[f64],
    barycentric: &[[f64; 2]],
    hand: &Hand,
    measurements: &[Measurement],
) -> Vec<f64> {
    let skin = skin(pose, hand);
    let mut residuals = Vec::with_capacity(3 * measurements.len());
    for (i, measurement) in measurements.iter().enumerate() {
        let predicted = if barycentric.is_empty() {
            skin[measurement.target]
        } else {
            let ([a, b, c], [u, v]) = (hand.triangles[measurement.target], barycentric[i]);
            skin[a] * u + skin[b] * v + skin[c] * (1.0 - u - v)
        };
        let residual = measurement.point - predicted;
        residuals.extend([residual.x, residual.y, residual.z]);
    }
    residuals
}

/// Where each vertex is.
#[differentiable(wrt(pose))]
fn skin(pose: &[f64], hand: &Hand) -> Vec<Vector> {
    let motions = bone_motions(&pose[6..], &hand.bones);
    let placement =
        placement(Vector::new(pose[0], pose[1], pose[2]), Vector::new(pose[3], pose[4], pose[5]));
    let mut skin = Vec::with_capacity(hand.vertices.len());
    for vertex in &hand.vertices {
        let mut position = Vector::default();
        for (motion, &weight) in motions.iter().zip(&vertex.weights) {
            position = position + apply(motion, &vertex.rest) * weight;
        }
        if hand.is_mirrored {
            position.x = -position.x;
        }
        skin.push(apply(&placement, &[position.x, position.y, position.z, 1.0]));
    }
    skin
}

/// For each bone, the transform from the resting hand to the posed one.
#[differentiable(wrt(angles))]
fn bone_motions(angles: &[f64], bones: &[Bone]) -> Vec<Transform> {
    let mut joints = vec![(0.0, 0.0); bones.len()];
    for (finger, angles) in angles.chunks(4).enumerate() {
        joints[4 * finger + 2] = (angles[0], angles[1]);
        joints[4 * finger + 3] = (angles[2], 0.0);
        joints[4 * finger + 4] = (angles[3], 0.0);
    }
    let mut posed: Vec<Transform> = Vec::with_capacity(bones.len());
    for (bone, &(bend, spread)) in bones.iter().zip(&joints) {
        let relative = compose(&bone.rest, &joint_rotation(bend, spread));
        let absolute = match bone.parent {
            Some(parent) => compose(&posed[parent], &relative),
            None => relative,
        };
        posed.push(absolute);
    }
    posed.iter().zip(bones).map(|(posed, bone)| compose(posed, &bone.inverse_rest)).collect()
}

/// About the x axis by `bend`, and then about the z axis by `spread`.
#[differentiable]
fn joint_rotation(bend: f64, spread: f64) -> Transform {
    let ((sin_x, cos_x), (sin_z, cos_z)) = (bend.sin_cos(), spread.sin_cos());
    [
        [cos_z, -sin_z * cos_x, sin_z * sin_x, 0.0],
        [sin_z, cos_z * cos_x, -cos_z * sin_x, 0.0],
        [0.0, sin_x, cos_x, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ]
}

/// A rotation about `rotation` by its length, and then a shift.
#[differentiable]
fn placement(rotation: Vector, shift: Vector) -> Transform {
    let angle = rotation.dot(rotation).sqrt();
    // The cut-off is part of ADBench's definition.
    let (Vector { x, y, z }, (sin, cos)) = if angle < 1e-4 {
        (Vector::default(), (0.0, 1.0))
    } else {
        (rotation * (1.0 / angle), angle.sin_cos())
    };
    let versine = 1.0 - cos;
    [
        [x * x * versine + cos, x * y * versine - z * sin, x * z * versine + y * sin, shift.x],
        [x * y * versine + z * sin, y * y * versine + cos, y * z * versine - x * sin, shift.y],
        [x * z * versine - y * sin, y * z * versine + x * sin, z * z * versine + cos, shift.z],
        [0.0, 0.0, 0.0, 1.0],
    ]
}

#[differentiable]
fn compose(outer: &Transform, inner: &Transform) -> Transform {
    let mut product = [[0.0; 4]; 4];
    for i in 0..4 {
        for j in 0..4 {
            for k in 0..4 {
                product[i][j] += outer[i][k] * inner[k][j];
            }
        }
    }
    product
}

#[differentiable]
fn apply(transform: &Transform, point: &[f64; 4]) -> Vector {
    Vector::new(dot(&transform[0], point), dot(&transform[1], point), dot(&transform[2], point))
}

#[differentiable]
fn dot(a: &[f64; 4], b: &[f64; 4]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}
