//! `HashMap` and `BTreeMap`. Their keys are constants, and must be `Hash`.

mod building;
mod entry;
mod iteration;
mod methods;
pub(super) mod table;

pub mod prelude {
    pub use super::entry::{BTreeEntry as _, BTreeOccupied as _, BTreeVacant as _};
    pub use super::methods::{BTreeMapOfAny as _, BTreeMapRules as _};
    #[cfg(feature = "std")]
    pub use super::{
        entry::{HashEntry as _, HashOccupied as _, HashVacant as _},
        methods::{HashMapOfAny as _, HashMapRules as _},
    };
}
