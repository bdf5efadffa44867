//! Maps and their entries. A `Ledger` is a `Tree` or a `Hashed`, with any keys.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("map", &[
        (1, "let mut $h: std::collections::BTreeMap<usize, f64> = `entries`; `var Ledger $h``var Tree $h`"),
        // A fixed hasher gives the twin the same order.
        (1, "`item`type Hashed = std::collections::HashMap<usize, f64, std::hash::BuildHasherDefault<std::hash::DefaultHasher>>;`end`\
             let mut $h: Hashed = `entries`; `var Ledger $h``var Hashed $h`"),
    ]).open(),
    table("entries", &[
        (1, "Default::default()"),
        (2, "`chain`.enumerate().collect()"),
        (2, "`chain`.map(|$a| (bucket($a), $a)).collect()"),
        (1, "DATA.into_iter().enumerate().collect()"),
    ]),
    table("key", &[(2, "`digit`"), (2, "(`read Index` % 4)"), (1, "bucket(`read Float`)")]),
    table("change_of_map", &[
        (2, "`own Ledger`.retain(|$i, $a| { `closed``let Index (*$i)``var Float *$a``assignment` `condition` });"),
        (1, "`own Ledger`.extend(`chain`.map(|$a| (bucket($a), $a)));"),
        (1, "for (&$i, $r) in `borrow Ledger`.iter_mut() { `let Index $i``var Float *$r``iteration` }"),
        (1, "if let Some($r) = `borrow Ledger`.get_mut(&`key`) { `var Float *$r``block` }"),
        (1, "`v = own Tree`let mut $t = $v.split_off(&`key`); $t.insert(0, `float`); $v.append(&mut $t);"),
        (1, "for (_, $r) in `borrow Tree`.range_mut(`key`..) { `var Float *$r``iteration` }"),
        (1, "if let Some(mut $e) = `own Tree`.`any first_entry last_entry`() { `forget Occupied``var Occupied $e``occupied` }"),
        (1, "if let [Some($a), Some($b)] = `borrow Hashed`.get_disjoint_mut([&0, &2]) { `var Float *$a, *$b``block` }"),
        (2, "match `own Tree`.entry(`key`) { std::collections::btree_map::Entry::Vacant($e) => { *$e.insert(`float`) *= 1.5; } \
             std::collections::btree_map::Entry::Occupied(mut $e) => { `forget Occupied``var Occupied $e``occupied` } }"),
        (2, "let mut $e = `own Ledger`.entry(`key`).insert_entry(`float`); `forget Occupied``var Occupied $e``occupied`"),
    ]),
    table("occupied", &[
        (1, "`e = own Occupied``write Float` += $e.`any remove() remove_entry().1 get().sin()`;"),
        (1, "`e = own Occupied`let $t = $e.insert(`float`); `write Float` *= $t;"),
        (2, "let $r = `own Occupied`.`any get_mut into_mut`(); `var Float *$r``assignment`"),
    ]),
    table("from_map", &[
        (2, "`own Ledger`.insert(`key`, `float`)"),
        (1, "`own Ledger`.remove(&`key`)"),
        (1, "`own Ledger`.remove_entry(&`key`).map(|$e| $e.1)"),
        (1, "`share Ledger`.get_key_value(&`key`).map(|$e| *$e.1)"),
        (1, "`resize Tree`.`any pop_first pop_last`().map(|(_, $a)| $a)"),
        (1, "`read Tree`.`any first_key_value last_key_value`().map(|(_, $a)| *$a)"),
    ]),
    table("in_map", &[
        (1, "`own Ledger`.entry(`key`).or_default()"),
        (1, "`own Ledger`.entry(`key`).or_insert_with(|| `captured`)"),
        (1, "`own Ledger`.entry(`key`).or_insert_with_key(|&$i| `begin``let Index $i``b = captured``end`$b)"),
        (2, "`own Ledger`.entry(`key`).and_modify(|$a| { `begin``closed``var Float *$a``assignment``end` }).or_insert(`float`)"),
    ]).open(),
    table("over_map", &[
        (1, "`share Ledger`.values().copied()"),
        (1, "`read Ledger`.clone().into_values()"),
        (1, "`share Tree`.range(..=`key`).rev().map(|(_, $a)| *$a)"),
        (1, "`own Hashed`.drain().map(|(_, $a)| $a)"),
    ]).open(),
];
