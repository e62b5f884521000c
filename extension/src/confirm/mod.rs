//! The confirmation window: shows one question, and sends the user's answer.
//!
//! The window appears while the user may be typing or clicking elsewhere. So no button has the
//! focus at first, and those that say yes only work once the user has had time to see them.

mod question;
mod write;

use std::cell::Cell;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use gloo_timers::future::TimeoutFuture;
use gloo_utils::{document, window};
use js_sys::Date;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;
use wu_core::wire::ui::{Question, UiRequest, UserAnswer};

use crate::i18n::{say, say_with};
use crate::problem::{self, Fallible};
use crate::{dom, worker};

/// How long the question must have been in view, with no stray key pressed, before a yes counts.
const GUARD_MS: u32 = 600;
const COUNTDOWN_TICK_MS: u32 = 250;
const READING_TOLD_MS: f64 = 5_000.0;
/// With more time than this left, the seconds are not counted out.
const COUNTED_SECONDS: f64 = 60.0;

pub async fn run() -> Fallible {
    let id = window().location().hash()?.trim_start_matches('#').to_owned();
    let question: Option<Question> = worker::ask(UiRequest::Question { id: id.clone() }).await?;
    if let Some(question) = question {
        question::show(&question)?;
        take_answers(&id)?;
        guard_against_stray_input();
        tell_of_reading(&id);
        if question.request.is_some() {
            return Ok(());
        }
        count_down(&id).await?;
    }
    dom::all("#question, #countdown, #show-tab, .answers")?.for_each(|part| part.set_hidden(true));
    Err(say("questionGone").into())
}

fn take_answers(id: &str) -> Fallible {
    let buttons = [
        ("deny", UserAnswer::Deny),
        ("allow", UserAnswer::Allow),
        ("allow-ten-minutes", UserAnswer::AllowTenMinutes),
        ("allow-always", UserAnswer::AllowAlways),
        ("allow-run", UserAnswer::AllowRun),
    ];
    for (button, answer) in buttons {
        let (button, id) = (dom::by_id(button)?, id.to_owned());
        let listener = dom::listen(&button, "click", move |event| {
            if event.is_trusted() {
                problem::spawn(worker::tell(UiRequest::Answer { id: id.clone(), answer }));
            }
            Ok(())
        });
        listener.forget();
    }
    // Until now, a click on it would have been lost.
    dom::by_id("deny")?.remove_attribute("disabled")?;
    let shown = id.to_owned();
    dom::on_click(&dom::by_id("show-tab")?, move || worker::tell(UiRequest::ShowTab { id: shown.clone() }))
        .forget();
    let id = id.to_owned();
    let escape = dom::listen(&window(), "keydown", move |event| {
        if event.is_trusted() && event.unchecked_ref::<KeyboardEvent>().key() == "Escape" {
            problem::spawn(worker::tell(UiRequest::Answer { id: id.clone(), answer: UserAnswer::Deny }));
        }
        Ok(())
    });
    escape.forget();
    Ok(())
}

/// A window that opens under a resting pointer gets a move too, so one counts only after the first moment.
fn tell_of_reading(id: &str) {
    let quiet_until = Rc::new(Cell::new(Date::now() + f64::from(GUARD_MS)));
    for kind in ["pointermove", "pointerdown", "wheel", "keydown"] {
        let (id, quiet_until) = (id.to_owned(), quiet_until.clone());
        let listener = dom::listen(&window(), kind, move |event| {
            if event.is_trusted() && Date::now() > quiet_until.get() {
                quiet_until.set(Date::now() + READING_TOLD_MS);
                problem::spawn(worker::tell(UiRequest::Reading { id: id.clone() }));
            }
            Ok(())
        });
        listener.forget();
    }
}

fn guard_against_stray_input() {
    let guard = Rc::new(Guard::default());
    guard.restart();
    let on_return = guard.clone();
    let shown_again = dom::listen(&document(), "visibilitychange", move |_| {
        if !document().hidden() {
            on_return.restart();
        }
        Ok(())
    });
    shown_again.forget();
    let typed = dom::listen(&window(), "keydown", move |event| {
        // No letter or digit does anything here, so it was meant for another window.
        let key = event.unchecked_ref::<KeyboardEvent>().key();
        if key.chars().count() == 1 && key != " " {
            guard.restart();
        }
        Ok(())
    });
    typed.forget();
}

/// Keeps the buttons that say yes disabled until its timer runs out.
#[derive(Default)]
struct Guard(Cell<Option<Timeout>>);

impl Guard {
    fn restart(&self) {
        Self::disable(true);
        self.0.set(Some(Timeout::new(GUARD_MS, || Self::disable(false))));
    }

    fn disable(disabled: bool) {
        problem::report(dom::all(".answers button:not(#deny)").and_then(|mut buttons| {
            buttons.try_for_each(|button| button.toggle_attribute_with_force("disabled", disabled).map(drop))
        }));
    }
}

/// It ends early if the worker no longer has the question, as after a restart.
async fn count_down(id: &str) -> Fallible {
    let countdown = dom::by_id("countdown")?;
    while let Ok(Some(Question { expires, .. })) = worker::ask(UiRequest::Question { id: id.into() }).await {
        let seconds = ((expires - Date::now()) / 1000.0).ceil().max(0.0);
        let key = if seconds > COUNTED_SECONDS { "takeYourTime" } else { "countdown" };
        dom::set_text(&countdown, &say_with(key, &[&seconds.to_string()]));
        TimeoutFuture::new(COUNTDOWN_TICK_MS).await;
    }
    Ok(())
}
