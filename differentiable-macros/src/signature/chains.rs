//! Bounds the length of a chain of calls in which each function holds its callees.
//!
//! The chains are those of the names in the functions that have been expanded so far. To end one early
//! costs only speed, so it does not matter if a name means another function. Constants could follow the
//! true callees, but rustc limits the depth of their evaluation too.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

/// A pullback holds those of its callees, unless it is erased. Rustc refuses a type of over 128 levels.
pub(super) static PULLBACKS: Chains = Chains::new(16);
/// Code that is forced into its callers grows exponentially with the length.
pub(super) static INLINED: Chains = Chains::new(3);

type Edges = BTreeMap<String, BTreeSet<String>>;

pub(super) struct Chains {
    most_calls: usize,
    /// The callees of each function, and the same edges in reverse.
    edges: Mutex<(Edges, Edges)>,
}

impl Chains {
    const fn new(most_calls: usize) -> Self {
        Self { most_calls, edges: Mutex::new((Edges::new(), Edges::new())) }
    }

    /// Adds the calls of `function`, unless a chain would become too long.
    pub fn admits(&self, function: &str, callees: &BTreeSet<String>) -> bool {
        let (down, up) = &mut *self.edges.lock().unwrap_or_else(PoisonError::into_inner);
        let mut lengths: BTreeMap<&str, usize> = BTreeMap::from([(function, 0)]);
        let below: Option<usize> = callees.iter().map(|it| longest(it, down, &mut lengths)).max();
        let above: usize = longest(function, up, &mut BTreeMap::new());
        if below.is_some_and(|below| above + below >= self.most_calls) {
            return false;
        }
        for callee in callees {
            up.entry(callee.clone()).or_default().insert(function.to_owned());
        }
        down.entry(function.to_owned()).or_default().extend(callees.iter().cloned());
        true
    }
}

/// The number of edges in the longest path from `name`. An edge that closes a cycle ends its path.
fn longest<'a>(name: &'a str, edges: &'a Edges, lengths: &mut BTreeMap<&'a str, usize>) -> usize {
    if let Some(&known) = lengths.get(name) {
        return known;
    }
    lengths.insert(name, 0);
    let paths = edges.get(name).into_iter().flatten().map(|next| 1 + longest(next, edges, lengths));
    let length: usize = paths.max().unwrap_or(0);
    lengths.insert(name, length);
    length
}

#[cfg(test)]
mod tests {
    use super::Chains;

    #[test]
    fn no_order_of_declarations_makes_a_chain_too_long() {
        for stride in [1, 7, 37, 99] {
            let chains = Chains::new(5);
            let mut admitted = [false; 100];
            for i in (0..100).map(|i| i * stride % 100) {
                admitted[i] = chains.admits(&format!("f{i}"), &[format!("f{}", i + 1)].into());
            }
            let longest = admitted.split(|it| !it).map(<[bool]>::len).max();
            assert!(matches!(longest, Some(4 | 5)), "{stride}: {longest:?}");
        }
    }
}
