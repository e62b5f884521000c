//! The command's end of a script's engine.

use std::process::Stdio;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::{Instant, timeout_at};
use wu_core::{Failure, Kind, limits};

const COMPUTING: Duration = Duration::from_millis(limits::SCRIPT_COMPUTING_MS);

/// Dropping it ends the process.
pub struct Engine {
    _process: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    /// How much longer it may compute before its next step.
    time_left: Duration,
}

#[derive(Deserialize)]
pub struct Said {
    /// The script's line, or 0 where that is not known.
    pub line: u32,
    #[serde(flatten)]
    pub message: Message,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Message {
    Step { tool: String, params: Value },
    Sleep(u64),
    Save { name: String, value: Value },
    Load(String),
    Log(String),
    Remark(String),
    End,
    Stop(String),
}

impl Engine {
    /// `start` is what `runtime.js` takes.
    pub async fn start(start: &Value) -> Result<Self, Failure> {
        let failed = |error| Failure::new(format!("its engine cannot be started: {error}"));
        let mut command = Command::new(std::env::current_exe().map_err(failed)?);
        command.arg("engine").stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut process = command.spawn().map_err(failed)?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).ok_or_else(gone)?;
        let output = BufReader::new(output).lines();
        let mut engine = Self { _process: process, input, output, time_left: COMPUTING };
        engine.write(start).await.map(|()| engine)
    }

    pub async fn next(&mut self) -> Result<Said, Failure> {
        let deadline = Instant::now() + self.time_left;
        let line = timeout_at(deadline, self.output.next_line())
            .await
            .map_err(|_| Failure::new("it is over the limit of 5 s of computing between steps"))?;
        let said: Said = serde_json::from_str(&line.ok().flatten().ok_or_else(gone)?)
            .map_err(|error| Failure::invalid_params(format!("a value cannot be passed on: {error}")))?;
        let is_step = matches!(said.message, Message::Step { .. } | Message::Sleep(_));
        self.time_left = if is_step { COMPUTING } else { deadline.saturating_duration_since(Instant::now()) };
        Ok(said)
    }

    /// The script gets a failure as an error, which it may catch.
    pub async fn answer(&mut self, outcome: Result<Value, Failure>) -> Result<(), Failure> {
        let error = |failure: Failure| {
            let kind = if failure.is(Kind::Other) { "Error" } else { failure.kind.start() };
            json!({ "kind": kind, "message": failure.to_string() })
        };
        self.write(&json!(outcome.map_err(error))).await
    }

    async fn write(&mut self, message: &Value) -> Result<(), Failure> {
        self.input.write_all(format!("{message}\n").as_bytes()).await.map_err(|_| gone())
    }
}

fn gone() -> Failure {
    Failure::new("its engine has ended, perhaps at the limit of 128 MB of memory")
}
