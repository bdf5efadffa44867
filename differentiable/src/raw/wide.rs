//! Runs long loops with AVX2, where the processor has it and the build does not assume it.
//!
//! A derivative does several times its function's arithmetic on the same data, so it gains the most
//! from wider vectors. Results do not change, because nothing is fused or reordered.

/// A shorter loop does not pay for the call.
const LEAST_TRIPS: usize = 32;

/// Whether such code is compiled a second time.
const HAS_COPIES: bool = cfg!(all(
    feature = "std",
    target_arch = "x86_64",
    target_feature = "sse2",
    not(any(target_feature = "avx2", miri))
));

/// Runs `work`, whose loops have about this many `trips`. Only what is inlined gets the wider vectors.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn widely<R>(trips: usize, work: impl FnOnce() -> R) -> R {
    if const { HAS_COPIES } && trips >= LEAST_TRIPS && has_avx2() {
        // A new tuple is put in memory only here. Otherwise `work` would be, also for a short loop.
        // SAFETY: the processor has AVX2.
        unsafe { with_avx2((work, trips)) }
    } else {
        work()
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn has_avx2() -> bool {
    core::cfg_select! {
        all(feature = "std", target_arch = "x86_64") => std::is_x86_feature_detected!("avx2"),
        _ => false,
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
unsafe fn with_avx2<R>((work, _): (impl FnOnce() -> R, usize)) -> R {
    work()
}
