//! Shows a table as it was read, and what is known of its rows before any runs.

use std::collections::{BTreeMap, HashSet};

use web_sys::HtmlElement;
use wu_core::recipe::fault::Fault;
use wu_core::recipe::kept_run::{self, KeptRun, Reason, SettledRow};
use wu_core::recipe::table::{Table, TableError, listed};
use wu_core::text::cut;

use super::new_run::NewRun;
use crate::dom;
use crate::entry::legible;
use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::wording::tables;

const SHOWN_ROWS: usize = 5;
const SHOWN_COLUMNS: usize = 40;
const LISTED_FAULTS: usize = 8;

/// What the recipe's earlier runs have done, and those runs, the newest first.
pub struct Earlier {
    pub settled: Vec<SettledRow>,
    pub runs: Vec<KeptRun>,
}

pub fn show(new: Result<NewRun, TableError>, earlier: &Earlier) -> Fallible {
    let (status, preview) = (dom::by_id("runner-status")?, dom::by_id("runner-preview")?);
    dom::all("#runner-status, #runner-preview, #runner-findings")?
        .for_each(|part| part.set_text_content(None));
    dom::all("#done-before, #unknown-secrets, #changed-rows")?.for_each(|part| part.set_hidden(true));
    status.set_class_name(if new.is_err() { "notice problem" } else { "" });
    let new = match new {
        Ok(new) => new,
        Err(error) => {
            dom::set_text(&status, &tables::of_error(&error));
            return Ok(());
        }
    };
    let Some(table) = &new.table else { return Ok(()) };
    preview.append_with_node_1(&*first_rows(&new, table)?)?;
    dom::replace_children(&dom::by_id("runner-findings")?, &notes(&new, table)?);
    show_earlier(&new, earlier)?;
    dom::set_text(&status, &say_with("tableRows", &[&table.row_count().to_string()]));
    Ok(())
}

fn first_rows(new: &NewRun, table: &Table) -> Fallible<HtmlElement> {
    let columns = || 0..table.headings.len().min(SHOWN_COLUMNS);
    let class =
        |column: usize| if table.columns.iter().any(|(_, used)| *used == column) { "" } else { "unused" };
    let line = |first: HtmlElement, cells: Vec<Fallible<HtmlElement>>| {
        dom::parent_of("tr", "", &[Ok(first)].into_iter().chain(cells).collect::<Fallible<Vec<_>>>()?)
    };
    let heading = |column: usize| dom::text("th", class(column), &legible(&cut(&table.headings[column], 60)));
    let head = line(dom::text("th", "", &say("sheetRow"))?, columns().map(heading).collect())?;
    let row = |row: usize| {
        let cell = |column: usize| {
            let text =
                Some(table.cell(row, column)).filter(|text| text.is_empty() || !new.hides(table, column));
            dom::text(
                "td",
                class(column),
                &text.map_or_else(|| say("aSecret"), |text| legible(&cut(text, 80))),
            )
        };
        line(dom::text("td", "quiet", &table.line(row).to_string())?, columns().map(cell).collect())
    };
    let rows = (0..table.row_count().min(SHOWN_ROWS)).map(row).collect::<Fallible<Vec<_>>>()?;
    let parts = [&dom::element("thead", "", &[&head])?, &dom::parent_of("tbody", "", &rows)?];
    dom::with_attributes(dom::element("table", "sheet", &parts)?, &[("aria-label", &say("firstRows"))])
}

fn notes(new: &NewRun, table: &Table) -> Fallible<Vec<HtmlElement>> {
    let (needs, mut faults, mut doubts) = (new.recipe.needs(), Vec::new(), Vec::new());
    for row in 0..table.row_count() {
        match new.fault(&needs, row) {
            Some(fault) => faults.push((row, fault)),
            None if needs.has_choices() => {
                doubts.extend(needs.doubt(&new.values(row)).map(|doubt| (row, doubt)))
            }
            None => {}
        }
    }
    let list = |title: &str, found: &[(usize, Fault)]| {
        let item = |(row, fault): &(usize, Fault)| {
            dom::text(
                "li",
                "",
                &say_with("aboutRow", &[&table.line(*row).to_string(), &tables::of_fault(fault)]),
            )
        };
        let items = dom::parent_of(
            "ul",
            "",
            &found.iter().take(LISTED_FAULTS).map(item).collect::<Fallible<Vec<_>>>()?,
        )?;
        dom::element(
            "div",
            "notice",
            &[&dom::text("p", "", &say_with(title, &[&found.len().to_string()]))?, &items],
        )
    };
    let (unused, repeats) = (table.unused(), table.repeated_headers.iter().take(LISTED_FAULTS));
    let repeats: Vec<_> = repeats.map(u32::to_string).collect();
    let notes = [
        (!faults.is_empty()).then(|| list("rowsCannotRun", &faults)),
        (!doubts.is_empty()).then(|| list("rowsInDoubt", &doubts)),
        (!unused.is_empty())
            .then(|| dom::text("p", "notice", &say_with("unusedColumns", &[&legible(&listed(&unused))]))),
        (!repeats.is_empty())
            .then(|| dom::text("p", "quiet", &say_with("repeatedHeaders", &[&repeats.join(", ")]))),
    ];
    notes.into_iter().flatten().collect()
}

/// A row that was changed after it was done looks like a new one, and only the user can tell the two apart.
fn show_earlier(new: &NewRun, Earlier { settled, runs }: &Earlier) -> Fallible {
    if settled.is_empty() {
        return Ok(());
    }
    let keys: Vec<_> = (0..new.row_count()).map(|row| new.key(row)).collect();
    let found_of = |rows: &[SettledRow]| kept_run::settled_before(&keys, rows).into_iter().flatten().count();
    let done = found_of(settled);
    dom::by_id("done-before")?.set_hidden(done == 0);
    dom::by_id("unknown-secrets")?.set_hidden(done == 0 || !new.has_secret_column());
    let (of_runs, mut rough_keys): (Vec<_>, _) =
        (settled.chunk_by(|one, next| one.run == next.run).collect(), BTreeMap::new());
    let run_of = |rows: &[SettledRow]| runs.iter().find(|run| run.id == rows[0].run);
    let other_start = of_runs.iter().find_map(|rows| {
        let start = &run_of(rows)?.start;
        (!start.is_empty() && *start != new.recipe.start && found_of(rows) > 0).then_some(start)
    });
    let words = match other_start {
        Some(start) => say_with("skipDoneElsewhere", &[&done.to_string(), &legible(&cut(start, 200))]),
        None => say_with("skipDone", &[&done.to_string()]),
    };
    dom::set_text(&dom::by_id("skip-done-words")?, &words);
    let missing_if_same_table = |(place, rows): (usize, &&[SettledRow])| {
        let (run, found) = (run_of(rows)?, found_of(rows));
        let params = run.open_params();
        let rough_keys = rough_keys.entry(params.clone()).or_insert_with(|| new.rough_keys(&params));
        let alike = rows.iter().filter(|row| rough_keys.contains(&row.rough_key)).count();
        let is_respelled = 2 * alike > rows.len();
        // A row is known by all its parameters, so none is recognised once the recipe has others.
        let is_unrecognisable = (alike > 0 || place + 1 == of_runs.len()) && !new.has_params(&params);
        let is_same =
            found > 0 || is_respelled || is_unrecognisable || (run.counts.left() > 0 && run.file == new.file);
        (is_same && !is_taken_over(rows, &of_runs[place + 1..])).then_some(rows.len() - found)
    };
    let missing = of_runs.iter().enumerate().filter_map(missing_if_same_table).max().unwrap_or_default();
    dom::by_id("changed-rows")?.set_hidden(missing == 0 || done == keys.len());
    dom::set_text(&dom::by_id("changed-rows-words")?, &say_with("changedRows", &[&missing.to_string()]));
    Ok(())
}

/// Whether a later run has at least half of these rows, so that the user has answered for the rest.
fn is_taken_over(rows: &[SettledRow], later_runs: &[&[SettledRow]]) -> bool {
    let own: HashSet<_> = rows.iter().flat_map(|row| row.keys.iter().chain([&row.rough_key])).collect();
    let is_own = |row: &&SettledRow| row.keys.iter().chain([&row.rough_key]).any(|key| own.contains(key));
    // A run with nothing to do asks nothing.
    let has_run =
        |later: &&&[SettledRow]| later.iter().any(|row| row.result.reason != Some(Reason::OtherRun));
    later_runs.iter().filter(has_run).any(|later| 2 * later.iter().filter(is_own).count() >= rows.len())
}
