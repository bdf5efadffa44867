//! Generated inputs, at sizes that GradBench uses.

use harness::Generator;
use objectives::ht::{BONES, POSE_LENGTH};
use serde_json::{Value, json};

pub const EVALS: [&str; 9] = ["llsq", "lse", "gmm", "lstm", "odesum", "det", "ba", "kmeans", "ht"];

const PRIMAL_AND_GRADIENT: [&str; 2] = ["primal", "gradient"];
const OBJECTIVE_AND_JACOBIAN: [&str; 2] = ["objective", "jacobian"];

pub struct Case {
    pub eval: &'static str,
    pub size: String,
    /// The names of the function and of its derivative.
    pub functions: [&'static str; 2],
    input: Value,
}

impl Case {
    pub fn input(&self, min_runs: u32, min_seconds: f64) -> Value {
        let mut input = self.input.clone();
        input["min_runs"] = min_runs.into();
        input["min_seconds"] = min_seconds.into();
        input
    }
}

/// The sizes of one eval are neighbours.
pub fn all() -> Vec<Case> {
    let random = &mut Generator::default();
    vec![
        llsq(random, 4096, 128),
        lse(random, 10_000),
        lse(random, 320_000),
        gmm(random, 10, 25, 1000),
        gmm(random, 32, 50, 1000),
        lstm(random, 2, 1024),
        lstm(random, 4, 4096),
        ode(random, 1000, 100),
        ode(random, 10_000, 10),
        det(random, 10),
        ba(random, 49, 7776, 31_843),
        kmeans(random, 100, 10_000, 16),
        ht(random, 544, 800),
    ]
}

fn llsq(random: &mut Generator, n: usize, m: usize) -> Case {
    let input = json!({ "x": random.vector(m, 0.0..1.0), "n": n });
    Case { eval: "llsq", size: format!("n={n} m={m}"), functions: PRIMAL_AND_GRADIENT, input }
}

fn lse(random: &mut Generator, n: usize) -> Case {
    let input = json!({ "x": random.vector(n, 0.0..1.0) });
    Case { eval: "lse", size: format!("n={n}"), functions: PRIMAL_AND_GRADIENT, input }
}

fn gmm(random: &mut Generator, d: usize, k: usize, n: usize) -> Case {
    let input = json!({
        "d": d, "k": k, "n": n, "m": 0, "gamma": 1.0,
        "x": random.matrix(n, d, -2.0..2.0),
        "alpha": random.vector(k, -1.0..1.0),
        "mu": random.matrix(k, d, 0.0..1.0),
        "q": random.matrix(k, d, -1.0..1.0),
        "l": random.matrix(k, d * (d - 1) / 2, -1.0..1.0),
    });
    Case {
        eval: "gmm",
        size: format!("d={d} k={k} n={n}"),
        functions: OBJECTIVE_AND_JACOBIAN,
        input,
    }
}

fn lstm(random: &mut Generator, l: usize, c: usize) -> Case {
    // The bits in an ASCII character.
    let width = 7;
    let input = json!({
        "main_params": random.matrix(2 * l, 4 * width, 0.0..1.0),
        "extra_params": random.matrix(3, width, 0.0..1.0),
        "state": random.matrix(2 * l, width, 0.0..1.0),
        "sequence": objectives::generate::lstm_sequence(random, c, width),
    });
    Case { eval: "lstm", size: format!("l={l} c={c}"), functions: OBJECTIVE_AND_JACOBIAN, input }
}

fn ode(random: &mut Generator, n: usize, s: usize) -> Case {
    let input = json!({ "x": random.vector(n, 0.0..1.0), "s": s });
    Case { eval: "odesum", size: format!("n={n} s={s}"), functions: PRIMAL_AND_GRADIENT, input }
}

fn det(random: &mut Generator, ell: usize) -> Case {
    let input = json!({ "A": random.vector(ell * ell, 0.0..1.0), "ell": ell });
    Case { eval: "det", size: format!("ell={ell}"), functions: PRIMAL_AND_GRADIENT, input }
}

fn ba(random: &mut Generator, n: usize, m: usize, p: usize) -> Case {
    let input = json!({
        "n": n, "m": m, "p": p,
        "cam": random.vector(11, -1.0..1.0),
        "x": random.vector(3, 5.0..10.0),
        "w": random.number(0.0..1.0),
        "feat": random.vector(2, -1.0..1.0),
    });
    Case { eval: "ba", size: format!("p={p}"), functions: OBJECTIVE_AND_JACOBIAN, input }
}

fn kmeans(random: &mut Generator, k: usize, n: usize, d: usize) -> Case {
    let input = json!({
        "points": random.matrix(n, d, 0.0..1.0),
        "centroids": random.matrix(k, d, 0.0..1.0),
    });
    Case { eval: "kmeans", size: format!("k={k} n={n} d={d}"), functions: ["cost", "dir"], input }
}

fn ht(random: &mut Generator, vertices: usize, points: usize) -> Case {
    let triangles = 2 * vertices - 4;
    let input = json!({
        "theta": random.vector(POSE_LENGTH, -1.0..1.0),
        "us": random.matrix(points, 2, 0.0..0.5),
        "data": {
            "model": hand(random, vertices, triangles),
            "points": random.matrix(points, 3, -1.0..1.0),
            "correspondences": Vec::from_iter((0..points).map(|_| random.index(triangles))),
        },
    });
    Case {
        eval: "ht",
        size: format!("vertices={vertices} points={points}"),
        functions: OBJECTIVE_AND_JACOBIAN,
        input,
    }
}

/// A hand's skeleton under a random mesh. The work depends only on the counts.
fn hand(random: &mut Generator, vertices: usize, triangles: usize) -> Value {
    let parent = |bone: i32| if bone % 4 == 1 { 0 } else { bone - 1 };
    let mut affine = || [random.matrix(3, 4, -1.0..1.0), vec![vec![0.0, 0.0, 0.0, 1.0]]].concat();
    let [rest, inverse_rest] = [(); 2].map(|()| [(); BONES].map(|()| affine()));
    let mut positions = random.matrix(vertices, 4, -1.0..1.0);
    positions.iter_mut().for_each(|position| position[3] = 1.0);
    let mut weights = vec![[0.0; BONES]; vertices];
    for weights in &mut weights {
        (0..4).for_each(|_| weights[random.index(BONES)] += 0.25);
    }
    json!({
        "bone_count": BONES,
        "bone_names": Vec::from_iter((0..BONES).map(|bone| format!("bone {bone}"))),
        "parents": Vec::from_iter((0..BONES as i32).map(parent)),
        "base_relatives": rest,
        "inverse_base_absolutes": inverse_rest,
        "base_positions": positions,
        "weights": weights,
        "triangles": Vec::from_iter((0..triangles).map(|_| [(); 3].map(|()| random.index(vertices)))),
        "is_mirrored": false,
    })
}
