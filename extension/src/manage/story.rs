//! A page of the log as a story: each run of one caller under a heading, and each entry as a sentence.

use js_sys::Date;
use web_sys::HtmlElement;
use wu_core::audit::Entry;

use crate::entry::{self, TimeFormat, legible};
use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, wording};

/// Calls from a shell share one session, so a pause this long begins another run.
const PAUSE_MS: f64 = 5.0 * 60_000.0;
const COLUMNS: &str = "5";

/// Entries come newest first. Runs that overlap in time are each kept together.
pub fn runs(entries: &[Entry], running_since: Option<f64>) -> Fallible<Vec<HtmlElement>> {
    let mut runs: Vec<Vec<&Entry>> = Vec::new();
    for entry in entries {
        let goes_on = |later: &&Entry| {
            (&later.caller, &later.run) == (&entry.caller, &entry.run)
                && Date::parse(&later.time) - Date::parse(&entry.time) < PAUSE_MS
        };
        match runs.iter_mut().rfind(|run| run.last().is_some_and(goes_on)) {
            Some(run) => run.push(entry),
            None => runs.push(vec![entry]),
        }
    }
    let (clock, calendar) = (TimeFormat::time_only()?, TimeFormat::with_date()?);
    let group = |run: &Vec<&Entry>| {
        let group = dom::element("tbody", "", &[&heading(run, &calendar)?])?;
        run.iter().try_for_each(|entry| group.append_with_node_1(&*row(entry, &clock, running_since)?))?;
        Ok(group)
    };
    runs.iter().map(group).collect()
}

fn heading(run: &[&Entry], calendar: &TimeFormat) -> Fallible<HtmlElement> {
    let cell = dom::element("th", "", &[])?;
    cell.set_attribute("colspan", COLUMNS)?;
    cell.set_attribute("scope", "rowgroup")?;
    if let Some(first) = run.last() {
        let counts =
            [run.len(), run.iter().filter(|entry| entry.is_write()).count()].map(|count| count.to_string());
        let recipe =
            run.iter().find_map(|entry| entry.recipe.as_ref()).map(|name| say_with("ofRecipe", &[name]));
        let job = first.script.then(|| say("ofScript")).or(recipe).map(|job| job + " · ");
        let counts = dom::text(
            "span",
            "quiet",
            &(job.unwrap_or_default() + &say_with("runCounts", &[&counts[0], &counts[1]])),
        )?;
        cell.append_with_node_3(
            &*dom::text("strong", "", &entry::caller(&first.caller))?,
            &*calendar.show(&first.time)?,
            &counts,
        )?;
    }
    dom::element("tr", "run", &[&cell])
}

/// All that an entry's row shows, and its details, in lower case.
pub fn searched_text(entry: &Entry, clock: &TimeFormat) -> String {
    let own = [
        clock.spell(&entry.time.as_str().into()).unwrap_or_default(),
        wording::of_entry(entry),
        entry::caller(&entry.caller),
        say(entry::outcome_words(entry, None).1),
        raw(entry),
    ];
    let sentences =
        own.into_iter().chain(wording::details_of(entry).into_iter().map(|(_, sentence)| sentence));
    let places = [&entry.page, &entry.origin, &entry.recipe].into_iter().flatten().cloned();
    sentences.chain(places).collect::<Vec<_>>().join(" ").to_lowercase()
}

fn raw(entry: &Entry) -> String {
    let call = format!("{} {}", entry.action, entry.params);
    legible(&[call].iter().chain(&entry.sent).chain(&entry.reason).cloned().collect::<Vec<_>>().join("\n"))
}

fn row(entry: &Entry, clock: &TimeFormat, running_since: Option<f64>) -> Fallible<HtmlElement> {
    let summary = dom::text("summary", "", &wording::of_entry(entry))?;
    let details = dom::element("details", "", &[&summary, &dom::text("code", "quiet", &raw(entry))?])?;
    details.set_attribute("data-entry", &format!("{} {}", entry.time, entry.action))?;
    let story = dom::element("div", "", &[&details])?;
    for (class, sentence) in wording::details_of(entry) {
        story.append_with_node_1(&*dom::text("div", class, &sentence)?)?;
    }
    let page = dom::text("div", "", &legible(entry.page.as_deref().unwrap_or_default()))?;
    let site = dom::element(
        "div",
        "",
        &[&page, &dom::text("span", "quiet", entry.origin.as_deref().unwrap_or_default())?],
    )?;
    let duration = dom::text("span", "quiet", &say_with("milliseconds", &[&entry.ms.to_string()]))?;
    let row = dom::element("tr", if entry.is_write() { "entry write" } else { "entry" }, &[])?;
    for cell in [clock.show(&entry.time)?, story, site, entry::outcome(entry, running_since)?, duration] {
        row.append_with_node_1(&*dom::element("td", "", &[&cell])?)?;
    }
    Ok(row)
}
