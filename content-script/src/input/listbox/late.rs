//! Waits for suggestions that come later than typing waits for them. A person did so in the recording.

use web_sys::Element;
use webext::js;
use wu_core::Failure;

use super::list::{List, has_open_list};
use crate::call::Call;
use crate::dom::node::is;
use crate::dom::text::phrase;
use crate::waits;

pub async fn await_suggestions(call: &Call, field: &Element, typed: &str) -> Result<(), Failure> {
    if !is(field, "input:is([role=combobox],[aria-autocomplete],[aria-expanded],[aria-controls])") {
        return Ok(());
    }
    let words = phrase(typed);
    let is_offered = || {
        has_open_list(field)
            && List::of(call, field)
                .options(call)
                .iter()
                .any(|option| words.whole_fit(&option.label).is_some())
    };
    let patience = js::object(&[("patience", &waits::LATE_SUGGESTIONS_MS.into())]);
    let is_over = || is_offered() || !call.shim.ask::<bool>("isAtWork", &patience).unwrap_or_default();
    if !is_over() {
        call.eventually(waits::LATE_SUGGESTIONS_MS, &is_over).await;
        call.eventually(waits::LIST_REACTION_MS, &is_offered).await;
        // A list marks its top option a frame after it appears.
        call.clock.next_frame().await;
    }
    call.checkpoint()
}
