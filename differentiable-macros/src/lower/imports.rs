//! A `use` hides the variables around its block, if what it imports is a value. Only rustc knows that.

use super::Lowerer;
use crate::tree::{Var, Vars};
use syn::{Ident, Stmt, UseTree};

impl Lowerer {
    /// The variables before number `first_own` that `block` mentions, and that its imports may hide.
    pub(super) fn hidden_by_imports(
        &self,
        block: &syn::Block,
        first_own: usize,
        mentions: &Vars,
    ) -> Vars {
        let trees = block.stmts.iter().filter_map(|statement| match statement {
            Stmt::Item(syn::Item::Use(import)) => Some(&import.tree),
            _ => None,
        });
        let trees: Vec<&UseTree> = trees.collect();
        let outer = mentions.iter().filter(|var| var.0 < first_own);
        let is_hidden =
            |var: &&Var| trees.iter().any(|it| may_import(it, &self.variables[var.0].name));
        outer.filter(is_hidden).copied().collect()
    }
}

fn may_import(tree: &UseTree, name: &Ident) -> bool {
    match tree {
        UseTree::Path(path) => may_import(&path.tree, name),
        UseTree::Name(it) => it.ident == *name,
        UseTree::Rename(it) => it.rename == *name,
        UseTree::Glob(_) => name != "self",
        UseTree::Group(group) => group.items.iter().any(|tree| may_import(tree, name)),
    }
}
