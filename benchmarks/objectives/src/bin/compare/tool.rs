//! The asking side of the protocol.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::str::FromStr;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Result, memory};

#[derive(Clone)]
pub struct Tool {
    pub name: String,
    command: String,
}

pub struct Evaluation {
    pub output: Value,
    /// The shortest run.
    pub seconds: f64,
    pub peak_bytes: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    success: bool,
    error: String,
    output: Value,
    timings: Vec<Timing>,
}

#[derive(Deserialize)]
struct Timing {
    name: String,
    nanoseconds: f64,
}

impl FromStr for Tool {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let (name, command) = text.split_once('=').ok_or("a tool is given as NAME=COMMAND")?;
        Ok(Self { name: name.into(), command: command.into() })
    }
}

impl Tool {
    /// Starts the tool for one evaluation. There is none if the tool does not define the eval.
    pub fn evaluate(
        &self,
        eval: &str,
        function: &str,
        input: &Value,
    ) -> Result<Option<Evaluation>> {
        Conversation::start(&self.command)
            .and_then(|conversation| conversation.evaluate(eval, function, input))
            .map_err(|error| format!("{} on {eval} {function}: {error}", self.name).into())
    }
}

struct Conversation {
    process: Child,
    lines: std::io::Lines<BufReader<ChildStdout>>,
}

impl Conversation {
    fn start(command: &str) -> Result<Self> {
        let mut process =
            memory::watcher(command)?.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let lines = BufReader::new(process.stdout.take().expect("a pipe")).lines();
        Ok(Self { process, lines })
    }

    fn evaluate(mut self, eval: &str, function: &str, input: &Value) -> Result<Option<Evaluation>> {
        self.ask(json!({ "id": 0, "kind": "start", "eval": eval }))?;
        if !self.ask(json!({ "id": 1, "kind": "define", "module": eval }))?.success {
            return self.finish().map(|_| None);
        }
        let Answer { success, error, output, timings } = self.ask(json!({
            "id": 2, "kind": "evaluate", "module": eval, "function": function, "input": input
        }))?;
        let peak_bytes = self.finish()?;
        if !success {
            return Err(error.into());
        }
        let runs = timings.iter().filter(|timing| timing.name == "evaluate");
        let seconds = runs.map(|run| run.nanoseconds / 1e9).reduce(f64::min).ok_or("no timings")?;
        Ok(Some(Evaluation { output, seconds, peak_bytes }))
    }

    fn ask(&mut self, message: Value) -> Result<Answer> {
        let input = self.process.stdin.as_mut().expect("a pipe");
        input.write_all(format!("{message}\n").as_bytes())?;
        serde_json::from_str(&self.line()?).map_err(|error| format!("bad answer: {error}").into())
    }

    /// Gives the peak memory.
    fn finish(mut self) -> Result<usize> {
        // Waiting closes the tool's input first.
        self.process.wait()?;
        Ok(self.line()?.parse()?)
    }

    fn line(&mut self) -> Result<String> {
        Ok(self.lines.next().ok_or("the tool stopped")??)
    }
}

impl Drop for Conversation {
    /// Lets the tool end by itself, even after an error.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        self.lines.by_ref().map_while(std::io::Result::ok).for_each(drop);
        self.process.wait().ok();
    }
}
