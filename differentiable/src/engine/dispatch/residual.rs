//! The `?` operator, whose traits are not stable. `Option` and `Result` share one shadow, so it
//! passes through unchanged.

use core::convert::Infallible;

#[diagnostic::on_unimplemented(
    message = "cannot differentiate `?` on `{Self}`: only on an `Option` or a `Result`"
)]
pub trait Try {
    type Output;
    type Residual;
    fn branch(self) -> Result<Self::Output, Self::Residual>;
}

impl<T> Try for Option<T> {
    type Output = T;
    type Residual = Option<Infallible>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn branch(self) -> Result<T, Self::Residual> {
        self.ok_or(None)
    }
}

impl<T, E> Try for Result<T, E> {
    type Output = T;
    type Residual = Result<Infallible, E>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn branch(self) -> Result<T, Self::Residual> {
        self.map_err(Err)
    }
}

pub trait FromResidual<Residual> {
    fn from_residual(residual: Residual) -> Self;
}

impl<T> FromResidual<Option<Infallible>> for Option<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_residual(_: Option<Infallible>) -> Self {
        None
    }
}

impl<T, E, F: From<E>> FromResidual<Result<Infallible, E>> for Result<T, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_residual(Err(error): Result<Infallible, E>) -> Self {
        Err(error.into())
    }
}
