//! Looks for the element that a caller has named.

use web_sys::Element;
use wu_core::matching::Fit;
use wu_core::tools::element::{ElementQuery, FOCUS};
use wu_core::wire::ask::{BEST_RANK, Pin};
use wu_core::wire::document::FromDocument;
use wu_core::{Failure, limits, reference};

use super::{approved, edits, pressed, signs};
use crate::aria::describe::caption;
use crate::aria::{named, role};
use crate::call::Call;
use crate::dom::control::CONTROL;
use crate::dom::layout::is_visible;
use crate::dom::node::is;
use crate::dom::query::{self, Matches};
use crate::dom::tree::lineage;
use crate::find::text::{self, Match, Standing};
use crate::find::{label, near, within};
use crate::page::Page;
use crate::state::{clock, focus};
use crate::waits;

const WITH_ROLES: &str = ":not(span,div,b,i),[role],[contenteditable]";
/// Menus and filters are often tables too. A bare `table` never means them, even on a page whose list is empty.
const DATA_TABLE: &str = "table:not(:is(nav,[role=navigation]) *,\
    fieldset :has(select,input:not([type=checkbox],[type=radio],[type=hidden])):not(:has(thead,th + th)))";
/// It means one in a sidebar, or one with no headings and with a list or a single row, only if there is no other.
const UNLIKELY_TABLE: &str = "aside *,:not(:has(thead,th + th)):is(:has(select),:not(:has(tr + tr)))";

pub struct Found {
    pub element: Element,
    pub matches: usize,
    /// How well the element fits, for comparing with other frames. It is 0 for a hidden element.
    pub rank: u8,
}

impl Found {
    pub fn only(element: Element) -> Self {
        Self { element, matches: 1, rank: BEST_RANK }
    }
}

/// Looks once. The selector wins, unless its element is missing or hidden and the words name another.
pub fn look(call: &Call, query: &ElementQuery) -> Result<Option<Found>, Failure> {
    let found = best_for(call, query)?;
    if let Some(Found { element, .. }) = found.as_ref().filter(|_| call.terms.is_recorded) {
        record(call, query, element);
    }
    Ok(found)
}

/// A later look, to check the call's effect, must not replace what the element was.
fn record(call: &Call, query: &ElementQuery, element: &Element) {
    let mut recorded = call.recorded.borrow_mut();
    if !recorded
        .iter()
        .any(|(other, known)| other == query && (known == element || call.has_given_input.get()))
    {
        recorded.push((query.clone(), element.clone()));
        call.link.send(&FromDocument::Found {
            id: call.id,
            query: Box::new(query.clone()),
            seen: signs::seen(call, element),
        });
    }
}

fn best_for(call: &Call, query: &ElementQuery) -> Result<Option<Found>, Failure> {
    approved::verify(call)?;
    // Once a call is under way, the page may draw a field anew.
    let holds = |pin: &&Pin| {
        pin.query == *query
            && !(call.has_given_input.get()
                && pin.approved.is_some()
                && call.refs.resolve(&pin.reference).is_err())
    };
    if let Some(pin) = call.terms.aim.pins.iter().find(holds) {
        return call.refs.resolve(&pin.reference).map(|element| Some(Found::only(element)));
    }
    let selected = query.selector.as_deref().map_or(Ok(None), |selector| first_match(call, selector, query));
    if query.text.is_none() && query.label.is_none() {
        return if query.selector.is_some() { selected } else { without_name(call, query) };
    }
    match &selected {
        Ok(Some(found)) if found.rank > 0 => {
            return text_inside(call, query, found)?.map_or(selected, |inner| Ok(Some(inner)));
        }
        Err(_) if !query.selector.as_deref().is_some_and(reference::is_ref) => return selected,
        _ => {}
    }
    by_words(call, query)?.map_or(selected, |found| Ok(Some(found)))
}

/// The text that a selector's element holds, or that another match of the selector does.
fn text_inside(page: &Page, query: &ElementQuery, selected: &Found) -> Result<Option<Found>, Failure> {
    let word = query.text.as_ref().or(query.label.as_ref());
    // A word such as "code" is a tag's name too, and a control of just that name is the likelier.
    if word.is_some() && word == query.selector.as_ref() {
        return Ok(by_words(page, query).ok().flatten().filter(|found| found.rank == BEST_RANK));
    }
    if query.text.is_none()
        || (selected.matches == 1 && is(&selected.element, &format!("{CONTROL},[contenteditable]")))
    {
        return Ok(None);
    }
    let holders = all(page, &ElementQuery { text: None, ..query.clone() })?;
    let words = query.text.as_deref().unwrap_or_default();
    let mut matches = text::all_matches(page, words, true);
    matches.retain(|found| lineage(&found.element).any(|outer| holders.contains(&outer)));
    best(page, &ElementQuery::default(), words, matches)
}

/// Every visible element that fits, and of those that fit a text the best ones.
pub fn all(page: &Page, query: &ElementQuery) -> Result<Vec<Element>, Failure> {
    let narrowed = |mut elements: Vec<Element>| {
        elements.retain(|element| {
            is_visible(element) && query.role.as_ref().is_none_or(|role| has_role(element, role))
        });
        within::of_any_part(page, query.within.as_deref(), elements).map(each_once)
    };
    let selected = match query.selector.as_deref() {
        Some(name) if reference::is_ref(name) => Some(narrowed(vec![page.refs.resolve(name)?])?),
        Some(css) => Some(narrowed(Matches::of(&page.shadow_roots, css)?.iter().collect())?),
        None => None,
    };
    let Some(words) = query.text.as_deref() else {
        return selected.map_or_else(|| narrowed(query::all(&page.shadow_roots, WITH_ROLES)), Ok);
    };
    match selected {
        Some(mut selected) if query.selector != query.text => {
            let needle = text::Needle::new(words);
            selected.retain(|element| needle.fit(&caption(element)).is_some());
            Ok(selected)
        }
        Some(selected) if !selected.is_empty() => Ok(selected),
        _ => {
            let (whole, part): (Vec<_>, Vec<_>) =
                text::all_matches(page, words, true).into_iter().partition(|found| found.rank.0 > Fit::Part);
            let elements =
                |matches: Vec<Match>| narrowed(matches.into_iter().map(|found| found.element).collect());
            let whole = elements(whole)?;
            if whole.is_empty() { elements(part) } else { Ok(whole) }
        }
    }
}

fn each_once(mut elements: Vec<Element>) -> Vec<Element> {
    let seen = js_sys::Set::default();
    elements.retain(|element| !seen.has(element) && seen.add(element).is_object());
    elements
}

fn by_words(page: &Page, query: &ElementQuery) -> Result<Option<Found>, Failure> {
    let fields = query.label.as_deref().map(|label| (label, label::matches(page, label)));
    if let Some((label, fields)) = fields
        && let Some(found) = best(page, query, label, fields)?
    {
        return Ok(Some(found));
    }
    // A label may be that of a button that opens a list, or a file chooser.
    let Some(words) = query.text.as_deref().or(query.label.as_deref()) else { return Ok(None) };
    let mut matches = text::all_matches(page, words, query.within.is_some() || query.role.is_some());
    matches.retain(|found| query.text.is_some() || found.rank == (Fit::Exact, Standing::Control));
    Ok(best(page, query, words, matches)?
        .map(|found| Found { rank: if query.text.is_some() { found.rank } else { 1 }, ..found }))
}

fn best(
    page: &Page,
    query: &ElementQuery,
    words: &str,
    mut matches: Vec<Match>,
) -> Result<Option<Found>, Failure> {
    while let Some(rank) = matches.iter().map(|found| found.rank).max() {
        let equals =
            matches.extract_if(.., |found| found.rank == rank).filter_map(|found| match &query.role {
                Some(role) => lineage(&found.element).take(6).find(|outer| has_role(outer, role)),
                None => Some(found.element),
            });
        if let Some(element) =
            text::only_one(page, words, within::narrow(page, query.within.as_deref(), equals.collect())?)?
        {
            return Ok(Some(Found { element, matches: 1, rank: as_number(rank) }));
        }
    }
    Ok(None)
}

fn as_number(rank: (Fit, Standing)) -> u8 {
    if rank == (Fit::Exact, Standing::Control) { BEST_RANK } else { 2 + 3 * rank.0 as u8 + rank.1 as u8 }
}

/// Ranks a query that has failed, since another frame may have a better match than this one's ambiguous ones.
pub fn rank_of_failed(page: &Page, query: &ElementQuery) -> u8 {
    let matches = query
        .text
        .iter()
        .filter(|_| query.selector.is_none())
        .flat_map(|words| text::all_matches(page, words, false));
    matches.map(|found| as_number(found.rank)).max().unwrap_or(BEST_RANK)
}

/// Finds the only element of a role, or the row or section that `within` names.
fn without_name(page: &Page, query: &ElementQuery) -> Result<Option<Found>, Failure> {
    let candidates = match (&query.role, &query.within) {
        (Some(role), _) => {
            let all = query::all(&page.shadow_roots, WITH_ROLES).into_iter();
            within::narrow(
                page,
                query.within.as_deref(),
                all.filter(|element| has_role(element, role) && is_visible(element)).collect(),
            )?
        }
        (None, Some(part)) => within::parts(page, part)?,
        (None, None) => Vec::new(),
    };
    Ok(text::only_one(
        page,
        query.role.as_ref().or(query.within.as_ref()).map_or("", String::as_str),
        candidates,
    )?
    .map(Found::only))
}

fn has_role(element: &Element, wanted: &str) -> bool {
    role::of_element(element).map_or(matches!(wanted, "generic" | "clickable"), |role| role == wanted)
}

fn not_found(page: &Page, query: &ElementQuery) -> Failure {
    let failure = Failure::not_found(query.describe());
    match query.within.as_deref().filter(|part| within::parts(page, part).is_ok_and(|parts| parts.is_empty()))
    {
        Some(_) => failure.and("Nothing in the page holds the whole words of 'within'."),
        None => failure.and(near::advice(
            page,
            query.selector.as_deref(),
            query.text.as_deref().or(query.label.as_deref()),
        )),
    }
}

/// Looks without waiting. It gives None if no element is named, so that the tool takes the whole page.
pub fn if_named(call: &Call, query: &ElementQuery) -> Result<Option<Found>, Failure> {
    query.names_element().then(|| look(call, query)?.ok_or_else(|| not_found(call, query))).transpose()
}

/// Waits a little for the element to exist, and for `prepare` to accept it.
pub async fn when_ready<T>(
    call: &Call,
    query: &ElementQuery,
    prepare: &dyn Fn(&Element) -> Result<T, Failure>,
) -> Result<(Found, T), Failure> {
    let (found, prepared) = when_found(call, query, prepare).await?;
    if call.terms.holds_writes && !call.is_filling.get() {
        pressed::watch_around(call, &found.element);
    }
    call.will_act_on(&found.element, named::of);
    edits::watch(call, &found.element);
    call.note_matches(found.matches);
    Ok((found, prepared))
}

/// Waits as `when_ready` does, but does not report the element as the call's target.
pub async fn when_found<T>(
    call: &Call,
    query: &ElementQuery,
    prepare: &dyn Fn(&Element) -> Result<T, Failure>,
) -> Result<(Found, T), Failure> {
    let deadline = clock::now() + limits::ELEMENT_MS;
    loop {
        call.ensure_live()?;
        let started = clock::now();
        let refusal = match look(call, query)? {
            Some(found) => match prepare(&found.element) {
                Ok(prepared) => return Ok((found, prepared)),
                Err(refusal) => Some(refusal),
            },
            None => None,
        };
        if clock::now() >= deadline || (refusal.is_none() && call.terms.aim.has_waited) {
            return Err(refusal.unwrap_or_else(|| not_found(call, query)));
        }
        rest(call, started, deadline).await;
    }
}

/// Resolves a ref. For CSS it takes the first visible match, else the first match.
pub fn first_match(page: &Page, selector: &str, query: &ElementQuery) -> Result<Option<Found>, Failure> {
    if reference::is_ref(selector) {
        return page.refs.resolve(selector).map(|element| Some(Found::only(element)));
    }
    if selector == FOCUS {
        return Ok(focus::current().filter(|focused| !is(focused, "body")).map(Found::only));
    }
    let selector = if selector == "table" && query.within.is_none() { DATA_TABLE } else { selector };
    let mut matches = Matches::of(&page.shadow_roots, selector)?;
    if !matches.iter().any(|element| is_visible(&element)) && page.shadow_roots.finds_more() {
        matches = Matches::of(&page.shadow_roots, selector)?;
    }
    let first = |elements: &mut dyn Iterator<Item = Element>, fallback: Option<Element>, matches| {
        match Iterator::find(&mut { elements }, is_visible) {
            Some(element) => Some(Found { element, matches, rank: BEST_RANK }),
            None => fallback.map(|element| Found { element, matches, rank: 0 }),
        }
    };
    if query.within.is_none() && query.role.is_none() {
        let likely =
            matches.iter().take_while(|_| selector == DATA_TABLE).filter(|table| !is(table, UNLIKELY_TABLE));
        return Ok(first(&mut likely.chain(matches.iter()), matches.iter().next(), matches.count()));
    }
    let of_role =
        matches.iter().filter(|element| query.role.as_ref().is_none_or(|role| has_role(element, role)));
    let groups = within::by_part(page, query.within.as_deref(), of_role.collect())?;
    text::only_one(
        page,
        query.within.as_deref().unwrap_or_default(),
        groups.iter().filter_map(|group| group.first().cloned()).collect(),
    )?;
    let group = groups.into_iter().next().unwrap_or_default();
    Ok(first(&mut group.iter().cloned(), group.first().cloned(), group.len()))
}

/// Pauses between two looks, for longer where a look is costly, so that the page gets to run.
pub async fn rest(page: &Page, look_started: f64, deadline: f64) {
    let now = clock::now();
    page.clock
        .sleep(waits::ELEMENT_POLL_MS.max(2.0 * (now - look_started)).min(deadline - now).max(0.0))
        .await;
}
