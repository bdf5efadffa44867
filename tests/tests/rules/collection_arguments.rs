//! Queues, maps and results as the fields, arguments and results of a derivative.

use differentiable::prelude::*;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::{fmt::Debug, hash::Hash, panic::catch_unwind};

#[derive(Clone, Debug, PartialEq, Differentiable)]
struct Book {
    history: VecDeque<f64>,
    prices: HashMap<String, f64>,
    curves: BTreeMap<u32, Vec<f64>>,
    counts: HashMap<char, usize>,
    quote: Result<f64, String>,
}

fn book() -> Book {
    // Pushed at the front, so that the queue wraps around its buffer.
    let mut history = VecDeque::from([0.5, -1.5]);
    history.push_front(2.5);
    Book {
        history,
        prices: (0..9).map(|i| (format!("p{i}"), 0.25 * f64::from(i))).collect(),
        curves: [(7, vec![0.3, 0.9]), (2, vec![1.1])].into(),
        counts: [('a', 1)].into(),
        quote: Ok(0.7),
    }
}

#[differentiable]
fn worth(book: &Book) -> f64 {
    let mut y = book.history.iter().fold(0.3, |y, past| (y * past).sin() + past);
    for (term, curve) in &book.curves {
        y += curve[0] * f64::from(*term) * book.history[book.counts[&'a']];
    }
    if let Ok(quote) = &book.quote {
        y *= quote;
    }
    y * book.prices["p3"] + book.prices.get("p8").unwrap().sin()
}

#[test]
fn as_fields() {
    check_gradient!(at: &book(), in: worth);
    check_gradient!(at: &Book { quote: Err("closed".into()), ..book() }, in: worth);
    check_gradient!(at: book(), in: |mut book: Book| {
        let oldest = book.history.pop_front().unwrap();
        book.history.push_back(oldest * book.prices.remove("p1").unwrap());
        book.curves.insert(4, vec![oldest]);
        *book.prices.get_mut("p3").unwrap() *= oldest;
        worth(&book)
    });
}

#[test]
fn as_results() {
    #[differentiable]
    fn spread(x: f64) -> (VecDeque<f64>, HashMap<u8, f64>, Result<f64, u8>) {
        let mut queue = VecDeque::from([x, 1.0]);
        queue.push_front(x * x);
        (queue, HashMap::from([(2, 5.0 * x), (1, 4.0)]), if x > 0.0 { Ok(-x) } else { Err(0) })
    }
    let slopes = (vec![6.0, 1.0, 0.0], [(1, 0.0), (2, 5.0)].into(), Some(-1.0));
    assert_eq!(derivative!(at: 3.0, in: spread), slopes);
    assert_eq!(derivative!(at: -3.0, in: spread).2, None);
    assert_eq!(pullback!(at: 3.0, in: spread)(slopes), 36.0 + 1.0 + 25.0 + 1.0);
}

#[test]
fn a_map_flattens_in_the_order_of_its_keys() {
    let mut book = book();
    assert_eq!(book.flatten_value::<f64>()[..6], [2.5, 0.5, -1.5, 0.0, 0.25, 0.5]);
    let floats: Vec<f64> = (0..16).map(f64::from).collect();
    book.unflatten_value(&floats);
    assert_eq!((book.history[2], book.prices["p8"], book.quote.clone()), (2.0, 11.0, Ok(15.0)));

    let mut step = book.zero_tangent();
    step.unflatten_tangent(&floats);
    book.move_by(&(BookTangentVector::default() - step));
    assert_eq!(book.flatten_value::<f64>(), [0.0; 16]);
}

#[test]
fn other_keys_are_another_shape() {
    let step = || BTreeMap::from([("b", 1.0)]);
    let moved = catch_unwind(|| HashMap::from([("a", 1.0)]).move_by(&step()));
    assert_eq!(
        moved.unwrap_err().downcast_ref::<String>().unwrap(),
        r#"cannot move a value of shape `{"a": f64}` by a tangent of shape `{"b": f64}`"#
    );
    assert!(catch_unwind(|| BTreeMap::from([("a", 1.0)]).add_tangent(&step())).is_err());
}

#[test]
fn in_generic_and_recursive_types() {
    #[derive(Clone, Differentiable)]
    struct Embedding<K: Clone + Debug + Hash + Ord + 'static, T> {
        rows: HashMap<K, T>,
    }

    #[derive(Clone, Differentiable)]
    struct Trie {
        weight: f64,
        children: BTreeMap<char, Trie>,
    }

    let embedding = Embedding { rows: [("cat", 2.0)].into() };
    check_gradient!(at: &embedding, in: |e: &Embedding<&str, f64>| e.rows["cat"].ln());

    let leaf = Trie { weight: 3.0, children: BTreeMap::new() };
    let trie = Trie { weight: 2.0, children: [('a', leaf)].into() };
    check_gradient!(at: &trie, in: |trie: &Trie| trie.weight * trie.children[&'a'].weight);
}
