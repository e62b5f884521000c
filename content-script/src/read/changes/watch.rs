//! Outlines the page, or the parts of it that matter, before and after an action.

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::Element;
use wu_core::outline::changes::{Changes, ComparedLine, Mark};

use super::distant::DistantChanges;
use super::survey::{GROWTH, NEIGHBOURHOOD, SMALL_PAGE, entries, opening, read, survey};
use crate::call::Call;
use crate::dom::{node, root, tree};
use crate::page::Page;
use crate::read::modal;

const MARGINS: &str = "header,nav,footer,aside,[role=banner],[role=navigation],[role=contentinfo]";
const MOST_MARGINS: usize = 6;

struct Region {
    root: Element,
    entries: Vec<ComparedLine>,
    elements: usize,
}

pub struct ChangeWatch {
    page: &'static Page,
    regions: RefCell<Vec<Region>>,
    /// This is None when the page is small enough to be one region.
    distant: Option<DistantChanges>,
}

impl ChangeWatch {
    pub fn start(call: &Call) -> Rc<Self> {
        let page = call.page;
        let whole = root::root_element().and_then(|root| Region::of(page, root, SMALL_PAGE));
        let distant = whole.is_none().then(|| DistantChanges::start(page)).flatten();
        let watch = Rc::new(Self { page, regions: RefCell::new(Vec::from_iter(whole)), distant });
        let listening = Rc::clone(&watch);
        call.on_target.replace(Some(Box::new(move |target| listening.add_region_around(target))));
        watch
    }

    /// The fingerprints of what the next page of this site need not repeat.
    pub fn known_lines(&self) -> Vec<u32> {
        let prints = |entries: &[ComparedLine]| {
            entries.iter().filter_map(ComparedLine::fingerprint).collect::<Vec<_>>()
        };
        if self.distant.is_none() {
            return self.regions.borrow().iter().flat_map(|region| prints(&region.entries)).collect();
        }
        let margins =
            root::document().into_iter().flat_map(|document| document.select(MARGINS).first(MOST_MARGINS));
        margins
            .flat_map(|margin| prints(&entries(read(self.page, &margin, NEIGHBOURHOOD, false), &margin)))
            .collect()
    }

    /// `reported` are the controls whose new value the result gives already.
    pub fn finish(&self, told: &[Element]) -> Changes {
        let (regions, mut changes) = (self.regions.take(), Changes::default());
        changes.told_origins = told.iter().map(|control| self.page.ids.of(control)).collect();
        for region in &regions {
            let (after, is_whole) = survey(self.page, &region.root, region.elements + GROWTH);
            changes.compare(&region.entries, &after, is_whole);
        }
        if let Some(distant) = &self.distant {
            distant.finish(
                self.page,
                &regions.into_iter().map(|region| region.root).collect::<Vec<_>>(),
                &mut changes,
            );
        }
        changes
    }

    /// What lies around an element that is about to be acted on is compared exactly.
    fn add_region_around(&self, target: &Element) {
        let Some(distant) = &self.distant else { return };
        let lineage: Vec<_> = tree::lineage(target).collect();
        distant.observe_around(&lineage);
        let mut regions = self.regions.borrow_mut();
        let is_free = |root: &&Element| !regions.iter().any(|region| tree::contains(root, &region.root));
        if regions.iter().any(|region| lineage.contains(&region.root)) {
            return;
        }
        let roots: Vec<_> = lineage
            .iter()
            .take_while(|root| node::has_at_most(root, NEIGHBOURHOOD))
            .take_while(is_free)
            .collect();
        // Shadow trees can make a region larger than it looks. Each retry halves the distance.
        let tries = std::iter::successors(roots.len().checked_sub(1), |&far| (far > 0).then_some(far / 2));
        let region = tries
            .filter_map(|index| roots.get(index))
            .find_map(|root| Region::of(self.page, (*root).clone(), NEIGHBOURHOOD));
        regions.extend(region);
    }
}

/// The lines of a page that has just arrived, and their fingerprints. Those that are `known` are left out.
pub fn after_navigation(page: &Page, known: &[u32]) -> (Changes, Vec<u32>) {
    let modal = modal::in_front(page);
    let first_look = root::root_element().filter(|_| modal.is_none()).and_then(|root| opening(page, &root));
    if let Some((changes, prints)) = first_look.map(|lines| appeared([lines], known))
        && (!changes.is_partial || changes.has_no_room_for_more())
    {
        return (changes, prints);
    }
    let roots = modal.unwrap_or_else(|| Vec::from_iter(root::root_element()));
    appeared(roots.iter().map(|root| survey(page, root, SMALL_PAGE)), known)
}

fn appeared(
    surveys: impl IntoIterator<Item = (Vec<ComparedLine>, bool)>,
    known: &[u32],
) -> (Changes, Vec<u32>) {
    let (mut changes, mut prints) = (Changes::default(), Vec::new());
    for (entries, is_whole) in surveys {
        prints.extend(entries.iter().filter_map(ComparedLine::fingerprint));
        changes.add(Mark::Appeared, entries);
        changes.is_partial |= !is_whole;
    }
    changes.drop_known(known);
    (changes, prints)
}

impl Region {
    /// Gives None if the subtree has more than `most` elements.
    fn of(page: &Page, root: Element, most: usize) -> Option<Self> {
        let walked = node::has_at_most(&root, most).then(|| read(page, &root, most, false))?;
        let elements = walked.elements;
        walked.stopped_at.is_none().then(|| Self { entries: entries(walked, &root), root, elements })
    }
}
