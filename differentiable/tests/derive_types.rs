//! The derive accepts every kind of type, and its output raises no lint.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]
#![allow(clippy::float_cmp)]

use differentiable::prelude::*;
use num_traits::Float;
use std::{marker::PhantomData, rc::Rc, sync::Arc, time::Duration};

#[derive(Clone, Debug, PartialEq, Differentiable)]
struct Complex<T> {
    re: T,
    im: T,
}

#[test]
fn tuple_unit_and_empty_types() {
    #[derive(Differentiable)]
    struct Reading(#[no_derivative] Duration, f64, u32);
    #[derive(Differentiable)]
    struct Unit;
    #[derive(Differentiable)]
    enum Never {}

    let mut reading = Reading(Duration::ZERO, 1.0, 7);
    reading.move_by(&ReadingTangentVector(2.0, ()));
    assert_eq!((reading.0, reading.1, reading.2), (Duration::ZERO, 3.0, 7));
    assert_eq!(Unit.zero_tangent(), UnitTangentVector);
    assert_eq!(None::<Never>.zero_tangent(), None);
}

#[test]
fn generic_tangents_are_generic_over_tangents() {
    #[derive(Differentiable)]
    struct Signal<Unit, T, Label, const N: usize = 2> {
        samples: [Complex<T>; N],
        long: [f32; 40],
        unit: PhantomData<Unit>,
        #[no_derivative]
        label: Label,
    }
    let samples = [Complex { re: 1.0, im: 2.0 }];
    let label = Duration::ZERO;
    let mut signal = Signal { samples, long: [0.0; 40], unit: PhantomData::<Duration>, label };
    let mut step = SignalTangentVector::<f64, 1>::default();
    step.samples[0] = ComplexTangentVector { re: 1.0, im: 1.0 };
    signal.move_by(&step);
    assert_eq!((signal.samples, signal.label), ([Complex { re: 2.0, im: 3.0 }], label));
}

mod bounded {
    use super::*;

    #[derive(Differentiable)]
    struct Layer<T: Float>(Vec<T>);

    #[derive(Differentiable)]
    struct Private(f64);

    #[derive(Differentiable)]
    pub struct Network<T: Float> {
        layers: Vec<Layer<T>>,
        private: Private,
        pub gain: T,
    }

    pub fn network() -> Network<f32> {
        Network { layers: vec![Layer(vec![1.0])], private: Private(0.0), gain: 1.0 }
    }
}

#[test]
fn bounds_associated_types_and_private_fields() {
    #[derive(Differentiable)]
    struct Peeked<I>
    where
        I: Iterator,
    {
        next: Option<I::Item>,
    }
    #[derive(Differentiable)]
    struct Stack<'a, T: Copy + 'a, U>(&'a [Complex<T>], Complex<U>)
    where
        U: Float + 'a;
    let stack = Stack(&[Complex { re: 1.0, im: 1.0 }], Complex { re: 1.0, im: 1.0 });
    assert_eq!(stack.zero_tangent().0.len(), 1);

    let mut peeked = Peeked::<std::vec::IntoIter<f64>> { next: Some(1.0) };
    peeked.move_by(&PeekedTangentVector { next: Some(2.0) });
    assert_eq!(peeked.next, Some(3.0));

    let mut network = bounded::network();
    let mut step: bounded::NetworkTangentVector<f32> = network.zero_tangent();
    step.gain = 1.0;
    network.move_by(&step);
    assert_eq!(network.gain, 2.0);
}

#[test]
fn tangents_outlive_borrowed_fields() {
    #[derive(Differentiable)]
    struct View<'a, 'b, T: ?Sized>(&'a T, &'b [f64], &'a [f64]);
    #[derive(Differentiable)]
    struct Tally<'a, 'b>(&'a mut f64, &'b mut f64, &'static str);
    #[derive(Differentiable)]
    struct Nested<'a, 'b>(Tally<'a, 'b>);

    let tangent = {
        let data = vec![1.0];
        View(&data[..], &data, &[]).zero_tangent()
    };
    assert_eq!(tangent, ViewTangentVector(vec![0.0], vec![0.0], vec![]));
    let (mut a, mut b) = (1.0, 2.0);
    let step = NestedTangentVector(TallyTangentVector(1.0, 2.0, ()));
    Nested(Tally(&mut a, &mut b, "name")).move_by(&step);
    assert_eq!((a, b), (2.0, 4.0));
}

#[test]
fn recursive_types() {
    #[derive(Differentiable)]
    struct Pipe {
        resistance: f64,
        next: Option<Box<Self>>,
    }
    #[derive(Clone, Debug, PartialEq, Differentiable)]
    #[allow(dead_code)]
    enum Expr {
        Zero,
        Number(f64),
        Sin(Box<Expr>),
        Pair(Box<[Expr; 2]>),
        Shared(Rc<Expr>, Arc<[Expr]>),
        Sum { terms: Vec<(f64, Expr)> },
    }
    #[derive(Differentiable)]
    struct Link<'a>(f64, Option<&'a Link<'a>>);

    let mut pipe =
        Pipe { resistance: 1.0, next: Some(Box::new(Pipe { resistance: 2.0, next: None })) };
    let next = Some(Box::new(PipeTangentVector { resistance: 3.0, next: None }));
    pipe.move_by(&PipeTangentVector { resistance: 0.0, next });
    assert_eq!(pipe.next.unwrap().resistance, 5.0);

    let mut sine = Expr::Sin(Box::new(Expr::Number(1.0)));
    sine.move_by(&ExprTangentVector::Sin(Box::new(ExprTangentVector::Number(1.0))));
    assert_eq!(sine, Expr::Sin(Box::new(Expr::Number(2.0))));
    assert_eq!(ExprTangentVector::default(), ExprTangentVector::ZeroTangent);
    assert!(Link(1.0, Some(&Link(2.0, None))).zero_tangent().1.is_some());
}

#[test]
fn recursive_generic_types() {
    #[derive(Differentiable)]
    struct Tree<T>(T, Vec<Tree<T>>);
    #[derive(Differentiable)]
    struct List<T: Float>(T, Option<Box<Self>>);
    #[derive(Differentiable)]
    struct Chain<T>(Option<Box<(T, Self)>>);

    let mut tree = Tree(1.0, vec![Tree(2.0, vec![])]);
    tree.move_by(&TreeTangentVector(0.0, vec![TreeTangentVector(1.0, vec![])]));
    assert_eq!(tree.1[0].0, 3.0);
    let mut list = List(1.0, None);
    list.move_by(&ListTangentVector(1.0, None));
    assert_eq!(list.0, 2.0);
    Chain::<f64>(None).move_by(&ChainTangentVector(None));
}

#[test]
fn types_that_contain_each_other() {
    #[derive(Differentiable)]
    struct Even(f64, #[tangent(recursive)] Option<Box<Odd>>);
    #[derive(Differentiable)]
    struct Odd(Even);
    #[derive(Differentiable)]
    struct Node(#[tangent(recursive)] Vec<Edge>);
    #[derive(Differentiable)]
    struct Edge(f64, Node);

    let mut node = Node(vec![Edge(1.0, Node(vec![]))]);
    node.move_by(&NodeTangentVector(vec![EdgeTangentVector(1.0, NodeTangentVector(vec![]))]));
    assert_eq!(node.0[0].0, 2.0);

    let even = Even(1.0, Some(Box::new(Odd(Even(2.0, None)))));
    let odd = OddTangentVector(EvenTangentVector(0.0, None));
    assert_eq!(even.zero_tangent(), EvenTangentVector(0.0, Some(Box::new(odd))));
}

#[test]
fn options() {
    #[derive(Differentiable)]
    #[tangent(name = Velocity, derive(Clone, Copy, PartialOrd))]
    struct Position(f64);
    #[derive(Clone, Debug, PartialEq, Differentiable)]
    #[tangent(Self)]
    struct Pair<T>(T, Vec<f32>);

    let velocity: Velocity = Position(1.0).zero_tangent();
    assert!(velocity + velocity < Velocity(1.0));
    let mut pair = Pair(1.0, vec![2.0]);
    pair.move_by(&pair.clone());
    pair.scale_tangent(2.0);
    assert_eq!(pair, Pair(4.0, vec![8.0]));
}

#[test]
fn names_from_the_prelude_and_from_macros() {
    #[derive(Differentiable)]
    struct Vec {
        r#in: f64,
    }
    #[derive(Differentiable)]
    struct Box(Vec);
    #[derive(Differentiable)]
    enum Option {
        Some(Box),
        None,
    }
    macro_rules! wrapper {
        ($name:ident, $field:ident: $type:ty) => {
            #[derive(Differentiable)]
            struct $name<T> {
                $field: $type,
            }
        };
    }
    wrapper!(Wrapper, inner: (T, Option));

    let tangent = OptionTangentVector::Some(BoxTangentVector(VecTangentVector { r#in: 0.0 }));
    assert_eq!(Option::Some(Box(Vec { r#in: 1.0 })).zero_tangent(), tangent);
    assert_eq!(
        Wrapper { inner: (1, Option::None) }.zero_tangent().inner.1,
        OptionTangentVector::None
    );
}

#[test]
fn hidden_methods_keep_clear_of_common_names() {
    trait Light: Sized {
        fn read(text: &str) -> Self;
        fn shadow(&self) -> f64;
    }

    #[derive(Differentiable)]
    struct Lamp(f64);

    impl Light for Lamp {
        fn read(text: &str) -> Self {
            Self(text.parse().unwrap())
        }
        fn shadow(&self) -> f64 {
            -self.0
        }
    }
    assert_eq!(Lamp::read("2").shadow(), -2.0);
}
