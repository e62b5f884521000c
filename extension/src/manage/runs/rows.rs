//! The rows of a run that are in sight. A cell of a row that has stored nothing can be mended in place.

use std::collections::BTreeMap;

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlTextAreaElement};
use wu_core::Origin;
use wu_core::recipe::kept_run::{KeptRow, KeptRun, Rehearsal, RowResult};
use wu_core::recipe::run::Status;
use wu_core::text::cut;
use wu_core::wire::ui::RunRequest;

use crate::entry::legible;
use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::wording::runs;
use crate::{dom, worker};

const CELL_CHARS: usize = 300;

#[derive(Default)]
pub struct RowTable(BTreeMap<usize, ShownRow>);

/// Its cells stay while its status changes, so that typing in one is never disturbed.
struct ShownRow {
    root: HtmlElement,
    is_mendable: bool,
    /// What `status`, `link` and `story` show now, with whether the row is running.
    shown: Option<(KeptRow, bool)>,
    status: HtmlElement,
    link: HtmlElement,
    story: HtmlElement,
    _mending: Vec<EventListener>,
    settling: Vec<EventListener>,
}

impl RowTable {
    pub fn new(run: &KeptRun) -> Fallible<Self> {
        let names = run.columns.iter().map(|(_, column)| legible(&cut(&run.headings[*column], 60)));
        let headings = [say("sheetRow"), say("status")].into_iter().chain(names).chain([say("page")]);
        let cells =
            headings.map(|heading| dom::with_attributes(dom::text("th", "", &heading)?, &[("scope", "col")]));
        let head =
            dom::element("thead", "", &[&dom::parent_of("tr", "", &cells.collect::<Fallible<Vec<_>>>()?)?])?;
        dom::replace_children(&dom::by_id("run-rows")?, &[head]);
        Ok(Self::default())
    }

    /// `running` is the place of the row that is running.
    pub fn show(&mut self, run: &KeptRun, rows: Vec<(usize, KeptRow)>, running: Option<usize>) -> Fallible {
        let is_mendable = |place: usize, row: &KeptRow| row.is_open() && running != Some(place);
        let is_wanted = |place: &usize, shown: &ShownRow| {
            rows.iter().any(|(own, row)| own == place && is_mendable(*own, row) == shown.is_mendable)
        };
        let mut has_lost_focus = false;
        let gone: BTreeMap<_, _>;
        (self.0, gone) =
            std::mem::take(&mut self.0).into_iter().partition(|(place, shown)| is_wanted(place, shown));
        for gone in gone.values() {
            has_lost_focus |= dom::has_focus_within(&gone.root);
            gone.root.remove();
        }
        let table = dom::by_id("run-rows")?;
        let mut above = table.first_element_child().ok_or("the table has no head")?;
        for (place, row) in rows {
            let shown = match self.0.entry(place) {
                std::collections::btree_map::Entry::Occupied(shown) => shown.into_mut(),
                std::collections::btree_map::Entry::Vacant(free) => {
                    let shown = free.insert(ShownRow::new(run, place, &row, is_mendable(place, &row))?);
                    above.after_with_node_1(&shown.root)?;
                    shown
                }
            };
            let had_focus = dom::has_focus_within(&shown.story);
            shown.update(run.id, place, (row, running == Some(place)))?;
            has_lost_focus |= had_focus && !dom::has_focus_within(&shown.story);
            above = shown.root.clone().into();
        }
        if has_lost_focus { table.focus() } else { Ok(()) }
    }
}

impl ShownRow {
    fn new(run: &KeptRun, place: usize, row: &KeptRow, is_mendable: bool) -> Fallible<Self> {
        let (number, mut mending) = (row.line.to_string(), Vec::new());
        let (status, link) = (dom::element("td", "", &[])?, dom::element("td", "", &[])?);
        let line = dom::element(
            "tr",
            "",
            &[&dom::with_attributes(dom::text("th", "", &number)?, &[("scope", "row")])?, &status],
        )?;
        for (name, column) in &run.columns {
            let text = row.cells.get(*column).map_or("", String::as_str);
            let cell = if run.secrets.contains(name) {
                dom::text("td", "quiet", &say("aSecret"))?
            } else if is_mendable {
                let (label, lines) = (
                    say_with("cellOfRow", &[&run.headings[*column], &number]),
                    text.lines().count().clamp(1, 4),
                );
                let field = dom::with_attributes(
                    dom::element("textarea", "", &[])?,
                    &[("aria-label", &label), ("rows", &lines.to_string())],
                )?;
                let (field, run, column): (HtmlTextAreaElement, _, _) =
                    (field.unchecked_into(), run.id, *column);
                field.set_value(text);
                let own = field.clone();
                let mend = move || {
                    worker::about_runs(RunRequest::Mend {
                        run,
                        row: place,
                        column,
                        text: own.value().trim().into(),
                    })
                };
                mending.push(dom::on_event(&field, "change", mend));
                dom::element("td", "mendable", &[&field])?
            } else {
                dom::text("td", "", &legible(&cut(text, CELL_CHARS)))?
            };
            line.append_with_node_1(&cell)?;
        }
        line.append_with_node_1(&link)?;
        let story = dom::with_attributes(
            dom::element("td", "", &[])?,
            &[("colspan", &(run.columns.len() + 2).to_string())],
        )?;
        let root = dom::element(
            "tbody",
            "",
            &[&line, &dom::element("tr", "story", &[&dom::element("td", "", &[])?, &story])?],
        )?;
        Ok(Self {
            root,
            is_mendable,
            shown: None,
            status,
            link,
            story,
            _mending: mending,
            settling: Vec::new(),
        })
    }

    fn update(&mut self, run: u64, place: usize, now: (KeptRow, bool)) -> Fallible {
        if self.shown.as_ref() == Some(&now) {
            return Ok(());
        }
        let (row, is_running) = &*self.shown.insert(now);
        // A running row is `unknown` on disk, in case it is cut off.
        let (result, rehearsal) =
            (row.result.as_ref().filter(|_| !is_running), row.rehearsal.as_ref().filter(|_| !is_running));
        let (class, words) = match (row.status(), rehearsal) {
            _ if *is_running => ("", say("statusRunning")),
            (_, Some(Rehearsal { stop: Some(_), .. })) => ("error", say("statusWouldStop")),
            (None, Some(_)) => ("", say("statusRehearsed")),
            (status @ Some(Status::Done), _) => ("ok", runs::of_status(status)),
            (status @ Some(Status::Failed), _) => ("error", runs::of_status(status)),
            (status, _) => (if status.is_some() { "doubt" } else { "" }, runs::of_status(status)),
        };
        dom::replace_children(&self.status, &[dom::text("span", &format!("status {class}"), &words)?]);
        let link = result
            .and_then(|result| result.url.as_deref())
            .filter(|url| Origin::of(url).is_some())
            .map(|url| {
                dom::with_attributes(
                    dom::text("a", "", &say("openPage"))?,
                    &[("href", url), ("title", url), ("target", "_blank"), ("rel", "noreferrer")],
                )
            });
        dom::replace_children(&self.link, link.transpose()?.as_slice());
        let mut parts = [result.map(of_result), rehearsal.map(of_rehearsal)]
            .into_iter()
            .flatten()
            .collect::<Fallible<Vec<_>>>()?
            .concat();
        self.settling.clear();
        if result.is_some_and(|result| result.status == Status::Unknown) {
            let buttons = dom::element("p", "toolbar", &[])?;
            for (key, status) in [("wasSaved", Status::Done), ("wasNotSaved", Status::Failed)] {
                let button = dom::text("button", "small", &say(key))?;
                self.settling.push(dom::on_click(&button, move || {
                    worker::about_runs(RunRequest::Settle { run, row: place, status })
                }));
                buttons.append_with_node_1(&button)?;
            }
            parts.push(buttons);
        }
        dom::replace_children(&self.story, &parts);
        Ok(())
    }
}

fn of_result(result: &RowResult) -> Fallible<Vec<HtmlElement>> {
    let output = |(name, value): &(String, String)| {
        if name.is_empty() { legible(value) } else { legible(&format!("{name}: {value}")) }
    };
    let reason = Some(runs::of_result(result))
        .filter(|words| !words.is_empty())
        .map(|words| dom::text("p", "", &words));
    reason
        .into_iter()
        .chain(result.outputs.iter().map(|each| dom::text("p", "output", &output(each))))
        .collect()
}

fn of_rehearsal(rehearsal: &Rehearsal) -> Fallible<Vec<HtmlElement>> {
    let changes = rehearsal.changes.iter().map(|change| dom::text("li", "", &runs::of_change(change)));
    let changes = dom::parent_of("ul", "changes", &changes.collect::<Fallible<Vec<_>>>()?)?;
    Ok(vec![
        changes,
        dom::text("p", if rehearsal.stop.is_some() { "" } else { "quiet" }, &runs::of_rehearsal(rehearsal))?,
    ])
}
