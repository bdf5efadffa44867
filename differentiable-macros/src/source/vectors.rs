//! Which fields and functions are declared with the type `Vec`. A field's name begins with a dot.

use super::Declaration::{self, NestedVector, NoVector, Vector};
use crate::vocabulary;
use std::collections::BTreeSet;

/// Notes the item that `rest` may start with.
pub(super) fn scan(rest: &[&str], names: &mut BTreeSet<(Declaration, String)>) {
    let kind = |ty: &[&str]| if ty.starts_with(&["Vec", "<"]) { Vector } else { NoVector };
    let end = |signs: [&str; 2]| rest.iter().position(|it| signs.contains(it)).unwrap_or(0);
    match *rest {
        ["struct" | "enum", ..] => {
            let mut depth: isize = 0;
            let is_inside = |word: &&&str| {
                depth += isize::from(**word == "{") - isize::from(**word == "}");
                depth > 0
            };
            let start: usize = end(["{", ";"]);
            for at in start..start + rest[start..].iter().take_while(is_inside).count() {
                if let [name, ":", ty @ ..] = &rest[at..] {
                    names.insert((kind(ty), format!(".{name}")));
                    let is_flat: bool = matches!(ty, ["Vec", "<", element, ">", ..] if element.len() == 1 || vocabulary::is_primitive_type(element));
                    names.extend((!is_flat).then(|| (NestedVector, format!(".{name}"))));
                }
            }
        }
        ["fn", name, ..] => {
            let header: &[&str] = &rest[..end(["{", "where"])];
            let arrows: Vec<usize> =
                (0..header.len()).filter(|&at| header[at..].starts_with(&["-", ">"])).collect();
            let result: &[&str] = match arrows[..] {
                [only] if header[only - 1] == ")" && !header.contains(&";") => &header[only + 2..],
                _ => &[],
            };
            names.insert((kind(result), name.to_owned()));
        }
        _ => {}
    }
}
