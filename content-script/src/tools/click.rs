//! Runs `browser_click`.

use wasm_bindgen::JsValue;
use web_sys::Element;
use wu_core::Failure;
use wu_core::catalogue::PageOutput;
use wu_core::keys::Modifiers;
use wu_core::recipe::toggled::Toggled;
use wu_core::text::cut;
use wu_core::tools::click::{Button, Click, Clicked, ClickedBox};

use crate::aria::describe::caption;
use crate::call::Call;
use crate::dom::control::{CONTROL, tag_and_id};
use crate::dom::field::{FieldKind, PICKED};
use crate::dom::node::is;
use crate::dom::tree::closest;
use crate::find::edits;
use crate::find::locator::{self};
use crate::find::toggle::Turning;
use crate::find::words;
use crate::input::approach::approach;
use crate::input::click::press_and_release;
use crate::input::device::keyboard;
use crate::input::device::pointer::Pointer;
use crate::input::form_watch::FormWatch;
use crate::input::{checked, native_select};
use crate::page::Page;
use crate::state::shim;

pub async fn run(call: &Call, mut params: Click) -> Result<Clicked, Failure> {
    let query = &params.query();
    params.checked.take_if(|_| !query.names_element());
    if let Some(wanted) = params.checked {
        // Some models send `checked: false` with every click.
        let state_of = |element: &Element| {
            if wanted || checked::can_be_unchecked(element) {
                checked::state(call, element).map(Some)
            } else {
                Ok(None)
            }
        };
        let (found, state) = locator::when_ready(call, query, &state_of).await?;
        params.checked = state.map(|_| wanted);
        if state == Some(Some(wanted)) {
            edits::tell_setting(call, &found.element);
            return Ok(left_alone(call, &found.element, wanted));
        }
    } else if let Some(turns) = call.terms.turns {
        let (found, ()) = locator::when_ready(call, query, &|_| Ok(())).await?;
        if checked::is_turned(call, &found.element, turns).await? {
            return Ok(left_alone(call, &found.element, turns != Toggled::Off));
        }
    }
    let mut pointer = Pointer::take(call, Modifiers::of(&params.modifiers));
    let (found, surface) = approach(call, &mut pointer, query).await?;
    let mut result = clicked(&found.element);
    if is(&found.element, "select option") {
        native_select::pick_option(call, &found.element, Modifiers::of(&params.modifiers).command()).await?;
        emit(call, &params, &result);
        return Ok(result);
    }
    let has_text_to_point_at =
        query.position.is_none() && (!is(&surface, CONTROL) || FieldKind::of(&surface).is_some());
    if let Some(point) = query
        .text
        .as_deref()
        .filter(|_| has_text_to_point_at)
        .and_then(|text| words::point_of(&surface, text))
    {
        pointer.move_to(point).await;
    }
    let forms = FormWatch::around(&surface);
    let stand_in = checked::StandIn::watch(&found.element, &surface);
    let turning = call.terms.is_recorded.then(|| Turning::before_press(&found.element)).flatten();
    keyboard::hold(call, &params.modifiers).await;
    let pressed = press_and_release(call, &mut pointer, &surface, params.button, params.count).await;
    keyboard::release(call, &params.modifiers).await;
    pressed?;
    if params.button == Button::Left {
        stand_in.pass_click_on(call).await;
    }
    if let Some(note) = unopened_picker(&found.element) {
        call.note(note);
    }
    emit(call, &params, &result);
    forms.conclude(call, "The page got the click.")?;
    if let Some(wanted) = params.checked {
        call.acted_alone(&PageOutput::Click(result.clone()))?;
        checked::confirm(call, query, &found.element, wanted).await?;
        result.checked = Some(wanted);
        checked::read_back(call, found.element, wanted);
    } else if turning.is_some() {
        call.acted_alone(&PageOutput::Click(result.clone()))?;
        checked::record_turn(call, turning).await;
    }
    Ok(result)
}

fn left_alone(call: &Call, element: &Element, state: bool) -> Clicked {
    call.note("It was in that state already, so it was not clicked.");
    Clicked { checked: Some(state), ..clicked(element) }
}

fn clicked(element: &Element) -> Clicked {
    let rect = element.get_bounding_client_rect();
    let [x, y, width, height] =
        [rect.x(), rect.y(), rect.width(), rect.height()].map(|side| side.round() as i32);
    let text = cut(&caption(element), 100).into();
    Clicked { clicked: tag_and_id(element), text, rect: ClickedBox { x, y, width, height }, checked: None }
}

fn emit(page: &Page, params: &Click, result: &Clicked) {
    let selector = params.selector.as_deref().map_or(JsValue::NULL, shim::masked);
    let text = shim::masked(params.text.as_deref().unwrap_or(&result.text));
    page.shim.emit("browser:clicked", &[("selector", &selector), ("text", &text)]);
}

fn unopened_picker(element: &Element) -> Option<&'static str> {
    if closest(element, "select:not([multiple],[size])").is_some() {
        Some("A select's own list opens only for a person. Use browser_select.")
    } else {
        (is(element, PICKED) && !is(element, "[type=range]"))
            .then_some("The browser's picker opens only for a person. Use browser_type.")
    }
}
