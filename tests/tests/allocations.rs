//! What a gradient costs in memory, measured by an allocator that counts.

use differentiable::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::thread;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Usage {
    allocations: usize,
    bytes: usize,
}

const NOTHING: Usage = Usage { allocations: 0, bytes: 0 };

thread_local! {
    /// Per thread, because tests run side by side.
    static USAGE: Cell<Usage> = const { Cell::new(NOTHING) };
}

struct Counting;

// SAFETY: `System` does all the work. The provided `realloc` and `alloc_zeroed` go through `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Usage { allocations, bytes } = USAGE.get();
        USAGE.set(Usage { allocations: allocations + 1, bytes: bytes + layout.size() });
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn measure<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    USAGE.set(NOTHING);
    let result = black_box(work());
    (result, USAGE.get())
}

#[differentiable]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut s = 0.0;
    for i in 0..a.len() {
        s += a[i] * b[i];
    }
    s
}

fn usage_of_gradient(length: usize) -> Usage {
    let (a, b) = (vec![2.0; length], vec![3.0; length]);
    let (gradient, usage) = measure(|| gradient!(at: &a[..], &b[..], in: dot));
    assert_eq!(gradient, (b, a));
    usage
}

/// The size of one float for each element of the two inputs.
fn size_of_inputs(length: usize) -> usize {
    2 * length * size_of::<f64>()
}

#[test]
fn a_plain_call_allocates_nothing() {
    let (a, b) = (vec![2.0; 1000], vec![3.0; 1000]);
    assert_eq!(measure(|| dot(black_box(&a), black_box(&b))), (6000.0, NOTHING));
}

#[test]
fn a_repeated_gradient_allocates_only_its_results() {
    for length in [3, 1000, 100_000] {
        usage_of_gradient(length);
        let results = Usage { allocations: 2, bytes: size_of_inputs(length) };
        assert_eq!(usage_of_gradient(length), results, "at length {length}");
    }
}

/// A new thread has no working memory to reuse, so whatever the loop records has to be allocated.
#[test]
fn the_derivative_of_dot_records_nothing() {
    let beside_results = [3, 10_000, 1_000_000].map(|length| {
        let usage = thread::spawn(move || usage_of_gradient(length)).join().unwrap();
        usage.bytes - size_of_inputs(length)
    });
    assert_eq!(beside_results, [beside_results[0]; 3]);
    assert!(beside_results[0] < 2048, "an empty tape takes {beside_results:?} bytes");
}

#[test]
fn a_long_sum_keeps_only_a_batch_of_records() {
    #[differentiable]
    fn loss(weights: &[f64], count: usize) -> f64 {
        (0..count).map(|i| (dot(weights, weights) * i as f64).sin()).sum()
    }
    let bytes = |count| {
        let work = move || measure(|| gradient!(at: &[0.5; 4][..], in: |w| loss(w, count))).1.bytes;
        thread::spawn(work).join().unwrap()
    };
    assert_eq!(bytes(20_000), bytes(200_000));
}

#[test]
fn a_training_loop_into_one_gradient_allocates_nothing() {
    #[derive(Differentiable)]
    struct Dense {
        rows: Vec<Vec<f64>>,
        bias: f64,
    }
    #[differentiable]
    fn loss(layer: &Dense, input: &[f64]) -> f64 {
        layer.rows.iter().map(|row| (dot(row, input) + layer.bias).tanh().powi(2)).sum()
    }
    let (mut layer, input) = (Dense { rows: vec![vec![0.01; 50]; 20], bias: 0.1 }, vec![0.5; 50]);
    let (mut by_layer, mut by_input) = (DenseTangentVector::default(), Vec::new());
    let mut step = || {
        let loss =
            value_with_gradient!(at: &layer, &input, into: &mut by_layer, &mut by_input, in: loss);
        by_layer *= -0.001;
        layer.move_by(&by_layer);
        loss
    };
    let first = step();
    let (last, usage) = measure(|| (0..10).fold(first, |_, _| step()));
    assert_eq!(usage, NOTHING);
    assert!(last < first);
}
