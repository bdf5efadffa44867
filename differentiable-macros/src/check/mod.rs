//! The code by which rustc confirms that no derivative is lost, above all in code that has none.

mod carriers;
mod cells;
mod cut_off;
mod errors;
mod exposure;
mod frozen;
mod handover;
mod judgement;
mod namesakes;
mod predicates;
mod text;
mod watch;

pub use carriers::Leaks;
pub use exposure::Setting;
pub use handover::{Handover, has_handovers};
pub use judgement::{Blame, Demand, Fault};

use crate::analysis::Program;
use crate::names::code;
use crate::tree::{Expr, Refusal, Vars};
use crate::{syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use syn::Ident;

const ACTIVE: &str = "depends on a differentiated parameter";
pub const EFFECT: &str =
    "cannot differentiate a change or a jump inside a guard, a predicate or a macro's arguments";
pub const EFFECT_ADVICE: &str = "move it to a statement of its own";
const PLAIN_ADVICE: &str = "add `#[differentiable]` to it. If it is another crate's, call it through \
    `#[differentiable(vjp = rule)] fn wrapper(x: f64) -> f64`, with `fn rule(x: f64) -> (f64, impl Fn(f64) -> f64)`. \
    If its arguments are meant as constants, wrap them in `without_derivative(..)`";
const COUNT_ADVICE: &str = "an integer from a plain function could be a float's bits. If this is one, add \
    `#[differentiable]` to that function";

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// It may reach the result.
    Value,
    /// It picks a branch or an index, or goes into a variable that is not useful.
    Observed,
    Discarded,
}

/// Each of its checks gives statements that do nothing, and compile only if all is well.
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub program: &'a Program,
    pub leaks: &'a Leaks,
    pub demand: &'a Demand,
    /// The expression that errors are blamed on.
    pub span: Span,
}

impl Checker<'_> {
    /// That the shadows of these `kinds` are those of constants.
    pub fn constant_check(
        &self,
        kinds: &[TokenStream],
        Refusal { message, advice }: &Refusal,
        blame: Blame,
    ) -> TokenStream {
        let judgements: Vec<TokenStream> =
            kinds.iter().map(|kind| code!(self.span => rt::question(#kind).judgement())).collect();
        self.check(
            &Fault { wanted: "Constant", message, label: ACTIVE, advice, blame },
            &judgements,
        )
    }

    /// A change through a parameter would go unseen if its type hid a `&mut`.
    pub fn hidden_borrow_check(&self, ty: &syn::Type) -> TokenStream {
        let (name, argument) = syntax::type_head(ty).unwrap_or_default();
        let rest: &str = if argument.is_some() { ", .." } else { "" };
        let fault = Fault {
            wanted: "Explicit",
            message: &format!("`{name}` hides a lifetime here: write `{name}<'_{rest}>`"),
            label: "may hold a `&mut`",
            advice: "a derivative follows the changes through a parameter only if its type shows that it borrows",
            blame: Blame::of(ty),
        };
        self.check(&fault, &[code!(self.span => rt::question(rt::unknown::<(fn(*const #ty), *const #ty)>()).lends_nothing())])
    }

    /// A plain `Index` could compute with its `key`, the value of `index`.
    pub fn key_check(&self, index: &syn::Expr, key: &impl quote::ToTokens) -> TokenStream {
        if self.leaks.carriers(index).is_empty() {
            return TokenStream::new();
        }
        let fault = Fault {
            wanted: "Constant",
            message: "cannot differentiate an index that holds a float",
            label: ACTIVE,
            advice: "wrap it in `without_derivative(..)` if it only picks an element, or call an annotated method",
            blame: Blame::of(index),
        };
        let flag: TokenStream = code!(self.span => rt::probe(&#key).is_float_key());
        self.check(
            &fault,
            &[code!(self.span => rt::question((#flag, rt::unknown::<rt::Yes>())).judgement())],
        )
    }

    /// An observer may count, or keep indices. It changes the `passed` variables only if they are a `&mut`.
    pub fn observer_check(&self, observer: &Expr, passed: &Vars) -> TokenStream {
        let changed: Vars = observer.facts.effects.changes.iter().map(|path| path.root).collect();
        let active =
            changed.difference(passed).filter(|&&var| self.program.activity.is_active(var));
        let judgements: Vec<TokenStream> =
            active.map(|var| self.float_free(&self.program.variables[var.0].name)).collect();
        let (label, blame) =
            ("changes a variable that has a derivative", Blame::of(&observer.source));
        self.check(
            &Fault { wanted: "Pure", message: EFFECT, label, advice: EFFECT_ADVICE, blame },
            &judgements,
        )
    }

    /// One copy of a variable that a checkpoint only reads serves all stretches, so no cell in it may change.
    pub fn unchanging_check(&self, name: &Ident) -> TokenStream {
        let fault = Fault {
            wanted: "Unchanging",
            message: &format!(
                "`checkpoint!` cannot replay a change to a cell or a lock in `{name}`"
            ),
            label: "may change it",
            advice: "keep that state in a `let mut` variable",
            blame: Blame::at(self.span),
        };
        let core: TokenStream = code!(self.span => rt::probe(rt::probe(&#name).core(&#name)));
        self.check(&fault, &[code!(self.span => rt::question((#core.has_cell(), rt::unknown::<rt::Yes>())).judgement())])
    }

    /// The shadow of the `value` of a plain `call` of `name`, given the `judge` of its operands.
    pub fn plain_result(&self, name: &Ident, call: &syn::Expr, usage: Use) -> TokenStream {
        let (text, stores) = (
            syntax::name(name),
            if usage == Use::Discarded {
                Vec::new()
            } else {
                self.exposures(call).into_iter().map(cells::Exposure::without_rule).collect()
            },
        );
        let usage: TokenStream = match usage {
            Use::Value => code!(self.span => rt::Used),
            Use::Observed => code!(self.span => rt::Observed),
            Use::Discarded => code!(self.span => rt::Discarded),
        };
        let mut judgements: Vec<TokenStream> = vec![code!(self.span => _result.judgement())];
        judgements.extend(
            self.cell_judgements(&stores, |store| code!(self.span => _judge.beside(&#store))),
        );
        judgements.extend(self.kept_error_judgements(call));
        let advice: String = if vocabulary::foreign::starts_parallel_iteration(&text) {
            vocabulary::foreign::PARALLEL_ADVICE.to_owned()
        } else if text == "to_f32" || text == "to_f64" {
            format!("{COUNT_ADVICE}. Otherwise {PLAIN_ADVICE}")
        } else {
            PLAIN_ADVICE.to_owned() + &vocabulary::foreign::release_advice()
        };
        let fault = Fault {
            wanted: "Constant",
            message: &format!("`{text}` has no derivative"),
            label: &format!("is given a value that {ACTIVE}"),
            advice: &advice,
            blame: Blame::at(name.span()),
        };
        let check: TokenStream = self.check(&fault, &judgements);
        code!(self.span => { let _result = _judge.result(tape, &_value, #usage); #check _result.shadow() })
    }
}
