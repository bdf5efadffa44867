//! `HashMap` and `BTreeMap`. Their keys are constants, and must be `Hash`.

pub(super) mod iteration;
pub(super) mod methods;
pub(super) mod table;
