//! Finding, making and listening to elements. Text is only ever set as text, never parsed as markup.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Event, EventTarget, HtmlDialogElement, HtmlElement, HtmlInputElement, HtmlSelectElement};

use crate::problem::{self, Fallible};

pub fn by_id(id: &str) -> Fallible<HtmlElement> {
    let element = document().get_element_by_id(id).ok_or_else(|| format!("#{id} is missing"))?;
    Ok(element.unchecked_into())
}

pub fn input(id: &str) -> Fallible<HtmlInputElement> {
    by_id(id).map(JsCast::unchecked_into)
}

pub fn inputs(selector: &str) -> Fallible<impl Iterator<Item = HtmlInputElement> + use<>> {
    Ok(all(selector)?.map(JsCast::unchecked_into))
}

pub fn new_input(kind: &str) -> Fallible<HtmlInputElement> {
    let input: HtmlInputElement = element("input", "", &[])?.unchecked_into();
    input.set_type(kind);
    Ok(input)
}

pub fn all(selector: &str) -> Fallible<impl Iterator<Item = HtmlElement> + use<>> {
    let found = document().query_selector_all(selector)?;
    Ok((0..found.length()).filter_map(move |index| found.get(index)).map(JsCast::unchecked_into))
}

pub fn element(tag: &str, class: &str, children: &[&HtmlElement]) -> Fallible<HtmlElement> {
    let element: HtmlElement = document().create_element(tag)?.unchecked_into();
    if !class.is_empty() {
        element.set_class_name(class);
    }
    children.iter().try_for_each(|child| element.append_with_node_1(child))?;
    Ok(element)
}

pub fn text(tag: &str, class: &str, text: &str) -> Fallible<HtmlElement> {
    let element = element(tag, class, &[])?;
    element.set_text_content(Some(text));
    Ok(element)
}

pub fn with_attributes(element: HtmlElement, attributes: &[(&str, &str)]) -> Fallible<HtmlElement> {
    attributes.iter().try_for_each(|(name, value)| element.set_attribute(name, value)).map(|()| element)
}

pub fn parent_of(tag: &str, class: &str, children: &[HtmlElement]) -> Fallible<HtmlElement> {
    element(tag, class, &children.iter().collect::<Vec<_>>())
}

pub fn select(id: &str) -> Fallible<HtmlSelectElement> {
    by_id(id).map(JsCast::unchecked_into)
}

/// Each option is its value and its label.
pub fn set_options(select: &HtmlSelectElement, options: &[(String, String)], chosen: &str) -> Fallible {
    let option =
        |(value, label): &(String, String)| with_attributes(text("option", "", label)?, &[("value", value)]);
    replace_children(select, &options.iter().map(option).collect::<Fallible<Vec<_>>>()?);
    select.set_value(chosen);
    Ok(())
}

/// A checkbox in its label.
pub fn tick(words: &str, is_checked: bool) -> Fallible<(HtmlElement, HtmlInputElement)> {
    let input = new_input("checkbox")?;
    input.set_checked(is_checked);
    Ok((element("label", "tick", &[&input, &text("span", "", words)?])?, input))
}

/// Asks before something that cannot be undone. `deed` is on the button that says yes.
pub async fn confirm(question: &str, deed: &str) -> Fallible<bool> {
    let dialog: HtmlDialogElement = by_id("sure")?.unchecked_into();
    set_text(&by_id("sure-question")?, question);
    set_text(&by_id("sure-yes")?, deed);
    let (sender, closed) = futures_channel::oneshot::channel();
    let _listener = EventListener::once(&dialog, "close", move |_| _ = sender.send(()));
    dialog.set_return_value("");
    dialog.show_modal()?;
    Ok(closed.await.is_ok() && dialog.return_value() == "yes")
}

/// Leaves equal text alone, so that a screen reader does not announce it again.
pub fn set_text(element: &HtmlElement, text: &str) {
    if element.text_content().as_deref() != Some(text) {
        element.set_text_content(Some(text));
    }
}

pub fn replace_children(parent: &HtmlElement, children: &[HtmlElement]) {
    parent.replace_children_with_node(&children.iter().collect());
}

pub fn has_focus_within(element: &HtmlElement) -> bool {
    element.contains(document().active_element().as_deref())
}

/// Listens until the result is dropped.
pub fn listen(
    target: &EventTarget,
    kind: &'static str,
    mut handle: impl FnMut(&Event) -> Fallible + 'static,
) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(target, kind, options, move |event| problem::report(handle(event)))
}

/// `task` is called within the user's gesture, and its future is then run.
pub fn on_event<Task: Future<Output = Fallible> + 'static>(
    target: &HtmlElement,
    kind: &'static str,
    task: impl Fn() -> Task + 'static,
) -> EventListener {
    listen(target, kind, move |event| {
        if kind == "submit" {
            event.prevent_default();
        }
        problem::clear();
        problem::spawn(task());
        Ok(())
    })
}

pub fn on_click<Task: Future<Output = Fallible> + 'static>(
    button: &HtmlElement,
    task: impl Fn() -> Task + 'static,
) -> EventListener {
    on_event(button, "click", task)
}

/// The first click of a double click can move another control under the pointer, or turn Pause into Resume. The second
/// must press neither.
pub fn ignore_stray_second_clicks() {
    let mut first = None;
    let options = EventListenerOptions { phase: gloo_events::EventListenerPhase::Capture, passive: false };
    let listener = EventListener::new_with_options(&document(), "click", options, move |event| {
        if webext::js::get(event, "detail").as_f64() <= Some(1.0) {
            first = event.target();
        } else if event.target() != first || event.target() == by_id("pause").ok().map(Into::into) {
            event.prevent_default();
            event.stop_propagation();
        }
    });
    listener.forget();
}
