//! The program, its declarations, assignments and branches.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("program", &[(1, "\
        `let Data DATA``let Slice *x``let Index k``let Exit return`\
        #[differentiable] pub fn program(x: &[f64], mut w: Vec<f64>, mut p: f64, k: usize) -> f64 { \
        `begin``var Vector w``var Owned w``var Float p``body_of_program` `total` }`end`")]),
    table("body_of_program", &[
        (2, "`declaration` `statement`"),
        (3, "`declaration` `statement` `step`"),
        (3, "`declaration` `declaration` `statement` `step`"),
        (1, "`statement` `step` `step`"),
        (7, "`declaration` `hostile_statement`"),
        (7, "`hostile_statement` `step`"),
        (6, "`adopted_statement` `step`"),
        (3, "`declaration` `adopted_statement`"),
        (6, "`library_statement` `step`"),
        (3, "`declaration` `library_statement`"),
        (6, "`data_statement` `step`"),
        (3, "`declaration` `data_statement`"),
        (2, "let $t = `generic_call`; `let Float $t``step`"),
        (2, "`long_loop` `step`"),
        (2, "`panics``with_panic`"),
    ]).open(),
    table("block", &[(1, "`statement`")]).branch(&[65, 40, 25], &[
        (7, "`step` `statement` `absorb`"),
        (2, "`step` `step` `statement` `absorb`"),
        (1, "`long_block`"),
    ]),
    table("step", &[(3, "`statement`"), (1, "`declaration`")]).open(),
    table("declaration", &[
        (8, "let mut $s = `float`; `var Float $s`"),
        (5, "let $t = `float`; `let Float $t`"),
        (3, "let mut $s: f64 = `literal`; `var Float $s`"),
        (1, "let $t: f64; if `condition` { $t = `float`; } else { `block` $t = `float`; } `let Float $t`"),
        (1, "let ($t, mut $s) = `pair`; `let Float $t``var Float $s`"),
        (1, "let Point { x: mut $s, y: $t } = `point`; `let Float $t``var Float $s`"),
        (1, "let [$t, _, mut $s] = `array`; `let Float $t``var Float $s`"),
        (1, "let Some($t) = `maybe` else { `jump` }; `let Float $t`"),
        (1, "let mut $b = Box::new(`float`); `var Float *$b`"),
        (1, "let $r = std::rc::Rc::new(`vector`); let $c = $r.clone(); `let Slice $c[..]`"),
        (2, "let mut $j = bucket(`float`); `var Index $j`"),
        (1, "let mut $j = `read Index` + 1; `var Index $j`"),
        (8, "let mut $v = `vector`; `var Vector $v``var Owned $v`"),
        (4, "let mut $a = `array`; `var Array $a`"),
        (3, "let mut $m = `grid`; `var Grid $m`"),
        (2, "let mut $q = `point`; `var Point $q`"),
        (2, "let mut $q = vec![`point`, `point`]; `var Points $q`"),
        (4, "let mut $b = `body`; `var Body $b`"),
        (1, "let mut $u = `pair`; `var Pair $u`"),
        (2, "let mut $o = `maybe`; `var Maybe $o`"),
        (1, "let mut $o: Option<f64> = None; `var Maybe $o`"),
        (2, "let mut $e = `shape`; `var Shape $e`"),
        (2, "`container`"),
        (1, "`wrapper`"),
        (2, "`cell`"),
        (1, "`holder`"),
    ]).open(),
    table("statement", &[
        (30, "`assignment`"),
        (10, "`update`"),
        (7, "`change_of_collection`"),
        (4, "`call_for_effect`"),
        (12, "`write Action`"),
        (20, "`use_of_container`"),
        (20, "`change_of_cell`"),
        (5, "if `condition` { `jump` }"),
        (1, "std::mem::swap(`float_mut`, `float_mut`);"),
    ]).branch(&[75, 35, 25, 10], &[
        (16, "`index_loop`"),
        (9, "`other_loop`"),
        (10, "`kernel`"),
        (4, "`temporaries`"),
        (7, "`branch`"),
        (8, "`with_reference`"),
        (3, "`with_closure`"),
        (1, "`long_loop`"),
        (14, "`hostile_statement`"),
        (5, "`adopted_statement`"),
        (5, "`library_statement`"),
        (4, "`data_statement`"),
    ]),
    // What crates write beside plain functions.
    table("adopted_statement", &[
        (10, "`write Float` += `adopted_float`;"),
        (4, "`with_std_trait`"),
        (4, "`with_macro`"),
        (1, "`with_pointer`"),
        (1, "`with_returning_closure`"),
    ]),
    // The less common methods of std.
    table("library_statement", &[
        (6, "`with_container`"),
        (3, "`rearrangement`"),
        (2, "let mut $o = `maybe`; `var Maybe $o`let $t = `rare_maybe`; `let Maybe $t``absorb`"),
        (2, "let $t = `rare_reduction`; `write Float` += $t;"),
    ]),
    // Less common ways to hold a float, and to get at it.
    table("data_statement", &[(4, "`with_aliases`"), (4, "`with_field`"), (2, "`with_pattern`")]),
    table("assignment", &[
        (6, "`write Float` = `float`;"),
        (8, "`write Float` += `float`;"),
        (3, "`write Float` -= `float`;"),
        (4, "`write Float` *= `float`;"),
        (1, "`write Float` /= 1.5 + `float`.sin();"),
        (3, "`a = write Float`$a = ($a * `float`).sin();"),
        (1, "`write Float` = `literal`;"),
        (1, "(`write Float`, `write Float`) = `pair`;"),
    ]),
    // Of anything but a float.
    table("update", &[
        (3, "`j = write Index`$j = ($j + 1) % 5;"),
        (1, "`write Index` = bucket(`float`);"),
        (2, "`write Point` = `point`;"),
        (2, "`borrow Point` += `point`;"),
        (2, "`write Pair` = `pair`;"),
        (2, "`write Array` = `array`;"),
        (3, "`write Maybe` = `maybe`;"),
        (1, "`write Maybe` = None;"),
        (2, "*`borrow Maybe`.get_or_insert(`float`) *= 1.5;"),
        (3, "`write Shape` = `shape`;"),
        (1, "`resize Body` = `body`;"),
        (3, "`borrow Body`.advance(`float`);"),
        (1, "`borrow Points`.push(`point`);"),
        (2, "`write Points`.swap(0, 1);"),
        (1, "`assignment`"),
    ]),
    table("jump", &[
        (8, "`read NearJump`;"),
        (6, "`read Jump`;"),
        (1, "`read Exit`(`float`);"),
    ]),
    table("branch", &[
        (4, "if `condition` { `block` }"),
        (5, "if `condition` { `block` } else { `block` }"),
        (1, "if `condition` { `block` } else if `condition` { `statement` } else { `statement` }"),
        (3, "if `condition` { `block` `jump` }"),
        (2, "match `read Index` % 4 { 0 | 3 => { `block` } 1 if `guard` => { `statement` } _ => {} }"),
        (1, "'$l: { `forget NearJump``let Jump break '$l``step` if `condition` { break '$l; } `block` }"),
        (2, "if let Some($a) = `maybe` { `let Float $a``block` }"),
        (1, "if let Some($a) = `maybe` && `let Float $a``condition` { `block` }"),
        (4, "if let Some($a) = &mut `borrow Maybe` { `var Float *$a``block` }"),
        (6, "match &`share Shape` { \
             Shape::Disc($a) | Shape::Frame { depth: $a, .. } => { `begin``let Float *$a``statement``end` } \
             Shape::Path($v) => { `let Vector *$v``statement` } Shape::Empty => {} }"),
        (6, "match &mut `own Shape` { Shape::Disc($a) => { `begin``var Float *$a``statement``end` } \
             Shape::Frame { corner: $q, .. } => { `begin``var Point *$q``statement``end` } \
             Shape::Path($v) => { `var Vector *$v``statement` } _ => {} }"),
        (1, "match `shape` { Shape::Disc($a) if $a > 0.0 => { `begin``let Float $a``statement``end` } \
             Shape::Path(mut $v) => { `var Vector $v``statement` `absorb` } _ => {} }"),
        (2, "`a = read Float`{ let mut $s = $a; let $t = $s; `var Float $s``statement` \
             let mut $s = $s * $t; `statement` `absorb` }"),
    ]),
];
