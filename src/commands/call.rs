//! `wu-browser call` makes one tool call from a shell.

use std::fs::{self, File};
use std::io::{self, BufRead, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use encoding_rs_io::DecodeReaderBytes;
use serde_json::{Value, json};
use tokio::sync::watch;
use wu_core::catalogue::WorkerToolCall;
use wu_core::tools::facts::Bulk;
use wu_core::tools::facts::Effect;
use wu_core::tools::tabs::{TabOp, Tabs};
use wu_core::wire::agent::ClientKind;
use wu_core::wire::framing;
use wu_core::{Failure, Tool, ToolCall, validate};

use crate::cli::CallArgs;
use crate::client::{Client, Does};
use crate::gauge::Gauge;
use crate::{script, terminal};

pub async fn run(call: CallArgs) -> Result<()> {
    let params = params(call.json);
    let valid = params.as_ref().ok().and_then(|params| validate::tool_call(Tool::Screenshot, params).ok());
    let has_own_out =
        valid.is_some_and(|valid| valid.params["out"].as_str().is_some_and(|out| !out.is_empty()));
    ensure!(
        !(has_own_out && call.out.is_some() && Tool::from_name(&call.name) == Some(Tool::Screenshot)),
        "A screenshot goes to one file: give `out` or --out"
    );
    call.out.as_deref().map_or(Ok(()), check_writable)?;
    let client = Client::start(call.connection)
        .await?
        .with_shared_tab(params.as_ref().map_or(Does::Act, |params| what_it_does(&call.name, params)));
    let outcome = match params {
        Ok(params) if Tool::from_name(&call.name) == Some(Tool::Script) => {
            let (never, tally) = (watch::channel(false).1, watch::Sender::default());
            script::result::of_call(&client, ClientKind::Cli, params, never, &tally).await
        }
        params => client.call(ClientKind::Cli, &call.name, params, std::future::pending(), &|| ()).await,
    };
    client.note_call().await;
    client.stop().await;

    let (tool, result) = (Tool::from_name(&call.name), outcome?);
    match call.out {
        Some(path) => save(tool, result, &path),
        None => terminal::print(&text(tool, &result, io::stdout().is_terminal())),
    }
}

fn what_it_does(name: &str, params: &Value) -> Does {
    let valid = Tool::from_name(name).and_then(|tool| validate::tool_call(tool, params).ok());
    match valid.map(|valid| valid.call) {
        Some(ToolCall::Worker(WorkerToolCall::Tabs(Tabs {
            op: TabOp::List | TabOp::Open | TabOp::Select,
            ..
        }))) => Does::ChooseTab,
        Some(call) if call.tool().facts().effect == Effect::Looks => Does::Look,
        _ => Does::Act,
    }
}

fn params(argument: Option<String>) -> Result<Value, Failure> {
    let json = match argument.as_deref() {
        Some("-") => within_limits(io::BufReader::new(DecodeReaderBytes::new(io::stdin().lock())))?,
        json => within_limits(json.unwrap_or_default().as_bytes())?,
    };
    match json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json).trim_ascii() {
        [] => Ok(json!({})),
        json => framing::parse(json).map_err(|error| {
            Failure::invalid_params(format!("not JSON: {error}"))
                .with_hint(r#"Give one quoted object in UTF-8, such as '{"selector": "@e12"}'."#)
        }),
    }
}

fn within_limits(input: impl BufRead) -> Result<Vec<u8>, Failure> {
    let mut gauge = Gauge::default();
    let measured = |byte: io::Result<u8>| {
        let byte = byte.map_err(|error| Failure::new(format!("Cannot read standard input: {error}")))?;
        gauge.feed(byte);
        gauge.excess().map_or(Ok(byte), Err)
    };
    input.bytes().map(measured).collect()
}

/// This runs before the call, so that an action does not run only for its result to be lost.
fn check_writable(path: &Path) -> Result<()> {
    let checked = match path.metadata() {
        Ok(found) if found.is_file() || found.is_dir() => File::options().append(true).open(path).map(drop),
        // Opening a pipe twice would end its reader's input.
        Ok(_) => Ok(()),
        Err(_) => File::create_new(path).and_then(|_| fs::remove_file(path)),
    };
    checked.with_context(|| format!("Cannot write {}", path.display()))
}

fn save(tool: Option<Tool>, mut result: Value, path: &Path) -> Result<()> {
    let failed = || format!("The call succeeded, but {} cannot be written", path.display());
    let image = match tool.map(|tool| tool.facts().bulk) {
        Some(Bulk::Image(field)) => result.as_object_mut().and_then(|fields| fields.shift_remove(field)),
        Some(Bulk::Changes | Bulk::Text(_) | Bulk::Steps) | None => None,
    };
    match image {
        Some(Value::String(base64)) => {
            fs::write(path, BASE64_STANDARD.decode(base64)?).with_context(failed)?;
            // The rest says what could not be drawn.
            terminal::print(&result.to_string())
        }
        _ => {
            let text = text(tool, &result, false);
            fs::write(path, format!("{}\n", text.strip_suffix('\n').unwrap_or(&text))).with_context(failed)
        }
    }
}

/// The outline and the snapshot are text. Every other result is JSON.
fn text(tool: Option<Tool>, result: &Value, is_for_a_person: bool) -> String {
    let plain = match tool.map(|tool| tool.facts().bulk) {
        Some(Bulk::Text(field)) => result[field].as_str(),
        Some(Bulk::Changes | Bulk::Image(_) | Bulk::Steps) | None => None,
    };
    match plain {
        Some(plain) => plain.to_owned(),
        None if is_for_a_person => format!("{result:#}"),
        None => result.to_string(),
    }
}
