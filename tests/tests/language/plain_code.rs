//! Code without the attribute beside active values.

use super::{A, B};
use differentiable::prelude::*;
use std::collections::VecDeque;
use tests::check;

fn is_sorted(values: &[f64]) -> bool {
    values.is_sorted()
}

fn smallest(values: &[f64]) -> usize {
    (0..values.len()).min_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap()
}

fn weight(rank: usize) -> f64 {
    1.0 + rank as f64
}

#[differentiable]
fn boost_smallest(values: &mut [f64]) {
    if !is_sorted(values) {
        values.reverse();
    }
    let at = smallest(values);
    values[at] *= weight(at) * values[0];
}

#[test]
fn plain_helpers_read_through_a_mutable_reference() {
    #[differentiable]
    fn boosted(x: &[f64]) -> f64 {
        let mut values = x.to_vec();
        boost_smallest(&mut values);
        values[0] * values[1] + values[2].exp()
    }
    check!(boosted, [1.3, 0.7, 2.1], [0.2, 0.7, 1.1]);
}

#[derive(Differentiable)]
struct Tank {
    level: f64,
    spilled: f64,
    #[no_derivative]
    noise: Noise,
}

struct Noise(u32);

impl Noise {
    fn draw(&mut self) -> f64 {
        self.0 = (self.0 * 5 + 3) % 16;
        f64::from(self.0) / 16.0
    }
}

impl Tank {
    fn is_full(&self) -> bool {
        self.level > 1.5
    }
}

#[differentiable]
impl Tank {
    fn run(&mut self, rate: f64) {
        for _ in 0..3 {
            let Tank { level, .. } = self;
            *level *= 1.1;
            self.spilled += self.level * rate * self.noise.draw();
            if self.is_full() {
                self.spilled += rate.sin();
            }
        }
    }
}

#[test]
fn a_field_changes_through_a_pattern_and_a_generator_runs_beside_it() {
    #[differentiable]
    fn spilled(x: &[f64]) -> f64 {
        let mut tank = Tank { level: x[0], spilled: 0.0, noise: Noise(1) };
        tank.run(x[1]);
        tank.spilled * tank.level
    }
    check!(spilled, [1.3, 0.7]);
}

#[test]
fn a_loop_multiplies_by_the_elements_of_a_deque() {
    #[differentiable]
    fn mirrored(x: &[f64]) -> f64 {
        let mut queue = VecDeque::new();
        for &value in x {
            queue.push_front(value);
        }
        let mut sum = 0.0;
        for i in 0..queue.len() {
            sum += queue[i] * x[i];
        }
        sum
    }
    check!(mirrored, [1.3, 0.7, 2.1]);
}

#[test]
fn a_mutable_static_is_not_the_same_in_each_iteration() {
    static mut GAIN: f64 = 0.0;

    #[differentiable]
    fn amplified(x: &[f64]) -> f64 {
        let mut sum = 0.0;
        unsafe {
            GAIN = 1.0;
            for value in x {
                sum += value * GAIN;
                GAIN *= 2.0;
            }
        }
        sum
    }
    check!(amplified, [1.3, 0.7, 2.1]);
}

#[test]
fn a_closure_keeps_an_active_state_of_its_own() {
    #[differentiable]
    fn compounded(x: &[f64]) -> f64 {
        let mut balance = x[0];
        let mut grow = move |rate: f64| {
            balance *= 1.0 + rate;
            balance
        };
        grow(x[1]) * grow(x[2]) + balance
    }
    check!(compounded, [1.3, 0.7, 2.1]);
}

#[test]
fn a_plain_method_with_a_predicate() {
    #[derive(Differentiable)]
    struct Samples(Vec<f64>);
    impl Samples {
        fn position(&self, test: impl Fn(&f64) -> bool) -> usize {
            self.0.iter().position(test).unwrap_or(0)
        }
    }
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        let samples = Samples(x.to_vec());
        x[0] * samples.position(|sample| sample.abs() > 1.0) as f64
    }
    check!(case, A);
}

#[test]
fn text_that_is_not_parsed_and_cells_that_hold_no_float() {
    use std::{cell::Cell, fmt::Write};
    fn is_large(calls: &Cell<usize>, x: f64) -> bool {
        calls.set(calls.get() + 1);
        x > 0.5
    }
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        let (mut log, mut digits, calls) = (String::new(), String::new(), Cell::new(0));
        let count = x.len();
        write!(log, "{}", x[0]).unwrap();
        write!(digits, "{count}.5").unwrap();
        let y = if is_large(&calls, x[0]) { x[0] } else { x[1] };
        y * digits.parse::<f64>().unwrap()
    }
    check!(case, A, B);
}

#[test]
fn a_clone_through_a_mutable_borrow() {
    #[differentiable]
    fn swapped(values: &mut Vec<f64>) -> f64 {
        let before = values.clone();
        values.push(before[0]);
        before[1] * values[values.len() - 1]
    }
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        swapped(&mut x.to_vec())
    }
    check!(case, A);
}

#[test]
fn dbg_is_given_the_users_line_and_variable() {
    const LINE: u32 = line!() + 3;
    #[differentiable]
    fn f(x: f64) -> f64 {
        dbg!(x) * dbg!(x + 1.0)
    }
    if std::env::var_os("SHOW_DBG").is_some() {
        return assert_eq!(gradient!(at: 2.0, in: f), 5.0);
    }
    let mut this_test = std::process::Command::new(std::env::current_exe().unwrap());
    let output =
        this_test.args(["dbg_is_given", "--nocapture"]).env("SHOW_DBG", "1").output().unwrap();
    let shown = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && shown.matches(&format!(":{LINE}:")).count() == 2, "{shown}");
    assert!(shown.contains("] x = 2.0") && shown.contains("] value = 3.0"), "{shown}");
}

#[test]
fn plain_code_fills_a_buffer_before_it_is_active() {
    fn count_up(values: &mut [f64]) {
        values.iter_mut().zip(1..).for_each(|(value, i)| *value = f64::from(i));
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut weights = vec![0.0; x.len()];
        count_up(&mut weights);
        weights[1] *= x[0];
        weights.iter().product()
    }
    assert_eq!(gradient!(at: &[0.7, 1.3, 0.2][..], in: f), [6.0, 0.0, 0.0]);
}

#[test]
fn a_plain_generator_fills_an_active_vector() {
    struct Counter(f64);

    impl Counter {
        fn draw(&mut self) -> f64 {
            self.0 += 1.0;
            self.0
        }
    }

    #[differentiable]
    fn f(x: f64, counter: &mut Counter) -> f64 {
        let mut factors = vec![x];
        factors.extend((0..2).map(|_| counter.draw()));
        factors.iter().product::<f64>() * counter.draw()
    }
    assert_eq!(gradient!(at: 1.0, in: |x| f(x, &mut Counter(0.0))), 6.0);
}
