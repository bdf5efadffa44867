//! `Cell`, `RefCell` and `Rc<RefCell>`: a write through one alias reaches the reads through all others.

use crate::{A, B};
use differentiable::prelude::*;
use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;
use tests::check;

#[derive(Differentiable, Clone)]
struct Node {
    temperature: f64,
    capacity: f64,
}

#[differentiable]
impl Node {
    fn heat(&mut self, amount: f64) {
        self.temperature += amount / self.capacity;
    }

    fn energy(&self) -> f64 {
        self.temperature * self.capacity
    }
}

type Shared = Rc<RefCell<Node>>;

#[derive(Differentiable, Clone)]
struct Edge {
    a: Shared,
    b: Rc<RefCell<Node>>,
    conductance: f64,
}

#[differentiable]
impl Edge {
    fn conduct(&self) {
        let flow =
            0.1 * self.conductance * (self.a.borrow().temperature - self.b.borrow().temperature);
        self.a.borrow_mut().heat(-flow);
        let mut b = self.b.borrow_mut();
        b.temperature += flow / b.capacity;
    }

    fn first(&self) -> RefMut<'_, Node> {
        self.a.borrow_mut()
    }
}

fn plain_node(temperature: f64) -> Shared {
    Rc::new(RefCell::new(Node { temperature, capacity: 2.0 }))
}

#[derive(Differentiable, Default, Clone)]
struct Filter {
    gain: f64,
    state: Cell<f64>,
}

#[differentiable]
impl Filter {
    fn new(gain: f64) -> Self {
        Self { gain, state: Cell::new(0.5) }
    }

    fn step(&self, input: f64) -> f64 {
        self.state.set(self.state.get() * self.gain + input.sin());
        self.state.get()
    }

    fn reset(&self) {
        self.state.set(1.0);
    }

    fn taps(&self) -> usize {
        3
    }

    fn run(&mut self, input: f64) {
        for _ in 0..self.taps() {
            self.gain *= self.step(input);
        }
    }
}

#[test]
fn every_method_of_a_cell() {
    #[differentiable]
    fn methods(x: &[f64]) -> f64 {
        let (a, b) = (Cell::new(x[0]), Cell::new(2.0));
        let (writer, reader) = (&b, &b);
        writer.set(a.get() * x[1]);
        let old = a.replace(reader.get().sin());
        a.swap(&b);
        a.update(|v| v * v * x[2]);
        let taken = b.take();
        let mut c = Cell::new(1.0);
        *c.get_mut() *= x[3] + b.get();
        old * taken + a.into_inner() * c.get()
    }
    check!(methods, A, B);
}

#[test]
fn every_method_of_a_ref_cell() {
    #[differentiable]
    fn methods(x: &[f64]) -> f64 {
        let (a, b) = (RefCell::new(vec![x[0], 1.0]), RefCell::new(Vec::new()));
        b.borrow_mut().push(x[1] * a.borrow()[0]);
        a.swap(&b);
        let old = a.replace(vec![x[2], x[3], 3.0]);
        {
            let mut guard = a.try_borrow_mut().unwrap();
            for i in 1..guard.len() {
                guard[i] = guard[i - 1].mul_add(guard[i], 0.0);
            }
        }
        for v in b.borrow_mut().iter_mut() {
            *v *= x[1];
        }
        let sum: f64 = a.try_borrow().unwrap().iter().sum();
        let scalar = RefCell::new(1.0);
        *scalar.borrow_mut() += x[0].cos();
        let root = scalar.borrow().sqrt() * *scalar.borrow();
        old[0] * sum + b.take()[0] * a.into_inner()[2] + root
    }
    check!(methods, A, B);
}

#[test]
fn nodes_that_edges_share() {
    #[differentiable]
    fn network(x: &[f64]) -> f64 {
        let hot = Rc::new(RefCell::new(Node { temperature: x[0], capacity: 2.0 + x[1] }));
        let mut nodes = vec![hot];
        nodes.push(plain_node(0.25));
        nodes.push(Rc::new(RefCell::new(Node { temperature: 1.0, capacity: 3.0 })));
        let mut edges = Vec::new();
        for i in 0..nodes.len() {
            let b = Rc::clone(&nodes[(i + 1) % 3]);
            edges.push(Edge { a: nodes[i].clone(), b, conductance: x[2] + i as f64 });
        }
        for _ in 0..5 {
            edges.iter().for_each(|edge| edge.conduct());
            if nodes[1].borrow().temperature > 100.0
                || nodes.iter().any(|it| it.borrow().energy() > 1e3)
            {
                break;
            }
        }
        edges[1].first().temperature *= x[3];
        assert!(Rc::ptr_eq(&edges[0].b, &edges[1].a), "{}", nodes[0].borrow().capacity);
        nodes.iter().map(|node| node.borrow().temperature.powi(2)).sum()
    }
    check!(network, A, B);
}

#[test]
fn a_cell_that_starts_out_constant() {
    fn ring() -> Vec<Edge> {
        let (a, b) = (plain_node(1.0), plain_node(3.0));
        vec![
            Edge { a: a.clone(), b: b.clone(), conductance: 1.0 },
            Edge { a: b, b: a, conductance: 2.0 },
        ]
    }
    #[differentiable]
    fn plain_graph(x: &[f64]) -> f64 {
        let edges = ring();
        edges[0].a.borrow_mut().heat(x[0] * x[1]);
        edges[1].conduct();
        edges[1].b.borrow().temperature
    }
    #[differentiable]
    fn read_through_the_original(x: &[f64]) -> f64 {
        let (a, b) = (plain_node(1.0), plain_node(3.0));
        let edge = Edge { a: a.clone(), b: b.clone(), conductance: x[0] };
        edge.conduct();
        a.borrow().temperature * x[1] + b.borrow().energy()
    }
    #[differentiable]
    fn add_to(total: &Cell<f64>, term: f64) -> f64 {
        total.set(total.get() * 0.5 + term);
        term
    }
    #[differentiable]
    fn in_a_callee(x: &[f64]) -> f64 {
        let total = Cell::new(0.0);
        let last = add_to(&total, x[0]) * add_to(&total, x[1]);
        total.get() * last
    }
    #[differentiable]
    fn many(x: &[f64]) -> f64 {
        let (repeated, collected) =
            (vec![Cell::new(1.0); 3], (0..3).map(|_| plain_node(2.0)).collect::<Vec<_>>());
        for i in 0..4 {
            repeated[i % 3].set(repeated[(i + 1) % 3].get() * x[i]);
            collected[i % 2].borrow_mut().heat(repeated[0].get());
        }
        repeated[1].get() * collected[0].borrow().energy()
    }
    #[differentiable]
    fn by_default(x: &[f64]) -> f64 {
        let filter = Filter::default();
        filter.step(x[0]);
        filter.state.get() * x[1]
    }
    #[differentiable]
    #[allow(unused_mut)]
    fn declared_mutable(x: &[f64]) -> f64 {
        let mut filter = Filter::new(0.5);
        filter.step(x[0]) * filter.step(x[1])
    }
    check!(plain_graph, A, B);
    check!(read_through_the_original, A, B);
    check!(in_a_callee, A, B);
    check!(many, A, B);
    check!(by_default, A, B);
    check!(declared_mutable, A, B);
}

#[test]
fn a_write_counts_whatever_becomes_of_its_result() {
    #[differentiable]
    fn idle_iterations(x: &[f64]) -> f64 {
        let filter = Filter::new(x[0]);
        let mut sum = 0.0;
        for i in 0..8 {
            let y = filter.step(x[1 + i % 3]);
            if i == 6 {
                sum += y;
            }
        }
        sum
    }
    #[differentiable]
    fn in_a_condition(x: &[f64]) -> f64 {
        let filter = Filter::new(x[0]);
        let mut count = 0;
        while filter.step(x[1]) < 100.0 && count < 3 {
            count += 1;
        }
        let _unused = filter.state.replace(filter.state.get() * x[2]);
        filter.state.get()
    }
    #[differentiable]
    fn of_a_constant(x: &[f64]) -> f64 {
        let filter = Filter::new(x[0]);
        let before = filter.step(x[1]);
        filter.reset();
        before + filter.step(x[2])
    }
    #[differentiable]
    fn in_closures(x: &[f64]) -> f64 {
        let total = Cell::new(1.0);
        let scale = |factor: f64| total.set(total.get() * factor);
        let read = || total.get();
        scale(x[0]);
        let first = read();
        x.iter().for_each(|&v| scale(v + 3.0));
        first * read()
    }
    check!(idle_iterations, A, B);
    check!(in_a_condition, A, B);
    check!(of_a_constant, A, B);
    check!(in_closures, A, B);
}

#[test]
fn a_clone_has_a_cell_of_its_own_unless_an_rc_shares_it() {
    #[differentiable]
    fn clones(x: &[f64]) -> f64 {
        let filter = Filter::new(x[0]);
        filter.step(x[1]);
        let copy = filter.clone();
        filter.step(x[2]);
        let edge = Edge { a: plain_node(1.0), b: plain_node(2.0), conductance: x[3] };
        edge.clone().conduct();
        copy.step(x[3]) * filter.state.get() * edge.a.borrow().temperature
    }
    check!(clones, A, B);
}

#[test]
fn a_long_loop_writes_new_vectors_to_a_cell() {
    #[differentiable]
    fn renewed(x: &[f64]) -> f64 {
        let state = Rc::new(RefCell::new(x.to_vec()));
        let alias = state.clone();
        for _ in 0..40 {
            let next: Vec<f64> = state.borrow().iter().map(|v| (v + x[0]).sin()).collect();
            *alias.borrow_mut() = next;
        }
        let last = state.borrow();
        last[1] + last[2]
    }
    check!(renewed, A, B);
}

#[test]
fn a_list_of_shared_links() {
    #[derive(Differentiable)]
    struct Link {
        value: f64,
        next: Option<Rc<RefCell<Link>>>,
    }
    #[differentiable]
    fn walk(x: &[f64]) -> f64 {
        let tail = Rc::new(RefCell::new(Link { value: 1.0, next: None }));
        let head = Rc::new(RefCell::new(Link { value: x[0], next: None }));
        head.borrow_mut().next = Some(tail.clone());
        let mut at = Some(head.clone());
        while let Some(link) = at {
            link.borrow_mut().value *= x[1];
            at = link.borrow().next.clone();
        }
        tail.borrow().value * head.borrow().value
    }
    check!(walk, A, B);
}

#[test]
fn a_generic_cell_and_a_trait_object() {
    #[derive(Differentiable)]
    struct Sum<T: Copy>(Cell<T>, RefCell<Vec<T>>);
    #[differentiable]
    trait Stage {
        fn run(&self, input: f64) -> f64;
    }
    #[differentiable]
    impl Stage for Filter {
        fn run(&self, input: f64) -> f64 {
            self.step(input)
        }
    }
    #[differentiable]
    fn stages(x: &[f64]) -> f64 {
        let stage: Box<dyn Stage> = Box::new(Filter::new(x[0]));
        let sum = Sum(Cell::new(0.0_f64), RefCell::new(vec![1.0]));
        for &v in x {
            sum.0.set(sum.0.get() + stage.run(v));
            sum.1.borrow_mut().push(sum.0.get());
        }
        sum.1.borrow().iter().product()
    }
    check!(stages, A, B);
}

#[test]
fn one_node_twice_in_an_argument_is_one_variable() {
    #[differentiable]
    fn squared(edge: &Edge, other: &Shared) -> f64 {
        let old = edge.a.borrow().temperature;
        edge.a.borrow_mut().temperature = old * old * edge.conductance;
        edge.b.borrow().temperature + other.borrow().temperature
    }
    let make = || {
        let node = plain_node(3.0);
        (Edge { a: node.clone(), b: node.clone(), conductance: 0.5 }, node)
    };
    let (edge, node) = make();
    let (gradient, other) = gradient!(at: &edge, &node, in: squared);
    assert_eq!(
        (gradient.a.temperature, gradient.b.temperature, other.temperature),
        (6.0, 6.0, 6.0)
    );
    assert_eq!(gradient.conductance, 18.0);

    let (mut edge, node) = make();
    let mut direction = edge.zero_tangent();
    direction.b.temperature = 1.0;
    assert_eq!(
        derivative!(at: &edge, &node, along: direction.clone(), node.zero_tangent(), in: squared),
        6.0
    );
    edge.move_by(&direction);
    assert_eq!(node.borrow().temperature, 5.5);
}

#[test]
fn a_gradient_has_the_shape_from_before_the_writes() {
    let list = RefCell::new(vec![2.0, 3.0]);
    let gradient = gradient!(at: &list, in: |list: &RefCell<Vec<f64>>| {
        let old = list.replace(vec![1.0; 5]);
        list.borrow_mut().push(old[0] * old[1]);
        list.borrow()[5]
    });
    assert_eq!(gradient, [3.0, 2.0]);
}

#[test]
fn constants_in_cells_stay_constants() {
    #[derive(Differentiable)]
    struct Counted {
        weight: f64,
        calls: Cell<usize>,
        #[no_derivative]
        last: Cell<f64>,
    }
    #[differentiable]
    fn weighed(model: &Counted, v: f64, #[no_derivative] gain: &Cell<f64>, log: &Cell<f64>) -> f64 {
        model.calls.set(model.calls.get() + 1);
        model.calls.update(|n| n + 1);
        model.last.set(2.0);
        log.set(without_derivative(v));
        model.weight * v * gain.get() * model.last.get()
    }
    #[differentiable]
    fn counted(x: &[f64]) -> f64 {
        let model = Counted { weight: x[0], calls: Cell::new(0), last: Cell::new(0.0) };
        let (gain, log) = (Cell::new(3.0), Cell::new(0.0));
        weighed(&model, x[1], &gain, &log) * model.calls.get() as f64
    }
    check!(counted, A, B);
}

#[test]
#[should_panic(expected = "that came from a constant")]
fn a_node_with_an_owner_out_of_sight_is_not_tracked() {
    thread_local!(static NODE: Shared = plain_node(1.0));
    fn global() -> Shared {
        NODE.with(Rc::clone)
    }
    #[differentiable]
    fn heated(x: f64) -> f64 {
        global().borrow_mut().heat(x);
        global().borrow().temperature
    }
    gradient!(at: 1.0, in: heated);
}

#[test]
#[should_panic(expected = "that code without a derivative may reach")]
fn an_alias_without_a_derivative_is_refused() {
    #[differentiable]
    fn stale(x: f64) -> f64 {
        let cell = Cell::new(x);
        without_derivative(&cell).set(1.0);
        cell.get()
    }
    gradient!(at: 1.0, in: stale);
}

#[test]
#[should_panic(expected = "that code without a derivative may reach")]
fn an_alias_in_a_constant_field_is_refused() {
    #[derive(Differentiable)]
    struct Probe(f64, #[no_derivative] Rc<Cell<f64>>);
    #[differentiable]
    fn stale(x: f64) -> f64 {
        let cell = Rc::new(Cell::new(x));
        let probe = Probe(x, cell.clone());
        probe.1.set(1.0);
        cell.get() * probe.0
    }
    gradient!(at: 1.0, in: stale);
}

#[test]
#[should_panic(expected = "that code without a derivative may reach")]
fn a_captured_alias_of_an_argument_is_refused() {
    let node = plain_node(1.0);
    let alias = node.clone();
    gradient!(at: &node, 2.0, in: |node: &Shared, x: f64| {
        node.borrow_mut().heat(x);
        alias.borrow().temperature
    });
}

#[test]
#[should_panic(expected = "that code without a derivative may reach")]
fn a_function_in_a_condition_may_hide_a_cell() {
    #[differentiable]
    fn twice(step: &dyn Fn(f64) -> f64, x: f64) -> f64 {
        if step(0.5) > -9.0 { step(x) } else { 0.0 }
    }
    gradient!(at: 1.0, in: |x: f64| {
        let filter = Filter::new(x);
        twice(&|v| filter.step(v), x)
    });
}

#[test]
fn annotated_methods_run_with_their_derivatives_in_conditions() {
    #[differentiable]
    fn conditions(x: &[f64]) -> f64 {
        let (mut filter, constant) = (Filter::new(x[0]), Filter::new(0.5));
        filter.run(x[1]);
        let is_finite = filter.step(x[2]).is_finite();
        assert!(is_finite);
        if constant.step(x[3]) > 0.0 { filter.step(1.0) * constant.step(2.0) } else { 0.0 }
    }
    check!(conditions, A, B);
}

#[test]
fn a_shared_trait_object() {
    #[differentiable]
    trait Body {
        fn absorb(&mut self, amount: f64);
        fn level(&self) -> f64;
    }
    #[differentiable]
    impl Body for Node {
        fn absorb(&mut self, amount: f64) {
            self.heat(amount * self.temperature);
        }
        fn level(&self) -> f64 {
            self.energy()
        }
    }
    #[derive(Differentiable)]
    struct Room {
        bodies: Vec<Rc<RefCell<dyn Body>>>,
    }
    #[differentiable]
    fn room(x: &[f64]) -> f64 {
        let (node, constant) =
            (Rc::new(RefCell::new(Node { temperature: x[0], capacity: 2.0 })), plain_node(1.0));
        let room = Room { bodies: vec![node.clone(), constant.clone()] };
        for body in &room.bodies {
            body.borrow_mut().absorb(x[1]);
        }
        let level = room.bodies[0].borrow().level();
        level * node.borrow().temperature * constant.borrow().temperature
    }
    check!(room, A, B);
}

#[test]
fn the_last_owner_takes_the_contents() {
    #[differentiable]
    fn unwrapped(x: &[f64]) -> f64 {
        let list = Rc::new(RefCell::new(vec![x[0]]));
        list.clone().borrow_mut().push(x[1]);
        let old = list.replace_with(|old| vec![old[0] * old[1], old[0]]);
        Rc::try_unwrap(list).unwrap().into_inner()[0]
            * old[1]
            * Rc::into_inner(Rc::new(x[2])).unwrap()
    }
    check!(unwrapped, A, B);
}

#[test]
fn plain_code_may_use_a_constant_field() {
    #[derive(Differentiable)]
    struct Logged {
        weight: f64,
        #[no_derivative]
        history: RefCell<Vec<usize>>,
    }
    fn is_first(history: &RefCell<Vec<usize>>) -> bool {
        history.borrow_mut().push(1);
        history.borrow().len() == 1
    }
    #[differentiable]
    fn weight(model: &Logged) -> f64 {
        if is_first(&model.history) { model.weight.sin() } else { model.weight }
    }
    #[differentiable]
    fn logged(x: &[f64]) -> f64 {
        let model = Logged { weight: x[0], history: RefCell::new(Vec::new()) };
        weight(&model) * weight(&model)
    }
    check!(logged, A, B);
}

#[test]
fn a_check_leaves_a_shared_cell_as_it_was() {
    #[differentiable]
    fn sine(cell: Rc<Cell<f64>>) -> f64 {
        cell.get().sin()
    }
    let cell = Rc::new(Cell::new(0.5));
    check_gradient!(at: cell.clone(), in: sine);
    assert_eq!(cell.get(), 0.5);
}

#[test]
fn a_predicate_that_holds_no_cell_may_run_beside_one() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (total, limit) = (Cell::new(x[0]), x[1] - 9.0);
        let is_large = |it: &&f64| **it > limit;
        total.set(total.get() * x.iter().filter(is_large).sum::<f64>());
        total.get()
    }
    check!(f, A, B);
}

#[test]
#[should_panic(expected = "that code without a derivative may reach")]
fn a_boxed_closure_that_a_macro_calls_may_write() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let cell = Cell::new(x);
        let reset: Box<dyn Fn() -> usize> = Box::new(|| {
            cell.set(2.0);
            1
        });
        println!("{}", reset());
        cell.get()
    }
    gradient!(at: 1.0, in: f);
}

#[test]
fn cells_that_come_from_default() {
    #[derive(Default, Differentiable)]
    struct Memo {
        rate: f64,
        growth: Cell<Option<f64>>,
        log: RefCell<Vec<f64>>,
    }

    #[differentiable]
    impl Memo {
        fn new(rate: f64) -> Self {
            Self { rate, growth: Default::default(), log: Default::default() }
        }

        fn growth(&self) -> f64 {
            let growth = self.growth.get().unwrap_or(self.rate.exp());
            self.growth.set(Some(growth));
            self.log.borrow_mut().push(growth);
            self.log.borrow().iter().product()
        }
    }

    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (first, second) = (Memo::new(x[0]), Memo { rate: x[1], ..Default::default() });
        first.growth() * first.growth() + second.growth() * second.growth()
    }
    check!(f, A, B);
}
