//! A question in a window of the extension's own. Only that window's message can answer.

use webext::{runtime, windows};
use wu_core::Failure;
use wu_core::wire::ui::{CONFIRM_PAGE, Question, UserAnswer};

use crate::worker::Worker;

const WINDOW_SIZE: (u32, u32) = (480, 560);

/// Gives None if the question runs out. It is withdrawn as soon as `lapse` gives a reason. `note` hears the answer before
/// the next question can be put.
pub async fn ask(
    worker: &Worker,
    question: Question,
    tab: Option<i32>,
    lapse: impl Fn() -> Option<Failure>,
    note: impl FnOnce(UserAnswer),
) -> Result<Option<UserAnswer>, Failure> {
    let expires = question.expires;
    let id = worker.questions.add(question, tab);
    let answer = async {
        open(worker, &id).await?;
        let look = || lapse().map(Err).or_else(|| worker.questions.open.borrow().get(&id)?.answer.map(Ok));
        worker.waiters.until(expires, look).await.transpose()
    };
    let answer = answer.await;
    if let Ok(Some(answer)) = answer {
        note(answer);
    }
    close(worker, &id).await;
    answer
}

pub async fn open(worker: &Worker, id: &str) -> Result<(), Failure> {
    let (width, height) = WINDOW_SIZE;
    let window = windows::open_popup(&runtime::url(&format!("{CONFIRM_PAGE}#{id}")), width, height).await;
    let window = window
        .map_err(|error| Failure::user_denied().with_hint(format!("No window could be opened: {error}")))?;
    worker.questions.open.borrow_mut().entry(id.into()).and_modify(|open| open.window = Some(window));
    Ok(())
}

pub async fn close(worker: &Worker, id: &str) {
    let window = worker.questions.open.borrow_mut().remove(id).and_then(|open| open.window);
    if let Some(window) = window {
        // The user may have closed it already.
        let _ = windows::remove(window).await;
    }
    worker.waiters.wake_all();
}
