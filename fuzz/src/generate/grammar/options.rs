//! The less common methods of `Option` and `Result`. An `outcome` is a `Result<f64, usize>`.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("rare_maybe", &[
        (2, "`maybe`.`any xor and`(`maybe`)"),
        (1, "`maybe`.or_else(|| `closed``maybe`)"),
        (1, "`maybe`.zip(`maybe`).map(|($a, $b)| $a * $b)"),
        (1, "`maybe`.map(|$a| ($a.sin(), $a * $a)).unzip().`any 0 1`"),
        (1, "`maybe`.map(|$a| `closed``let Float $a``maybe`).flatten()"),
        (1, "`maybe`.inspect(|_| note(\"$n\"))"),
        (1, "`maybe`.`any as_ref() iter().next() as_slice().first()`.`any copied cloned`()"),
        (1, "`maybe`.map(|$a| vec![$a, $a * $a]).as_deref().map(digest)"),
        (1, "Some(`maybe`.map_or_else(|| `captured`, |$a| $a * $a))"),
        (1, "Some(`maybe`.unwrap_or_default())"),
        (4, "`borrow Maybe`.take_if(|$a| { `closed``var Float *$a``assignment` `condition` })"),
        (2, "`borrow Maybe`.replace(`float`)"),
        (1, "`chain`.map(|$a| ($a < 1.4).then_some($a)).collect::<Option<Vec<f64>>>().map(|$v| digest(&$v))"),
        (5, "`outcome`.ok()"),
        (1, "`outcome`.`any iter().next().copied() as_ref().copied().ok() map(Some).transpose().unwrap().ok()`"),
        (1, "Some(`outcome`.unwrap_or_else(|$i| `let Index $i``captured`))"),
        (1, "Some(`outcome`.map_or(`float`, |$a| $a * $a))"),
    ]),
    table("in_maybe", &[
        (1, "`borrow Maybe`.insert(`float`)"),
        (1, "`borrow Maybe`.get_or_insert_with(|| `captured`)"),
        (1, "`borrow Maybe`.get_or_insert_default()"),
        (1, "`borrow Maybe`.as_mut().unwrap_or(`float_mut`)"),
    ]).open(),
    table("outcome", &[
        (2, "`maybe`.ok_or(1_usize)"),
        (1, "(if `condition` { Ok(`float`) } else { Err(2_usize) })"),
    ]).branch(&[60, 25], &[
        (1, "`outcome`.map(|$a| `let Float $a``captured` * $a)"),
        (1, "`outcome`.and_then(|$a| `closed``let Float $a``outcome`)"),
        (1, "`outcome`.or_else(|$i| `closed``let Index $i``outcome`)"),
        (2, "`outcome`.`any and or`(`outcome`)"),
        (1, "`outcome`.`any inspect inspect_err`(|_| note(\"$n\"))"),
        (1, "`outcome`.map(|$a| `closed``let Float $a``outcome`).flatten()"),
        (1, "`lent_chain`.try_fold(`float`, |$s, $a| if $a < 1.2 { Ok(($s * $a).cos()) } else { Err(1_usize) })"),
    ]),
];
