//! Peak memory, as the allocator sees it.

use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

/// The result, and the most bytes that the call held at once.
pub fn with_peak<T: Send>(call: impl FnOnce() -> T + Send) -> (T, usize) {
    let measured = || {
        let before = ALLOCATOR.current_usage();
        ALLOCATOR.reset_peak_usage();
        (call(), ALLOCATOR.peak_usage() - before)
    };
    // A new thread has no working memory left from an earlier derivative.
    std::thread::scope(|scope| scope.spawn(measured).join().expect("no panic"))
}
