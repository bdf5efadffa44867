//! Effects in code that seems only to look: conditions, guards, assertions, predicates and messages.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    // A `bool` whose evaluation changes an active value.
    table("test", &[
        (4, "({ `assignment` `condition` })"),
        (1, "({ `change_of_collection` true })"),
        (2, "(stir(`float_mut`, `float`) > 0.0)"),
        (1, "std::mem::replace(`float_mut`, `float`).is_finite()"),
        (6, "`borrow Maybe`.replace(`float`).is_some()"),
        (4, "`borrow Maybe`.take().is_none()"),
        (12, "`borrow Map`.insert(`read Index` % 3, `float`).is_none()"),
        (12, "`borrow Stack`.pop().is_some()"),
        (12, "`gauge_test`"),
    ]),
    table("with_tested", &[
        (3, ""),
        (1, "let mut $h = std::collections::`any BTreeMap HashMap`::<usize, f64>::new(); $h.insert(0, `start`); `var Map $h`"),
        (1, "let mut $v = `vector`; `var Stack $v`"),
        (1, "let mut $o = `maybe`; `var Maybe $o`"),
        (1, "let mut $s: f64 = `literal`; `var Float $s`"),
        (1, "`gauge`"),
    ]).open(),
    table("assertion", &[
        (2, "{ let mut $v = vec![(`float`, 5_u8)]; $v[0].1 `any |= ^= &= <<= >>=` 3; `write Float` *= $v[0].0 * ($v[0].1 as f64) / 9.0; }"),
        (4, "`seal``any assert assert debug_assert`!(`test` || true);"),
        (1, "`seal`assert_eq!(`test` || true, true, \"{}\", noted(1));"),
        (1, "`seal`assert_ne!(`test` as usize, 2);"),
        (1, "let _ = `test`;"),
        (1, "if `test` {}"),
    ]),
    table("observer", &[
        (3, "`seal`let _ = matches!(`test`, true);"),
        (2, "if `begin``seal`matches!(`read Index` + 1, 1.. if `test`)`end` { `assignment` }"),
        (4, "match `read Index` % 2 { 0 if `begin``seal``test``end` => { `assignment` } _ => {} }"),
        (1, "`seal`let _ = format!(\"{}\", `test`).len();"),
        (1, "`seal`{ use std::io::Write; let _ = `any write writeln`!(std::io::sink(), \"{}\", `test`); }"),
        (4, "`seal`let _ = (0..3_usize).`any any all position rposition`(|$i| `let Index $i``test`);"),
        (4, "`seal`let $f = |$i: usize| `begin``let Index $i``test``end`; let _ = (0..3_usize).`any any all position`($f);"),
        (5, "`seal`let _ = `slice`.iter().`any any all position`(|$a| `let Float *$a``test`);"),
        (4, "`seal`let $t: f64 = `slice`.iter().copied().`any filter take_while skip_while`(|$a| `begin``let Float *$a``test``end`).sum(); \
             `let Float $t``absorb`"),
        (3, "`seal`let $t: f64 = `slice`.iter().copied().inspect(|$a| { `begin``let Float *$a``assignment``end` }).sum(); `let Float $t``absorb`"),
        (2, "`seal`let _ = `slice`.iter().copied().`any find max_by_key min_by_key`(|$a| `let Float *$a``test`);"),
        (2, "`seal`let _ = `maybe`.`any is_some_and is_none_or`(|$a| `let Float $a``test`);"),
        (2, "`seal`let _ = `maybe`.ok_or_else(|| `test`);"),
        (2, "`seal`let mut $v = `vector`; $v.`any retain sort_by_key sort_by_cached_key`(|$a| `begin``let Float *$a``test``end`); `var Stack $v``absorb`"),
        (3, "let $t = match `maybe`.ok_or_else(|| `captured`) { Ok($a) => $a, Err($a) => $a.sin() }; `let Float $t``absorb`"),
        (1, "let $t = match `maybe`.ok_or(1_usize).map_err(|_| `captured`) { Ok($a) => $a, Err($a) => $a.sin() }; `let Float $t``absorb`"),
    ]),
    table("with_assertion", &[
        (2, "`with_tested` `assertion` `absorb`"),
        (1, "`with_tested` `begin``repeat` { `forget NearJump``assertion` `assignment` }`end` `absorb`"),
    ]),
    table("with_observer", &[
        (3, "`with_tested` `forget Owned``observer` `absorb`"),
        (1, "`with_tested` `begin``repeat` { `forget NearJump``forget Owned``observer` `assignment` }`end` `absorb`"),
    ]),
    // The same positions, with no effect but on the log.
    table("logged_condition", &[
        (3, "(noted(`read Index`) % 2 == 0)"),
        (2, "({ note(\"$n\"); `condition` })"),
        (2, "(`read Float` > weight(\"$n\"))"),
        (1, "`seal`matches!(noted(`read Index`), 0 | 2 if `guard`)"),
        (2, "`share Sequence`.iter().`any any all`(|$a| *$a < weight(\"$n\"))"),
        (1, "`maybe`.`any is_some_and is_none_or`(|$a| $a < weight(\"$n\"))"),
    ]),
    table("logged_statement", &[
        (2, "note(\"$n\");"),
        (2, "`seal`assert!(`logged_condition` || true);"),
        (1, "note_value(&without_derivative(`read Float`));"),
        (1, "`slice_mut`.sort_by(|$a, $b| { note(\"$n\"); $a.total_cmp($b) });"),
        (1, "`v = own Vector`$v.retain(|$a| *$a > -weight(\"$n\")); while $v.len() < 3 { $v.push(weight(\"$m\")); }"),
        (1, "`write Float` `op` `maybe`.unwrap_or_else(|| weight(\"$n\"));"),
    ]),
];
