//! A client's scripts. They share its current tab, so they run one at a time. One that outlasts the client's patience gives
//! its id, and goes on.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::{Mutex, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until, timeout_at};
use wu_core::catalogue::JobCall;
use wu_core::script::Tally;
use wu_core::wire::agent::ClientKind;
use wu_core::{Failure, Tool, ToolCall, validate};

use super::waiting::PATIENCE;
use crate::client::Client;
use crate::script;

const PROGRESS: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Scripts {
    /// A call holds this while it waits for a script. Between calls it has the one that the client was told is running.
    current: Mutex<Option<Running>>,
    last_id: AtomicU32,
    stop: watch::Sender<bool>,
}

struct Running {
    id: u32,
    outcome: JoinHandle<Result<Value, Failure>>,
    tally: watch::Receiver<Tally>,
}

impl Scripts {
    /// `progress` hears the number of steps so far.
    pub async fn call<Told: Future<Output = ()>>(
        &self,
        client: &Arc<Client>,
        caller: ClientKind,
        params: Value,
        cancelled: impl Future<Output = ()>,
        progress: impl Fn(usize) -> Told,
    ) -> Result<Value, Failure> {
        let deadline = Instant::now() + PATIENCE;
        let (id, stops) = match validate::tool_call(Tool::Script, &params).map(|valid| valid.call) {
            Ok(ToolCall::Job(JobCall::Script(script))) if script.code.is_none() => (script.id, script.stop),
            _ => (None, false),
        };
        if stops && id == Some(self.last_id.load(Ordering::Relaxed)) {
            self.stop_now();
        }
        tokio::pin!(cancelled);
        let mut current = tokio::select! {
            biased;
            () = &mut cancelled => return Err(Failure::cancelled()),
            current = timeout_at(deadline, self.current.lock()) => current.map_err(|_| self.busy())?,
        };
        let mut running = match current.take() {
            Some(running) if Some(running.id) == id => running,
            Some(running) => return Err(self.not_now(running, &mut current).await),
            None => self.start(client.clone(), caller, params),
        };
        let (mut told, mut is_cancelled) = (0, false);
        while Instant::now() < deadline {
            tokio::select! {
                outcome = &mut running.outcome => return outcome.map_err(Failure::interrupted)?,
                () = &mut cancelled, if !is_cancelled => {
                    is_cancelled = true;
                    self.stop_now();
                }
                () = sleep_until(deadline.min(Instant::now() + PROGRESS)) => {
                    let steps = running.tally.borrow().steps;
                    // MCP wants each report's number to be greater than the last.
                    if steps > std::mem::replace(&mut told, steps) {
                        progress(steps).await;
                    }
                }
            }
        }
        let result = json!({ "running": running.id, "progress": running.tally.borrow().summary() });
        *current = Some(running);
        Ok(result)
    }

    /// Another action would take the script's tab from under it.
    pub async fn ensure_idle(&self) -> Result<(), Failure> {
        let mut current = self.current.try_lock().map_err(|_| self.busy())?;
        match current.take() {
            Some(running) => Err(self.not_now(running, &mut current).await),
            None => Ok(()),
        }
    }

    pub fn stop_now(&self) {
        self.stop.send_replace(true);
    }

    fn start(&self, client: Arc<Client>, caller: ClientKind, params: Value) -> Running {
        self.stop.send_replace(false);
        let (stop, (counted, tally)) = (self.stop.subscribe(), watch::channel(Tally::default()));
        let outcome =
            tokio::spawn(
                async move { script::result::of_call(&client, caller, params, stop, &counted).await },
            );
        Running { id: self.last_id.fetch_add(1, Ordering::Relaxed) + 1, outcome, tally }
    }

    /// The client must hear what an earlier script has saved before it does anything else.
    async fn not_now(&self, earlier: Running, current: &mut Option<Running>) -> Failure {
        if !earlier.outcome.is_finished() {
            *current = Some(earlier);
            return self.busy();
        }
        let told = match earlier.outcome.await.map_err(Failure::interrupted).flatten() {
            Ok(result) => result["output"].as_str().unwrap_or_default().to_owned(),
            Err(failure) => failure.to_string(),
        };
        Failure::new(format!(
            "Nothing was done for this call, since script {} had yet to tell its end:\n{told}",
            earlier.id
        ))
    }

    fn busy(&self) -> Failure {
        let id = self.last_id.load(Ordering::Relaxed);
        Failure::new(format!("Nothing was done for this call, since script {id} is still running"))
            .with_hint(format!("browser_script with id {id} waits for it, and with stop too ends it."))
    }
}
