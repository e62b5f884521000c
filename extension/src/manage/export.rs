//! Saves the entries that pass the filters as JSON Lines, oldest first.

use js_sys::Array;

use super::{files, filters};
use crate::i18n::say_with;
use crate::problem::Fallible;
use crate::{dom, worker};

const FILE_NAME: &str = "wu-browser-audit.jsonl";
/// Few enough for one message, and for the worker to serve agents in between.
const ENTRIES_A_REQUEST: u32 = 2_000;

pub async fn run() -> Fallible {
    let filter = filters::chosen()?;
    let status = dom::by_id("exported")?;
    let lines = Array::new();
    let mut before = None;
    loop {
        let page = worker::log(filter.clone(), before, ENTRIES_A_REQUEST).await?;
        for entry in &page.entries {
            let line = serde_json::to_string(entry).map_err(|error| error.to_string())? + "\n";
            lines.push(&line.into());
        }
        dom::set_text(&status, &say_with("exported", &[&lines.length().to_string()]));
        before = page.next;
        if before.is_none() {
            return files::save(FILE_NAME, "application/jsonl", &lines.reverse());
        }
    }
}
