//! The popup's way to record a job.

use gloo_utils::window;
use wu_core::wire::ui::{Overview, UiRequest};

use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, worker};

pub fn listen(tab: Option<i32>) -> Fallible {
    let then_close = |request| async {
        worker::tell(request).await?;
        window().close()
    };
    if let Some(tab) = tab {
        dom::on_click(&dom::by_id("record")?, move || then_close(UiRequest::StartRecording { tab })).forget();
    }
    dom::on_click(&dom::by_id("stop-recording")?, move || then_close(UiRequest::StopRecording)).forget();
    dom::on_click(&dom::by_id("discard-recording")?, discard).forget();
    Ok(())
}

pub async fn discard() -> Fallible {
    let is_sure = dom::confirm(&say("discardQuestion"), &say("discardConfirm")).await?;
    if is_sure { worker::tell(UiRequest::DiscardRecording).await } else { Ok(()) }
}

pub fn show(overview: &Overview, is_site_on: bool) -> Fallible {
    dom::by_id("record")?.set_hidden(!is_site_on || overview.recording.is_some());
    dom::by_id("recording")?.set_hidden(overview.recording.is_none_or(|state| state.has_ended));
    dom::by_id("review")?.set_hidden(!overview.recording.is_some_and(|state| state.has_ended));
    let steps = overview.recording.map_or(0, |state| state.steps);
    dom::set_text(&dom::by_id("recorded")?, &say_with("recordingNow", &[&steps.to_string()]));
    Ok(())
}
