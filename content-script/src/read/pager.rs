//! Reads what stands around a table: its pager, and the texts that may count its rows.

use web_sys::{Element, Node};
use webext::js;
use wu_core::Failure;
use wu_core::matching::Fit;
use wu_core::rows::{Pager, Surroundings};
use wu_core::text::cut;

use crate::aria::describe::caption;
use crate::aria::seen;
use crate::dom::layout::is_visible;
use crate::dom::node::{self, is};
use crate::dom::text::lower_case;
use crate::dom::tree::{self, closest, lineage};
use crate::dom::{query, root, style};
use crate::find::text::{self, Standing};
use crate::find::{actionable, within};
use crate::page::Page;

const SWITCHED_OFF: &str =
    "[class~=disabled i],[class*=-disabled i],[class*=_disabled i],[aria-current]:not([aria-current=false])";
const NEXT_WORDS: [&str; 9] = [
    "older",
    "older posts",
    "older entries",
    "next",
    "next page",
    "go to next page",
    "load more",
    "show more",
    "view more",
];
const PAGERS: &str = "a[rel~=next],:is([class*=pagina i],[class*=pager i],[aria-label*=pagina i]) :is(:is([aria-current],.active) + :is(a,button,li),:is(a,button)[class*=next i],[class*=next i] > a)";
const PAGER: &str = "[class*=pagina i],[class*=pager i],[aria-label*=pagina i]";
const PREVIOUS_WORDS: [&str; 4] = ["prev", "previous", "previous page", "go to previous page"];
const LINK_AWAY: &str = "[href]:not([href=''],[href^='#'],[href^='javascript:' i])";
const CURRENT_PAGE: &str = "[aria-current=page],:is([class*=pagina i],[class*=pager i],[aria-label*=pagina i]) :is([aria-current=true],.active,.current)";
/// A count stands in something small, within this many levels and siblings of the rows.
const NEAR: usize = 4;
const MOST_ELEMENTS: usize = 100;

pub fn surroundings(
    page: &Page,
    rows: Option<&Element>,
    next: Option<&str>,
) -> Result<Surroundings, Failure> {
    let near = rows.map(near).unwrap_or_default();
    let inside = |css: &'static str| {
        near.iter().flat_map(move |part| {
            is(part, css).then(|| part.clone()).into_iter().chain(node::select_in(part, css).iter())
        })
    };
    let offers: Vec<_> = inside("a[href],button").filter(is_visible).collect();
    let current = inside(CURRENT_PAGE).find(|marked| number(marked).is_some() && is_visible(marked));
    let holder = current
        .as_ref()
        .and_then(|current| tree::ancestors(current).find(|outer| number(outer) != number(current)));
    // A pager need not mark its current page in any way that can be told.
    let in_pager: Vec<_> = offers.iter().filter(|control| closest(control, PAGER).is_some()).collect();
    let unmarked = in_pager
        .iter()
        .filter(|control| holder.is_none() && is_switched_on(control))
        .map(|each| (*each).clone());
    // On an only page the arrows are off, whatever other button stands beside them.
    let arrows: Vec<_> = in_pager
        .iter()
        .filter(|each| !caption(each).contains(char::is_alphanumeric))
        .map(|arrow| is_switched_on(arrow))
        .collect();
    let list = inside("select").find(is_list_of_pages);
    let (pager, pager_link) = pager(page, next)?;
    let mut previous = controls(page, "a[rel~=prev]", &PREVIOUS_WORDS);
    previous.retain(is_switched_on);
    Ok(Surroundings {
        offers: offers.iter().filter(|control| is_switched_on(control)).map(caption).collect(),
        links: offers
            .iter()
            .filter(|link| is_switched_on(link))
            .filter_map(|link| js::get(link, "href").as_string())
            .collect(),
        ends_in_arrow: arrows.last() == Some(&true)
            && 2 * arrows.iter().filter(|is_on| **is_on).count() >= arrows.len(),
        pager,
        pager_link,
        current: current
            .or_else(|| node::select_in(list.as_ref()?, ":checked").at(0))
            .and_then(|marked| number(&marked))
            .or_else(|| unlinked_page(&in_pager)),
        numbers: holder
            .iter()
            .flat_map(|holder| tree::children(holder))
            .chain(unmarked)
            .chain(list.iter().flat_map(|list| node::select_in(list, "option").iter()))
            .filter_map(|each| number(&each))
            .collect(),
        has_previous: !previous.is_empty(),
        turns_back_in_place: previous
            .iter()
            .any(|control| offers.contains(control) && !is(control, LINK_AWAY)),
        previous_links: previous.iter().filter_map(|link| js::get(link, "href").as_string()).collect(),
        texts: near.iter().map(seen::shown_text).collect(),
        address: root::address(),
        asks_password: query::all(&page.shadow_roots, "input[type=password]").iter().any(is_visible),
    })
}

fn number(node: &Node) -> Option<usize> {
    node::text_content(node).trim().parse().ok()
}

/// The number that stands among a pager's links and is no link itself, as that of the current page often is.
fn unlinked_page(controls: &[&Element]) -> Option<usize> {
    let linked: Vec<_> =
        controls.iter().filter(|link| is_switched_on(link)).filter_map(|link| number(link)).collect();
    let first = controls.iter().find(|link| number(link).is_some())?;
    let holder = tree::ancestors(first).find(|outer| number(outer) != number(first))?;
    let is_unlinked =
        |own: &usize| !linked.contains(own) && linked.iter().any(|other| other.abs_diff(*own) == 1);
    tree::Children::light(&holder).filter_map(|child| number(&child)).find(is_unlinked)
}

/// A list of page sizes does not begin with 1.
fn is_list_of_pages(list: &Element) -> bool {
    let begins_at_one =
        node::select_in(list, "option").at(0).is_some_and(|first| node::text_content(&first).trim() == "1");
    begins_at_one
        && is_visible(list)
        && (closest(list, PAGER).is_some() || lower_case(&caption(list)).contains("pag"))
}

/// The small parts of the page next to the rows, the nearest first. Another table's are not among them.
fn near(rows: &Element) -> Vec<Element> {
    let siblings = |outer: Element| {
        let side = |step: fn(&Element) -> Option<Element>| {
            std::iter::successors(step(&outer), step)
                .take(NEAR)
                .take_while(|part| !is(part, "table,[role=grid],:has(table,[role=grid])"))
        };
        side(Element::next_element_sibling).chain(side(Element::previous_element_sibling)).collect::<Vec<_>>()
    };
    (tree::children(rows).take(NEAR).filter(|part| is(part, "caption,tfoot")))
        .chain(lineage(rows).take(NEAR).flat_map(siblings))
        .filter(|part| node::has_at_most(part, MOST_ELEMENTS) && is_visible(part))
        .collect()
}

/// The visible controls that match `css`, or whose name is one of `words`, whatever marks and numbers it has.
fn controls(page: &Page, css: &str, words: &[&str]) -> Vec<Element> {
    let is_named = |control: &Element| {
        let name = lower_case(&caption(control));
        // A link may say where it leads, as "Next page (Valve 111)" does.
        [name.as_str(), name.split(" (").next().filter(|start| start.ends_with("page")).unwrap_or_default()]
            .iter()
            .any(|name| {
                let parts: Vec<_> = name
                    .split(|sign: char| !sign.is_ascii_alphabetic())
                    .filter(|part| !part.is_empty())
                    .collect();
                words.contains(&parts.join(" ").as_str())
            })
    };
    let named = query::all(
        &page.shadow_roots,
        "a[href],button,input:is([type=submit],[type=button]),[role=link],[role=button]",
    )
    .into_iter()
    .rev()
    .take(300)
    .filter(is_named);
    query::all(&page.shadow_roots, css).into_iter().chain(named).filter(is_visible).collect()
}

fn is_switched_on(control: &Element) -> bool {
    !actionable::is_disabled(control)
        && !lineage(control).take(2).any(|outer| is(&outer, SWITCHED_OFF))
        && style::property(control, "pointer-events") != "none"
}

/// It comes with the address that it links to.
fn pager(page: &Page, next: Option<&str>) -> Result<(Pager, Option<String>), Failure> {
    let by_words = |words: &str| {
        let mut matches = text::all_matches(page, words, true);
        // A page's number is also many a row's.
        if words.parse::<u32>().is_ok() {
            matches.retain(|found| {
                found.rank == (Fit::Exact, Standing::Control)
                    && closest(&found.element, "tbody,[role=row]").is_none()
            });
        }
        let best = matches.iter().map(|found| found.rank.0).max();
        // The word may be in a row too.
        matches.retain(|found| {
            Some(found.rank.0) == best
                && (best > Some(Fit::Part)
                    || (found.rank.1 > Standing::Plain
                        && closest(&found.element, "tbody,[role=row]").is_none()))
        });
        matches.into_iter().map(|found| (found.element, found.rank.1 > Standing::Plain)).collect::<Vec<_>>()
    };
    let as_controls = |elements: Vec<Element>| elements.into_iter().map(|element| (element, true)).collect();
    let candidates: Vec<_> = match next {
        Some(next) => within::selected(page, next)?.map_or_else(|| by_words(next), as_controls),
        None => {
            let mut found = controls(page, PAGERS, &NEXT_WORDS);
            // As a link, this leads to another list.
            found.retain(|control| {
                !is(control, "a[href]:not([href^='#'],[rel~=next])")
                    || !lower_case(&caption(control)).contains("view more")
            });
            // Beside a link that turns the page, a button of the same name is a form's.
            if found.iter().any(|control| is(control, "a[href*='?']") && is_switched_on(control)) {
                found.retain(|control| {
                    !is(control, "form[method=post i] :is(button:not([type=button]),[type=submit])")
                });
            }
            as_controls(found)
        }
    };
    let is_ready = |(element, is_control): &&(Element, bool)| *is_control && is_switched_on(element);
    Ok(match candidates.iter().find(is_ready) {
        Some((element, _)) => (
            Pager::Ready { reference: page.refs.of(element), name: cut(&caption(element), 100).into() },
            js::get(element, "href").as_string(),
        ),
        None if candidates.is_empty() => (Pager::Missing, None),
        None => (Pager::Disabled, None),
    })
}
