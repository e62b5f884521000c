//! Reads an element's text exactly, for `browser_read` with `format: "text"`.

use web_sys::Element;
use wu_core::outline::{DocumentOutline, OutlineRequest};
use wu_core::tools::element::ElementQuery;
use wu_core::{Failure, mask};

use crate::call::Call;
use crate::dom::node::is;
use crate::dom::secret::is_secret;
use crate::dom::text::inner_text;
use crate::dom::{editor, field, layout, root, tree};
use crate::find::locator;
use crate::input::code_editor;
use crate::input::text_field::Field;
use crate::read::{content, modal, outline, partial};
use crate::state::focus;

pub async fn read(
    call: &Call,
    query: &ElementQuery,
    request: &OutlineRequest,
) -> Result<DocumentOutline, Failure> {
    let dialog = || modal::in_front(call)?.into_iter().next();
    let element = locator::if_named(call, query)?
        .map(|found| found.element)
        .or_else(|| request.wants_content.then(|| dialog().or_else(content::own)).flatten())
        .or_else(root::body)
        .ok_or_else(|| Failure::new("The page is empty"))?;
    let mut reply =
        DocumentOutline { title: root::title(), url: root::address(), ..DocumentOutline::default() };
    reply.text = match field_of(&element) {
        Some(field) if is_secret(&field.element) => {
            if field.text().is_empty() { "" } else { mask::FILLED }.into()
        }
        Some(field) if field.is_code() => match of_editor(call, &field, request.may_press_keys).await {
            Some(whole) => whole,
            None => {
                reply.notes.push(partial::note(&call.refs.of(&field.element)));
                field.value()
            }
        },
        Some(field) => field.value(),
        None if is(&element, "pre:has(div,br)") => editor::text_of_lines(&element),
        None => {
            reply.notes.extend(outline::unseen_note(call, &element));
            inner_text(&element)
        }
    };
    Ok(reply)
}

fn field_of(element: &Element) -> Option<Field> {
    let is_editor = |inner: &Element| {
        !is(inner, "[aria-hidden=true]")
            && field::editing_host(inner) == *inner
            && editor::lines_holder(inner).is_some()
    };
    let mut editors =
        tree::inside(element, "textarea,[contenteditable],[role=textbox]").into_iter().filter(is_editor);
    let wrapped = editors.next().filter(|editor| {
        let shown = editor::display_of(editor).unwrap_or_else(|| editor.clone());
        editors.next().is_none()
            && !is(element, "body,main")
            && layout::area(&shown) > layout::area(element) / 2.0
    });
    Field::new(element.clone()).or_else(|| Field::new(wrapped?))
}

/// Only an editor knows the lines that it has not drawn, and tells them when they are selected and copied.
async fn of_editor(call: &Call, field: &Field, may_press_keys: bool) -> Option<String> {
    if let drawn @ Some(_) = field.drawn_whole() {
        return drawn;
    }
    let focused = focus::current();
    if !may_press_keys || editor::is_terminal(&field.element) || !call.focus.give(&field.element) {
        return None;
    }
    call.clock.next_task().await;
    let whole = code_editor::copied_text(call, field).await;
    match focused {
        Some(focused) => _ = call.focus.give(&focused),
        None => call.focus.clear(),
    }
    whole
}
