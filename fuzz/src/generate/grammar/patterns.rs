//! Bindings that are hard to find the way to: in nested alternatives, after `..`, and in guards.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("with_pattern", &[
        (2, "if let (Some(Shape::Disc($a) | Shape::Frame { depth: $a, .. }), $b) = (Some(`shape`), `float`) { `let Float $a, $b``block` `absorb` }"),
        (2, "let mut $o = Some(`shape`); if let Some(Shape::Disc($a) | Shape::Frame { corner: Point { x: $a, .. }, .. }) = &mut $o { \
             `begin``var Float *$a``block``end` } `write Float` += $o.unwrap().measure();"),
        // The guard is tried for each alternative in turn.
        (2, "match (`pair`, `bit`) { (($a, _) | (_, $a), 0 | 1) if `begin``let Float $a`$a < `captured``end` => { `write Float` += $a * `float`; } _ => {} }"),
        (1, "let ((Some($a), _) | (_, $a)) = (`maybe`, `float`); `let Float $a``absorb`"),
        (1, "for ((Some(mut $a), _) | (_, mut $a)) in [(`maybe`, `float`), (None, `float`)] { `var Float $a``assignment` `write Float` += $a; }"),
        (2, "let ($a, .., mut $b, $c) = (`float`, 1, `float`, `float`, `float`); `let Float $a, $c``var Float $b``statement` `absorb`"),
        (1, "let mut $u = `pair`; { let (.., $a) = &mut $u; `begin``var Float *$a``block``end` } `let Pair $u``absorb`"),
        (1, "(.., `write Float`) = (`float`, 1, `float`);"),
        (2, "let [$a, mut $r @ ..] = `array`; `let Float $a``var Part $r``statement` `absorb`"),
        (2, "let mut $v = `array`; { let [$r @ .., $a] = &mut $v; `begin``var Float *$a``var Part *$r``block``end` } `let Array $v``absorb`"),
        (1, "let [_, $r @ ..] = [`vector`, `vector`]; `let Slice $r[0]``absorb`"),
        (3, "match `maybe` { Some($a) if let Some($b) = `begin``seal``let Float $a``maybe``end` && $b > `literal` => { `write Float` += $a * $b; } \
             Some($a) => { `write Float` *= $a; } None => {} }"),
        (3, "match `pair` { ($a, _) | (_, $a) if { `begin``closed``let Float $a``assignment` `condition``end` } => { `write Float` += $a; } _ => {} }"),
    ]),
];
