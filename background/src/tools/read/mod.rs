//! `browser_read`: joins the outlines of a page and its frames, filters them and cuts them to the
//! budget. Each part of a cut read is read afresh.

mod compose;

use wu_core::outline::Format;
use wu_core::outline::paging::{self, Bookmark, Outline};
use wu_core::outline::{OutlineRequest, Reach, fold, query};
use wu_core::result::Effects;
use wu_core::tools::read::{Read, ReadText};
use wu_core::{Failure, Permissions, text};

use self::compose::{PageOutline, compose};
use crate::context::Context;
use crate::state::cursors::{Cursor, ReadScope};
use crate::state::documents::Document;
use crate::tabs::attended;
use crate::writes::list;

/// Read beyond a cursor's place in any case, so that there is always a line to give.
const SPARE_LINES: usize = 10;

pub async fn run(
    context: &Context,
    document: &Document,
    params: Read,
    permissions: Permissions,
) -> Result<(ReadText, Effects), Failure> {
    let asked = ReadScope {
        element: params.query(),
        query: params.query.filter(|query| !query.trim().is_empty()),
        urls: params.urls,
        format: params.format,
        may_press_keys: permissions.emit_events,
    };
    let (document, scope, bookmark) = match params.cursor.as_deref() {
        Some(name) => resume(context, document, name, &asked)?,
        None => (document.clone(), asked, None),
    };
    let allowance = paging::allowance(params.budget);
    let passed = bookmark.as_ref().map_or(0, |bookmark| bookmark.index);
    let reach = allowance
        .filter(|_| scope.query.is_none() && !folds(context, &scope))
        .map(|tokens| Reach { lines: passed + SPARE_LINES, tokens });
    let mut page = read(context, &document, &scope, reach).await?;
    if page.outline.is_partial
        && bookmark.as_ref().is_some_and(|bookmark| !bookmark.holds(&page.outline.lines))
    {
        page = read(context, &document, &scope, None).await?;
    }
    let start = bookmark.map_or(0, |bookmark| start_of(&bookmark, &mut page));

    // CSV and exact text are for a program too, so they start with their first line.
    let is_bare = scope.format != Format::Outline;
    let mut head = if is_bare { String::new() } else { paging::header(&page.title, &page.url) };
    if !is_bare {
        page.notes.extend(attended::missed_lines(context, document.tab));
    }
    if !is_bare && !context.is_page() && context.script.is_none() {
        page.notes.extend(list::news_lines(context, document.tab));
    }
    let mut effects = Effects::default();
    if is_bare && context.script.is_some() && context.terms.recipe.is_none() {
        page.notes.drain(..).for_each(|note| effects.add_note(&note));
    }
    head.extend(page.notes.iter().map(|note| format!("# {note}\n")));
    let name = context.worker.cursors.new_name();
    let (part, bookmark) = page.outline.part(head, start, allowance, &name);
    if let Some(bookmark) = bookmark {
        let prefix = document.prefix.get().cloned().unwrap_or_default();
        context.worker.cursors.keep(Cursor { name, prefix, scope, bookmark });
    }
    Ok((ReadText { outline: part }, effects))
}

/// The read that a cursor continues.
fn resume(
    context: &Context,
    current: &Document,
    name: &str,
    asked: &ReadScope,
) -> Result<(Document, ReadScope, Option<Bookmark>), Failure> {
    let name = name.trim().trim_matches('"');
    let refuse = |why: &str| {
        let name = text::quote(&text::cut(name, 40));
        Failure::invalid_params(format!("'cursor' {name} {why}. Read again without it."))
    };
    let Cursor { prefix, scope, bookmark, .. } =
        context.worker.cursors.find(name).ok_or_else(|| refuse("is unknown or too old"))?;
    let document =
        context.worker.documents.find(|document| document.has_prefix(&prefix) && document.tab == current.tab);
    let document = document
        .filter(|document| context.admit_to(document).is_ok())
        .ok_or_else(|| refuse("is of another page"))?;
    if !asked.agrees_with(&scope) {
        return Err(refuse("is of a read with another selector, query, urls or format"));
    }
    Ok((document, scope, Some(bookmark)))
}

async fn read(
    context: &Context,
    document: &Document,
    scope: &ReadScope,
    reach: Option<Reach>,
) -> Result<PageOutline, Failure> {
    let request = OutlineRequest {
        urls: scope.urls,
        format: scope.format,
        may_press_keys: scope.may_press_keys,
        wants_content: context.script.is_some() && context.terms.recipe.is_none(),
        reach,
    };
    let mut page = compose(context, document, scope.element.clone(), request).await?;
    if let Some(query) = &scope.query {
        // Otherwise a query could test guesses at a secret that the page shows.
        let secrets = context.secrets();
        page.outline.lines.iter_mut().for_each(|line| *line = secrets.take_out(line).into_owned());
        filter(&mut page, query, scope.format == Format::Csv);
    } else if folds(context, scope) {
        page.outline = Outline { lines: fold::long_runs(&page.outline.lines), ..Outline::default() };
    }
    Ok(page)
}

/// A script reads a whole page to learn its shape, and takes its rows by an extract.
fn folds(context: &Context, scope: &ReadScope) -> bool {
    context.script.is_some()
        && context.terms.recipe.is_none()
        && scope.format == Format::Outline
        && !scope.element.names_element()
}

fn filter(page: &mut PageOutline, query: &str, keeps_first_row: bool) {
    let query::QueryHits { mut kept, is_loose } = query::find(&page.outline.lines, query);
    if is_loose {
        page.notes.push("No line has all the words: these have some".into());
    } else if !kept.contains(&true) {
        page.notes.push("No line matches the query".into());
    }
    kept.iter_mut().take(1).for_each(|first| *first |= keeps_first_row);
    let lines = std::mem::take(&mut page.outline.lines).into_iter().zip(kept);
    page.outline = Outline {
        lines: lines.filter_map(|(line, kept)| kept.then_some(line)).collect(),
        ..Outline::default()
    };
}

fn start_of(bookmark: &Bookmark, page: &mut PageOutline) -> usize {
    bookmark.find(&page.outline.lines).unwrap_or_else(|| {
        page.notes.push("The page has changed at the cursor, so lines may be missed or repeated".into());
        bookmark.index
    })
}
