//! Saves the entries that pass the filters as JSON Lines, oldest first.

use js_sys::Array;

use super::search::{ENTRIES_A_REQUEST, Place};
use super::{files, filters};
use crate::dom;
use crate::i18n::say_with;
use crate::problem::Fallible;

const FILE_NAME: &str = "wu-browser-audit.jsonl";

pub async fn run() -> Fallible {
    let search = filters::chosen()?;
    let status = dom::by_id("exported")?;
    let lines = Array::new();
    let mut place = Place::default();
    loop {
        let (entries, next) = search.page(place, ENTRIES_A_REQUEST, || true).await?;
        for entry in &entries {
            let line = serde_json::to_string(entry).map_err(|error| error.to_string())? + "\n";
            lines.push(&line.into());
        }
        dom::set_text(&status, &say_with("exported", &[&lines.length().to_string()]));
        match next {
            Some(next) => place = next,
            None => return files::save(FILE_NAME, "application/jsonl", &lines.reverse()),
        }
    }
}
