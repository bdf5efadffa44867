//! `Option` and `Result`. An error is a constant.
//!
//! The rules that take one by value accept any shadow, as it may be a constant of a type that has none.

mod borrowed;
pub(super) mod outline;
mod owned;
pub(super) mod shadow;

pub mod prelude {
    pub use super::borrowed::{
        BorrowedOption as _, BorrowedResult as _, OptionCopies as _, ResultCopies as _,
    };
    pub use super::outline::{Outline as _, OutlineRules as _};
    pub use super::owned::{
        BoolRules as _, OptionOfOption as _, OptionOfPair as _, OptionOfResult as _,
        OptionRules as _, ResultOfOption as _, ResultOfResult as _, ResultRules as _,
    };
}
