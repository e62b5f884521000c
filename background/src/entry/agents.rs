//! The clients of the native host: their messages, their running calls, and their replies.

use std::rc::Rc;

use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;
use wu_core::wire::agent::{ClientKind, ClientMessage, ClientRequest, Hello, Reply, ToHost};
use wu_core::{Failure, Tool, VERSION, text};

use super::{recipes, status};
use crate::audit::query;
use crate::job::{Caller, Job};
use crate::jobs;
use crate::tabs::{attended, current};
use crate::worker::Worker;
use crate::writes::hold;

/// Browsers drop the port for a message of over 64 MiB, and quoting can double a text.
const LONGEST_REPLY_BYTES: usize = 30 << 20;

pub fn receive(worker: &'static Worker, client: u32, part: &str, is_last: bool) {
    let text = worker.clients.with(client, |state| {
        state.partial_message.push_str(part);
        is_last.then(|| std::mem::take(&mut state.partial_message))
    });
    let Some(text) = text else { return };
    match serde_json::from_str(&text) {
        Ok(ClientMessage::Hello(hello)) => {
            worker.clients.with(client, |state| state.hello = Some(hello));
            // Any change takes in the connected commands' secrets, and so this one's.
            worker.change_secrets(|_| {});
            worker.has_seen_agent.update(|seen| *seen = true);
            worker.news.announce();
        }
        Ok(ClientMessage::Request { id, request }) => match greeting(worker, client) {
            Ok(hello) => serve(worker, client, id, hello, request),
            Err(failure) => reply(worker, client, id, Err(failure)),
        },
        Ok(ClientMessage::Cancel { id }) => {
            if let Some(call) = worker.clients.with(client, |state| state.calls.get(&id).cloned()) {
                call.stop(Failure::cancelled());
            }
        }
        Ok(ClientMessage::Received { id }) => worker.extracts.note_receipt((client, id)),
        Ok(ClientMessage::Files { id, files }) => {
            _ = worker
                .clients
                .with(client, |state| state.calls.get(&id).map(|call| call.row_files.replace(files)))
        }
        Ok(ClientMessage::Saved { id, outcome }) => {
            worker.clients.with(client, |state| {
                state.calls.get(&id).map(|call| call.command_answer.replace(Some(outcome)))
            });
            worker.waiters.wake_all();
        }
        Err(error) => refuse_unreadable(worker, client, &text, &error),
    }
}

/// Forgets clients, and stops their calls: nobody is left to hear how those end.
pub fn drop_where(worker: &Worker, is_gone: impl Fn(u32) -> bool) {
    worker.clients.0.borrow_mut().retain(|&id, client| {
        if is_gone(id) {
            client.calls.values().for_each(|call| call.stop(Failure::interrupted("the caller disconnected")));
            client.hello.iter().for_each(|hello| hold::end_run(worker, &hello.session));
            // Each `wu-browser call` is a connection of its own, and the next goes on in the same tab.
            if let Some(Hello { session, caller: ClientKind::Mcp(_), .. }) = &client.hello {
                attended::leave(worker, session);
                worker.clipboards.borrow_mut().remove(session);
                worker.recipes.recordings.borrow_mut().remove(session);
            }
            worker.news.announce();
        }
        !is_gone(id)
    });
}

fn serve(worker: &'static Worker, client: u32, id: u32, hello: Hello, mut request: ClientRequest) {
    let (files, run, script) = match &mut request {
        ClientRequest::Call(call) => (std::mem::take(&mut call.files), call.run.take(), call.script),
        _ => (Vec::new(), None, None),
    };
    let Hello { session, caller, secrets, has_called, is_forwarded, .. } = hello;
    let caller = Caller::Agent { name: caller.name(), session, secrets };
    let job = Job { script, is_forwarded, ..Job::new(worker, caller, *run.unwrap_or_default()) };
    job.running.route.set(Some((client, id)));
    job.running.files.replace(files);
    worker.clients.with(client, |state| state.calls.insert(id, job.running.clone()));
    spawn_local(async move {
        if matches!(request, ClientRequest::Call(_)) {
            current::check_session(&job, has_called).await;
        }
        let result = match request {
            ClientRequest::Call(call) if script.is_some() && call.tool != Tool::Script.name() => {
                Ok(json!(jobs::script::step(&job, &call.tool, call.params, call.refusal).await))
            }
            ClientRequest::Call(call) => {
                jobs::call(&job, &call.tool, call.params, call.refusal).await.for_agent()
            }
            ClientRequest::Recipes { name } => {
                recipes::look_up(worker, name).await.map_err(Failure::invalid_params)
            }
            ClientRequest::Audit { after } => {
                query::oldest(&worker.log, after).await.map(|page| json!(page)).map_err(Failure::new)
            }
            ClientRequest::ScriptEnd { seals, acted } => {
                Ok(json!(jobs::script::end(&job, seals, &acted).await))
            }
            ClientRequest::Status => Ok(json!(status::check(&job).await)),
        };
        // A restarted host numbers its clients afresh, so the reply goes only to the one that asked.
        let is_awaited = worker.clients.0.borrow_mut().get_mut(&client).is_some_and(|state| {
            state.calls.get(&id).is_some_and(|call| Rc::ptr_eq(call, &job.running))
                && state.calls.remove(&id).is_some()
        });
        if is_awaited {
            reply(worker, client, id, result);
        }
    });
}

fn greeting(worker: &Worker, client: u32) -> Result<Hello, Failure> {
    match worker.clients.with(client, |state| state.hello.clone()) {
        Some(hello) if hello.version == VERSION => Ok(hello),
        Some(hello) => {
            let theirs = text::cut(&hello.version, 60);
            Err(Failure::new(format!("Version mismatch: the command is {theirs}, the extension {VERSION}"))
                .with_hint(
                    "Run `wu-browser install` with the newer command, reload the extension on the browser's \
                 extensions page, and restart the MCP client.",
                ))
        }
        None => Err(Failure::new("The command sent a request before its greeting")),
    }
}

/// Another release may send a request that this one cannot read. It still gets an answer.
fn refuse_unreadable(worker: &Worker, client: u32, text: &str, error: &serde_json::Error) {
    let id = serde_json::from_str::<Value>(text)
        .ok()
        .and_then(|message| message["request"]["id"].as_u64()?.try_into().ok());
    let Some(id) = id else {
        worker.problems.check::<()>("read a message from a client", Err(error.to_string()));
        return;
    };
    let failure = greeting(worker, client)
        .err()
        .unwrap_or_else(|| Failure::new(format!("Unreadable request: {error}")));
    reply(worker, client, id, Err(failure));
}

fn reply(worker: &Worker, client: u32, id: u32, result: Result<Value, Failure>) {
    let text = json!(Reply { id, result }).to_string();
    if text.len() > LONGEST_REPLY_BYTES {
        let failure = Failure::new("The result is over the limit of 30 MB: ask for a part of it");
        return reply(worker, client, id, Err(failure));
    }
    worker.host.send(&ToHost::Reply { client, text });
}
