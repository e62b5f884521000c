//! Searches the log by what the screen shows, which only this page can put into words.

use wu_core::audit::{Entry, Filter};
use wu_core::wire::ui::LogPage;
use wu_core::write::content;

use super::story;
use crate::entry::TimeFormat;
use crate::problem::Fallible;
use crate::worker;

/// Few enough for one message, and for the worker to serve agents in between.
pub const ENTRIES_A_REQUEST: u32 = 2_000;
const MESSAGES: [&str; 2] = [
    include_str!("../../static/_locales/en/messages.json"),
    include_str!("../../static/_locales/es/messages.json"),
];

/// A place in the log: the entries before a position, without this many of those that match.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Place {
    before: Option<u64>,
    passed: usize,
}

#[derive(Clone, PartialEq)]
pub struct Search {
    pub filter: Filter,
    /// These must all stand in an entry, in any letter case.
    pub words: String,
}

impl Search {
    /// Gives at most `limit` entries, and the place of those that follow. It stops early once `is_wanted` is false.
    pub async fn page(
        &self,
        mut place: Place,
        limit: u32,
        is_wanted: impl Fn() -> bool,
    ) -> Fallible<(Vec<Entry>, Option<Place>)> {
        let (words, clock) = (self.words.to_lowercase(), TimeFormat::time_only()?);
        let has_words = |entry: &Entry| {
            let text = story::searched_text(entry, &clock);
            words.split_whitespace().all(|word| text.contains(word.trim_matches('"')))
        };
        // A word that is in none of the pages' own sentences can only come from an entry, so the worker can look for it.
        // A short one may be a part of its time.
        let sentences = MESSAGES.concat().to_lowercase();
        let stored = content::words(&words)
            .into_iter()
            .filter(|word| word.len() > 2 && !sentences.contains(word))
            .collect();
        let filter = Filter { words: stored, ..self.filter.clone() };
        let (mut found, is_plain) = (Vec::new(), words.trim().is_empty());
        loop {
            let LogPage { entries, next } =
                worker::log(filter.clone(), place.before, if is_plain { limit } else { ENTRIES_A_REQUEST })
                    .await?;
            let mut matching =
                entries.into_iter().filter(|entry| is_plain || has_words(entry)).skip(place.passed);
            let had = found.len();
            found.extend(matching.by_ref().take(limit as usize - had));
            if matching.next().is_some() {
                let passed = place.passed + found.len() - had;
                return Ok((found, Some(Place { passed, ..place })));
            }
            place = Place { before: next, passed: 0 };
            if next.is_none() || is_plain || !is_wanted() {
                return Ok((found, next.map(|_| place)));
            }
        }
    }
}
