//! A call that outlasts a client's patience because the user is reading its question. The client gets
//! `{"waiting": true}`, and the same call then waits on for the outcome, so that nothing is done twice.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::{Mutex, Notify, watch};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use wu_core::tools::facts::Effect;
use wu_core::wire::agent::ClientKind;
use wu_core::{Failure, Tool, text};

use crate::client::Client;

/// Clients give up at 60 s.
pub const PATIENCE: Duration = Duration::from_secs(45);
/// The worker says twice a second that a question is being read.
const SILENCE: Duration = Duration::from_secs(2);
const NOTE: &str =
    "The user is reading the question. Make the same call again to wait on: it is not done twice.";

#[derive(Default)]
pub struct Calls {
    waiting: Mutex<Vec<Running>>,
}

pub struct Running {
    asked: (String, Result<Value, Failure>),
    outcome: JoinHandle<Result<Value, Failure>>,
    cancel: Arc<Notify>,
    /// It changes whenever the user is heard to be reading.
    reading: watch::Receiver<()>,
}

impl Calls {
    /// Gives None if the call is still waiting.
    pub async fn make(
        &self,
        client: &Arc<Client>,
        caller: ClientKind,
        asked: (String, Result<Value, Failure>),
        cancelled: impl Future<Output = ()>,
    ) -> Option<Result<Value, Failure>> {
        let mut call = match self.take_earlier(&asked).await {
            Ok(earlier) => earlier.unwrap_or_else(|| Running::start(client.clone(), caller, asked)),
            Err(failure) => return Some(Err(failure)),
        };
        let (mut reading, cancel) = (call.reading.clone(), call.cancel.clone());
        let out_of_patience = async {
            sleep(PATIENCE).await;
            // The sender goes when the call ends, and its outcome is then wanted.
            if reading.changed().await.is_err() {
                std::future::pending().await
            }
        };
        let pass_cancellation_on = async {
            cancelled.await;
            cancel.notify_one();
            std::future::pending().await
        };
        tokio::select! {
            outcome = call.end() => return Some(outcome),
            () = out_of_patience => {}
            () = pass_cancellation_on => {}
        }
        self.waiting.lock().await.push(call);
        None
    }

    /// A call that does something else withdraws a question that is still open, and says how its call ended.
    pub async fn take_earlier(
        &self,
        asked: &(String, Result<Value, Failure>),
    ) -> Result<Option<Running>, Failure> {
        let mut waiting = self.waiting.lock().await;
        if let Some(place) = waiting.iter().position(|call| call.asked == *asked) {
            return Ok(Some(waiting.remove(place)));
        }
        let acts = Tool::from_name(&asked.0).is_some_and(|tool| tool.facts().effect != Effect::Looks);
        let Some(mut earlier) = acts.then(|| waiting.pop()).flatten() else { return Ok(None) };
        let mut reading = earlier.reading.clone();
        reading.mark_unchanged();
        // Once the user has said yes, a cancellation would cut the save off.
        if timeout(SILENCE, reading.changed()).await.is_err() {
            let name = earlier.asked.0.clone();
            waiting.push(earlier);
            return Err(Failure::new(format!(
                "Nothing was done for this call, since an earlier {name} is still running. Make that call again to wait for it."
            )));
        }
        earlier.cancel.notify_one();
        let told = earlier.end().await.map_or_else(|failure| failure.reason, |result| result.to_string());
        Err(Failure::new(format!(
            "Nothing was done for this call, since an earlier {} was waiting for the user. That has now ended with: {}",
            earlier.asked.0,
            text::brief(&told)
        )))
    }
}

impl Running {
    fn start(client: Arc<Client>, caller: ClientKind, asked: (String, Result<Value, Failure>)) -> Self {
        let (cancel, (heard, reading)) = (Arc::<Notify>::default(), watch::channel(()));
        let ((tool, params), cancelled) = (asked.clone(), cancel.clone());
        let outcome = tokio::spawn(async move {
            client.call(caller, &tool, params, cancelled.notified(), &|| heard.send_replace(())).await
        });
        Self { asked, outcome, cancel, reading }
    }

    async fn end(&mut self) -> Result<Value, Failure> {
        (&mut self.outcome).await.map_err(Failure::interrupted)?
    }
}

pub fn result() -> Value {
    json!({ "waiting": true, "note": NOTE })
}
