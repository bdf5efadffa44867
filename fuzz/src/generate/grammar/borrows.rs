//! References: taken, chosen, returned, split and kept.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("float_ref", &[
        (6, "(&`share Float`)"),
        (1, "(&DATA[3])"),
        (1, "`slice`.last().unwrap()"),
        (1, "`slice`.iter().max_by(|$a, $b| $a.total_cmp($b)).unwrap()"),
    ]).branch(&[45], &[
        (2, "(if `condition` { `float_ref` } else { `float_ref` })"),
        (1, "larger(`float_ref`, `float_ref`)"),
    ]).open(),
    table("float_mut", &[
        (8, "(&mut `borrow Float`)"),
        (3, "`borrow Body`.mass_mut()"),
        (4, "`in_container`"),
        (2, "`in_maybe`"),
        (1, "`slice_mut`.last_mut().unwrap()"),
    ]).branch(&[35], &[
        (2, "(if `condition` { `float_mut` } else { `float_mut` })"),
        (1, "`s = borrow Long`(if `read Index` > 1 { &mut $s[0] } else { &mut $s[2] })"),
        (1, "larger_mut(`float_mut`, `float_mut`)"),
    ]).open(),
    table("slice", &[
        (8, "(&`share Sequence`[..])"),
        (3, "(&`share Long`[1..])"),
        (1, "(&`share Long`[..2])"),
        (1, "(&`share Long`[`read Index` % 3..])"),
        (6, "`share Body`.trail()"),
        (1, "`share Long`.split_at(1).1"),
        (1, "`share Long`.`shared``piece`"),
    ]).branch(&[20], &[
        (1, "(if `condition` { `slice` } else { `slice` })"),
        (1, "second_half(`slice`)"),
    ]).open(),
    table("slice_mut", &[
        (8, "(&mut `borrow Sequence`[..])"),
        (3, "(&mut `borrow Long`[1..])"),
        (1, "(&mut `borrow Long`[..=1])"),
        (6, "`borrow Body`.trail_mut()"),
        (2, "`borrow Long`.`mutable``piece`"),
    ]).branch(&[15], &[(1, "(if `condition` { `slice_mut` } else { `slice_mut` })")]).open(),
    table("through_reference", &[
        (2, "(*`float_ref`)"),
        (2, "(`float_ref` * `float`)"),
        (1, "(`float_ref` - `float_ref`)"),
        (1, "`float_ref`.sin()"),
        (2, "`slice`[0]"),
    ]),
    table("with_reference", &[
        (3, "let $r = `float_ref`; `let Float *$r``block`"),
        (5, "let $r = `float_mut`; `var Float *$r``block`"),
        (2, "*`float_mut` *= 0.5;"),
        (2, "`a = float`*`float_mut` += $a;"),
        (3, "let $r = `slice`; `let Part *$r``block`"),
        (4, "let $r = `slice_mut`; `var Part *$r``block`"),
        (2, "let $r = &mut `own Vector`; `var Vector *$r``block`"),
        (4, "let $r = &mut `own Body`; `var Body *$r``block`"),
        (2, "let $r = if `condition` { &mut `own Vector` } else { &mut `own Vector` }; `var Vector *$r``block`"),
        (5, "let ($a, $b) = `borrow Long`.split_at_mut(1 + `bit`); `var Part *$a, *$b``block`"),
        (2, "let ($a, $b) = `borrow Long`.split_first_mut().unwrap(); `var Float *$a``var Part *$b``block`"),
        (2, "if let [$a, $m @ .., $b] = &mut `borrow Long`[..] { `var Part *$m``var Float *$a, *$b``block` }"),
        (1, "if let [$a, .., $b] = `slice` { `let Float *$a, *$b``block` }"),
        (4, "let Body { mass: $a, trail: $v, .. } = &mut `own Body`; `var Float *$a``var Vector *$v``block`"),
        (4, "let ($a, $b) = `borrow Grid`.split_at_mut(1); `var Slice $a[0], $b[0]``block`"),
        (1, "let $u = (`float_mut`, `float_ref`); `let Float *$u.1``var Float *$u.0``block`"),
        // References that come to point elsewhere.
        (2, "let mut $r = `float_ref`; let $o = `float_ref`; `let Float *$r``action $r = $o;``other_loop`"),
        (2, "let mut $a = `float_mut`; let mut $b = `float_mut`; `var Float *$a, *$b`\
             `action std::mem::swap(&mut $a, &mut $b);``other_loop`"),
        (2, "let mut $r = &mut `own Vector`; let $o = &mut `own Vector`; for $i in 0..9_usize { \
             *$r = $r.iter().map(|$a| $a * $r[0].cos()).collect::<Vec<f64>>(); if $i >= 4 { $r = &mut *$o; } }"),
        (1, "let mut $r = `slice`; while $r.len() > 1 { $r = &$r[1..]; `let Part *$r``iteration` }"),
        (1, "for $r in [`float_mut`, `float_mut`] { `var Float *$r``iteration` }"),
        (1, "let $v = vec![`float_ref`, `float_ref`]; `let Float *$v[0], *$v[1]``block`"),
    ]),
];
