//! The two ends of a derivative, where the user's tangents become shadows and shadows tangents.

mod assembly;
mod detach;
mod directions;
mod inputs;
mod lifting;
mod nested;
mod objective;
mod recording;

pub use assembly::*;
pub use detach::*;
pub use directions::*;
pub use inputs::*;
pub use lifting::*;
pub use nested::*;
pub use objective::*;
pub use recording::*;

use crate::engine::{Forward, Reverse};

pub fn reverse() -> Reverse {
    Reverse::new()
}

pub fn forward() -> Forward {
    Forward::new()
}
