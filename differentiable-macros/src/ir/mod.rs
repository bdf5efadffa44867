//! The derivative as a list of instructions, each of which is about one call of the runtime.
//!
//! Values are the user's own [`Code`], which no stage looks into. Shadows, adjoints and records have
//! [`Name`]s. The way back may use any name of the way forward: `record` works out how to keep it.

mod call;
mod looping;
mod name;
mod op;
mod parts;
mod place;
mod print;
mod verify;
mod visit;

pub use call::*;
pub use looping::*;
pub use name::{Name, Namer};
pub use op::*;
pub use place::*;
pub use verify::verify;
pub use visit::*;

use proc_macro2::{Span, TokenStream};

/// Rust that has no derivative of its own.
pub type Code = TokenStream;
pub type Block = Vec<Statement>;

pub struct Statement {
    /// The user's code that errors are blamed on.
    pub span: Span,
    pub op: Op,
    /// Whether it may jump out of its block. Differentiation finds that out.
    pub jumps: bool,
}

impl Op {
    pub fn at(self, span: Span) -> Statement {
        Statement { span, op: self, jumps: false }
    }
}

/// The body of a function or a closure.
pub struct Function {
    pub span: Span,
    /// The shadows of its parameters.
    pub parameters: Vec<Name>,
    pub forward: Block,
    pub value: Name,
    /// The shadow of its result, whose adjoint is the seed of the way back.
    pub shadow: Name,
    /// What the pullback captures.
    pub records: Vec<Name>,
    pub reverse: Block,
    /// Whether it has calls, and whether it has fields or indices.
    pub calls: bool,
    pub has_parts: bool,
    pub tuning: Tuning,
}

/// What the passes decide about a function as a whole.
#[derive(Clone, Copy, Default)]
pub struct Tuning {
    /// Its way forward gains from a second copy with wider vectors.
    pub widens: bool,
}

/// Where the value of a statement goes.
#[derive(Clone)]
pub enum Sink {
    Dropped,
    /// `let pattern = ..`
    Let(Code),
    /// The same, but its temporaries last to the end of the block.
    Kept(Code),
    /// It is the value of its block.
    Tail,
    Break(Name),
}
