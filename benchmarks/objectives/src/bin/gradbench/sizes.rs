//! Checks on the sizes in an input, which the objectives take on trust.

use crate::Result;

pub fn at_least(name: &str, size: usize, minimum: usize) -> Result<()> {
    if size < minimum {
        return Err(format!("{name} is {size}, but must be at least {minimum}").into());
    }
    Ok(())
}

pub fn below(name: &str, size: usize, limit: usize) -> Result<()> {
    if size >= limit {
        return Err(format!("{name} is {size}, but must be below {limit}").into());
    }
    Ok(())
}

pub fn length<T>(name: &str, list: &[T], expected: usize) -> Result<()> {
    if list.len() != expected {
        return Err(format!("{name} has length {}, but must have {expected}", list.len()).into());
    }
    Ok(())
}

pub fn matrix(name: &str, matrix: &[Vec<f64>], rows: usize, columns: usize) -> Result<()> {
    length(name, matrix, rows)?;
    matrix
        .iter()
        .enumerate()
        .try_for_each(|(index, row)| length(&format!("row {index} of {name}"), row, columns))
}
