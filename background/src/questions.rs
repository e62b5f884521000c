//! A question in a window of the extension's own. Only that window's message can answer.

use webext::{runtime, tabs, windows};
use wu_core::Failure;
use wu_core::wire::agent::Order;
use wu_core::wire::document::ToDocument;
use wu_core::wire::ui::{CONFIRM_PAGE, Question, UserAnswer};

use crate::state::calls::RunningCall;
use crate::waiting::now;
use crate::worker::Worker;

const WINDOW_SIZE: (u32, u32) = (520, 620);
/// How often a call is given back the time that the user has spent reading.
const CREDIT_MS: f64 = 500.0;

/// Gives None if the question runs out. It is withdrawn as soon as `lapse` gives a reason. `note` hears the answer before
/// the next question can be put.
pub async fn ask(
    worker: &Worker,
    question: Question,
    tab: Option<i32>,
    call: Option<&RunningCall>,
    lapse: impl Fn() -> Option<Failure>,
    note: impl FnOnce(Option<UserAnswer>),
) -> Result<Option<UserAnswer>, Failure> {
    let id =
        worker.questions.add(Question { tab: tab.filter(|tab| *tab >= 0).or(question.tab), ..question }, tab);
    let standing = || {
        worker
            .questions
            .open
            .borrow()
            .get(&id)
            .map(|open| (open.question.expires, open.question.is_being_read))
    };
    let answer = async {
        let mut credited = now();
        open(worker, &id).await?;
        let look = || lapse().map(Err).or_else(|| worker.questions.open.borrow().get(&id)?.answer.map(Ok));
        loop {
            let answer = worker.waiters.until(now() + CREDIT_MS, look).await;
            let (expires, is_being_read) = standing().unwrap_or_default();
            if let Some(call) = call.filter(|_| is_being_read) {
                prolong(worker, call, tab, now() - std::mem::replace(&mut credited, now()));
            }
            if answer.is_some() || now() >= expires {
                return answer.transpose();
            }
        }
    };
    let answer = answer.await;
    if let Ok(answer) = answer {
        note(answer);
    }
    close(worker, &id).await;
    answer
}

/// Moves the call's deadline in the worker, in its page and in its command.
fn prolong(worker: &Worker, call: &RunningCall, tab: Option<i32>, ms: f64) {
    call.reading_time.set(call.reading_time.get() + ms);
    let pages = worker.documents.all().into_iter().filter(|page| Some(page.tab) == tab);
    pages.for_each(|page| page.send(&ToDocument::Prolong { ms }));
    worker.host.order(call, Order::KeepWaiting);
}

pub async fn open(worker: &Worker, id: &str) -> Result<(), Failure> {
    let tab = worker.questions.open.borrow().get(id).and_then(|open| open.question.tab);
    let title = match tab {
        Some(tab) => tabs::get(tab).await.ok().and_then(|tab| tab.title),
        None => None,
    };
    let page = title.map(|title| worker.secrets.borrow().all().hide(&title).into_owned());
    worker.questions.open.borrow_mut().entry(id.into()).and_modify(|open| open.question.page = page);
    let (width, height) = WINDOW_SIZE;
    let window = windows::open_popup(&runtime::url(&format!("{CONFIRM_PAGE}#{id}")), width, height).await;
    let window = window
        .map_err(|error| Failure::user_denied().with_hint(format!("No window could be opened: {error}")))?;
    worker.questions.open.borrow_mut().entry(id.into()).and_modify(|open| open.window = Some(window));
    worker.news.announce();
    Ok(())
}

pub async fn close(worker: &Worker, id: &str) {
    let window = worker.questions.open.borrow_mut().remove(id).and_then(|open| open.window);
    if let Some(window) = window {
        // The user may have closed it already.
        let _ = windows::remove(window).await;
    }
    worker.waiters.wake_all();
    worker.news.announce();
}

/// An agent's request for help outlives its call, so its window goes as soon as it has been answered.
pub async fn close_window_of_request(worker: &Worker, id: &str) {
    let window = worker
        .questions
        .open
        .borrow_mut()
        .get_mut(id)
        .filter(|open| open.question.request.is_some())
        .and_then(|open| open.window.take());
    if let Some(window) = window {
        let _ = windows::remove(window).await;
    }
}

pub async fn show_tab(tab: i32) -> webext::Result<()> {
    tabs::activate(tab).await?;
    windows::focus(tabs::get(tab).await?.window_id).await
}

pub async fn show_all(worker: &Worker) -> webext::Result<()> {
    let all: Vec<_> = worker.questions.open.borrow().values().filter_map(|open| open.window).collect();
    for window in all {
        windows::focus(window).await?;
    }
    Ok(())
}
