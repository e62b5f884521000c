//! The writes, dialogs, pop-ups, errors and failed requests that the shim notes during a call.

use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use webext::js;
use wu_core::result::{Dialog, FailedRequest};
use wu_core::tools::dialog::DialogAnswer;
use wu_core::wire::ask::{Clip, FollowUp, NewTab};
use wu_core::{Failure, text};

use crate::call::{Call, WritesSoFar};
use crate::page::Page;
use crate::state::convert::to_js;
use crate::state::shim::Shim;

/// The page's logs have the rest.
const MOST_ENTRIES: usize = 5;
const ENTRY_CHARS: usize = 300;

const POPUP_ADVICE: &str = "The action ran, but the browser blocked the window that the page opened. Open \
    that address with browser_tabs, or ask the user to allow pop-ups for this site, from the icon in the \
    address bar or the browser's site settings.";

/// How the page's questions are answered.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DialogPlan {
    dialog: Option<DialogAnswer>,
    prompt_text: Option<String>,
}

/// While this lives, the shim answers dialogs and traces what the call sets off.
pub struct Trace {
    shim: &'static Shim,
    id: u32,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ShimReport {
    dialogs: Vec<Dialog>,
    /// The first dialog that was dismissed without the caller having said so.
    unanswered: Option<Dialog>,
    writes: WritesSoFar,
    popups: Vec<Popup>,
    copied: Vec<Clip>,
    errors: Vec<String>,
    failed_requests: Vec<FailedRequest>,
    #[serde(skip)]
    is_missing: bool,
}

#[derive(Deserialize)]
struct Popup {
    url: String,
    state: PopupState,
    asked: f64,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum PopupState {
    Opened,
    Blocked,
    /// Only the worker can see whether a tab opens.
    Unknown,
}

impl DialogPlan {
    pub fn new(dialog: Option<DialogAnswer>, prompt_text: &Option<String>) -> Self {
        Self { dialog, prompt_text: prompt_text.clone() }
    }
}

impl Trace {
    /// `commits` says whether the call's input is a press. It is None where the call gives no input.
    pub fn begin(call: &Call, plan: DialogPlan, commits: Option<bool>) -> Result<Self, Failure> {
        let (args, terms) = (to_js(&plan)?, &call.terms);
        js::set(&args, "id", &call.id.into());
        js::set(&args, "at", &terms.began.into());
        js::set(&args, "commits", &commits.map_or(JsValue::NULL, JsValue::from));
        for (name, is_set) in [
            ("isAgents", terms.is_agents),
            ("isLimited", terms.limits_writes),
            ("holds", terms.holds_writes),
            ("liftsSeal", terms.lifts_seal),
        ] {
            js::set(&args, name, &is_set.into());
        }
        call.shim.tell("beginCall", &args);
        Ok(Self { shim: call.shim, id: call.id })
    }

    /// Follows a step that the user does at this time, in which the shim answers nothing.
    pub fn of_user(page: &Page, at: f64, commits: bool) -> Self {
        let id = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        let call =
            [("id", &id.into()), ("at", &at.into()), ("commits", &commits.into()), ("isUsers", &true.into())];
        page.shim.tell("beginCall", &js::object(&call));
        Self { shim: page.shim, id }
    }

    pub fn report(&self) -> ShimReport {
        report_of(self.shim, self.id)
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        self.shim.tell("endCall", &self.id.into());
    }
}

fn report_of(shim: &Shim, id: u32) -> ShimReport {
    shim.ask("report", &id.into())
        .unwrap_or_else(|_| ShimReport { is_missing: true, ..ShimReport::default() })
}

pub fn was_question_dismissed(call: &Call) -> bool {
    report_of(call.shim, call.id).unanswered.is_some()
}

impl ShimReport {
    /// What the page tried and could not do, which fails the call.
    pub fn failure(&self) -> Option<Failure> {
        let blocked = self.popups.iter().find(|popup| popup.state == PopupState::Blocked);
        let blocked = blocked.map(|popup| Failure::popup_blocked(text::brief(&popup.url)).and(POPUP_ADVICE));
        self.unanswered.as_ref().map(unanswered).or(blocked)
    }

    /// No call can answer a question that a page asks as it loads.
    pub fn failure_on_arrival(&self) -> Option<Failure> {
        let question = text::quote(&text::brief(&self.unanswered.as_ref()?.message));
        Some(Failure::dialog_dismissed(question).and("The new page has loaded, and asked this as it did."))
    }

    pub fn add_to(self, call: &Call) {
        let brief = |text: &str| text::cut(text, ENTRY_CHARS).into_owned();
        let failed = |request: FailedRequest| FailedRequest {
            url: brief(&request.url),
            error: request.error.as_deref().map(brief),
            ..request
        };
        let mut effects = call.effects.borrow_mut();
        effects.dialogs = self.dialogs;
        call.writes.set(self.writes);
        effects.errors = self.errors.iter().take(MOST_ENTRIES).map(|error| brief(error)).collect();
        effects.failed_requests = self.failed_requests.into_iter().take(MOST_ENTRIES).map(failed).collect();
        if self.is_missing {
            effects.add_note("The extension's script in the page did not answer, so its dialogs, errors and requests are unknown.");
        }
        let FollowUp { new_tab, earlier_tabs, copied, .. } = &mut *call.follow_up.borrow_mut();
        *copied = self.copied.into_iter().next_back().or(copied.take());
        let earlier = self.popups.iter().rev().skip(1).filter(|popup| popup.state == PopupState::Opened);
        *earlier_tabs = earlier.rev().map(|popup| popup.url.clone()).collect();
        if let Some(popup) = self.popups.last().filter(|_| !matches!(new_tab, Some(NewTab::ToOpen(_)))) {
            *new_tab = Some(NewTab::Expected {
                url: popup.url.clone(),
                asked: popup.asked,
                is_certain: popup.state == PopupState::Opened,
            });
        }
    }
}

fn unanswered(dialog: &Dialog) -> Failure {
    if dialog.kind == "print" {
        return Failure::new("The page asked for the print dialog, which only the user can answer");
    }
    let question = text::quote(&text::brief(&dialog.message));
    let accepting =
        if dialog.kind == "prompt" { "dialog \"accept\" and promptText" } else { "dialog \"accept\"" };
    Failure::dialog_dismissed(format_args!(
        "{question}. The action ran, and the page asked this. To answer, repeat it as a click, type or \
         press with {accepting}, or with dialog \"dismiss\"."
    ))
}
