//! Cuts a failing program down, for as long as it fails in the same way.

use crate::batch::{Judge, Outcome, Verdict};
use crate::program::Program;
use std::io::Result;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, File, Stmt, parse_quote};

const CANDIDATES_IN_A_BATCH: usize = 8;

pub fn shrink(
    judge: &Judge,
    mut program: Program,
    mut verdict: Verdict,
) -> Result<(Program, Verdict)> {
    let (mut next, mut progressed) = (0, false);
    loop {
        let candidates: Vec<_> =
            (next..).map_while(|cut| program.cut(cut)).take(CANDIDATES_IN_A_BATCH).collect();
        if candidates.is_empty() {
            if !std::mem::take(&mut progressed) {
                return Ok((program, verdict));
            }
            next = 0;
            continue;
        }
        let verdicts = judge.verdicts(&candidates)?;
        match verdicts.iter().position(|other| fails_alike(other, &verdict)) {
            Some(position) => {
                (program, verdict) = (candidates[position].clone(), verdicts[position].clone());
                (next, progressed) = (next + position, true);
                eprintln!("{} statements left", program.statements());
            }
            None => next += candidates.len(),
        }
    }
}

fn fails_alike(a: &Verdict, b: &Verdict) -> bool {
    a.outcome == b.outcome
        && (a.outcome == Outcome::Wrong || a.detail.lines().next() == b.detail.lines().next())
}

impl Program {
    /// The program after the cut with this number, if there are that many.
    fn cut(&self, number: usize) -> Option<Program> {
        let (mut program, mut knife) = (self.clone(), Knife { cut: number, seen: 0 });
        knife.visit_file_mut(&mut program.0);
        (knife.seen > number).then_some(program)
    }
}

/// Numbers the possible cuts, outer ones first, and makes one. Many leave a program that is invalid.
struct Knife {
    cut: usize,
    seen: usize,
}

impl Knife {
    /// Which of the next `count` cuts to make, if any.
    fn among(&mut self, count: usize) -> Option<usize> {
        let position = self.cut.checked_sub(self.seen);
        self.seen += count;
        position.filter(|&position| position < count)
    }

    /// Removes from the end first, so that uses go before declarations.
    fn thin<T>(&mut self, list: &mut Vec<T>) {
        if let Some(position) = self.among(list.len()) {
            list.remove(list.len() - 1 - position);
        }
    }
}

impl VisitMut for Knife {
    fn visit_file_mut(&mut self, file: &mut File) {
        self.thin(&mut file.items);
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.thin(&mut block.stmts);
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let mut parts = parts(expr);
        match self.among(parts.len()) {
            Some(position) => *expr = parts.swap_remove(position),
            None => visit_mut::visit_expr_mut(self, expr),
        }
    }
}

/// The parts of an expression that might stand in for it.
fn parts(expr: &Expr) -> Vec<Expr> {
    let block = |block: &Block| parse_quote!(#block);
    match expr {
        Expr::Binary(binary) => vec![(*binary.left).clone(), (*binary.right).clone()],
        Expr::Unary(unary) => vec![(*unary.expr).clone()],
        Expr::MethodCall(call) => vec![(*call.receiver).clone()],
        Expr::Call(call) => call.args.last().cloned().into_iter().collect(),
        Expr::If(branch) => {
            let otherwise = branch.else_branch.iter().map(|(_, otherwise)| (**otherwise).clone());
            otherwise.chain([block(&branch.then_branch)]).collect()
        }
        Expr::Match(choice) => choice.arms.iter().map(|arm| (*arm.body).clone()).collect(),
        Expr::ForLoop(looping) => vec![block(&looping.body)],
        Expr::While(looping) => vec![block(&looping.body)],
        Expr::Block(inner) => match &inner.block.stmts[..] {
            [Stmt::Expr(value, None)] => vec![value.clone()],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}
