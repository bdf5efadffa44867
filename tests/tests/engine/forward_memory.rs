//! Forward mode frees cells between iterations, and the checked build does so at every chance. What
//! outlasts an iteration must keep its tangents.

#![allow(
    clippy::useless_vec,
    clippy::needless_range_loop,
    clippy::while_let_on_iterator,
    clippy::replace_box
)]

use differentiable::prelude::*;

#[differentiable]
fn evolved(y: &[f64], a: f64) -> Vec<f64> {
    y.iter().map(|y| y * 0.9 + a * y.sin()).collect()
}

#[derive(Differentiable, Clone)]
struct State {
    p: Vec<f64>,
    q: Vec<f64>,
}

#[derive(Differentiable, Clone)]
enum Phase {
    A(Vec<f64>),
    B(Vec<f64>, f64),
}

#[differentiable]
impl State {
    fn step(&mut self, a: f64) {
        for _ in 0..3 {
            self.p = evolved(&self.q, a);
            self.q = evolved(&self.p, a);
        }
    }
}

#[differentiable]
fn drive(mut f: impl FnMut(&[f64]), a: f64) {
    for _ in 0..5 {
        let t = evolved(&[a, 1.0], a);
        f(&t);
    }
}

#[differentiable]
fn grow(v: &mut Vec<f64>, a: f64) {
    for i in 0..9 {
        let t = evolved(v, a);
        v.push(t[i] * a);
    }
}

#[differentiable]
fn overwrite(v: &mut [f64], a: f64) {
    for i in 0..9 {
        let t = evolved(v, a);
        v[i % 2] = t[1] * a;
    }
}

macro_rules! check {
    ($f:ident) => {
        let tangent = derivative!(at: 0.3, in: |a: f64| $f(a));
        let difference = ($f(0.3 + 1e-6) - $f(0.3 - 1e-6)) / 2e-6;
        assert!((tangent / difference - 1.0).abs() < 1e-6, "{tangent} and {difference}");
    };
}

#[test]
fn loops_in_a_method_and_its_caller() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut s = State { p: vec![1.0; 4], q: vec![2.0; 4] };
        for _ in 0..7 {
            s.step(a);
            s.p[0] += evolved(&s.q, a)[1];
        }
        s.p[0] + s.q[3]
    }
    check!(f);
}

#[test]
#[allow(unused_mut, reason = "the macro asks for it")]
fn a_closure_that_keeps_results() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut acc = vec![];
        let mut f = |t: &[f64]| {
            acc.push(t[0] * t[1]);
        };
        drive(f, a);
        acc.iter().sum()
    }
    check!(f);
}

#[test]
fn a_borrowed_vector_that_grows() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut v = vec![1.0];
        grow(&mut v, a);
        v.iter().sum()
    }
    check!(f);
}

#[test]
fn a_borrowed_slice_of_constants() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut v = vec![1.0, 2.0];
        overwrite(&mut v, a);
        v[0] + v[1]
    }
    check!(f);
}

#[test]
fn swapped_vectors() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let (mut u, mut v) = (vec![1.0; 40], vec![2.0; 40]);
        for _ in 0..9 {
            v = evolved(&u, a);
            std::mem::swap(&mut u, &mut v);
        }
        u[3] + v[2]
    }
    check!(f);
}

#[test]
fn a_field_that_is_borrowed_across_the_loop() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut s = State { p: vec![a; 4], q: vec![2.0; 4] };
        let r = &mut s.p[..];
        for _ in 0..5 {
            s.q = evolved(&s.q, a);
        }
        r[0] *= a;
        s.p[0] * s.q[1]
    }
    check!(f);
}

#[test]
fn an_optional_vector() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut o: Option<Vec<f64>> = None;
        for _ in 0..8 {
            o = Some(match o.take() {
                Some(v) => evolved(&v, a),
                None => vec![a; 3],
            });
        }
        o.unwrap()[1]
    }
    check!(f);
}

#[test]
fn vectors_in_variants() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut e = Phase::A(vec![1.0; 3]);
        for _ in 0..7 {
            e = match e {
                Phase::A(v) => Phase::B(evolved(&v, a), a),
                Phase::B(v, k) => Phase::A(evolved(&v, k * a)),
            };
        }
        match e {
            Phase::A(v) | Phase::B(v, _) => v[0],
        }
    }
    check!(f);
}

#[test]
fn a_vector_of_vectors() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut h = vec![vec![1.0; 2]];
        for i in 0..7 {
            let n = evolved(&h[i], a);
            h.push(n);
        }
        h[3][0] * h[7][1]
    }
    check!(f);
}

#[test]
fn a_borrowed_row() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut h = vec![vec![1.0; 2]; 3];
        let mut y = vec![a; 2];
        for i in 0..3 {
            let r = &mut h[i];
            for _ in 0..4 {
                *r = evolved(r, a);
                y = evolved(&y, r[0]);
            }
        }
        h[0][0] * h[2][1] + y[0]
    }
    check!(f);
}

#[test]
fn a_vector_that_leaves_with_break() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut y = vec![1.0; 3];
        let mut n = 0;
        let z = loop {
            let t = evolved(&y, a);
            n += 1;
            if n > 6 {
                break t;
            }
            y = t;
        };
        let w = evolved(&z, a);
        z[0] * y[1] + w[2]
    }
    check!(f);
}

#[test]
fn a_long_constant() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let c = vec![1.0; 50];
        let mut s = a;
        for i in 0..20 {
            let t = evolved(&c, s);
            s = t[i] * 0.3 + c[3] * a;
        }
        s
    }
    check!(f);
}

#[test]
fn collected_vectors() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let all: Vec<Vec<f64>> = (0..6).map(|i| evolved(&[i as f64, a], a)).collect();
        all[1][0] * all[5][1]
    }
    check!(f);
}

#[test]
fn a_folded_vector() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        (0..9).fold(vec![1.0; 3], |y, _| evolved(&y, a))[1]
    }
    check!(f);
}

#[test]
fn a_replaced_box() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut b = Box::new(a);
        for _ in 0..6 {
            b = Box::new(evolved(&[*b], a)[0]);
        }
        *b
    }
    check!(f);
}

#[test]
fn an_iterator_that_changes_a_capture() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut k = vec![a; 2];
        let mut it = (0..9).map(|i| {
            k = evolved(&k, a);
            k[0] * i as f64
        });
        let mut s = 0.0;
        while let Some(x) = it.next() {
            s += evolved(&[x], a)[0];
        }
        s
    }
    check!(f);
}

#[test]
fn a_loop_in_a_closure() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut y = vec![1.0; 2];
        let mut go = |b: f64| {
            for _ in 0..4 {
                y = evolved(&y, b);
            }
        };
        go(a);
        go(a * a);
        y[0]
    }
    check!(f);
}

#[test]
fn vectors_in_a_tuple_and_an_array() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut t = (vec![1.0; 2], [vec![a; 2], vec![3.0; 2]]);
        for i in 0..7 {
            t.0 = evolved(&t.1[i % 2], a);
            t.1[(i + 1) % 2] = evolved(&t.0, a);
        }
        t.0[0] * t.1[0][1]
    }
    check!(f);
}

#[test]
fn a_vector_that_moves_between_loops() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut y = vec![1.0; 2];
        let mut s = 0.0;
        for _ in 0..4 {
            let mut z = y;
            for _ in 0..4 {
                z = evolved(&z, a);
            }
            s += z[0];
            y = z;
        }
        s * y[1]
    }
    check!(f);
}

#[test]
fn a_borrowed_trait_object() {
    #[differentiable]
    trait Process {
        fn advance(&mut self, a: f64);
    }
    #[differentiable]
    impl Process for State {
        fn advance(&mut self, a: f64) {
            self.p = evolved(&self.p, a);
        }
    }
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut state = State { p: vec![1.0; 4], q: vec![] };
        let process: &mut dyn Process = &mut state;
        for _ in 0..7 {
            process.advance(a);
        }
        state.p[0]
    }
    check!(f);
}

#[test]
fn a_reference_that_moves_on_after_a_write() {
    #[differentiable]
    fn f(a: f64) -> f64 {
        let (mut first, mut second) = (vec![a], vec![a * a]);
        let mut target = &mut first;
        for step in 0..12 {
            *target = evolved(target, a);
            if step >= 5 {
                target = &mut second;
            }
        }
        first[0] * second[0]
    }
    check!(f);
}

#[test]
fn a_callee_that_lets_go_of_its_callers_vector() {
    #[differentiable]
    fn advance(mut target: Option<&mut Vec<f64>>, a: f64) -> f64 {
        let mut own = vec![a];
        for step in 0..12 {
            own = evolved(&own, a);
            if let Some(target) = &mut target {
                **target = evolved(&own, a * a);
            }
            if step == 5 {
                target = None;
            }
        }
        own[0]
    }
    #[differentiable]
    fn f(a: f64) -> f64 {
        let mut kept = vec![a];
        advance(Some(&mut kept), a) * kept[0]
    }
    check!(f);
}
