//! A user's `macro_rules!`, which the transform expands itself. `$$$e` is a metavariable with a new name.
//!
//! The twin converts no float in a rule that repeats or pastes an operator, so such a rule has none.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("macro_float", &[
        // The macro's variable has the name of one in its argument.
        (3, "`function`macro_rules! $m { ($$$e:expr, $$$d:expr) => {{ let $a = $$$e; `let Float $a``formula` * $$$d + $a }}; }`end`\
             ({ let $a = `float`; `let Float $a``seal`$m!(`float`, $a - `float`) })"),
        (2, "`function`macro_rules! $m { ($$x:expr; $$c:expr) => { $$c }; \
             ($$x:expr; $$c:expr, $$($$rest:expr),+) => {{ let $a = $$x; $$c + $a * $m!($a.sin(); $$($$rest),+) }}; }`end`\
             ({ let ($a, $b) = `pair`; $m!($a - $b; $b, $a, $b * $a) })"),
        // The macro means the function, and its caller the variable.
        (1, "`function`fn $f(a: f64) -> f64 { `let Float a``formula` }`end``function`macro_rules! $m { ($$e:expr) => { $f($$e) }; }`end`\
             ({ let $f = `float`; $m!($f) })"),
        (1, "`t = newtype``function`macro_rules! $m { ($$($$f:ident)*) => {$$(fn $$f(self) -> Self { let a = self.0; Self(a.$$f() * self.1, a) })*}; }`end`\
             `function`impl $t { $m!(sin cos); }`end`$t(`float`, `start`).sin().cos().0"),
    ]),
    table("with_macro", &[
        // An argument is a place, which is evaluated at each use.
        (4, "`a = borrow Float``b = share Float`macro_rules! $m { ($$$e:expr, $$$d:expr) => {{ `let Float $$$d``var Float $$$e``block` }}; } $m!($a, $b);"),
        // What the macro mentions is shadowed before it is used.
        (4, "let mut $a = `float`; { `begin``var Float $a`macro_rules! $m { ($$$e:expr) => { `assignment` $a *= $$$e; `statement` }; }`end` \
             let $a = `float`; $m!($a); `write Float` += $a; } `let Float $a``absorb`"),
        (3, "let $a = `float`; macro_rules! $m { ($$$n:ident = $$$e:expr) => { let $a = `float`; let mut $$$n = $a * $$$e; }; } \
             $m!($b = $a + `float`); `let Float $a``var Float $b``statement` `absorb`"),
        (1, "let (mut $a, $b) = `pair`; macro_rules! $m { ($$($$$o:tt $$$e:expr);*) => {$$(let $b = $a.sin(); $a $$$o $$$e + $b;)*}; } \
             $m!(*= $b; -= $a * $b); `let Float $a``absorb`"),
        // The macro's label has the name of the one that its argument jumps to.
        (3, "'$l: for $i in 0..3_usize { `forget NearJump``let Index $i`macro_rules! $m { ($$$j:expr) => { '$l: for _ in 0..2 { \
             `assignment` if `condition` { $$$j; } if `condition` { break '$l; } `assignment` } }; } $m!(`any break continue` '$l); `assignment` }"),
        (2, "macro_rules! $m { ($$$c:expr) => { if $$$c { `jump` } }; } $m!(`condition`); `assignment` $m!(`condition`);"),
    ]),
];
