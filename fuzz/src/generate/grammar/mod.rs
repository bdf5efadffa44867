//! The language of the programs, as tables of weighted templates.
//!
//! A template is Rust with holes in backticks. `$a` is a new name, or what the hole `a = ..` gave, and
//! `$$` is a dollar sign.
//! Types are capitalised, and name a table of [places] or else only variables.
//!
//! | Hole | Gives |
//! |---|---|
//! | `table` | An expansion of that table |
//! | `fresh table` | One that the program has not had yet |
//! | `any a b c` | One of these words |
//! | `read T`, `write T`, `resize T` | A place of the type `T` that allows this |
//! | `share T`, `borrow T`, `own T` | The same three, and the place stays borrowed |
//! | `of T`, `variable T` | A place, or a variable, that allows what is asked of the whole |
//! | `total`, `absorb` | A float made of the rule's variables; a statement that adds it to an older one |
//!
//! Other holes give no text, and change the scope up to the end of the rule or an `end`.
//!
//! | Hole | Effect |
//! |---|---|
//! | `let T text`, `var T text` | Declares places that are read-only, or mutable |
//! | `alias T text` | Declares a place that allows what its variable does |
//! | `action text` | Declares a statement that may be used while what it mentions is mutable |
//! | `pin text` | The variable may no longer shrink |
//! | `freeze text`, `pure` | The variables in the text, or all, become read-only |
//! | `forget T`, `seal` | Hides the places of a type, or all jumps |
//! | `begin`, `isolate` .. `end` | An inner scope, or an empty one |
//! | `function` .. `end` | An empty scope, whose text becomes an annotated function or impl |
//! | `item` .. `end` | The same without the attribute. Equal items are written once |
//! | `refusable` | The library may refuse the program. Few programs get such a rule, and only one |
//! | `panics` | The program may panic, and is compiled to unwind |

mod borrows;
mod calls;
mod cells;
mod collections;
mod effects;
mod expressions;
mod fields;
mod generics;
mod invariants;
mod iterators;
mod kernels;
mod long_loops;
mod loops;
mod macros;
mod maps;
mod names;
mod observers;
mod odd_syntax;
mod options;
mod patterns;
mod places;
mod sequences;
mod signatures;
mod statements;
mod std_traits;
mod traits;

pub type Rule = (u32, &'static str);

pub struct Table {
    pub name: &'static str,
    pub leaves: &'static [Rule],
    /// The rules that make a program grow.
    pub branches: &'static [Rule],
    /// The chance of a branch in percent, by how deep the table is nested in itself.
    pub branching: &'static [u8],
    /// Whether its declarations and borrows last to the end of the rule that used it.
    pub is_open: bool,
}

const fn table(name: &'static str, leaves: &'static [Rule]) -> Table {
    Table { name, leaves, branches: &[], branching: &[], is_open: false }
}

impl Table {
    const fn branch(self, branching: &'static [u8], branches: &'static [Rule]) -> Table {
        Table { branching, branches, ..self }
    }

    const fn open(self) -> Table {
        Table { is_open: true, ..self }
    }
}

pub fn tables() -> impl Iterator<Item = &'static Table> {
    let topics = [
        places::TABLES,
        expressions::TABLES,
        statements::TABLES,
        loops::TABLES,
        kernels::TABLES,
        borrows::TABLES,
        collections::TABLES,
        iterators::TABLES,
        calls::TABLES,
        generics::TABLES,
        long_loops::TABLES,
        names::TABLES,
        observers::TABLES,
        invariants::TABLES,
        effects::TABLES,
        traits::TABLES,
        std_traits::TABLES,
        signatures::TABLES,
        macros::TABLES,
        sequences::TABLES,
        maps::TABLES,
        options::TABLES,
        cells::TABLES,
        fields::TABLES,
        patterns::TABLES,
        odd_syntax::TABLES,
    ];
    topics.into_iter().flatten()
}

/// A float that depends on all of a place.
pub fn digest(ty: &str, place: &str) -> Option<String> {
    Some(match ty {
        "Float" => place.to_owned(),
        "Vector" | "Array" | "Slice" | "Part" | "Stack" => format!("digest(&{place})"),
        "Grid" => format!("digest_rows(&{place})"),
        "Points" => format!("digest_points(&{place})"),
        "Point" | "Body" | "Shape" => format!("({place}).measure()"),
        "Pair" => format!("({place}).0 * ({place}).1"),
        "Map" => format!("{place}[&0] * {place}.get(&1).copied().unwrap_or(0.3)"),
        "Deque" => format!("{place}.iter().fold(0.5, |s: f64, a| (s + a).sin())"),
        "Ledger" => format!("{place}.values().fold(0.5, |s: f64, a| (s + a).sin())"),
        "Cell" => format!("{place}.get()"),
        "Node" => format!("({{ {place}.borrow().measure() }})"),
        "Maybe" => format!("({place}).unwrap_or(0.3)"),
        _ => return None,
    })
}

/// The second table of a name would never be expanded.
#[test]
fn tables_have_distinct_names() {
    let mut names = std::collections::HashSet::new();
    for table in tables() {
        assert!(names.insert(table.name), "{}", table.name);
    }
}
