//! Derivatives as functions, and functions as values.

use differentiable::prelude::*;

#[differentiable]
fn weighted(x: &[f64], k: f64) -> f64 {
    k * x[0] * x[1]
}

#[differentiable]
fn norm(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum()
}

#[test]
fn differential() {
    let (x, data) = (vec![2.0, 3.0], vec![10.0]);
    let (value, differential) =
        value_with_differential!(at: &x, 5.0, in: |x: &[f64], k: f64| weighted(x, k) + data[0]);
    assert_eq!(
        (value, differential(vec![1.0, 0.0], 0.0), differential(vec![], 1.0)),
        (40.0, 15.0, 6.0)
    );
    assert_eq!(differential!(at: &x, in: norm)(vec![1.0, 1.0]), data[0]);
}

#[test]
fn forward_mode_takes_a_unique_borrow() {
    #[differentiable]
    fn square_first(x: &mut [f64]) -> f64 {
        x[0] *= x[0];
        x[0] * x[1]
    }
    let mut x = vec![2.0, 3.0];
    assert_eq!(derivative!(at: &mut x, along: vec![1.0, 0.0], in: square_first), 12.0);
    assert_eq!(x, [4.0, 3.0]);
    let changed = derivative!(at: x, along: vec![1.0, 1.0], in: |mut x: Vec<f64>| { square_first(&mut x); x });
    assert_eq!(changed, [8.0, 1.0]);
}

fn descend(f: &impl for<'a> DifferentiableFn<&'a [f64], f64>, mut x: Vec<f64>) -> Vec<f64> {
    for _ in 0..2 {
        let step = differentiable::gradient(&x[..], f).map_tangent(|g: f64| -0.25 * g);
        x.move_by(&step);
    }
    x
}

#[test]
fn borrowed_inputs() {
    assert_eq!(descend(&differentiable_fn!(norm), vec![4.0, 8.0]), [1.0, 2.0]);
    let target = [1.0];
    assert_eq!(
        descend(&differentiable_fn!(|x: &[f64]| (x[0] - target[0]).powi(2)), vec![5.0]),
        [2.0]
    );
}

#[test]
fn several_arguments() {
    let (f, at) = (differentiable_fn!(weighted), (&[2.0, 3.0][..], 5.0));
    assert_eq!(f.call(at), 30.0);
    assert_eq!(differentiable::value_with_gradient(at, &f), (30.0, (vec![15.0, 10.0], 6.0)));
    assert_eq!(differentiable::pullback(at, &f)(2.0), (vec![30.0, 20.0], 12.0));
    assert_eq!(differentiable::value_with_differential(at, &f).1((vec![0.0, 1.0], 1.0)), 16.0);
    assert_eq!(differentiable::jacobian(at, &f).as_slice(), [15.0, 10.0, 6.0]);
}

#[test]
fn returned_boxed_and_generic() {
    #[differentiable]
    fn cube<T: Scalar>(x: T) -> T {
        x * x * x
    }
    fn polynomial(coefficients: Vec<f64>) -> impl DifferentiableFn<f64, f64> {
        differentiable_fn!(move |x: f64| coefficients.iter().fold(0.0, |sum: f64, c| sum * x + c))
    }
    let all: [Box<dyn DifferentiableFn<f64, f64>>; 3] = [
        Box::new(differentiable_fn!(cube)),
        Box::new(polynomial(vec![1.0, 3.0, 0.0])),
        Box::new(differentiable_fn!(|x: f64| if x > 1.0 { return -x } else { x })),
    ];
    assert_eq!(all.each_ref().map(|f| differentiable::derivative(2.0, f)), [12.0, 7.0, -1.0]);
    assert_eq!(all.each_ref().map(|f| differentiable::gradient(2.0, &**f)), [12.0, 7.0, -1.0]);
}

#[test]
fn a_function_as_a_callback() {
    #[differentiable]
    fn square(x: f64) -> f64 {
        x * x
    }
    assert_eq!(
        gradient!(at: &[2.0], in: |x: &[f64]| x.iter().copied().map(square).sum::<f64>()),
        [4.0]
    );
}

#[test]
fn of_a_path_takes_its_arguments_and_borrows_anew() {
    #[differentiable]
    fn scaled<T: Scalar>(x: &[T], k: T) -> Option<T> {
        x.first().map(|&x| k * x)
    }
    let (both, mut x) = (value_with_gradient!(of: weighted), vec![2.0, 3.0]);
    for want in [(30.0, (vec![15.0, 10.0], 6.0)), (45.0, (vec![15.0, 15.0], 9.0))] {
        assert_eq!(both(&x, 5.0), want);
        x[0] += 1.0;
    }
    assert_eq!(pullback!(of: weighted)(&x, 1.0)(2.0), (vec![6.0, 8.0], 24.0));
    assert_eq!(gradient!(of: scaled)(&[2.0_f32], 3.0), Some((vec![3.0], 2.0)));
}

#[test]
fn a_value_is_called_in_differentiated_code() {
    #[differentiable(wrt(x))]
    fn twice(f: &impl DifferentiableFn<f64, f64>, x: f64) -> f64 {
        f.call(f.call(x))
    }
    let (square, norm) = (differentiable_fn!(|x: f64| x * x), differentiable_fn!(norm));
    assert_eq!(derivative!(at: 2.0, in: |x: f64| twice(&square, x)), 32.0);
    assert_eq!(gradient!(at: &[1.0, 2.0], in: |x: &[f64]| square.call(norm.call(x))), [20.0, 40.0]);
}

#[test]
fn a_capture_is_only_shared() {
    struct Line(f64);
    #[differentiable]
    impl Line {
        #[differentiable(wrt(x))]
        fn height(&self, x: f64) -> f64 {
            self.0 * x
        }
    }
    let line = Line(3.0);
    let slope = gradient!(of: |x: f64| line.height(x));
    assert_eq!((slope(1.0), line.0, slope(2.0)), (3.0, 3.0, 3.0));
}
