//! Everything in a race computes the same thing as the hand-written gradient.

use kernels::{Kernel, Visitor};

#[track_caller]
fn assert_close(name: &str, actual: &[f64], expected: &[f64]) {
    assert_eq!(actual.len(), expected.len(), "{name}");
    let scale = expected.iter().fold(0.0, |scale, entry| entry.abs().max(scale));
    assert!(scale > 0.0, "{name}: a gradient of zeros proves nothing");
    for (i, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((actual - expected).abs() <= 1e-11 * scale, "{name}[{i}]: {actual}, {expected}");
    }
}

#[test]
fn reverse_mode() {
    struct Check;
    impl Visitor for Check {
        fn visit<K: Kernel>(&mut self, kernel: K) {
            let expected = K::flatten(kernel.hand_written());
            assert_close(K::NAME, &K::flatten(kernel.gradient()), &expected);
        }
    }
    kernels::visit_all(&mut Check);
}

/// Along the gradient, the derivative is the gradient's squared norm.
#[test]
fn forward_mode() {
    struct Check;
    impl Visitor for Check {
        fn visit<K: Kernel>(&mut self, kernel: K) {
            let gradient = kernel.hand_written();
            let (value, slope) = kernel.forward(&gradient);
            assert_eq!(value, kernel.function(), "{}", K::NAME);
            assert_close(K::NAME, &[slope], &[K::flatten(gradient).iter().map(|d| d * d).sum()]);
        }
    }
    kernels::visit_all(&mut Check);
}

#[cfg(feature = "tapes")]
#[test]
fn tapes() {
    use kernels::overloaded::{Overloaded, Visitor, tapes, visit_all};

    struct Check;
    impl Visitor for Check {
        fn visit<K: Overloaded>(&mut self, kernel: K) {
            let expected = K::flatten(kernel.hand_written());
            for gradient in [tapes::aad, tapes::echidna, tapes::reverse] {
                assert_close(K::NAME, &gradient(&kernel, &kernel.parameters()), &expected);
            }
        }
    }
    visit_all(&mut Check);
}
