//! What the macro expects of the names around `Cell` and `RefCell`.

use super::listed;

/// What a method does with the contents of a cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Copy,
    Share,
    Write,
    /// It gives a guard that can write.
    Lend,
}

pub fn is_cell(name: &str) -> bool {
    listed(names![Cell RefCell], name)
}

pub fn access(method: &str, arguments: usize) -> Option<Access> {
    Some(match (method, arguments) {
        ("get", 0) => Access::Copy,
        ("borrow" | "try_borrow", 0) => Access::Share,
        ("take", 0) | ("set" | "replace" | "update" | "swap", 1) => Access::Write,
        ("borrow_mut" | "try_borrow_mut", 0) => Access::Lend,
        _ => return None,
    })
}

/// A method of std's containers or iterators that writes to no cell in them, unless its closure does.
pub fn leaves_alone(method: &str) -> bool {
    (super::only_reads(method) || super::is_lazy(method) || super::takes_predicate(method))
        || gives_number(method)
        || listed(
            names![borrow try_borrow unwrap expect last next nth keys values fold as_deref],
            method,
        )
}

/// Such a method whose result leads to no cell.
pub fn gives_number(method: &str) -> bool {
    super::is_float_method(method)
        || method.starts_with("is_") && super::only_reads(method)
        || listed(names![len count sum product any all position contains contains_key], method)
}

/// A function of `Rc` that does not look at its contents.
pub fn is_pointer_function(owner: &str, name: &str) -> bool {
    owner == "Rc" && listed(names![clone ptr_eq strong_count], name)
}

/// A method whose result has the type that later code asks for.
pub fn is_inferred(method: &str) -> bool {
    listed(names![collect unzip partition parse into try_into sum product], method)
}
