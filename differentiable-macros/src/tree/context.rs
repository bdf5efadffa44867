//! What a body is lowered with.

use super::Lending;
use syn::{Ident, Type};

#[derive(Clone)]
pub struct Parameter {
    pub pattern: syn::Pat,
    pub differentiated: bool,
    pub lending: Lending,
    pub is_reference: bool,
    /// Its type, unless that is part of the pattern.
    pub ty: Option<syn::Type>,
    /// The parts of its type that `lending` has taken to hold no `&mut`, without knowing.
    pub unclear_types: Vec<syn::Type>,
}

/// What the surroundings of a body tell about the names in it.
#[derive(Clone, Default)]
pub struct Context {
    /// The type parameters that are floats.
    pub scalars: Vec<String>,
    /// Those that are functions.
    pub functions: Vec<String>,
    /// Those that have a cast of num-traits, each with that function's name.
    pub casts: Vec<(String, &'static str)>,
    /// Each with what is known of it, and `Self`.
    pub scope: crate::source::Scope,
    /// Those that have an operator, each with its trait.
    pub operators: Vec<(String, String)>,
    /// Those, and the floats, that are `From` another.
    pub conversions: Vec<String>,
    /// Those whose `from` is that of a trait of this crate.
    pub converters: Vec<String>,
    /// Whether there are others than floats and functions, of whose shadows nothing is known.
    pub is_generic: bool,
    /// Whether one of those others has `Sum` or `Product`.
    pub has_totals: bool,
    /// The parameters that are iterators.
    pub iterators: Vec<Ident>,
    /// The names in the type that `Self` stands for.
    pub owner: Vec<Ident>,
    /// The names from an enclosing function that the body may use.
    pub surrounding: Vec<Ident>,
    /// Those of them that are known to be no `&mut`.
    pub owned: Vec<Ident>,
    /// Whether the body is that of an operator's closure.
    pub is_operator: bool,
    /// The const parameters.
    pub constants: Vec<String>,
    /// The functions of the same item.
    pub siblings: Vec<String>,
    /// Those of them that a loop may inline.
    pub accessors: Vec<Accessor>,

    /// The annotated macros that the body calls.
    pub macros: crate::expand::Answers,
    /// Whether the derivative gives the last shadow of `self` in place of that of its result.
    pub receiver_in_hand: bool,
}

/// `fn name(&self, numbers..) -> float { formula }`, where the formula has an index and names nothing
/// but the parameters. So it means the same in any other method.
#[derive(Clone)]
pub struct Accessor {
    pub name: String,
    pub parameters: Vec<(Ident, Type)>,
    pub result: Type,
    pub formula: syn::Expr,
}
