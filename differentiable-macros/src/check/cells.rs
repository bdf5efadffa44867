//! A call whose result needs no derivative can still pass a float on: through a cell or a channel
//! among its operands, or a `&mut` to a value without a shadow. These checks go by the values' types.

use super::Checker;
use super::carriers::{Store, as_call, is_field_path, origin, stores};
use super::exposure::passes_on;
use super::text;
use super::{ACTIVE, Blame, Fault};
use crate::names::code;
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

impl Exposure {
    /// For the arm of a call that is taken only if the callee has no rule.
    pub(super) fn without_rule(self) -> Self {
        Self { marker: None, ..self }
    }
}

impl Checker<'_> {
    /// `through` may put another value in place of the store.
    pub(super) fn cell_judgements(
        &self,
        exposures: &[Exposure],
        through: impl Fn(&Expr) -> TokenStream,
    ) -> Vec<TokenStream> {
        let judgement = |Exposure { store, carriers, question, marker }: &Exposure| {
            let (store, question) = (through(store), quote::format_ident!("{question}"));
            let carried = self.any_floats(carriers);
            let mut answer = code!(self.span => _core.#question());
            // The body of a function that has a rule has had these checks itself.
            if let Some(marker) = marker {
                answer = code!(self.span => #marker.if_found(_core.keeps_floats(), #answer));
            }
            code!(self.span => {
                let _store = #store;
                let _core = rt::probe(rt::probe(_store).core(_store));
                rt::question((#answer, #carried)).judgement()
            })
        };
        exposures.iter().map(judgement).collect()
    }

    pub fn exposures(&self, call: &Expr) -> Vec<Exposure> {
        let Some((name, operands)) = as_call(call) else { return Vec::new() };
        let exposure = |(i, Store { place, is_lent, is_indirect }): (usize, Store)| {
            // A type that may hide a cell is given the benefit of the doubt if nothing reads it back.
            let question = if is_lent && self.leaks.needed.own(place) {
                "holds_floats"
            } else if !is_indirect && self.leaks.shared_with_needed.own(place) {
                if vocabulary::compares(&syntax::name(name)) {
                    "may_keep_compared"
                } else {
                    "may_keep_floats"
                }
            } else {
                "keeps_floats"
            };
            let is_doubtful = question.starts_with("may_") || (is_indirect && is_lent);
            let carriers = self.leaks.carriers_beside(call, &operands, i);
            (!carriers.is_empty()).then(|| Exposure {
                store: place.clone(),
                carriers,
                question,
                marker: is_doubtful.then(|| self.marker_of(call)).flatten(),
            })
        };
        let stores = operands
            .iter()
            .enumerate()
            .flat_map(|(i, it)| stores(it).into_iter().map(move |store| (i, store)));
        let stores = stores.chain(self.receiver_beside_closure(call).map(|store| (0, store)));
        stores.filter(|(_, store)| self.may_be_store(store.place)).filter_map(exposure).collect()
    }

    /// Beside a closure, a mutable receiver cannot be put behind a `&`.
    fn receiver_beside_closure<'e>(&self, call: &'e Expr) -> Option<Store<'e>> {
        let Expr::MethodCall(call) = syntax::ungrouped(call) else { return None };
        let place = &*call.receiver;
        let is_mutable = self.leaks.assignable.own(place) || self.leaks.lending.own(place);
        let has_closure = call.args.iter().any(|it| matches!(it, Expr::Closure(_)));
        (is_field_path(place) && is_mutable && has_closure).then_some(Store {
            place,
            is_lent: true,
            is_indirect: true,
        })
    }

    fn marker_of(&self, call: &Expr) -> Option<TokenStream> {
        match syntax::ungrouped(call) {
            Expr::MethodCall(call) if is_field_path(&call.receiver) => {
                let receiver = call.receiver.to_token_stream();
                let marker = crate::lookup::method_marker(
                    &receiver,
                    &call.method,
                    call.args.len() + 1,
                    false,
                    self.span,
                );
                Some(code!(self.span => (#marker)))
            }
            Expr::Call(syn::ExprCall { func, .. }) => {
                let Expr::Path(path) = syntax::ungrouped(func) else { return None };
                let companion = crate::lookup::companion(path, self.span);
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
            as_call(call).filter(|(name, _)| !vocabulary::cells::leaves_alone(&syntax::name(name)));
        // What `get` or `borrow` gives is not the cell.
        let opens = |part: &Expr| matches!(part, Expr::MethodCall(it) if vocabulary::cells::access(&syntax::name(&it.method), it.args.len()).is_some());
        let operands = operands.into_iter().flat_map(|(_, operands)| operands);
        let places = operands.filter(|it| !syntax::contains(it, opens)).filter_map(origin);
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

    /// For an assignment like `*total.lock().unwrap() += x`.
    fn written_through(&self, assignment: &Expr) -> Option<Exposure> {
        let (left, right) = match assignment {
            Expr::Assign(syn::ExprAssign { left, right, .. })
            | Expr::Binary(syn::ExprBinary { left, right, .. }) => (left, right),
            _ => return None,
        };
        let store = origin(left).filter(|_| syntax::root_name(left).is_none())?.clone();
        let (carriers, question) = (self.leaks.carriers(right), "keeps_floats");
        (self.leaks.shared_with_needed.own(&store) && !carriers.is_empty()).then_some(Exposure {
            store,
            carriers,
            question,
            marker: None,
        })
    }

    /// The check of a call that has no rule's arm. It follows the call, which may settle types.
    pub fn cell_check(&self, call: &Expr) -> TokenStream {
        if let Some(exposure) = self.written_through(call) {
            return self.check_of_cells("=", Blame::of(call), &[exposure]);
        }
        let Some((name, _)) = as_call(call)
            .filter(|(name, _)| *name != "without_derivative" && passes_on(call).is_none())
        else {
            return TokenStream::new();
        };
        let exposures: Vec<_> =
            self.exposures(call).into_iter().chain(self.own_exposures(call)).collect();
        // The callee's own checks would have it track such a cell, but its derivative does not run.
        let excused =
            exposures.iter().filter(|it| it.marker.is_some() && !self.leaks.holders.own(&it.store));
        let tracked = excused.map(|it| self.no_cell_check(&it.store));
        tracked
            .chain([self.check_of_cells(&name.to_string(), Blame::at(name.span()), &exposures)])
            .collect()
    }

    fn check_of_cells(&self, name: &str, blame: Blame, exposures: &[Exposure]) -> TokenStream {
        let fault = Fault {
            wanted: "Constant",
            message: &format!(
                "a derivative would be lost if `{name}` puts a float into a cell or a channel"
            ),
            label: &format!("is given what may hold one, and a value that {ACTIVE}"),
            advice: "keep the value in a local variable, or wrap it in `without_derivative(..)`",
            blame,
        };
        self.check(&fault, &self.cell_judgements(exposures, |store| code!(self.span => &#store)))
    }

    /// The check of an operator that runs without its derivative, and so must not write through an operand.
    pub fn operator_check(&self, expr: &Expr) -> TokenStream {
        let Expr::Binary(binary) = syntax::ungrouped(expr) else { return TokenStream::new() };
        if syntax::is_truth_value(expr) || !self.leaks.mentions_varied(expr) {
            return TokenStream::new();
        }
        let may_lend = |operand: &&Expr| match operand {
            Expr::Reference(borrow) => borrow.mutability.is_some() && is_field_path(&borrow.expr),
            Expr::Call(_) | Expr::Struct(_) => {
                stores(operand).iter().any(|it| it.is_lent && !it.is_indirect)
            }
            Expr::MethodCall(call) => {
                let name: String = syntax::name(&call.method);
                !vocabulary::cells::is_inferred(&name)
                    && !vocabulary::is_float_method(&name)
                    && stores(operand).iter().any(|it| {
                        self.leaks.may_lend.own(it.place) || self.leaks.assignable.own(it.place)
                    })
            }
            _ => is_field_path(operand) && self.leaks.may_lend.own(operand),
        };
        let is_assigning: bool = syntax::is_assigning(binary.op);
        let operands = [&binary.left, &binary.right].map(|it| syntax::ungrouped(it));
        let given = operands.into_iter().skip(usize::from(is_assigning));
        let lending: Vec<TokenStream> = given.filter(may_lend).map(Expr::to_token_stream).collect();
        let cells = (!is_assigning).then(|| self.operator_cell_check(binary));
        self.lending_check(&binary.op, &lending)
            .into_iter()
            .chain(cells.unwrap_or_default())
            .collect()
    }

    /// That none of these operands has a `&mut`.
    pub fn lending_check(&self, op: &impl ToTokens, operands: &[TokenStream]) -> TokenStream {
        let judgement = |operand: &TokenStream| code!(self.span => rt::question((rt::probe(&#operand).may_lend(), rt::unknown::<rt::Yes>())).judgement());
        let fault = Fault {
            wanted: "Constant",
            message: "cannot differentiate an operator that may write through a `&mut` in its operand",
            label: &format!("meets a value that {ACTIVE}"),
            advice: "call an annotated method in its place",
            blame: Blame::of(op),
        };
        self.check(&fault, &operands.iter().map(judgement).collect::<Vec<TokenStream>>())
    }

    /// Nor may it put one operand into a cell of the other.
    fn operator_cell_check(&self, binary: &syn::ExprBinary) -> TokenStream {
        let exposures = |(operand, other): (&Expr, &Expr)| {
            let carriers = self.leaks.carriers(other);
            let calls = syntax::contains(operand, |it| matches!(it, Expr::MethodCall(_)));
            let exposed = stores(operand).into_iter().filter(|store| {
                !calls
                    && !store.is_indirect
                    && !carriers.is_empty()
                    && self.may_be_store(store.place)
            });
            let exposure = |store: Store| Exposure {
                store: store.place.clone(),
                carriers: carriers.clone(),
                question: "keeps_floats",
                marker: None,
            };
            exposed.map(exposure).collect::<Vec<_>>()
        };
        let (left, right) = (&*binary.left, &*binary.right);
        let exposures = [(left, right), (right, left)].map(exposures).into_iter().flatten();
        let name = binary.op.to_token_stream().to_string();
        self.check_of_cells(&name, Blame::of(&binary.op), &exposures.collect::<Vec<_>>())
    }

    /// The check of an expression that writes text, if the function goes on to parse that.
    pub fn text_check(&self, expr: &Expr) -> TokenStream {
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
