//! A loop that updates the same place again and again, as in `force[i] += term`, cannot be vectorised.
//! So in forward mode its [updates](super::updates) wait in a backlog, and run a block at a time in a
//! loop of their own. `runtime/backlog.rs` has the other half, and the conditions on types.

use super::frame::Frame;
use super::invariance::{self, Key};
use super::updates::Update;
use super::{Emitter, Operand, Use, code, forward};
use crate::ir::{Expr, Path, Var};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Ident, Lifetime};

/// A loop's backlog while the loop is emitted.
pub(super) struct Backlog {
    name: Ident,
    /// A variable that has the type of the loop's operations, and their number.
    pub cost: Ident,
    operations: usize,
    updates: Vec<*const Expr>,
    gates: Vec<Ident>,
    piles: Vec<(Option<Content>, Ident)>,
    /// The updates for one `row` of the piles, and what comes before the first.
    row: Ident,
    catch_up: TokenStream,
    prologue: TokenStream,
}

/// What a pile holds, if another update may want the same.
#[derive(PartialEq)]
enum Content {
    Value(Var),
    Shadow(Var),
    Index(Key),
}

impl Emitter<'_> {
    /// Gives the current loop a backlog, if its `body` may gain from one.
    pub(super) fn plan_backlog(&mut self, body: &Expr) -> Option<()> {
        let straight = self.straight(body)?;
        let updates = self.waiting_updates(&straight)?;
        let backlog = Backlog {
            name: self.name("backlog"),
            cost: self.name("cost"),
            operations: straight.operations,
            updates: updates.iter().map(|it| std::ptr::from_ref(it.assignment)).collect(),
            gates: Vec::new(),
            piles: Vec::new(),
            row: self.name("row"),
            catch_up: TokenStream::new(),
            prologue: TokenStream::new(),
        };
        self.frame().backlog = Some(backlog);
        self.frame().operations = Some(Vec::new());
        Some(())
    }

    /// Emits `assignment` with `work`, and also for the backlog if it is one of its updates.
    pub(super) fn now_or_later(
        &mut self,
        assignment: &Expr,
        work: impl Fn(&mut Self) -> Operand,
    ) -> Operand {
        let has_it = |backlog: &Backlog| backlog.updates.contains(&std::ptr::from_ref(assignment));
        let waits = self.frame().backlog.as_ref().is_some_and(has_it);
        let Some(update) = Update::of(assignment).filter(|_| waits) else { return work(self) };
        let term = self.operator_operand(update.term, Use::Value, Some(update.place));
        self.given.insert(update.term, term.clone());
        let (now, done) = self.nested(&work);
        if let Some(mut backlog) = self.frame().backlog.take() {
            let (later, fetch) = self.nested(|this| this.set_aside(&update, &term, &mut backlog));
            let name = &backlog.name;
            forward!(self, if !#name.applies() { #now } else { #later });
            self.catch_up(&mut backlog, &fetch, work);
            self.frame().backlog = Some(backlog);
        }
        self.given.clear();
        done
    }

    /// Puts an update's term and indices on piles. Returns the code that fetches them into the
    /// operands that are then [given](Self::given).
    fn set_aside(&mut self, update: &Update, term: &Operand, backlog: &mut Backlog) -> TokenStream {
        let (gate, place, value) = (self.name("gate"), &update.place.source, term.value());
        let Backlog { name, row, .. } = &*backlog;
        forward!(self,
            if false { rt::SHUT.enter(); rt::same(#gate, rt::probe_term(&#place, &#value).if_lasting()); }
            rt::Gate::pass(#gate);
            let #row = #name.row();
        );
        backlog.gates.push(gate);
        let variable = update.term.path().filter(|path| *path == Path::whole(path.root));
        let fixed =
            variable.map(|it| it.root).filter(|it| !self.program.variables[it.0].assignable);
        let (fetched, its_value, its_shadow) = self.temporary();
        let mut fetch = self.pile(backlog, fixed.map(Content::Value), &value, &its_value, true);
        if let Some(shadow) = term.slot.map(|slot| self.numbered("s", slot.number)) {
            fetch.extend(self.pile(backlog, fixed.map(Content::Shadow), shadow, &its_shadow, true));
        }
        self.given.insert(update.term, Operand { slot: term.slot.and(fetched.slot), ..fetched });
        for index in update.indices() {
            let (name, moves) = (self.name("index"), self.step_of(index) != Some(0));
            let content = invariance::key(index).map(Content::Index);
            fetch.extend(self.pile(backlog, content, &index.source, &name, moves));
            self.given.insert(index, Operand::constant(name.into_token_stream(), index.span));
        }
        fetch
    }

    /// Puts `value` on a pile, unless one has that `content`. Returns the code that gives it to
    /// `name`. Only a value that `varies` needs more than the first row.
    fn pile(
        &mut self,
        backlog: &mut Backlog,
        content: Option<Content>,
        value: impl ToTokens,
        name: &Ident,
        varies: bool,
    ) -> TokenStream {
        let row =
            if varies { backlog.row.to_token_stream() } else { code!(self.span => rt::Row::FIRST) };
        let known = backlog.piles.iter().find(|(held, _)| content.is_some() && *held == content);
        let pile = known.map(|(_, pile)| pile.clone()).unwrap_or_else(|| {
            let pile = self.name("pile");
            forward!(self, #pile.put(#row, #value););
            backlog.piles.push((content, pile.clone()));
            pile
        });
        code!(self.span => let mut #name = #pile.get(#row);)
    }

    /// Emits an update into the loop over the rows, where its place moves as it does in the current one.
    /// That loop has frames of its own, whose way back is never needed.
    fn catch_up(
        &mut self,
        backlog: &mut Backlog,
        fetch: &TokenStream,
        work: impl Fn(&mut Self) -> Operand,
    ) {
        let (uses, mut rows) = (self.uses.clone(), Frame::default());
        rows.iteration = self.iteration().map(|facts| facts.for_copy(&backlog.row));
        rows.is_serial = (true, true);
        self.frames.extend([Frame::default(), rows]);
        let (update, _) = self.nested(work);
        let [rows, around] = [(); 2].map(|()| self.frames.pop().unwrap_or_default());
        let declarations = rows.declarations();
        backlog.catch_up.extend(code!(self.span => { #fetch #declarations #update }));
        backlog.prologue.extend(around.declarations());
        backlog.prologue.extend(rows.iteration.map(|facts| facts.prologue));
        self.uses = uses;
    }

    /// What ends an iteration of the current loop, if that has a backlog.
    pub(super) fn end_row(&mut self) -> Option<TokenStream> {
        let Backlog { name, cost, operations, .. } = self.frame().backlog.as_ref()?;
        let (name, cost, operations) = (name.clone(), cost.clone(), *operations);
        let operations = self.cost(operations);
        Some(code!(self.span => if false { rt::tie(#cost, &#operations); } #name.end_iteration();))
    }

    /// The loop of `iteration`, which ends with a jump to `exit`. So may what comes `first`.
    pub(super) fn in_blocks(
        &self,
        Backlog { name, cost, gates, piles, row, catch_up, prologue, .. }: &Backlog,
        exit: &Lifetime,
        first: &TokenStream,
        iteration: &TokenStream,
    ) -> TokenStream {
        let piles: Vec<_> = piles.iter().map(|(_, pile)| pile).collect();
        let kinds = piles.iter().map(|it| code!(self.span => rt::type_of(&#it)));
        let list = (gates.iter().map(Ident::to_token_stream).chain(kinds))
            .fold(code!(self.span => ()), |rest, first| code!(self.span => (#first, #rest)));
        code!(self.span => {
            #(let #gates = rt::default();)*
            #(let mut #piles = rt::Pile::empty();)*
            let mut #name = rt::Backlog::new(tape, #cost, #list);
            let mut goes_on = false;
            #exit: { #first goes_on = true; }
            while goes_on {
                #exit: { while #name.has_room() #iteration }
                goes_on = !#name.has_room();
                #prologue
                for #row in #name.take_rows() { #catch_up }
            }
        })
    }
}
