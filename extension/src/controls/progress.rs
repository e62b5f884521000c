//! The progress of the manager's run, with Stop. The popup and the manager both show it.

use wu_core::wire::ui::{Overview, RunRequest, UiRequest};

use crate::i18n::say;
use crate::problem::Fallible;
use crate::wording::runs;
use crate::{dom, worker};

pub fn listen() -> Fallible {
    dom::on_click(&dom::by_id("stop-run")?, || worker::tell(UiRequest::Runs(RunRequest::Stop))).forget();
    Ok(())
}

pub fn show(overview: &Overview) -> Fallible {
    dom::by_id("running")?.set_hidden(overview.run.is_none());
    let Some(progress) = &overview.run else { return Ok(()) };
    dom::set_text(&dom::by_id("running-words")?, &runs::of_progress(progress));
    let stop = if progress.is_stopping { "stopNow" } else { "stop" };
    dom::set_text(&dom::by_id("stop-run")?, &say(if progress.waits_for_sign_in { "dismiss" } else { stop }));
    dom::by_id("show-run")?.set_attribute("href", &format!("manage.html#runs/{}", progress.run))?;
    let [passed, total] = [progress.passed, progress.total.max(1)].map(|count| count.to_string());
    dom::with_attributes(dom::by_id("run-progress")?, &[("max", &total), ("value", &passed)]).map(drop)
}
