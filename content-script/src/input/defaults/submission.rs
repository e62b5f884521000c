//! Submits a form as Enter in a field does: <https://html.spec.whatwg.org/#implicit-submission>.

use wasm_bindgen::prelude::*;
use web_sys::{DocumentFragment, Element};
use webext::js;
use wu_core::keys::Modifiers;

use super::activation;
use crate::aria::named;
use crate::call::Call;
use crate::dom::event::Synthetic;
use crate::dom::field::FieldKind;
use crate::dom::form::form_owner;
use crate::dom::node::{Elements, is};

const BLOCKS_SUBMISSION: &str = "input:not([type=hidden],[type=checkbox],[type=radio],[type=file],[type=range],\
    [type=color],[type=button],[type=reset])";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["HTMLFormElement", "prototype", "requestSubmit"], js_name = call)]
    fn request_submit(form: &Element) -> Result<(), JsValue>;
}

/// The error says why Enter does not submit this form.
pub async fn submit(call: &Call, field: &Element, held: Modifiers) -> Result<(), &'static str> {
    let line_break = Synthetic::input("InputEvent", "beforeinput").with("inputType", "insertLineBreak");
    if FieldKind::of(field) == Some(FieldKind::Line) && !line_break.send(call, field).await {
        return Ok(());
    }
    call.focus.change.commit();
    call.focus.react().await;
    let Some(form) = form_owner(field) else { return Ok(()) };
    let is_submit_button = |control: &Element| {
        matches!(js::get(control, "type").as_string().as_deref(), Some("submit" | "image"))
    };
    let controls = controls_of(&form);
    match controls.iter().find(|control| is_submit_button(control)) {
        Some(button) if is(button, ":disabled") => return Err("its submit button is disabled"),
        Some(button) => {
            // The button chooses what is done, so a question must name it.
            call.will_act_on(button, named::of);
            activation::click_by_key(call, button, held).await
        }
        None if controls.iter().filter(|control| is(control, BLOCKS_SUBMISSION)).count() > 1 => {
            return Err("it has several fields and no submit button");
        }
        None => _ = request_submit(&form),
    }
    Ok(())
}

/// Unlike `form.elements`, this has image buttons, and no field can shadow it.
fn controls_of(form: &Element) -> Vec<Element> {
    let candidates =
        form.get_root_node().unchecked_into::<DocumentFragment>().query_selector_all("button,input");
    candidates
        .into_iter()
        .flat_map(Elements::of)
        .filter(|control| form_owner(control).as_ref() == Some(form))
        .collect()
}
