//! A panic at any point of a derivative leaks nothing, and does no harm to the next one.

use differentiable::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

thread_local! {
    /// Per thread, because tests run side by side.
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    /// How many more calls of `tick` succeed.
    static FUSE: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Counting;

// SAFETY: `System` does all the work. The provided `realloc` and `alloc_zeroed` go through these two.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size().cast_signed());
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size().cast_signed());
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Unwinds without a message, which the test harness would keep.
fn tick() {
    match FUSE.get().checked_sub(1) {
        Some(left) => FUSE.set(left),
        None => resume_unwind(Box::new(())),
    }
}

/// Lets `derivative` panic at each of its ticks in turn, and runs it to its end after each.
#[track_caller]
fn survives_each_panic<T: PartialEq + Debug>(derivative: impl Fn() -> T) {
    let whole = || {
        FUSE.set(usize::MAX);
        derivative()
    };
    // The thread's spare arenas have their final size after the first runs.
    let (_, _, expected) = (whole(), whole(), whole());
    let (ticks, live) = (usize::MAX - FUSE.get(), LIVE_BYTES.get());
    assert!(ticks > 2);
    for fuse in 0..ticks {
        FUSE.set(fuse);
        assert!(catch_unwind(AssertUnwindSafe(&derivative)).is_err());
        assert_eq!(LIVE_BYTES.get(), live, "memory after a panic at tick {fuse}");
        assert_eq!(whole(), expected, "the derivative after a panic at tick {fuse}");
    }
}

#[differentiable(vjp = cube_vjp)]
fn cube(x: f64) -> f64 {
    x * x * x
}

fn cube_vjp(x: f64) -> (f64, impl Fn(f64) -> f64 + use<>) {
    let slope = Box::new(3.0 * x * x);
    tick();
    (cube(x), move |seed| {
        tick();
        seed * *slope
    })
}

#[differentiable]
fn apply(step: &dyn Fn(f64) -> f64, x: f64) -> f64 {
    tick();
    step(x)
}

/// Ticks on the way forward with heap values alive and closures running, and on the way back.
#[differentiable]
fn program(x: &[f64]) -> f64 {
    let shared = Rc::new(x.to_vec());
    let step = |t: f64| {
        tick();
        (t * shared[0]).sin()
    };
    let mut values = Vec::new();
    for value in x {
        let owned = Box::new(0_u64);
        let hooked = with_adjoint(cube(*value), move |_| {
            std::hint::black_box(&owned);
            tick();
        });
        values.push(Box::new(apply(&step, hooked)));
    }
    let mut state = values.iter().rev().map(|value| step(**value)).collect::<Vec<f64>>();
    checkpoint!(for i in 0..4 {
        tick();
        state[i % 3] = (state[0] * state[1] + state[2]).tanh();
    });
    state.iter().sum()
}

const POINT: &[f64] = &[0.7, -1.3, 0.4];

#[test]
fn a_gradient() {
    check_gradient!(at: POINT, in: program);
    survives_each_panic(|| gradient!(at: POINT, in: program));
}

#[test]
fn a_forward_derivative() {
    survives_each_panic(|| derivative!(at: POINT, along: vec![1.0, 2.0, 3.0], in: program));
}

#[test]
fn a_pullback_that_is_called_again() {
    let pullback = pullback!(at: POINT, in: program);
    assert_eq!(pullback(1.0), gradient!(at: POINT, in: program));
    survives_each_panic(|| pullback(1.0));
}
