//! The optimisations, each of which can be switched off.
//!
//! A debug build runs none, and a release build all. The variable `DIFFERENTIABLE_PASSES` chooses others,
//! for tests and measurements: `all`, `none`, a name, or a number with a bit for each. Commas join
//! these, and `-name` takes one away.

use proc_macro2::Span;

const VARIABLE: &str = "DIFFERENTIABLE_PASSES";

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Inline,
    Recycle,
    Hoist,
    Recompute,
    Ascend,
    Carry,
    Count,
    Idle,
    Guards,
    Refresh,
    Widen,
    Unroll,
}

/// In the order in which they run.
const ALL: [(Pass, &str); 12] = [
    (Pass::Unroll, "unroll"),
    (Pass::Inline, "inline"),
    (Pass::Recycle, "recycle"),
    (Pass::Hoist, "hoist"),
    (Pass::Recompute, "recompute"),
    (Pass::Ascend, "ascend"),
    (Pass::Carry, "carry"),
    (Pass::Count, "count"),
    (Pass::Idle, "idle"),
    (Pass::Guards, "guards"),
    (Pass::Refresh, "refresh"),
    (Pass::Widen, "widen"),
];

/// A bit for each pass.
#[derive(Clone, Copy, PartialEq)]
pub struct Passes(u32);

impl Passes {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    /// Cargo builds a macro with debug assertions just if it builds the program with them.
    pub fn chosen() -> syn::Result<Self> {
        match std::env::var(VARIABLE) {
            Ok(list) => Self::named(&list),
            Err(_) => Ok(if cfg!(debug_assertions) { Self::NONE } else { Self::ALL }),
        }
    }

    pub fn named(list: &str) -> syn::Result<Self> {
        list.split(',').try_fold(Self::NONE, |Self(chosen), word| {
            let name: &str = word.trim_start_matches('-');
            let Self(named) = match (name, ALL.iter().find(|(_, known)| *known == name)) {
                ("all", _) => Self::ALL,
                ("none", _) => Self::NONE,
                (_, Some((pass, _))) => Self(1 << *pass as u32),
                _ if let Ok(bits) = name.parse() => Self(bits),
                _ => {
                    return Err(syn::Error::new(
                        Span::call_site(),
                        format!("`{VARIABLE}` names `{name}`, which is no pass"),
                    ));
                }
            };
            Ok(Self(if name == word { chosen | named } else { chosen & !named }))
        })
    }

    pub fn has(self, pass: Pass) -> bool {
        self.0 & 1 << pass as u32 != 0
    }

    pub fn without(self, pass: Pass) -> Self {
        Self(self.0 & !(1 << pass as u32))
    }

    pub fn each(self) -> impl Iterator<Item = Pass> {
        ALL.into_iter().map(|(pass, _)| pass).filter(move |pass| self.has(*pass))
    }
}
