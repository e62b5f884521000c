//! Reads the lines of a subtree, and prepares them to be compared.

use web_sys::Element;
use wu_core::limits;
use wu_core::outline::changes::{ComparedLine, Priority};
use wu_core::outline::{Reach, changes};

use crate::aria::role;
use crate::dom::{layout, node, tree};
use crate::page::Page;
use crate::read::content::{self, MAIN};
use crate::read::walk::{Options, Walked, walk};

/// A page of up to this many elements is compared whole. On a larger one, a target's neighbourhood is.
pub const SMALL_PAGE: usize = 1_000;
pub const NEIGHBOURHOOD: usize = 250;
/// How many more elements than before are read after the action.
pub const GROWTH: usize = 1_000;
/// These are worth reporting even when they lie beyond what was read.
pub const URGENT: &str =
    "[role=alert],[role=alertdialog],[role=status],[role=dialog],dialog[open],[aria-invalid=true]";

pub fn read(page: &Page, root: &Element, most: usize, is_recalling: bool) -> Walked {
    let limit = Some((Reach::default(), most));
    let is_shown = is_recalling || layout::is_displayed(root);
    let roots = if is_shown { std::slice::from_ref(root) } else { &[] };
    walk(page, roots, Options { is_for_changes: true, is_recalling, limit, ..Options::default() })
}

/// Reads the start of a new page's content and its alerts, since a result has no room for more. The flag says
/// whether that is the whole page. It gives None if the main content is short.
pub fn opening(page: &Page, root: &Element) -> Option<(Vec<ComparedLine>, bool)> {
    let landmark = content::main();
    let main = landmark.clone().or_else(content::customary);
    // With no main landmark the menus come first, so more is read.
    let enough_tokens = Some(limits::CHANGES_TOKENS * if main.is_some() { 1 } else { 3 });
    let (start, limit) = (main.as_ref().unwrap_or(root), Some((Reach::default(), SMALL_PAGE)));
    let options = Options { is_for_changes: true, enough_tokens, limit, ..Options::default() };
    let walked = layout::is_displayed(start).then(|| walk(page, std::slice::from_ref(start), options))?;
    let (is_whole, is_customary) = (walked.stopped_at.is_none(), landmark.is_none() && main.is_some());
    if is_whole && !is_customary {
        return main.is_none().then(|| (entries(walked, root), true));
    }
    let mut lines =
        if is_customary { changes::entries(walked.lines, Priority::Main) } else { entries(walked, start) };
    let urgent = node::select_in(root, URGENT).first(100).filter(layout::is_rendered).take(10);
    add_parts(page, &mut lines, urgent);
    Some((lines, is_whole))
}

pub fn entries(walked: Walked, root: &Element) -> Vec<ComparedLine> {
    let roles: Vec<_> = tree::ancestors(root).filter_map(|ancestor| role::of_element(&ancestor)).collect();
    changes::entries(walked.lines, roles.into_iter().rev().fold(Priority::Elsewhere, Priority::within))
}

/// Reads the start of a subtree, and says whether that is all. If not, it adds the alerts and main content.
pub fn survey(page: &Page, root: &Element, most: usize) -> (Vec<ComparedLine>, bool) {
    let walked = read(page, root, most, false);
    let stop = walked.stopped_at.clone();
    let mut surveyed = entries(walked, root);
    if let Some(stop) = &stop {
        let is_ahead =
            |part: &Element| part == stop || (node::follows(part, stop) && layout::is_rendered(part));
        let urgent = node::select_in(root, URGENT).iter().rev().take(100).filter(is_ahead).take(10);
        add_parts(
            page,
            &mut surveyed,
            urgent.chain(node::select_in(root, MAIN).iter().take(3).filter(is_ahead)),
        );
    }
    (surveyed, stop.is_none())
}

fn add_parts(page: &Page, lines: &mut Vec<ComparedLine>, parts: impl Iterator<Item = Element>) {
    for part in parts {
        let mut fresh = entries(read(page, &part, NEIGHBOURHOOD, false), &part);
        fresh.retain(|entry| !lines.iter().any(|old| old.is_same(entry)));
        lines.extend(fresh);
    }
}
