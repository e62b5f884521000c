//! Works out from mutation records what changed on a large page, away from the element acted on.

use js_sys::{Array, Set};
use wasm_bindgen::prelude::*;
use web_sys::{Element, MutationObserver, MutationObserverInit, MutationRecord, Node, NodeList};
use wu_core::outline::changes::{Changes, ComparedLine, Mark};
use wu_core::outline::roles;

use super::sample::Sample;
use super::survey::{GROWTH, URGENT, entries, read, survey};
use crate::aria::role;
use crate::dom::node::{NodeKind, is};
use crate::dom::{layout, node, root, tree};
use crate::page::Page;

/// This many of the first records are kept, and as many of the latest.
const MOST_RECORDS: u32 = 1_000;
const MOST_SUBTREES: usize = 150;
/// An element whose own text changed is reported whole, if it has at most this many descendants.
const SMALL_ELEMENT: usize = 30;
/// Attributes that show in an element's own line, besides ARIA's.
const SHOWN_ATTRIBUTES: [&str; 8] =
    ["disabled", "checked", "selected", "value", "required", "readonly", "alt", "open"];

pub struct DistantChanges {
    observer: MutationObserver,
    _callback: Closure<dyn Fn(Array)>,
    records: Array,
    sample: Sample,
}

#[derive(Default)]
struct Findings {
    appeared: Vec<Element>,
    /// Each element that went, with its former parent.
    went: Vec<(Element, Element)>,
    /// Each element that changed, with whether to report its content too or only its own line.
    changed: Vec<(Element, bool)>,
}

fn keep(records: &Array, batch: &Array) {
    let ends = |from: u32| from..batch.length().min(from + MOST_RECORDS);
    for index in ends(0).chain(ends(batch.length().saturating_sub(MOST_RECORDS).max(MOST_RECORDS))) {
        records.push(&batch.get(index));
    }
    if let Some(excess @ 1..) = records.length().checked_sub(2 * MOST_RECORDS) {
        records
            .copy_within(MOST_RECORDS as i32, (MOST_RECORDS + excess) as i32, i32::MAX)
            .set_length(2 * MOST_RECORDS);
    }
}

impl DistantChanges {
    pub fn start(page: &Page) -> Option<Self> {
        let records = Array::new();
        let kept = records.clone();
        let callback = Closure::<dyn Fn(Array)>::new(move |batch| keep(&kept, &batch));
        let observer = MutationObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        let far = Self { observer, _callback: callback, records, sample: Sample::take(&root::body()?) };
        far.observe(
            root::document()
                .map(Node::from)
                .into_iter()
                .chain(page.shadow_roots.likely().into_iter().map(Node::from)),
        );
        Some(far)
    }

    pub fn observe_around(&self, elements: &[Element]) {
        self.observe(elements.iter().map(|element| node::root(element).into()));
    }

    fn observe(&self, scopes: impl Iterator<Item = Node>) {
        let options = MutationObserverInit::new();
        options.set_subtree(true);
        options.set_child_list(true);
        options.set_attribute_old_value(true);
        options.set_character_data_old_value(true);
        for scope in scopes {
            // `observe` throws only for options that ask for nothing.
            let _ = self.observer.observe_with_options(&scope, &options);
        }
    }

    /// Adds what changed outside the `near` subtrees.
    pub fn finish(&self, page: &Page, near: &[Element], changes: &mut Changes) {
        keep(&self.records, &self.observer.take_records());
        changes.is_partial |= self.records.length() >= 2 * MOST_RECORDS;
        let mut findings = self.findings(page);
        // What was reported once, by itself or with an ancestor, is not reported again.
        let told = Set::new(&near.iter().collect::<Array>());
        let is_new =
            |element: &Element| !told.has(element) && !tree::ancestors(element).any(|outer| told.has(&outer));
        let is_apart = |element: &Element| !near.iter().any(|root| tree::contains(element, root));

        let (urgent, calm): (Vec<_>, Vec<_>) =
            findings.appeared.drain(..).partition(|element| is(element, URGENT));
        let all = Set::new(&urgent.iter().chain(&calm).collect::<Array>());
        let (mut before, mut after, mut room) = (Vec::new(), Vec::new(), MOST_SUBTREES);
        for element in urgent.iter().chain(&calm) {
            if room == 0 || after.len() > GROWTH {
                changes.is_partial = true;
                break;
            }
            if is_new(element) && !tree::ancestors(element).any(|outer| all.has(&outer)) {
                let (lines, is_whole) = survey(page, element, GROWTH);
                changes.is_partial |= !is_whole;
                room -= usize::from(!lines.is_empty());
                after.extend(lines);
                told.add(element);
            }
        }
        for (element, parent) in findings.went.iter().take(MOST_SUBTREES) {
            if before.len() < GROWTH && is_new(element) && is_new(parent) && layout::is_rendered(parent) {
                let lines = entries(read(page, element, GROWTH, true), parent);
                before.extend(lines.into_iter().filter(|line| is_apart(element) || !changes.has(line)));
                told.add(element);
            }
        }
        changes.compare(&before, &after, true);
        for (element, with_content) in findings.changed.iter().take(MOST_SUBTREES) {
            if is_new(element) && is_apart(element) {
                let mut lines = changed_lines(page, element, *with_content);
                lines.retain(|line| !changes.has(line));
                changes.add(Mark::Changed, lines);
                if *with_content {
                    told.add(element);
                }
            }
        }
    }

    fn findings(&self, page: &Page) -> Findings {
        let mut findings = Findings::default();
        for (element, shows) in self.sample.flipped() {
            findings.flip(element, shows);
        }
        let (added, seen) = (Set::default(), Set::default());
        for record in self.records.iter().map(MutationRecord::unchecked_from_js) {
            let Some(target) = record.target() else { continue };
            let is_element = node::kind(&target) == NodeKind::Element;
            let Some(owner) =
                (if is_element { Some(target.clone().unchecked_into()) } else { tree::parent(&target) })
            else {
                continue;
            };
            // Only an attribute's or a text's first record has the value from before the action.
            let is_first = |what: &str| {
                let key = JsValue::from(format!("{} {what}", page.ids.of(&owner)));
                !seen.has(&key) && seen.add(&key).is_object()
            };
            if let Some(name) = record.attribute_name() {
                if is_first(&name) {
                    findings.attribute(&owner, &name, record.old_value(), &self.sample);
                }
            } else if node::kind(&target) == NodeKind::Text {
                if record.old_value() != Some(node::text_content(&target)) && is_first("#text") {
                    findings.changed.push((line_holder(&owner), true));
                }
            } else if findings.children(&record, &owner, &added) && is_first("#text") {
                findings.changed.push((line_holder(&owner), true));
            }
        }
        findings.changed.extend(self.sample.changed_fields().map(|field| (field.clone(), false)));
        findings
    }
}

impl Drop for DistantChanges {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

impl Findings {
    fn flip(&mut self, element: &Element, shows: bool) {
        if shows {
            self.appeared.push(element.clone());
        } else {
            self.went.extend(tree::parent(element).map(|parent| (element.clone(), parent)));
        }
    }

    /// Notes the elements that came and went, and says whether the parent's own text changed.
    fn children(&mut self, record: &MutationRecord, parent: &Element, added: &Set) -> bool {
        let nodes =
            |list: NodeList| (0..list.length().min(MOST_RECORDS)).filter_map(move |index| list.get(index));
        let (mut old_text, mut new_text) = (String::new(), String::new());
        for child in nodes(record.removed_nodes()) {
            match node::kind(&child) {
                NodeKind::Text => old_text.push_str(node::text_content(&child).trim()),
                NodeKind::Element if !added.has(&child) => {
                    self.went.push((child.unchecked_into(), parent.clone()))
                }
                _ => {}
            }
        }
        for child in nodes(record.added_nodes()) {
            match node::kind(&child) {
                NodeKind::Text => new_text.push_str(node::text_content(&child).trim()),
                NodeKind::Element => {
                    added.add(&child);
                    self.appeared.push(child.unchecked_into());
                }
                _ => {}
            }
        }
        old_text != new_text
    }

    fn attribute(&mut self, element: &Element, name: &str, old: Option<String>, sample: &Sample) {
        if old == node::attribute_named(element, name) {
            return;
        }
        let shows = layout::is_rendered(element);
        let hid = |style: &str| {
            ["display:none", "visibility:hidden"].iter().any(|rule| style.replace(' ', "").contains(rule))
        };
        let showed = match name {
            _ if sample.was_rendered(element).is_some() => Some(shows),
            "hidden" => Some(old.is_none()),
            "open" if is(element, "dialog") => Some(old.is_some()),
            "style" if shows => Some(!old.as_deref().is_some_and(hid)),
            "style" => Some(
                node::attribute_named(element, name).as_deref().is_some_and(hid)
                    && !old.as_deref().is_some_and(hid),
            ),
            // Nothing says what the old class did, so what the element shows now is reported.
            "class" => (!shows).then_some(true),
            _ => Some(shows),
        };
        if showed == Some(!shows) {
            self.flip(element, shows);
        } else if showed.is_none() || name == "open" {
            self.changed.push((element.clone(), true));
        } else if (name.starts_with("aria-") && name != "aria-hidden") || SHOWN_ATTRIBUTES.contains(&name) {
            self.changed.push((element.clone(), false));
        }
    }
}

/// The element whose line shows the text of `owner`: itself, or a control or a row close above.
fn line_holder(owner: &Element) -> Element {
    let holds = |role| {
        roles::is_named_from_content(role) && !roles::is_cell(role)
            || matches!(role, "alert" | "status" | "paragraph")
    };
    let mut lineage = std::iter::once(owner.clone()).chain(tree::ancestors(owner).take(3));
    lineage
        .find(|element| {
            role::of_element(element).is_some_and(holds) && node::has_at_most(element, SMALL_ELEMENT)
        })
        .unwrap_or_else(|| owner.clone())
}

fn changed_lines(page: &Page, element: &Element, with_content: bool) -> Vec<ComparedLine> {
    let mut walked = read(page, element, SMALL_ELEMENT, false);
    let origin = page.ids.of(element);
    if !with_content || walked.stopped_at.is_some() {
        walked.lines.retain(|line| line.origin == origin && (with_content || !line.is_text()));
    }
    entries(walked, element)
}
