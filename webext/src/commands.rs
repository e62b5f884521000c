//! `chrome.commands`: keyboard shortcuts.

use js_sys::Promise;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::event::Event;
use crate::js;

#[wasm_bindgen(js_namespace = ["chrome", "commands"])]
extern "C" {
    #[wasm_bindgen(catch, js_name = getAll)]
    fn raw_all() -> std::result::Result<Promise, JsValue>;
}

pub async fn shortcut(command: &str) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct Command {
        name: Option<String>,
        shortcut: Option<String>,
    }
    let commands: Vec<Command> = js::resolved(raw_all()).await?;
    let named = commands.into_iter().find(|candidate| candidate.name.as_deref() == Some(command));
    Ok(named.and_then(|command| command.shortcut).filter(|keys| !keys.is_empty()))
}

pub fn on_command(command: &'static str, listener: impl Fn() + 'static) {
    Event::of("commands", "onCommand").listen(move |name| {
        if name == command {
            listener();
        }
    });
}
