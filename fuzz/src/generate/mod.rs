//! Writes a random program that is well typed, satisfies the borrow checker and ends.

mod expand;
mod grammar;
mod scope;

use crate::program::{MAY_BE_REFUSED, Program};
use expand::Expander;
use std::ops::Range;

/// The size of a program, in names, keywords and numbers.
const WORDS: Range<usize> = 70..190;
/// One program in this many is in `f32`, and one has a rule that the library may refuse.
const RARITY: u8 = 5;

/// The same seed gives the same program, until the grammar changes.
pub fn program(seed: u64) -> Program {
    let source = source(&mut Expander::new(seed));
    Program::parse(&source).unwrap_or_else(|error| panic!("seed {seed}: {error} in {source}"))
}

/// An annotated item that parses, and most likely means nothing.
pub fn odd_item(seed: u64) -> String {
    let mut expander = Expander::new(seed);
    let mut attempts = std::iter::repeat_with(|| expander.source("odd_item")).flatten();
    attempts.find(|item| syn::parse_file(&item.text).is_ok()).expect("the attempts never end").text
}

fn source(expander: &mut Expander) -> String {
    let [is_single, is_refusable] = [(); 2].map(|()| expander.random.u8(0..RARITY) == 0);
    expander.allows_refusal = is_refusable;
    let mut attempts = std::iter::repeat_with(|| expander.source("program")).flatten();
    let source = attempts.find(|source| {
        WORDS.contains(&source.size) && source.text.contains(MAY_BE_REFUSED) == is_refusable
    });
    let source: String = without_unused_labels(source.expect("the attempts never end").text);
    if is_single { source.replace("f64", "f32") } else { source }
}

/// A label alone can change the shape of the generated code.
fn without_unused_labels(mut source: String) -> String {
    let labels: Vec<_> =
        source.split('\'').skip(1).map(|rest| scope::root(rest).to_owned()).collect();
    for label in &labels {
        if labels.iter().filter(|other| *other == label).count() == 1 {
            source = source.replace(&format!("'{label}:"), "");
        }
    }
    source
}

#[test]
fn every_rule_can_be_expanded() {
    let mut unused: std::collections::BTreeSet<_> = grammar::tables()
        .flat_map(|table| table.leaves.iter().chain(table.branches))
        .map(|(_, template)| *template)
        .collect();
    let refusable: Vec<_> =
        unused.iter().copied().filter(|it| it.contains("`refusable`")).collect();
    for seed in 0..20_000 {
        if unused.is_empty() {
            break;
        }
        let mut expander = Expander::new(seed);
        expander.tastes.extend(unused.iter().map(|template| (*template, 64)));
        // Half of the seeds spend the program's one refusable rule as soon as they can.
        if seed % 2 == 0 {
            expander.tastes.extend(refusable.iter().map(|template| (*template, 64)));
        }
        expander.source("program");
        expander.source("odd_item");
        unused.retain(|template| !expander.used.contains(template));
    }
    assert!(unused.is_empty(), "{unused:#?}");
}
