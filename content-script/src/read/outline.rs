//! Reads this document's part of `browser_read`.

use web_sys::Element;
use wu_core::outline::line::Line;
use wu_core::outline::{DocumentOutline, Format, OutlineRequest, invisible, roles};
use wu_core::tools::element::ElementQuery;
use wu_core::{Failure, text};

use super::walk::{Options, walk};
use super::{content, modal, partial, plan, table};
use crate::aria::{name, role};
use crate::call::Call;
use crate::dom::facts::Facts;
use crate::dom::{layout, node, root, tree};
use crate::find::locator;
use crate::page::Page;
use crate::state::clock;

/// A read goes on for so many elements past its budget, to count the lines that are left.
const ELEMENTS_AHEAD: usize = 2_000;
/// On a larger page the count would seldom be finished, so it is given up sooner.
const LARGE_PAGE: usize = 4_000;
const ELEMENTS_AHEAD_IF_LARGE: usize = 200;
const LANDMARKS: &str = "main,nav,aside,header,footer,form,search,section[aria-label],section[aria-labelledby],\
    [role=main],[role=navigation],[role=complementary],[role=banner],[role=contentinfo],[role=form],\
    [role=search],[role=region]";
/// How many of the candidates ahead are looked at for the map, from each end.
const LANDMARKS_AHEAD: u32 = 30;
const MAP_NAME_CHARS: usize = 40;

pub fn read(call: &Call, query: &ElementQuery, request: &OutlineRequest) -> Result<DocumentOutline, Failure> {
    let page = call.page;
    let document = gloo_utils::document();
    let mut reply = DocumentOutline {
        title: document.title(),
        url: document.url().unwrap_or_default(),
        ..DocumentOutline::default()
    };
    invisible::remove(&mut reply.title);
    let selected = locator::if_named(call, query)?;
    reply.notes.extend(root::pdf_note());
    if clock::is_hidden() && !request.wants_content {
        reply.notes.push("This tab is hidden, and may not have drawn everything".into());
    }
    if let Some(found) = selected.as_ref().filter(|found| found.matches > 1) {
        reply.notes.push(format!("{} elements match; this is the first visible one", found.matches));
    }
    let selected = selected.map(|found| found.element);
    reply.text = if request.format == Format::Csv {
        table::records(page, selected, request, &mut reply)?
    } else {
        lines(call, selected, request, &mut reply)
    };
    call.ensure_live()
        .map_err(|failure| failure.with_hint("Read a part of the page, with a selector or a budget."))?;
    Ok(reply)
}

fn lines(
    call: &Call,
    selected: Option<Element>,
    request: &OutlineRequest,
    reply: &mut DocumentOutline,
) -> String {
    let page = call.page;
    let is_large = || {
        selected.clone().or_else(root::root_element).is_some_and(|root| !node::has_at_most(&root, LARGE_PAGE))
    };
    let options = Options {
        urls: request.urls,
        deadline: Some(call.deadline()),
        names_roots: selected.is_some(),
        limit: request
            .reach
            .map(|reach| (reach, if is_large() { ELEMENTS_AHEAD_IF_LARGE } else { ELEMENTS_AHEAD })),
        ..Options::default()
    };
    let roots = match (selected, modal::in_front(page)) {
        (Some(element), _) if !layout::is_rendered(&element) => return unrendered(page, &element),
        (Some(element), Some(front)) if !front.iter().any(|root| tree::contains(root, &element)) => {
            reply.notes.push("A modal dialog is open: what lies behind it cannot be used".into());
            vec![element]
        }
        (Some(element), _) => vec![element],
        (None, Some(front)) => {
            reply.notes.push("A modal dialog is open: the page behind it is left out".into());
            front
        }
        (None, None) => {
            Vec::from_iter(request.wants_content.then(content::own).flatten().or_else(root::root_element))
        }
    };
    let mut walked = walk(page, &roots, options);
    if options.names_roots && roots.iter().any(|root| walked.unseen.is_meant_by(root)) {
        walked = walk(page, &roots, Options { gives_unseen: true, ..options });
    }
    reply.notes.extend(walked.unseen.note(page, "Left out"));
    reply
        .notes
        .extend(walked.partly_drawn.iter().take(5).map(|element| partial::note(&page.refs.of(element))));
    let mut text = String::new();
    for (index, line) in walked.lines.iter().enumerate() {
        line.write_indented(&mut text);
        text.push('\n');
        if line.role == "iframe" {
            reply.frames.extend(line.reference.clone().map(|reference| (index, reference)));
        }
        if let Some(reference) = line.landmark.as_ref().filter(|_| request.reach.is_some()) {
            reply.landmarks.push((index, map_line(line.role, &line.name, reference.clone())));
        }
    }
    if let Some(stop) = walked.stopped_at {
        reply.is_partial = true;
        let ahead = roots.iter().flat_map(|root| landmarks_from(page, root, &stop));
        reply.landmarks.extend(ahead.map(|line| (walked.lines.len(), line)));
    }
    text
}

/// An exact text leaves nothing out, so it says what of it does not show.
pub fn unseen_note(call: &Call, element: &Element) -> Option<String> {
    let options = Options { deadline: Some(call.deadline()), ..Options::default() };
    walk(call.page, std::slice::from_ref(element), options).unseen.note(call.page, "Included")
}

/// Spells a hidden element without name or content, unless it is a control in use behind its label.
fn unrendered(page: &Page, element: &Element) -> String {
    let facts = Facts::of(element);
    let line = if name::labels(&facts).any(|label| layout::is_rendered(&label)) && facts.input().is_some() {
        plan::hidden_control(page, &facts)
    } else {
        Line {
            role: role::of_element(element).unwrap_or("generic"),
            states: vec!["hidden"],
            ..Line::default()
        }
    };
    line.spelled() + "\n"
}

fn map_line(role: &'static str, name: &str, reference: String) -> String {
    Line { role, reference: Some(reference), ..Line::text(text::cut(name, MAP_NAME_CHARS)) }.spelled()
}

/// The landmarks in `root` that the walk did not reach, without walking there.
fn landmarks_from(page: &Page, root: &Element, stop: &Element) -> Vec<String> {
    let scope = node::root(root);
    let mut lineage = std::iter::once(stop.clone()).chain(tree::ancestors(stop));
    let Some(stop) = lineage.find(|element| node::root(element) == scope) else { return Vec::new() };
    let candidates = node::select_in(root, LANDMARKS);
    let is_behind = |element: Element| node::follows(&stop, &element);
    let (mut first, count) = (0, candidates.count());
    let mut last = count;
    while first < last {
        let middle = first.midpoint(last);
        if candidates.at(middle).is_some_and(is_behind) { first = middle + 1 } else { last = middle }
    }
    let near_an_end =
        (first..count).filter(|index| index - first < LANDMARKS_AHEAD || count - index <= LANDMARKS_AHEAD);
    let line = |element: Element| {
        let role = role::of_element(&element)
            .filter(|role| roles::is_landmark(role) && layout::is_rendered(&element))?;
        Some(map_line(role, &name::of_element(&element), page.refs.of(&element)))
    };
    near_an_end.filter_map(|index| candidates.at(index)).filter_map(line).collect()
}
