//! Finds the line where a NaN or an infinity first enters a derivative.

use core::{cell::Cell, error::Error, fmt};

/// The operation whose derivative was the first to be NaN or infinite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NonFinite {
    /// The file, as the compiler names it.
    pub file: &'static str,
    /// The line, counted from 1.
    pub line: usize,
}

impl fmt::Display for NonFinite {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "a NaN or an infinity enters the derivative at {}:{}",
            self.file, self.line
        )
    }
}

impl Error for NonFinite {}

std::thread_local! {
    static CURRENT: Cell<Option<NonFinite>> = const { Cell::new(None) };
    static FIRST: Cell<Option<NonFinite>> = const { Cell::new(None) };
}

/// Runs `work`, and names the line where a NaN or an infinity first entered one of its derivatives.
///
/// It needs the Cargo feature `find-non-finite`, which makes every derivative slower. Only this
/// thread is watched. In reverse mode "first" is in the order of the way back.
///
/// ```
/// use differentiable::{find_non_finite, prelude::*};
///
/// #[differentiable]
/// fn distance(x: f64, y: f64) -> f64 {
///     let square = x * x + y * y;
///     square.sqrt()
/// }
///
/// assert!(find_non_finite(|| gradient!(at: 3.0, 4.0, in: distance)).is_ok());
/// let found = find_non_finite(|| gradient!(at: 0.0, 0.0, in: distance)).unwrap_err();
/// println!("{found}"); // names the line of `sqrt`
/// ```
///
/// # Errors
///
/// If a tangent or an adjoint was not finite, even one that did not reach the result.
pub fn find_non_finite<T>(work: impl FnOnce() -> T) -> Result<T, NonFinite> {
    let outer = FIRST.take();
    let result = work();
    let first = FIRST.get();
    FIRST.set(outer.or(first));
    first.map_or(Ok(result), Err)
}

/// Says which operation the next tangents or adjoints belong to.
#[inline]
pub fn now_at(file: &'static str, line: usize) {
    CURRENT.set(Some(NonFinite { file, line }));
}

#[cold]
pub(crate) fn report() {
    FIRST.set(FIRST.get().or(CURRENT.get()));
}
