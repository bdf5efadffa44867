//! The `gradbench` binary, driven one line at a time as GradBench drives it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

struct Tool {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Tool {
    fn start() -> Self {
        let mut process = Command::new(env!("CARGO_BIN_EXE_gradbench"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers }
    }

    fn send_line(&mut self, line: &[u8]) -> Value {
        self.process.stdin.as_ref().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        serde_json::from_str(&answer).expect("an answer")
    }

    fn send(&mut self, message: Value) -> Value {
        let answer = self.send_line(message.to_string().as_bytes());
        assert_eq!(answer["id"], message["id"]);
        answer
    }

    fn evaluate(&mut self, module: &str, function: &str, input: Value) -> Value {
        self.send(json!({
            "id": 7, "kind": "evaluate", "module": module, "function": function, "input": input
        }))
    }

    #[track_caller]
    fn finish(mut self) {
        assert_eq!(self.evaluate("hello", "square", json!(3))["output"], 9.0);
        assert!(self.process.wait().unwrap().success());
    }
}

#[track_caller]
fn assert_error(answer: &Value, text: &str) {
    assert_eq!(answer["success"], false, "{answer}");
    assert!(answer["error"].as_str().unwrap().contains(text), "{answer}");
}

fn valid_input(module: &str) -> Value {
    match module {
        "llsq" => json!({ "x": [1, 2], "n": 3 }),
        "lse" => json!({ "x": [0, 0] }),
        "ode" | "odesum" => json!({ "x": [1, 3], "s": 2 }),
        "det" => json!({ "A": [1, 2, 3, 4], "ell": 2 }),
        "gmm" => json!({
            "d": 2, "k": 1, "n": 1, "x": [[1, 2]], "m": 0, "gamma": 1,
            "alpha": [0], "mu": [[0, 0]], "q": [[0, 0]], "l": [[0]]
        }),
        "lstm" => json!({
            "main_params": [[0, 0, 0, 0], [0, 0, 0, 0]], "extra_params": [[0], [0], [0]],
            "state": [[0], [0]], "sequence": [[0], [1]]
        }),
        "ba" => json!({
            "n": 1, "m": 1, "p": 1, "cam": [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0],
            "x": [1, 2, 1], "w": 1, "feat": [0, 0]
        }),
        "kmeans" => json!({ "points": [[0], [2], [11]], "centroids": [[4], [10]] }),
        "ht" => {
            let identities = [[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]; 22];
            let model = json!({
                "parents": vec![-1; 22], "base_relatives": identities,
                "inverse_base_absolutes": identities, "base_positions": [[1, 2, 3, 1]],
                "weights": [vec![0.5; 22]], "triangles": [[0, 0, 0]], "is_mirrored": true
            });
            let data = json!({ "model": model, "points": [[0, 0, 0]], "correspondences": [0] });
            json!({ "theta": vec![0; 26], "us": [], "data": data })
        }
        _ => panic!("no input for {module}"),
    }
}

#[test]
fn answers_each_kind_of_message() {
    let mut tool = Tool::start();
    let start = tool.send(json!({ "id": 0, "kind": "start", "eval": "hello" }));
    assert_eq!(start["tool"], "differentiable");
    assert_eq!(tool.send(json!({ "id": 1, "kind": "define", "module": "hello" }))["success"], true);
    let evaluation = tool.evaluate("hello", "double", json!(0));
    assert_eq!(evaluation["success"], true);
    assert_eq!(evaluation["timings"][0]["name"], "evaluate");
    assert_eq!(tool.send(json!({ "id": 2, "kind": "analysis", "of": 7 })), json!({ "id": 2 }));
    assert_eq!(tool.send(json!({ "id": 3, "kind": "end" })), json!({ "id": 3 }));
    tool.finish();
}

#[test]
fn outputs_match_closed_forms() {
    fn numbers(value: &Value) -> Vec<f64> {
        match value {
            Value::Array(elements) => elements.iter().flat_map(numbers).collect(),
            Value::Object(_) => {
                ["alpha", "mu", "q", "l"].iter().flat_map(|name| numbers(&value[name])).collect()
            }
            number => vec![number.as_f64().unwrap()],
        }
    }
    let pi = std::f64::consts::PI;
    let cases = [
        ("llsq", "primal", vec![2.5]),
        ("llsq", "gradient", vec![3.0, 2.0]),
        ("lse", "primal", vec![2f64.ln()]),
        ("lse", "gradient", vec![0.5, 0.5]),
        ("ode", "primal", vec![2.0, 6.0]),
        ("ode", "gradient", vec![6.0, 2.0]),
        ("odesum", "gradient", vec![8.0, 2.0]),
        ("det", "primal", vec![-2.0]),
        ("det", "gradient", vec![4.0, -3.0, -2.0, 1.0]),
        ("gmm", "objective", vec![-3.5 - (8.0 * pi * pi).ln()]),
        ("gmm", "jacobian", vec![0.0, 1.0, 2.0, -1.0, -4.0, -2.0]),
        ("kmeans", "cost", vec![21.0]),
        ("kmeans", "dir", vec![3.0, -1.0]),
        ("ht", "objective", vec![11.0, -22.0, -33.0]),
        ("lstm", "objective", vec![3f64.ln()]),
        ("lstm", "jacobian", [&[0.0; 10][..], &[-2.0 / 3.0]].concat()),
    ];
    let mut tool = Tool::start();
    for (module, function, expected) in cases {
        let output = numbers(&tool.evaluate(module, function, valid_input(module))["output"]);
        let close = output.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-9);
        assert!(close && output.len() == expected.len(), "{module} {function}: {output:?}");
    }
    tool.finish();
}

#[test]
fn repeats_until_both_minimums_are_met() {
    let mut tool = Tool::start();
    let mut timings = |min_runs: usize, min_seconds: f64| -> Vec<u64> {
        let input = json!({ "x": [1], "min_runs": min_runs, "min_seconds": min_seconds });
        let answer = tool.evaluate("lse", "primal", input);
        let timings = answer["timings"].as_array().unwrap();
        timings.iter().map(|timing| timing["nanoseconds"].as_u64().unwrap()).collect()
    };
    assert_eq!(timings(0, 0.0).len(), 1);
    assert_eq!(timings(5, 0.0).len(), 5);
    assert!(timings(1, 0.001).iter().sum::<u64>() >= 1_000_000);
    tool.finish();
}

#[test]
fn goes_on_after_a_malformed_message() {
    let mut tool = Tool::start();
    for line in [&b"hello"[..], b"{\"id\": 1", b"\xff\xfe", b"[1]", b"{\"kind\": \"start\"}"] {
        let answer = tool.send_line(line);
        assert_error(&answer, "");
        assert_eq!(answer["id"], Value::Null);
    }
    assert_error(&tool.send(json!({ "id": 1 })), "kind");
    assert_error(&tool.send(json!({ "id": 2, "kind": "evaluate" })), "module");
    assert_error(&tool.evaluate("hello", "square", json!("three")), "invalid type");
    assert_error(&tool.evaluate("llsq", "primal", json!({ "x": [1] })), "`n`");
    tool.finish();
}

#[test]
fn goes_on_after_an_unknown_name() {
    let mut tool = Tool::start();
    assert_error(&tool.send(json!({ "id": 1, "kind": "dance" })), "`dance`");
    assert_error(&tool.send(json!({ "id": 2, "kind": "define", "module": "tea" })), "`tea`");
    assert_error(&tool.evaluate("tea", "primal", json!(1)), "unknown module `tea`");
    assert_error(&tool.evaluate("hello", "cube", json!(1)), "unknown function `cube`");
    tool.finish();
}

#[test]
fn goes_on_after_an_inconsistent_input() {
    let cases = [
        ("llsq", "n", json!(1), "n is 1"),
        ("lse", "x", json!([]), "length of x is 0"),
        ("ode", "x", json!([]), "length of x is 0"),
        ("ode", "s", json!(0), "s is 0"),
        ("det", "ell", json!(3), "A has length 4"),
        ("det", "ell", json!(usize::MAX), "too large"),
        ("gmm", "d", json!(0), "d is 0"),
        ("gmm", "d", json!(usize::MAX), "row 0 of x"),
        ("gmm", "k", json!(0), "k is 0"),
        ("gmm", "k", json!(2), "alpha has length 1"),
        ("gmm", "n", json!(2), "x has length 1"),
        ("gmm", "mu", json!([[0]]), "row 0 of mu"),
        ("gmm", "q", json!([]), "q has length 0"),
        ("gmm", "l", json!([[0, 0]]), "row 0 of l"),
        ("gmm", "gamma", json!(0), "positive"),
        ("kmeans", "centroids", json!([]), "length of centroids is 0"),
        ("kmeans", "points", json!([[0, 0]]), "row 0 of points"),
        ("ba", "n", json!(0), "n is 0"),
        ("ba", "p", json!(usize::MAX), "must be below"),
        ("ht", "us", json!([[0, 0], [0, 0]]), "us has length 2"),
        ("ht", "data/correspondences", json!([1]), "a correspondence is 1"),
        ("ht", "data/model/parents/3", json!(3), "parent of bone 3"),
        ("ht", "data/model/triangles", json!([[0, 0, 1]]), "corner of a triangle is 1"),
        ("ht", "data/model/weights", json!([[1]]), "row 0 of weights"),
        ("lstm", "main_params", json!([[0, 0, 0, 0]]), "main_params has length 1"),
        ("lstm", "extra_params", json!([[0], [0]]), "invalid length"),
        ("lstm", "extra_params", json!([[0], [0], []]), "row 2 of extra_params"),
        ("lstm", "state", json!([[0]]), "state has length 1"),
        ("lstm", "sequence", json!([[0]]), "length of sequence is 1"),
        ("lstm", "sequence", json!([[0], [0, 1]]), "row 1 of sequence"),
    ];
    let mut tool = Tool::start();
    for (module, field, value, error) in cases {
        let mut input = valid_input(module);
        *input.pointer_mut(&format!("/{field}")).unwrap() = value;
        let function = if matches!(module, "gmm" | "lstm") { "jacobian" } else { "gradient" };
        assert_error(&tool.evaluate(module, function, input), error);
    }
    tool.finish();
}

#[test]
fn reports_an_output_that_overflows() {
    let mut tool = Tool::start();
    assert_error(&tool.evaluate("hello", "square", json!(1e200)), "not finite");
    tool.finish();
}
