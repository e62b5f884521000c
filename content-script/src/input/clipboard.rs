//! Copies, cuts and pastes, with the caller's own clipboard and never the user's.

use js_sys::JsString;
use wasm_bindgen::JsCast;
use web_sys::{DataTransfer, Element};
use webext::js;
use wu_core::wire::ask::Clip;

use crate::call::Call;
use crate::dom::event::{self, Synthetic};
use crate::dom::field::FieldKind;
use crate::dom::node::{self, is};
use crate::dom::secret::is_secret;
use crate::input::editing::apply::apply;
use crate::input::editing::caret;
use crate::input::editing::edit::Edit;
use crate::page::Page;
use crate::state::focus;

const TEXT: &str = "text/plain";
const HTML: &str = "text/html";

/// Sends a clipboard event. Gives what the page put in it, and whether it left the rest to the browser.
pub async fn send(page: &Page, name: &str, target: &Element, clip: &[(String, String)]) -> (Clip, bool) {
    let fill = |data: &DataTransfer| clip.iter().for_each(|(kind, text)| _ = data.set_data(kind, text));
    let data = DataTransfer::new().ok().inspect(fill);
    let Some(event) = Synthetic::input("ClipboardEvent", name).with("clipboardData", data.clone()).made()
    else {
        return (Clip::new(), true);
    };
    // Firefox gives the event data of its own, and hides from the page what an extension puts there. The shim fills that.
    let own = js::get(&event, "clipboardData")
        .dyn_into::<DataTransfer>()
        .ok()
        .filter(|own| Some(own) != data.as_ref());
    event::deliver(target, &event);
    page.focus.react().await;
    let held = own.or(data).map(|data| {
        data.types()
            .iter()
            .filter_map(|kind| kind.as_string())
            .filter_map(|kind| Some((kind.clone(), data.get_data(&kind).ok()?)))
            .collect()
    });
    (held.unwrap_or_default(), !event.default_prevented())
}

pub async fn copy(call: &Call, target: &Element, cuts: bool) {
    let (given, is_left_to_browser) = send(call, if cuts { "cut" } else { "copy" }, target, &[]).await;
    let clip = if is_left_to_browser { selected(target) } else { given };
    if clip.is_empty() || is_secret(target) {
        return;
    }
    call.follow_up.borrow_mut().copied = Some(clip);
    if cuts && is_left_to_browser {
        apply(call, target, Edit::Command { input_type: "deleteByCut", command: "delete" }).await;
    }
}

fn selected(target: &Element) -> Clip {
    let text = match (caret::offsets(target), caret::selection(target)) {
        (Some((start, end)), _) => {
            js::get(target, "value").unchecked_into::<JsString>().slice(start, end).into()
        }
        (None, selection) => {
            selection.map(|selection| String::from(selection.to_string())).unwrap_or_default()
        }
    };
    let markup = || {
        let holder = gloo_utils::document().create_element("div").ok()?;
        holder
            .append_child(&caret::selection(target)?.get_range_at(0).ok()?.clone_contents().ok()?.into())
            .ok()?;
        node::select_in(&holder, "input,textarea,script").iter().for_each(|field| field.remove());
        holder.first_element_child().map(|_| holder.inner_html())
    };
    let markup = (!text.is_empty() && !is(target, "input,textarea")).then(markup).flatten();
    Some(text)
        .filter(|text| !text.is_empty())
        .map(|text| (TEXT.into(), text))
        .into_iter()
        .chain(markup.map(|markup| (HTML.into(), markup)))
        .collect()
}

pub async fn paste(call: &Call, target: &Element) {
    let clip = &call.terms.clipboard;
    let (_, is_left_to_browser) = send(call, "paste", target, clip).await;
    let text = clip.iter().find(|(kind, _)| kind == TEXT).map(|(_, text)| text.as_str());
    // An editor may have moved the focus to a box that catches the paste.
    match (text.filter(|_| is_left_to_browser), focus::key_target()) {
        (Some(text), Some(field)) if FieldKind::of(&field).is_some() => {
            let text = if FieldKind::of(&field) == Some(FieldKind::Line) {
                text.trim_end_matches('\n').replace('\n', " ")
            } else {
                text.into()
            };
            apply(call, &field, Edit::Paste(&text)).await;
        }
        (Some(_), _) => call.mark_unverified(),
        (None, _) => {}
    }
}
