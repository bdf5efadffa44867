//! Each gradient against central differences of its objective.

use harness::Generator;
use objectives::vector::Vector;
use objectives::{ba, det, generate, gmm, gradients, hello, ht, jacobians, llsq, lse, lstm, ode};

const STEP: f64 = 1e-5;
const TOLERANCE: f64 = 1e-7;

/// Compares `gradient` with the slopes of `objective` along the numbers that `part` selects.
#[track_caller]
fn assert_slopes<T: Clone>(
    gradient: &[f64],
    at: &T,
    part: impl Fn(&mut T) -> &mut [f64],
    objective: impl Fn(&T) -> f64,
) {
    assert_eq!(gradient.len(), part(&mut at.clone()).len());
    for (index, &slope) in gradient.iter().enumerate() {
        let shifted = |step| {
            let mut point = at.clone();
            part(&mut point)[index] += step;
            objective(&point)
        };
        let expected = (shifted(STEP) - shifted(-STEP)) / (2.0 * STEP);
        assert!(
            (slope - expected).abs() <= TOLERANCE * expected.abs().max(1.0),
            "element {index} is {slope}, but differences give {expected}"
        );
    }
}

#[test]
fn hello() {
    assert_slopes(&[gradients::hello(-2.5)], &[-2.5], |x| x, |x| hello::square(x[0]));
}

#[test]
fn llsq() {
    let x = Generator::default().vector(6, -1.0..1.0);
    assert_slopes(&gradients::llsq(&x, 9), &x, |x| x, |x| llsq::squared_error(x, 9));
}

#[test]
fn lse() {
    let ordinary = Generator::default().vector(8, -2.0..2.0);
    let tied = vec![1.0, 0.5, 1.0];
    let beyond_the_range_of_exp = vec![-800.0, 799.0, 800.0];
    for x in [ordinary, tied, beyond_the_range_of_exp] {
        assert_slopes(&gradients::lse(&x), &x, |x| x, |x| lse::log_sum_exp(x));
    }
}

#[test]
fn ode() {
    for length in [1, 6] {
        let x = Generator::default().vector(length, 1.0..2.0);
        assert_slopes(&gradients::ode(&x, 4), &x, |x| x, |x| ode::last_component(x, 4));
    }
}

#[test]
fn det() {
    for size in 0..=5 {
        let x = Generator::default().vector(size * size, -1.0..1.0);
        assert_slopes(&gradients::det(&x, size), &x, |x| x, |x| det::determinant(x, size));
    }
}

#[test]
fn gmm() {
    for dimension in [1, 4] {
        let mut generator = Generator::default();
        let at = generate::gmm_components(&mut generator, 3, dimension);
        let points = generator.matrix(7, dimension, -2.0..2.0);
        let prior = gmm::WishartPrior { extra_freedom: 2.0, gamma: 1.5 };
        let objective = |at: &Vec<_>| gmm::log_posterior(at, &points, &prior);

        let gradient = gradients::gmm(&at, &points, &prior);
        assert_eq!(gradient.len(), at.len());
        for (c, slopes) in gradient.iter().enumerate() {
            assert_slopes(
                &[slopes.log_weight],
                &at,
                |at| std::slice::from_mut(&mut at[c].log_weight),
                objective,
            );
            assert_slopes(&slopes.mean, &at, |at| &mut at[c].mean, objective);
            assert_slopes(&slopes.log_diagonal, &at, |at| &mut at[c].log_diagonal, objective);
            assert_slopes(&slopes.lower, &at, |at| &mut at[c].lower, objective);
        }
    }
}

#[test]
fn lstm() {
    let mut generator = Generator::default();
    let at = generate::lstm_model(&mut generator, 2, 3);
    let (states, sequence) = (
        generate::lstm_states(&mut generator, 2, 3),
        generate::lstm_sequence(&mut generator, 6, 3),
    );
    let objective = |at: &lstm::Model| lstm::loss(at, &states, &sequence);

    let gradient = gradients::lstm(&at, &states, &sequence);
    assert_eq!(gradient.layers.len(), at.layers.len());
    for (l, slopes) in gradient.layers.iter().enumerate() {
        assert_slopes(&slopes.weights, &at, |at| &mut at.layers[l].weights, objective);
        assert_slopes(&slopes.biases, &at, |at| &mut at.layers[l].biases, objective);
    }
    assert_slopes(&gradient.input_weights, &at, |at| &mut at.input_weights, objective);
    assert_slopes(&gradient.output_weights, &at, |at| &mut at.output_weights, objective);
    assert_slopes(&gradient.output_biases, &at, |at| &mut at.output_biases, objective);
}

#[test]
fn ba() {
    // A camera, a point and a weight.
    fn scene(x: &[f64]) -> ba::Scene {
        let vector = |at: usize| Vector::new(x[at], x[at + 1], x[at + 2]);
        let camera = ba::Camera {
            rotation: vector(0),
            center: vector(3),
            focal_length: x[6],
            principal_point: [x[7], x[8]],
            distortion: [x[9], x[10]],
        };
        let seen = ba::Observation { camera: 0, point: 0, weight: x[14], feature: [0.3, -0.2] };
        ba::Scene { cameras: vec![camera], points: vec![vector(11)], observations: vec![seen] }
    }
    let mut at = Generator::default().vector(15, -0.5..0.5);
    at[13] = 3.0;
    let unrotated = [&[0.0; 3], &at[3..]].concat();
    for at in [at, unrotated] {
        let matrix = jacobians::ba(&scene(&at));
        assert_eq!(matrix.row_starts, [0, 15, 30, 31]);
        assert_eq!(matrix.columns, Vec::from_iter((0..15).chain(0..15).chain([14])));
        for (row, slopes) in matrix.values.chunks_exact(15).enumerate() {
            assert_slopes(slopes, &at, |x| x, |x| scene(x).errors().0[0][row]);
        }
        assert_slopes(&matrix.values[30..], &at, |x| &mut x[14..], |x| scene(x).errors().1[0]);
    }
}

#[test]
fn ht() {
    let generator = &mut Generator::default();
    let mut transform = || [(); 4].map(|()| [(); 4].map(|()| generator.number(-0.7..0.7)));
    let bones = (0..ht::BONES).map(|bone| ht::Bone {
        parent: (bone % 4 != 1 && bone > 0).then(|| bone - 1),
        rest: transform(),
        inverse_rest: transform(),
    });
    let bones = bones.collect();
    let vertices = (0..3).map(|_| ht::Vertex {
        rest: [(); 4].map(|()| generator.number(-1.0..1.0)),
        weights: generator.vector(ht::BONES, 0.0..1.0),
    });
    let hand = ht::Hand {
        bones,
        vertices: vertices.collect(),
        triangles: vec![[2, 0, 1]],
        is_mirrored: false,
    };
    let measurements = [ht::Measurement { point: Vector::default(), target: 0 }];

    // The barycentric coordinates, if there are any, and the pose.
    for shared in [0, 2] {
        let at = generator.vector(shared + ht::POSE_LENGTH, -1.0..1.0);
        let matrix = jacobians::ht(&at[shared..], at[..shared].as_chunks().0, &hand, &measurements);
        for row in 0..3 {
            let residual = |x: &Vec<f64>| {
                ht::residuals(&x[shared..], x[..shared].as_chunks().0, &hand, &measurements)[row]
            };
            assert_slopes(matrix.row(row), &at, |x| x, residual);
        }
    }
}
