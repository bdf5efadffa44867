//! The small language that a function body is lowered to.
//!
//! It is a tree with resolved variables and labels. Each node keeps the syntax that it came from,
//! because whatever no derivative touches is emitted as the user wrote it.

mod context;
mod facts;
mod form;
mod known;
mod lending;

pub use context::{Accessor, Context, Parameter};
pub use facts::{Effects, Facts, Path, Pending, PendingUse};
pub use form::{Form, Operator};
pub use known::Known;
pub use lending::{lending, unclear_types};

use proc_macro2::{Span, TokenStream};
use std::collections::BTreeSet;
use syn::{Ident, Member, Type};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub usize);
pub type Vars = BTreeSet<Var>;

/// What a jump goes to: a loop, a labelled block, or the end of a function. It has a variable of its
/// own, which stands for the value that the jumps carry.
pub type Label = Var;

pub struct Variable {
    pub name: Ident,
    /// Declared `mut`, or without a value.
    pub assignable: bool,
    pub deferred: bool,
    /// Known to be a reference itself.
    pub reference: bool,
    pub lending: Lending,
    /// Holds a closure or a function, which needs a derivative only if it meets an active value.
    pub callable: bool,
    /// It is such a variable, and is given to a method as a predicate.
    pub is_predicate: bool,
    /// See [`Facts::writes_cells`].
    pub writes_cells: bool,
    /// See [`Facts::pending`].
    pub pending: Pending,
    pub kind: TypeKind,
    pub known: Known,
    /// Assigned to, or borrowed mutably.
    pub changed: bool,
    /// Needs a lasting address: it may be borrowed mutably, by a closure, or again and again.
    pub pinned: bool,
    /// Its parts that `=` writes to, and those that a closure without `move` names.
    pub assigned: BTreeSet<Path>,
    pub captured: BTreeSet<Path>,
    /// How many of its uses may move it, and how many only borrow it.
    pub moves: usize,
    pub borrows: usize,
    pub closure_depth: usize,
    pub loop_depth: usize,
}

/// What the declaration of a variable shows of its type.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum TypeKind {
    #[default]
    Unknown,
    /// An integer or a float, and so no range.
    Number,
    /// A type parameter with a bound like `Fn`.
    Function,
    /// Likely none of std's types, so that its methods' names mean nothing.
    UserDefined,
}

/// Whether a value may give mutable access to something else.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Lending {
    #[default]
    No,
    /// It may be a `&mut`.
    Itself,
    /// Its parts may be.
    Parts,
}

impl Lending {
    /// That of a `&mut` to such a value.
    pub fn borrowed(self) -> Self {
        if self == Self::No { Self::Itself } else { Self::Parts }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(pub usize);

pub struct Expr {
    pub id: Id,
    pub kind: Kind,
    pub source: syn::Expr,
    pub span: Span,
    pub facts: Facts,
    pub known: Known,
}

pub enum Kind {
    /// A literal, or a path to an item.
    Constant,
    Place(Place),
    Borrow {
        mutable: bool,
        place: Box<Expr>,
    },
    /// `a op b`, or with no `right`, `-a`.
    Operator {
        op: Operator,
        left: Box<Expr>,
        right: Option<Box<Expr>>,
        form: Form,
    },
    /// `place = value`, or with an operator `place op= value`.
    Assign {
        place: Box<Expr>,
        op: Option<syn::BinOp>,
        value: Box<Expr>,
    },
    Cast {
        value: Box<Expr>,
        to: Type,
    },
    /// An operation whose result is constant. With a `refusal`, its operands must be constant too.
    Opaque {
        operands: Vec<Expr>,
        form: Form,
        refusal: Option<Refusal>,
    },
    /// An operation whose result has the shadow of its operand.
    Transparent {
        value: Box<Expr>,
        form: Form,
    },
    /// Code that is kept as it is and may only read: a guard, a predicate, `println!`.
    Observer {
        encodes: bool,
        /// The variables that it changes only if they are a `&mut`, and a callee wants them as one.
        passed: Vars,
        /// For a predicate: its own, and the method that it is given to.
        parameters: Vars,
        method: Option<Ident>,
    },
    Build {
        shape: Shape,
        operands: Vec<Expr>,
        form: Form,
    },
    Call(Call),
    Closure(Box<Closure>),
    Checkpoint(Box<Checkpoint>),
    Parallel(Box<Parallel>),
    /// A free function that is named but not called.
    Function(syn::ExprPath),
    Block {
        label: Option<Label>,
        statements: Vec<Statement>,
        tail: Option<Box<Expr>>,
        unsafety: bool,
        /// The variables that it seems to use, though one of its imports may have that name.
        hidden: Vars,
    },
    If {
        conditions: Vec<Condition>,
        then: Box<Expr>,
        otherwise: Option<Box<Expr>>,
    },
    Match {
        scrutinee: Box<Expr>,
        arms: Vec<Arm>,
    },
    /// Draws one item from each source for each iteration. With no source it is `loop`.
    Loop {
        label: Label,
        sources: Vec<Source>,
        body: Box<Expr>,
        /// The vector of a fused `collect`, if each iteration adds one item to it.
        gathers: Option<Var>,
        origin: LoopOrigin,
    },
    Break {
        label: Label,
        value: Option<Box<Expr>>,
    },
    Continue {
        label: Label,
    },
    Unsupported(&'static str),
}

/// What a loop was written as.
#[derive(Clone, Copy, PartialEq)]
pub enum LoopOrigin {
    Loop,
    /// A fused `fold`, whose sources are evaluated before the `let` of its start.
    Fold,
    /// Any other fused consumer of an iterator.
    Consumer,
}

#[derive(Clone)]
pub struct Refusal {
    pub message: String,
    pub advice: &'static str,
}

impl Refusal {
    pub const CONSTANT_ADVICE: &str =
        "wrap the value in `without_derivative(..)` to treat it as a constant";
    pub const MACRO_ADVICE: &str =
        "write out what it does, or give it a variable made with `without_derivative(..)`";

    pub fn of_operator(op: syn::BinOp) -> Self {
        let message: String = format!("the operator `{}` has no derivative", quote::quote!(#op));
        Self { message, advice: Self::CONSTANT_ADVICE }
    }
}

pub struct Place {
    pub root: Root,
    pub steps: Vec<Step>,
}

pub enum Root {
    Variable(Var),
    Value(Box<Expr>),
}

pub enum Step {
    Field(Member),
    Index(Box<Expr>),
    Deref,
}

impl Step {
    pub fn leading_fields(steps: &[Self]) -> Vec<Member> {
        let field = |step: &Self| if let Self::Field(it) = step { Some(it.clone()) } else { None };
        steps.iter().map_while(field).collect()
    }
}

impl Place {
    pub fn indices(&self) -> Vec<&Expr> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Index(index) = step { Some(&**index) } else { None })
            .collect()
    }

    pub fn path(&self) -> Option<Path> {
        let Root::Variable(root) = self.root else { return None };
        let parts = self.steps.iter().filter_map(|step| match step {
            Step::Field(member) => Some(Some(crate::syntax::member_name(member))),
            Step::Index(_) => Some(None),
            Step::Deref => None,
        });
        let derefs = self.steps.iter().rev().take_while(|step| matches!(step, Step::Deref)).count();
        Some(Path { root, parts: parts.collect(), derefs })
    }
}

impl Expr {
    pub fn place(&self) -> Option<&Place> {
        if let Kind::Place(place) = &self.kind { Some(place) } else { None }
    }

    pub fn path(&self) -> Option<Path> {
        self.place()?.path()
    }

    /// Whether its value comes from the end of a block, an arm or a jump.
    pub fn branches(&self) -> bool {
        matches!(
            self.kind,
            Kind::Block { .. } | Kind::If { .. } | Kind::Match { .. } | Kind::Loop { .. }
        )
    }

    pub fn may_make_vector(&self) -> bool {
        matches!(
            self.kind,
            Kind::Call(_) | Kind::Block { .. } | Kind::Checkpoint(_) | Kind::Parallel(_)
        )
    }
}

pub enum Shape {
    Tuple,
    Array,
    /// `[value; n]`
    Repeat,
    /// `Some(value)` or `Ok(value)`
    Present,
    /// `Err(error)`
    Failed,
    /// `Cow::Borrowed(value)` or `Cow::Owned(value)`, with the name of its rule.
    Cow(&'static str),
    /// A struct or a variant. One more operand than names is that of `..base`.
    Fields {
        variant: String,
        names: Vec<String>,
    },
}

pub struct Call {
    pub callee: Callee,
    /// With the receiver or the function value, if there is one, first.
    pub operands: Vec<Expr>,
    /// The variables that the call may change.
    pub changes: Vars,
}

impl Call {
    /// The receiver and the name, if those and the number of operands fit a method of a float.
    pub fn as_float_method(&self) -> Option<(&Expr, String)> {
        let Callee::Method { name, turbofish: None, .. } = &self.callee else { return None };
        let name: String = crate::syntax::name(name);
        let arity: usize = if name == "powi" { 2 } else { crate::vocabulary::float_arity(&name)? };
        Some((self.operands.first().filter(|_| self.operands.len() == arity)?, name))
    }

    pub fn name(&self) -> Option<&Ident> {
        match &self.callee {
            Callee::Method { name, .. } => Some(name),
            Callee::Free(path) | Callee::Associated { path, .. } => {
                path.path.segments.last().map(|last| &last.ident)
            }
            Callee::Builtin(_) | Callee::Operator(_) | Callee::Value => None,
        }
    }
}

pub enum Callee {
    Method {
        name: Ident,
        turbofish: Option<syn::AngleBracketedGenericArguments>,
        receiver: Access,
        /// The path by a trait of num-traits that it is called by, where another bound may have that name too.
        path: Option<Box<syn::ExprPath>>,
    },
    Free(syn::ExprPath),
    /// `Type::function`. If `certain`, it is known to have a rule.
    Associated {
        path: syn::ExprPath,
        certain: bool,
    },
    /// A rule of the runtime, for something that is not a call in the user's code.
    Builtin(syn::ExprPath),
    /// `gradient!` or a relative.
    Operator(Box<NestedOperator>),
    Value,
}

pub struct NestedOperator {
    pub request: crate::syntax::request::Request,
    /// The variables that its closure uses, but not as operands.
    pub out_of_reach: Vars,
    /// The variables that its closure may change.
    pub changes: Vars,
}

/// What a method may do with its receiver, besides sharing it.
#[derive(Clone, Copy)]
pub struct Access {
    pub moves: bool,
    pub lends: bool,
    /// The receiver is mutable, whether or not this call may make use of that.
    pub mutable: bool,
    /// It is an element that is borrowed mutably beforehand, so the method has to take `&mut self`.
    pub must_lend: bool,
}

pub struct Closure {
    pub syntax: syn::ExprClosure,
    pub function: Function,
    pub captures: Vars,
    /// Without `move`: the captures, each with the fields that follow it in one of its uses.
    pub places: Vec<(Var, Vec<Member>)>,
    /// The type of its shadow, if that is known. It then captures nothing that the original does not.
    pub signature: Option<TokenStream>,
    /// Whether it gives an adaptor or a closure. That has another type in the derivative, so the
    /// closure cannot keep its plain body too.
    pub has_one_body: bool,
    /// The `&` or `&mut` before it, if it is an argument.
    pub borrow: Option<TokenStream>,
    /// The variable that it initialises.
    pub holder: Option<Var>,
}

pub struct Checkpoint {
    /// The marked code, as forward mode runs it.
    pub recorded: Expr,
    pub saved: Vec<Saved>,
    /// A function of the saved variables that runs some iterations, and gives their value with the
    /// variables that change. It is lowered once their activity is known.
    pub parameters: Vec<Parameter>,
    pub replay: syn::Expr,
    pub context: Context,
}

/// A variable that a checkpoint keeps copies of.
pub struct Saved {
    pub var: Var,
    pub name: Ident,
    pub how: Saving,
    pub borrow: Expr,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Saving {
    Read,
    Changed,
    /// It is a `&mut`, and what it points at changes.
    ChangedBehind,
}

/// A chain of rayon's, as a sequential one that runs on each piece of its items.
pub struct Parallel {
    pub sources: Vec<ParallelSource>,
    /// Variables for the fields that its closures read.
    pub borrows: Vec<Statement>,
    /// The variables that its closures read.
    pub captures: Vec<Var>,
    /// Takes a piece of each source, and then a shadow of its own for each capture.
    pub piece: Function,
    /// The runtime's name for the way in which the pieces' results are put together.
    pub join: Ident,
}

/// One of the parallel iterators that a chain draws from in lockstep.
pub struct ParallelSource {
    /// The sequential iterator over the same items, if the form suggests one.
    pub iterator: Expr,
    pub written: syn::Expr,
    pub form: SourceForm,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SourceForm {
    /// `(a..b).into_par_iter()`
    Range,
    /// `par_iter()` or a relative.
    Method,
    /// A collection that is given to `zip`.
    Collection,
    /// Any other parallel iterator, which must be a constant.
    Unknown,
}

/// The body of a function or a closure.
pub struct Function {
    pub parameters: Vec<Pattern>,
    /// The types in its parameters that are taken to hold no `&mut`, if rustc agrees.
    pub unclear_types: Vec<Type>,
    pub exit: Label,
    pub body: Expr,
    pub result: Option<Type>,
}

#[expect(clippy::large_enum_variant, reason = "most statements are of the large kinds")]
pub enum Statement {
    Let {
        pattern: Pattern,
        ty: Option<Type>,
        value: Option<Expr>,
        otherwise: Option<Expr>,
        source: syn::Local,
    },
    Expr(Expr),
    Item(TokenStream),
}

pub enum Condition {
    Test(Expr),
    Let(Box<Pattern>, Expr),
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Guard>,
    pub body: Expr,
}

pub struct Guard {
    pub test: Expr,
    /// The variables that an `if let` declares.
    pub binds: Vars,
}

pub struct Source {
    pub item: Var,
    pub iterable: Expr,
    /// By how much the item changes from one iteration to the next, if it is a counter.
    pub step: Option<i8>,
    /// The first of the methods on it that have been fused, which holds only if that is `Iterator`'s.
    pub method: Option<Ident>,
}

pub struct Pattern {
    pub syntax: syn::Pat,
    pub bindings: Vec<Binding>,
}

/// A variable of a pattern, and the way to it from the value that is matched.
pub struct Binding {
    pub var: Var,
    pub route: Vec<Turn>,
    pub mode: BindingMode,
}

impl Binding {
    /// Whether it takes the value as it is.
    pub fn is_whole(&self) -> bool {
        self.route.is_empty() && self.mode == BindingMode::Default
    }
}

#[derive(Clone)]
pub enum Turn {
    Deref,
    Field { variant: String, name: String },
    Front(usize),
    Back(usize),
    Rest { front: usize, back: usize },
    Unsupported(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum BindingMode {
    Default,
    Ref,
    RefMut,
}
