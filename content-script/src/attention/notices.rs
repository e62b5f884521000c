//! Tells the worker of each alert, status line and toast as it comes and goes.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use gloo_events::EventListenerPhase::Capture;
use gloo_utils::document;

use js_sys::{Array, Set};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, MutationObserver, MutationObserverInit, MutationRecord};
use webext::js;
use wu_core::text::{cut, squeeze};
use wu_core::wire::document::FromDocument;

use crate::aria::seen;
use crate::dom::node::{self, Elements, NodeKind, Scope, is};
use crate::dom::style::{self, Keyword};
use crate::dom::tree::{self, closest};
use crate::dom::{event, layout, root};
use crate::page::Page;
use crate::state::clock;
use crate::waits;

const NOTICE: &str =
    "[role=alert],[role=status],[aria-live]:not([aria-live=off]),[class*=toast i],[class*=snackbar i]";
const NO_TOAST: &str = "dialog,[role=dialog],[role=menu],[role=listbox],[role=tooltip],header,nav";
const MOST_TOUCHED: u32 = 200;
const MOST_SHOWING: usize = 30;
const MOST_ELEMENTS: usize = 40;
const NOTICE_CHARS: usize = 200;

/// Returns a function that looks for notices. It waits for parsing to end, or it would hear of every node.
pub fn follow(page: &'static Page) -> Box<dyn Fn()> {
    let (watch, latest_start) = (OnceCell::new(), clock::now() + waits::PARSING_MS);
    let look = Rc::new(move || {
        if watch.get().is_some() || document().ready_state() != "loading" || clock::now() > latest_start {
            watch.get_or_init(|| NoticeWatch::start(page)).look();
        }
    });
    let look_once_parsed = Rc::clone(&look);
    let listener = event::listen(&document(), "readystatechange", Capture, move |_| look_once_parsed());
    look();
    Box::new(move || {
        let _kept = &listener;
        look();
    })
}

struct NoticeWatch {
    page: &'static Page,
    observer: Option<MutationObserver>,
    _callback: Closure<dyn Fn(Array)>,
    records: Array,
    showing: RefCell<Vec<(Element, String)>>,
}

impl NoticeWatch {
    fn start(page: &'static Page) -> Self {
        let records = Array::new();
        let kept = records.clone();
        let callback = Closure::<dyn Fn(Array)>::new(move |batch: Array| {
            // The latest records are kept, because a notice tends to follow the work that it reports.
            batch
                .slice(batch.length().saturating_sub(MOST_TOUCHED), u32::MAX)
                .iter()
                .for_each(|record| _ = kept.push(&record));
            js::invoke(&kept, "splice", &[0.into(), kept.length().saturating_sub(MOST_TOUCHED).into()]);
        });
        let observer = MutationObserver::new(callback.as_ref().unchecked_ref()).ok();
        let options = MutationObserverInit::new();
        options.set_subtree(true);
        options.set_child_list(true);
        options.set_character_data(true);
        options.set_attribute_filter(
            &["class", "hidden", "style", "open"].into_iter().map(JsValue::from).collect::<Array>(),
        );
        let scopes: Vec<Scope> = root::document()
            .into_iter()
            .chain(page.shadow_roots.met().into_iter().map(JsCast::unchecked_into))
            .collect();
        for (scope, observer) in
            scopes.iter().flat_map(|scope| observer.iter().map(move |observer| (scope, observer)))
        {
            // `observe` throws only for options that ask for nothing.
            let _ = observer.observe_with_options(scope, &options);
        }
        let watch = Self { page, observer, _callback: callback, records, showing: RefCell::default() };
        watch.update(scopes.iter().flat_map(|scope| scope.select(NOTICE).first(MOST_SHOWING)).collect());
        watch
    }

    fn look(&self) {
        let (mut candidates, looked_at) = (Vec::new(), Set::default());
        for record in self.records.iter().map(MutationRecord::unchecked_from_js) {
            let added = Elements::of(record.added_nodes())
                .take(10)
                .filter(|added| node::kind(added) == NodeKind::Element);
            for added in added.filter(|added| node::is_connected(added)) {
                candidates.extend(node::select_in(&added, NOTICE).first(5));
                candidates.extend((is(&added, NOTICE) || is_toast(&added)).then_some(added));
            }
            let target = record
                .target()
                .and_then(|target| target.dyn_ref::<Element>().cloned().or_else(|| target.parent_element()));
            if let Some(target) = target.filter(|target| !looked_at.has(target)) {
                looked_at.add(&target);
                candidates.extend(tree::lineage(&target).take(4).find(|outer| is(outer, NOTICE)));
            }
        }
        if self.records.length() > 0 {
            self.records.set_length(0);
            self.update(candidates);
        }
    }

    fn update(&self, candidates: Vec<Element>) {
        let tell = |element: &Element, text| {
            _ = self.page.link.send(&FromDocument::Notice { key: self.page.ids.of(element), text })
        };
        let (before, mut after) = (self.showing.take(), Vec::<(Element, String)>::new());
        for element in
            before.iter().map(|(element, _)| element.clone()).chain(candidates).take(10 * MOST_SHOWING)
        {
            let is_related = |(other, _): &(Element, String)| {
                node::contains(other, &element) || node::contains(&element, other)
            };
            if after.len() < MOST_SHOWING && !after.iter().any(is_related) {
                after.extend(text_of(&element).map(|text| (element, text)));
            }
        }
        before.iter().filter(|notice| !after.contains(notice)).for_each(|(element, _)| tell(element, None));
        after
            .iter()
            .filter(|notice| !before.contains(notice))
            .for_each(|(element, text)| tell(element, Some(text.clone())));
        self.showing.replace(after);
    }
}

impl Drop for NoticeWatch {
    fn drop(&mut self) {
        self.observer.iter().for_each(MutationObserver::disconnect);
    }
}

/// Takes a small box for a toast if it floats over the page and has nothing to fill in.
fn is_toast(element: &Element) -> bool {
    node::has_at_most(element, MOST_ELEMENTS)
        && tree::lineage(element).take(2).any(|outer| style::of(&outer).position() == Keyword::Fixed)
        && closest(element, NO_TOAST).is_none()
        && node::select_in(element, &format!("{NO_TOAST},input,select,textarea")).count() == 0
}

fn text_of(notice: &Element) -> Option<String> {
    let shows = node::has_at_most(notice, MOST_ELEMENTS)
        && layout::is_rendered(notice)
        && !layout::is_for_screen_readers(notice);
    let text = shows.then(|| squeeze(&seen::opening_text(notice))).filter(|text| !text.is_empty())?;
    Some(cut(&text, NOTICE_CHARS).into())
}
