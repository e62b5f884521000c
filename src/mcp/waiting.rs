//! A call that outlasts a client's patience because the user is reading its question. The client gets
//! `{"waiting": true}`, and the same call then waits on for the outcome, so that nothing is done twice.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::{Mutex, Notify};
use tokio::task::JoinHandle;
use tokio::time::sleep;
use wu_core::tools::facts::Effect;
use wu_core::wire::agent::ClientKind;
use wu_core::{Failure, Tool, text};

use crate::client::Client;

/// Clients give up at 60 s.
const PATIENCE: Duration = Duration::from_secs(45);
const LOOK_AGAIN: Duration = Duration::from_millis(500);
const NOTE: &str =
    "The user is reading the question. Make the same call again to wait on: it is not done twice.";

#[derive(Default)]
pub struct Calls {
    waiting: Mutex<Vec<Running>>,
}

struct Running {
    asked: (String, Result<Value, Failure>),
    outcome: JoinHandle<Result<Value, Failure>>,
    cancel: Arc<Notify>,
    is_being_read: Arc<AtomicBool>,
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
        let (is_being_read, cancel) = (call.is_being_read.clone(), call.cancel.clone());
        let out_of_patience = async {
            sleep(PATIENCE).await;
            while !is_being_read.load(Ordering::Relaxed) {
                sleep(LOOK_AGAIN).await;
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

    /// A call that does something else withdraws those that wait, and says how they ended.
    async fn take_earlier(
        &self,
        asked: &(String, Result<Value, Failure>),
    ) -> Result<Option<Running>, Failure> {
        let mut waiting = self.waiting.lock().await;
        if let Some(place) = waiting.iter().position(|call| call.asked == *asked) {
            return Ok(Some(waiting.remove(place)));
        }
        let acts = Tool::from_name(&asked.0).is_some_and(|tool| tool.facts().effect != Effect::Looks);
        let Some(mut earlier) = acts.then(|| waiting.pop()).flatten() else { return Ok(None) };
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
        let (cancel, is_being_read) = (Arc::<Notify>::default(), Arc::<AtomicBool>::default());
        let ((tool, params), cancelled, reading) = (asked.clone(), cancel.clone(), is_being_read.clone());
        let outcome = tokio::spawn(async move {
            let on_reading = || reading.store(true, Ordering::Relaxed);
            client.call(caller, &tool, params, cancelled.notified(), &on_reading).await
        });
        Self { asked, outcome, cancel, is_being_read }
    }

    async fn end(&mut self) -> Result<Value, Failure> {
        (&mut self.outcome).await.map_err(Failure::interrupted)?
    }
}

pub fn result() -> Value {
    json!({ "waiting": true, "note": NOTE })
}
