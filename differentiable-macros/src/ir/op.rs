//! The instructions. Each lists the names that it defines, and then its operands.

use super::parts::{Part, Piece};
use super::{
    Block, Call, Checkpoint, Closure, Code, Course, Hoist, Iteration, Loop, Name, Parallel,
    ReverseLoop, Sink, Site, Step, Transfer,
};
use crate::tree::Operator;
use syn::Ident;

macro_rules! ops {
    ($($(#[$doc:meta])* $op:ident ($($output:ident: $defined:ty),*) { $($field:ident: $type:ty),* })*) => {
        pub enum Op {
            $($(#[$doc])* $op { $($output: $defined,)* $($field: $type,)* },)*
        }

        impl Op {
            pub fn mnemonic(&self) -> &'static str {
                match self { $(Self::$op { .. } => stringify!($op),)* }
            }

            pub(super) fn visit_outputs<'a>(&'a self, visit: &mut dyn FnMut(Piece<'a>)) {
                match self { $(Self::$op { $($output,)* .. } => { $($output.pieces(visit);)* })* }
            }

            pub(super) fn visit_operands<'a>(&'a self, visit: &mut dyn FnMut(Piece<'a>)) {
                match self { $(Self::$op { $($field,)* .. } => { $($field.pieces(visit);)* })* }
            }
        }
    };
}

ops! {
    // The user's code, and control.

    /// Statements without a derivative.
    Plain() { code: Code }
    /// Code that does nothing, and compiles only if the types are as they seem.
    Confirm() { code: Code }
    Value() { code: Code, sink: Sink }
    LetElse() { pattern: Code, value: Code, otherwise: Block }
    Block() { label: Option<Name>, is_unsafe: bool, sink: Sink, body: Block }
    /// A block that ends the temporaries of one operand, and gives its value and its shadow. The value
    /// keeps its name, unless it goes to the user's `variable`.
    Scope(shadow: Option<Name>) { value: Code, variable: Option<Code>, ty: Option<Code>, body: Block }
    If() { test: Code, then: Block, otherwise: Option<Block> }
    Match() { value: Code, arms: Vec<(Code, Block)> }
    Loop() { it: Box<Loop> }

    // The way forward. A `record` holds what the instruction's reverse needs.

    /// The shadow of a constant.
    Zero(shadow: Name) { ty: Option<Code> }
    /// A variable whose type is inferred from later code.
    Witness(witness: Name) {}
    Walk(place: Name) { from: Site, steps: Vec<Step>, course: Course, hoist: Option<Hoist> }
    Transfer(shadow: Name, record: Name) { how: Transfer, from: Site }
    /// Gives the value of a branch its shadow.
    Deliver() { to: Name, from: Name }
    Write(record: Name) { to: Site, shadow: Name, is_addition: bool }
    /// The write of a compound assignment, whose read has made this `record`.
    Update() { to: Site, shadow: Name, record: Name, is_addition: bool }
    Pin(address: Name, record: Name) { shadow: Name }
    /// Gives up the cells of a vector that is about to be dropped.
    Release(record: Name) { shadow: super::Shadow }
    Operator(value: Name, shadow: Name, record: Name) { op: Operator, operands: [Operand; 2], written: Written, hints: Hints }
    Cast(shadow: Name, record: Name) { value: Code, operand: Code, from: Name }
    Build(shadow: Name, record: Name) { shape: Shape, value: Code, parts: Vec<Name> }
    /// A capitalised name in a pattern may be a constant's, and then has no derivative.
    UnlessConstant(shadow: Name, record: Name) { variable: Ident, from: Name }
    /// An error that has no floats is a constant like any other.
    ClearError(shadow: Name, record: Name) { variable: Ident, from: Name }
    Call(value: Name, shadow: Name, record: Name) { it: Box<Call> }
    Closure(value: Name) { it: Box<Closure> }
    Checkpoint(value: Name, shadow: Name, record: Name) { it: Box<Checkpoint> }
    Parallel(value: Name, shadow: Name, record: Name) { it: Box<Parallel> }
    /// Defines names by code that has no reverse.
    Define(names: Vec<Name>) { code: Code }
    /// The source of the shadows of an iterator's items.
    Stream(stream: Name) { iterator: Name, shadow: Name }
    /// What the way back needs about all items of a source.
    Plan(plan: Name) { stream: Name, iterator: Name, source: Site, keep: bool }
    /// Makes room in the vector of a fused `collect`.
    Reserve() { vector: Ident, shadow: Option<Name> }
    /// Draws an item, or runs `ended` and leaves the loop.
    Draw(item: Option<(Name, Name)>) { variable: Ident, iterator: Name, stream: Option<(Name, Name)>, ended: Block }

    /// Begins to count the cells that a loop makes.
    Generation(young: Name) {}
    /// Frees those in forward mode, but for what the `roots` hold. Then the loop clears the flags of the
    /// addresses that it has `seen`.
    Collect() { young: Name, roots: Vec<super::Shadow>, seen: Vec<Name> }

    // Facts for the passes, which make no code.

    /// A variable whose type says whether some conditions on types hold.
    Prove(proof: Name) { earlier: Vec<Name>, conditions: Vec<Code> }
    /// The next instructions change something outside the iteration.
    Effect() {}
    /// The same, unless the next call of `min` or `max` gives `previous`, its operand number `position`.
    Extreme() { record: Name, previous: Code, position: usize }

    // Variables that change, and the keeping of records.

    Declare(variable: Name) { initial: Initial }
    Store() { variable: Name, value: Stored }
    /// Sets the flag that the rest of its block has been reached.
    Reach() { flag: Name }
    Pack(pack: Name) { records: Vec<Name> }
    Unpack(records: Vec<Name>) { pack: Name, is_slot: bool }

    // The way back. A missing adjoint is that of a constant, or is on the tape.

    When() { flag: Name, then: Block, otherwise: Block }
    Unwind() { it: Box<ReverseLoop> }
    /// Runs in a function of its own, and gives those of its names that are used later.
    Outlined(results: Vec<Name>) { body: Block }
    Seed(adjoint: Name) {}
    Same(adjoint: Name) { seed: Name }
    Reflow() { record: Name, root: Option<Name>, seed: Name }
    Take(adjoint: Name) { record: Name, root: Option<Name>, is_update: bool }
    Unpin() { record: Name, to: Name }
    Clear() { record: Name }
    Pull() { record: Name, seed: Name, to: [Option<Name>; 2] }
    /// Once the records are laid out, a `Pull` only gives its two `terms`, and a first `Reflow` its adjoint.
    Pulled(terms: [Option<Name>; 2]) { record: Name, seed: Name }
    Reflowed(adjoint: Name) { record: Name, seed: Name }
    Accumulate() { to: Name, term: Name }
    /// Runs a pullback that gives a tuple.
    Run(adjoints: Vec<Name>) { record: Name, seed: Name, is_list: bool }
    /// Runs a pullback that gives one adjoint, and adds that.
    Add() { record: Name, seed: Name, to: Name }
    Split(parts: Vec<Name>) { shape: Shape, record: Name, seed: Name }
    GiveBack() { plan: Name, step: Name, seed: Name }
    /// The reverse of a draw whose item the loop has not used.
    Abandon() { plan: Name, last: Name }
    Source() { plan: Name, to: Option<Name> }

    // What the passes put in.

    /// Tests that the indices of a place are those that its motion promises.
    ConfirmCourse() { course: Name, place: Name, motion: super::Motion, proof: Option<Name> }
    /// Notes the lens of a place. `own` is what the iteration still has to keep.
    HoistAccess(own: Name) { place: Name, hoist: Hoist }
    HoistTransfer(own: Name) { record: Name, hoist: Hoist }
    RecallAccess(record: Name) { hoisted: Name, own: Name, same_as: Option<Name> }
    RecallTransfer(record: Name) { hoisted: Name, own: Name }
    /// Keeps the values from a hoisted place on.
    Column() { column: Name, place: Name, hoist: Hoist, keep: bool }
    /// Takes the record of an operator apart.
    Operands(pullback: Name, left: Name, right: Name) { record: Name }
    /// Keeps an operand only if the types do not bear out its formula, which may be `typed` here already.
    SaveUnlessKnown(saved: Name) { operand: Name, typed: Option<Formula> }
    Recompute(record: Name) { pullback: Name, operands: [Formula; 2] }
    /// Reverses a read into `carry`, and not into the cell.
    Carry() { hoisted: Name, own: Name, root: Option<Name>, carry: Name, seed: Name }
    Flush() { hoisted: Name, iteration: Iteration, root: Option<Name>, carry: Name }
    Tie() { witness: Name, record: Name }
    /// Whether the `empty` records have no size, and the `additions` are those of floats.
    MayAscend(ascends: Name) { empty: Vec<Name>, additions: Vec<Name> }
    /// Moves the adjoint of a fused `collect` from its `end` to an iteration, or to the start.
    Seek() { gathered: Name, end: Name, run: Name, to_start: bool }
    Count(number: Name) {}
    Renumber() { number: Name }
    /// Sets `changed` if a call of `min` or `max` has found a new extreme.
    NoteExtreme() { changed: Name, record: Name, value: Name, previous: Code, position: usize }
    Refresh() { variable: Ident, shadow: Name }
}

/// The user's own expression for an operator, on its operands' variables.
pub enum Written {
    /// The signature settles the type of an operand.
    Unneeded,
    /// It never runs, and keeps rustc's inference of literals as it was.
    ForInference(Code),
    /// The operands are known to be floats, so it gives the value.
    OnFloats(Code),
}

/// An operand of an operator: a variable, a temporary or a constant.
#[derive(Clone)]
pub struct Operand {
    pub value: Code,
    pub shadow: Option<Name>,
    /// Whether its shadow stands for one value, which never changes.
    pub fixed: bool,
    /// Whether it is known to be a reference to a float.
    pub is_reference: bool,
    pub constancy: Constancy,
}

#[derive(Clone, Default)]
pub enum Constancy {
    #[default]
    Unknown,
    /// It is the same in each iteration, if the proof holds.
    Invariant(Option<Name>),
    /// It is this literal or `const`, which the way back can simply name again.
    Named(Code),
}

/// What makes an operator's guards against NaN cheaper. See the runtime's `Hints`.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Hints {
    pub known: bool,
    pub reciprocal: bool,
    pub serial_forward: bool,
    pub serial_back: bool,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Shape {
    Tuple,
    Array,
    /// `[value; n]`
    Repeat,
    /// `Some(value)` or `Ok(value)`
    Present,
}

/// The first value of a variable.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Initial {
    /// It is assigned once on every path.
    Deferred,
    False,
    Zero,
    None,
    EmptySlot,
    HoistedAccess,
    HoistedTransfer,
    Course,
}

pub enum Stored {
    True,
    Zero,
    Copy(Name),
    Some(Name),
    /// A tuple, which may go into a slot.
    Pack {
        records: Vec<Name>,
        is_slot: bool,
    },
    /// An invariant operand with its proof, in a slot.
    Invariant {
        operand: Name,
        proof: Option<Name>,
    },
    /// The same, taken before its operator moves it.
    Leaf {
        op: Operator,
        operands: [Code; 2],
        position: usize,
        proof: Option<Name>,
    },
}

/// How the way back gets an operand.
#[derive(Clone)]
pub enum Formula {
    Unused,
    Recorded(Name),
    /// In a slot that all iterations share.
    Invariant(Name),
    Named {
        pullback: Name,
        constant: Code,
    },
    /// The current element of the column in this slot, or of this plan's.
    Column(Name),
    Item(Name),
    /// The result of the call that has this pullback.
    Result(Name),
    Operation(Operator, Box<[Formula; 2]>),
    /// The formula if the types bear it out, and otherwise what was saved.
    OrSaved(Box<Formula>, Name),
}
