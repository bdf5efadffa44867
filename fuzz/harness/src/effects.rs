//! The log of what a program does beside computing its result. A program writes it and never reads it.

use std::cell::RefCell;
use std::fmt::Debug;

#[derive(Debug, PartialEq)]
pub(crate) enum Effect {
    Named(&'static str),
    Number(usize),
    Shown(String),
}

thread_local! {
    static LOG: RefCell<Vec<Effect>> = const { RefCell::new(Vec::new()) };
    static ON_THE_WAY_BACK: RefCell<Option<Box<dyn FnOnce()>>> = const { RefCell::new(None) };
}

pub fn note(name: &'static str) {
    LOG.with_borrow_mut(|log| log.push(Effect::Named(name)));
}

/// Logs `number`, and returns it.
pub fn noted(number: usize) -> usize {
    LOG.with_borrow_mut(|log| log.push(Effect::Number(number)));
    number
}

pub fn note_value(value: &dyn Debug) {
    LOG.with_borrow_mut(|log| log.push(Effect::Shown(format!("{value:?}"))));
}

/// For an adjoint's hook: calls the pullback that is running once more, if the check has offered it.
pub fn reenter() {
    if let Some(call) = ON_THE_WAY_BACK.take() {
        call();
    }
}

/// Lets [`reenter`] make `call` once while `work` runs.
pub(crate) fn offering<R>(call: impl FnOnce() + 'static, work: impl FnOnce() -> R) -> R {
    ON_THE_WAY_BACK.set(Some(Box::new(call)));
    let result: R = work();
    ON_THE_WAY_BACK.take();
    result
}

/// The result of `work`, and its effects.
pub(crate) fn logged<R>(work: impl FnOnce() -> R) -> (R, Vec<Effect>) {
    LOG.take();
    (work(), LOG.take())
}

/// Where two logs part, if they do.
pub(crate) fn difference(got: &[Effect], want: &[Effect]) -> Option<String> {
    const SHOWN: usize = 4;
    let first: usize = (0..got.len().max(want.len())).find(|&i| got.get(i) != want.get(i))?;
    let rest = |log: &[Effect]| format!("{:?}", &log[first..log.len().min(first + SHOWN)]);
    Some(format!(
        "{} effects for {}, and after {first} of them {}, not {}",
        got.len(),
        want.len(),
        rest(got),
        rest(want)
    ))
}
