//! The cost of a k-means clustering, and a step of Newton's method on it.

use differentiable::prelude::*;

/// The sum of the squared distances from each point to its nearest centroid.
#[differentiable(wrt(centroids))]
pub fn cost<T: Scalar>(centroids: &[Vec<T>], points: &[Vec<f64>]) -> T {
    let mut total = T::zero();
    for point in points {
        let mut nearest = T::infinity();
        for centroid in centroids {
            nearest = nearest.min(squared_distance(centroid, point));
        }
        total = total + nearest;
    }
    total
}

#[differentiable(wrt(centroid))]
fn squared_distance<T: Scalar>(centroid: &[T], point: &[f64]) -> T {
    let mut sum = T::zero();
    for (&a, &b) in centroid.iter().zip(point) {
        let difference = a - T::from(b).unwrap();
        sum = sum + difference * difference;
    }
    sum
}

/// The gradient divided by the Hessian. That is diagonal, so its product with ones is all of it.
pub fn newton_direction(centroids: &[Vec<f64>], points: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let ones: Vec<_> = centroids.iter().map(|centroid| vec![1.0; centroid.len()]).collect();
    let (mut direction, diagonal) = gradient_with_hessian_vector_product!(
        at: centroids, along: ones, in: |centroids| cost(centroids, points)
    );
    for (slope, curvature) in direction.iter_mut().flatten().zip(diagonal.iter().flatten()) {
        *slope /= curvature;
    }
    direction
}
