//! The page's `:hover` rules, for a pointer that the browser does not know of. Each such rule is changed in place, so it
//! keeps its rank in the cascade, and the elements under the pointer get an attribute that it then also answers to.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerPhase};
use js_sys::{Array, Function, JsString, Object, Reflect, WeakMap};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, Response};
use webext::js;
use wu_core::outline::hover::{self, MARK};

use crate::dom::node::{Elements, is};
use crate::dom::{event, shadow};

pub struct HoverStyles {
    /// How many rules each sheet had when it was last gone through.
    sheets: WeakMap,
    /// A selector list for the elements whose `:hover` some rule asks about. No others are touched.
    subjects: RefCell<String>,
    marked: Rc<RefCell<Vec<Element>>>,
    /// The addresses of the sheets whose rules are closed to scripts.
    closed: RefCell<Vec<String>>,
    _real_pointer: EventListener,
}

impl Default for HoverStyles {
    fn default() -> Self {
        let marked = Rc::<RefCell<Vec<Element>>>::default();
        let ours = Rc::clone(&marked);
        // A page that moves under a still mouse also gets this event, so the movement is tested.
        let listener =
            event::listen(&gloo_utils::window(), "pointermove", EventListenerPhase::Capture, move |event| {
                if event.is_trusted()
                    && ["movementX", "movementY"].iter().any(|axis| js::get(event, axis).is_truthy())
                {
                    ours.take().iter().for_each(unmark);
                }
            });
        Self {
            sheets: WeakMap::new(),
            subjects: RefCell::default(),
            marked,
            closed: RefCell::default(),
            _real_pointer: listener,
        }
    }
}

impl HoverStyles {
    /// `hovered` is the element under the pointer, and its ancestors.
    pub fn move_to(&self, hovered: &[Element]) {
        let roots = hovered
            .iter()
            .filter_map(shadow::root)
            .map(JsValue::from)
            .chain(hovered.first().map(|_| gloo_utils::document().into()));
        for sheets in
            roots.flat_map(|root| ["styleSheets", "adoptedStyleSheets"].map(|list| js::get(&root, list)))
        {
            items(sheets).for_each(|sheet| self.go_through(&sheet));
        }
        let subjects = format!(":is({})", self.subjects.borrow());
        // An editor takes any change to its content for an edit.
        let wanted: Vec<_> = hovered
            .iter()
            .filter(|element| is(element, &subjects) && !is(element, ":read-write *"))
            .cloned()
            .collect();
        let before = self.marked.replace(wanted.clone());
        before.iter().filter(|element| !wanted.contains(element)).for_each(unmark);
        wanted
            .iter()
            .filter(|element| !element.has_attribute(MARK))
            .for_each(|element| _ = element.set_attribute(MARK, ""));
    }

    /// Fetches the closed sheets, and adopts their `:hover` rules. Returns whether none is left out.
    pub async fn open_closed_sheets(&self) -> bool {
        let mut are_all_open = true;
        for address in self.closed.take() {
            are_all_open &= self.adopt(&address).await.is_some();
        }
        are_all_open
    }

    async fn adopt(&self, address: &str) -> Option<()> {
        let response: Response =
            JsFuture::from(gloo_utils::window().fetch_with_str(address)).await.ok()?.unchecked_into();
        let text = JsFuture::from(response.text().ok()?).await.ok()?;
        let sheet = Reflect::construct(
            js::get(&gloo_utils::window(), "CSSStyleSheet").unchecked_ref::<Function>(),
            &Array::new(),
        )
        .ok()?;
        js::invoke(&sheet, "replaceSync", &[text])?;
        keep_hover_rules(&sheet);
        js::invoke(&js::get(&gloo_utils::document(), "adoptedStyleSheets"), "push", &[sheet]).map(drop)
    }

    fn go_through(&self, sheet: &JsValue) {
        let count = js::get(&js::get(sheet, "cssRules"), "length");
        let key: &Object = sheet.unchecked_ref();
        if self.sheets.has(key) && self.sheets.get(key) == count {
            return;
        }
        self.sheets.set(key, &count);
        if count.is_undefined() {
            self.closed.borrow_mut().extend(js::get(sheet, "href").as_string());
        }
        let (hover, mut pending) = (JsString::from(":hover"), vec![js::get(sheet, "cssRules")]);
        while let Some(rules) = pending.pop() {
            for rule in items(rules).map(Rule::unchecked_from_js) {
                if let Some(selector) = rule.selector().filter(|selector| selector.has(&hover))
                    && let Some((marked, subjects)) =
                        hover::with_mark(&String::from(selector.unchecked_into::<JsString>()))
                {
                    js::set(&rule, "selectorText", &marked.into());
                    self.subjects.borrow_mut().extend(subjects.iter().flat_map(|subject| [subject, ","]));
                }
                pending.extend(rule.rules());
                rule.imported().iter().for_each(|imported| self.go_through(imported));
            }
        }
    }
}

#[wasm_bindgen]
extern "C" {
    type Rule;
    #[wasm_bindgen(method, getter, js_name = selectorText)]
    fn selector(this: &Rule) -> Option<Selector>;
    #[wasm_bindgen(method, getter, js_name = cssRules)]
    fn rule_list(this: &Rule) -> Option<Elements>;
    #[wasm_bindgen(method, getter, js_name = styleSheet)]
    fn imported(this: &Rule) -> Option<Object>;

    type Selector;
    #[wasm_bindgen(method, js_name = includes)]
    fn has(this: &Selector, part: &JsString) -> bool;
}

impl Rule {
    fn rules(&self) -> Option<JsValue> {
        self.rule_list().filter(|rules| rules.count() > 0).map(Into::into)
    }
}

fn items(list: JsValue) -> impl Iterator<Item = JsValue> {
    let list = if list.is_object() { list.unchecked_into() } else { Elements::none() };
    list.iter().map(Into::into)
}

/// Deletes all other rules, because an adopted copy would rank later in the cascade than they did.
fn keep_hover_rules(group: &JsValue) {
    let rules: Vec<_> = items(js::get(group, "cssRules")).collect();
    for (place, rule) in rules.iter().enumerate().rev() {
        if !js::get(rule, "cssText").unchecked_into::<JsString>().includes(":hover", 0) {
            js::invoke(group, "deleteRule", &[(place as u32).into()]);
        } else if js::get(rule, "selectorText").is_undefined() {
            keep_hover_rules(rule);
        }
    }
}

fn unmark(element: &Element) {
    let _ = element.remove_attribute(MARK);
}
