use differentiable::prelude::*;
use tests::check;

#[derive(Clone)]
struct Noise(u32);

impl Noise {
    fn next(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f64::from(self.0) / f64::from(u32::MAX)
    }
}

#[differentiable]
fn relax(state: &mut [f64], rates: &[f64], noise: &mut Noise) {
    checkpoint!(for step in 0..10 * state.len() {
        let i = step % state.len();
        state[i] += 0.1 * (rates[i] * state[(i + 1) % state.len()]).sin() * noise.next();
    });
}

#[test]
fn a_loop_over_borrowed_state_with_a_generator() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut state, mut noise) = (vec![1.0, x[0], 0.5], Noise(7));
        relax(&mut state, x, &mut noise);
        state[0] * state[1] + state[2] * noise.next()
    }
    check!(f, [0.7, 1.3, -0.4]);
}

#[test]
fn a_loop_over_active_items_that_grows_a_vector() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut path, mut cost, gain) = (vec![0.1], 0.0, x[0] * x[1]);
        checkpoint!(for (i, (control, weight)) in x.iter().zip(&x[1..]).enumerate() {
            if i == 2 {
                continue;
            }
            let next = (path[path.len() - 1] + gain * control).sin();
            path.push(next);
            cost += weight * next * i as f64;
        });
        cost * path.iter().sum::<f64>()
    }
    check!(f, [0.7, 1.3, -0.4, 0.2, 0.9, -1.1, 0.6, 0.3, 0.8, 0.5, -0.2, 0.4]);
}

#[derive(Clone, Differentiable)]
struct Body {
    height: f64,
    speed: f64,
}

#[differentiable]
impl Body {
    fn fall(&mut self, drag: f64) -> usize {
        let mut steps = 0;
        checkpoint!(while self.height > 0.0 {
            self.speed += 0.01 * (9.8 - drag * self.speed);
            self.height -= 0.01 * self.speed;
            steps += 1;
        });
        steps
    }
}

#[differentiable]
fn layer(x: &[f64], gain: f64) -> Vec<f64> {
    x.iter().map(|x| (gain * x).tanh()).collect()
}

#[test]
#[allow(clippy::reversed_empty_ranges, reason = "a loop that never runs is the case")]
fn a_while_loop_in_a_method_and_calls_in_a_loop() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut body = Body { height: x[0], speed: 0.0 };
        let steps = body.fall(x[1]);
        let mut signal = x.to_vec();
        for _ in 0..3 {
            signal = checkpoint!(layer(&signal, body.speed));
        }
        checkpoint!(for _ in 0..0 {
            signal[0] *= x[0];
        });
        signal[0] + signal[1] * body.height * steps as f64
    }
    check!(f, [0.11, 0.3]);
}

#[test]
fn nested_checkpoints_agree_with_recording() {
    let marked = gradient!(at: 0.9, in: |rate: f64| {
        let mut y = 0.3;
        checkpoint!(for _ in 0..20 {
            checkpoint!(for _ in 0..30 {
                y += 0.01 * rate * y * (1.0 - y);
            });
        });
        y
    });
    let recorded = gradient!(at: 0.9, in: |rate: f64| {
        let mut y = 0.3;
        for _ in 0..600 {
            y += 0.01 * rate * y * (1.0 - y);
        }
        y
    });
    assert!((marked - recorded).abs() < 1e-14, "{marked} {recorded}");
}
