//! A call whose result needs no derivative can still pass a float on: through a cell or a channel
//! among its operands, or a `&mut` to a value without a shadow. These checks go by the values' types.

use super::carriers::{as_call, is_field_path, origin};
use super::text;
use super::{ACTIVE, Blame, Fault};
use crate::emit::{Emitter, code};
use crate::{lower, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Expr;

/// A place among a call's operands in which the callee might leave a float, and where that would be from.
pub struct Exposure {
    store: Expr,
    carriers: Vec<Expr>,
    /// The runtime's question about the type of the store.
    question: &'static str,
    /// The marker of the callee's rule, if that would clear a type that only may hide a cell.
    marker: Option<TokenStream>,
}

impl Emitter<'_> {
    /// `through` may put another value in place of the store.
    pub(super) fn cell_verdicts(
        &self,
        exposures: &[Exposure],
        through: impl Fn(&Expr) -> TokenStream,
    ) -> Vec<TokenStream> {
        let verdict = |Exposure { store, carriers, question, marker }: &Exposure| {
            let (store, question) = (through(store), quote::format_ident!("{question}"));
            let carried = self.any_floats(carriers);
            let mut answer = code!(self.span => core.#question());
            // The body of a function that has a rule has had these checks itself.
            if let Some(marker) = marker {
                answer = code!(self.span => #marker.if_found(core.keeps_floats(), #answer));
            }
            code!(self.span => {
                let store = #store;
                let core = rt::probe(rt::probe(store).core(store));
                rt::question((#answer, #carried)).verdict()
            })
        };
        exposures.iter().map(verdict).collect()
    }

    pub(in crate::emit) fn exposures(&self, call: &Expr) -> Vec<Exposure> {
        let Some((_, operands)) = as_call(call) else { return Vec::new() };
        let exposure = |(i, operand): (usize, &&Expr)| {
            let store = origin(operand).filter(|place| self.may_be_store(place))?;
            let is_lent = matches!(syntax::ungrouped(operand), Expr::Reference(it) if it.mutability.is_some());
            // A type that may hide a cell is given the benefit of the doubt if nothing reads it back.
            let question = match (
                is_lent && self.leaks.needed.own(store),
                self.leaks.shared_with_needed.own(store),
            ) {
                (true, _) => "holds_floats",
                (false, true) => "may_keep_floats",
                (false, false) => "keeps_floats",
            };
            let carriers = self.leaks.carriers_beside(&operands, i);
            (!carriers.is_empty()).then(|| Exposure {
                store: store.clone(),
                carriers,
                question,
                marker: self.marker_of(call).filter(|_| question == "may_keep_floats"),
            })
        };
        operands.iter().enumerate().filter_map(exposure).collect()
    }

    fn marker_of(&self, call: &Expr) -> Option<TokenStream> {
        match syntax::ungrouped(call) {
            Expr::MethodCall(call) if is_field_path(&call.receiver) => {
                let receiver = call.receiver.to_token_stream();
                let marker =
                    self.method_marker(&receiver, &call.method, call.args.len() + 1, false);
                Some(code!(self.span => (#marker)))
            }
            Expr::Call(syn::ExprCall { func, .. }) => {
                let Expr::Path(path) = syntax::ungrouped(func) else { return None };
                let companion = crate::emit::companion(path, self.span);
                let is_variable =
                    self.program.variables.iter().any(|it| path.path.is_ident(&it.name));
                (lower::qualifier(path).is_none() && !is_variable)
                    .then(|| code!(self.span => #companion.__marker()))
            }
            _ => None,
        }
    }

    fn may_be_store(&self, place: &Expr) -> bool {
        // A reference to a `static mut` is an error of its own.
        let is_static = |name: &syn::Ident| {
            !self.program.has_unsafe && !syntax::name(name).contains(char::is_lowercase)
        };
        self.leaks.stores.own(place) || syntax::root_name(place).is_some_and(is_static)
    }

    /// A plain function could also put a value's floats into a cell of that same value.
    fn own_exposures(&self, call: &Expr) -> Vec<Exposure> {
        let operands =
            as_call(call).filter(|(name, _)| !vocabulary::only_reads(&syntax::name(name)));
        let places = operands.into_iter().flat_map(|(_, operands)| operands).filter_map(origin);
        let leaks = &self.leaks;
        let exposed = places
            .filter(|it| leaks.stores.own(it) && leaks.varied.own(it) && leaks.needed.own(it));
        exposed
            .map(|it| Exposure {
                store: it.clone(),
                carriers: vec![it.clone()],
                question: "keeps_floats",
                marker: None,
            })
            .collect()
    }

    /// The check of a call that has no rule's arm. It follows the call, which may settle types.
    pub(in crate::emit) fn cell_check(&self, call: &Expr) -> TokenStream {
        let Some((name, _)) = as_call(call).filter(|(name, _)| *name != "without_derivative")
        else {
            return TokenStream::new();
        };
        let exposures: Vec<_> =
            self.exposures(call).into_iter().chain(self.own_exposures(call)).collect();
        let fault = Fault {
            wanted: "Constant",
            message: &format!(
                "a derivative would be lost if `{name}` puts a float into a cell or a channel"
            ),
            label: &format!("is given what may hold one, and a value that {ACTIVE}"),
            advice: "keep the value in a local variable, or wrap it in `without_derivative(..)`",
            blame: Blame::at(name.span()),
        };
        self.check(&fault, &self.cell_verdicts(&exposures, |store| code!(self.span => &#store)))
    }

    /// The check of an expression that writes text, if the function goes on to parse that.
    pub(in crate::emit) fn text_check(&self, expr: &Expr) -> TokenStream {
        let Some(line) = self.leaks.texts.line_that_parses(expr) else { return TokenStream::new() };
        let carriers = text::written(expr).into_iter().flat_map(|it| self.leaks.carriers(&it));
        let fault = Fault {
            wanted: "Constant",
            message: &format!("text has no derivative, and this text is parsed on line {line}"),
            label: &format!("writes a value that {ACTIVE}"),
            advice: "use the value itself, or write `without_derivative(value)`",
            blame: Blame::of(expr),
        };
        self.check(&fault, &carriers.map(|it| self.float_free(&it)).collect::<Vec<_>>())
    }
}
