//! Serves the extension's own pages, which alone may change the policy or answer a confirmation.

use futures_util::{FutureExt, StreamExt};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use webext::js::{from_js, to_js};
use webext::runtime::{self, Port, Responder};
use webext::{action, downloads, permissions, tabs};
use wu_core::audit::{CLEAR_ACTION, USER_CALLER};
use wu_core::notices::Notices;
use wu_core::policy::Change;
use wu_core::recipe::document::Recipe;
use wu_core::recipe::draft;
use wu_core::wire::ui::{Overview, RecordingState, UiRequest, UserAnswer, WELCOME_PAGE};

use super::{badge, host, profile, recipes, runs, user_recording};
use crate::audit::query;
use crate::audit::record::Record;
use crate::state::news::NewsReceiver;
use crate::worker::Worker;
use crate::{questions, settings, waiting};

/// Changes come in bursts, and each makes the open pages read again.
const GATHER_MS: f64 = 50.0;

pub fn watch(worker: &'static Worker, port: Port) {
    let closed = port.clone();
    port.on_disconnect(move |_| worker.watchers.borrow_mut().retain(|other| *other != closed));
    worker.watchers.borrow_mut().push(port);
    // The user may have just installed the host.
    host::connect(worker);
}

/// Passes news on to the open pages and the badge, for as long as the worker lives.
pub async fn spread(worker: &'static Worker, mut news: NewsReceiver) {
    worker.restore().await;
    let (mut shown, mut is_acting) = (None, false);
    loop {
        let has_news = if is_acting {
            waiting::at_most(badge::LINGER_MS / 3.0, news.next()).await
        } else {
            Some(news.next().await)
        };
        if has_news.is_some() {
            waiting::sleep(GATHER_MS).await;
            while let Some(Some(())) = news.next().now_or_never() {}
            worker.watchers.borrow_mut().retain(|port| port.post(&JsValue::TRUE).is_ok());
        }
        is_acting = badge::is_acting(worker);
        let (text, colour) = badge::due(worker);
        if shown.replace(text) != Some(text) {
            worker.spawn("set the badge", action::set_badge(text, colour));
        }
    }
}

pub fn serve(worker: &'static Worker, message: JsValue, responder: Responder) {
    worker.spawn("answer one of the extension's pages", async move {
        responder.respond(&to_js(&answer(worker, &message).await)?);
        Ok(())
    });
}

async fn answer(worker: &'static Worker, message: &JsValue) -> webext::Result<Value> {
    match from_js(message)? {
        UiRequest::Overview => return Ok(json!(overview(worker).await?)),
        UiRequest::Log { filter, before, limit } => {
            return Ok(json!(
                query::newest(&worker.log, &filter, before, limit.min(u32::MAX - 1) as usize).await?
            ));
        }
        UiRequest::Profile { name } => return Ok(json!(profile::tell(worker, name.as_deref()).await?)),
        UiRequest::LogSummary => return Ok(json!(query::summary(&worker.log).await?)),
        UiRequest::Question { id } => {
            return Ok(json!(worker.questions.open.borrow().get(&id).map(|open| &open.question)));
        }
        UiRequest::Recipes { name } => return recipes::look_up(worker, name).await,
        UiRequest::Draft { name: None } => return Ok(json!(user_recording::draft(worker)?)),
        UiRequest::Draft { name: Some(name) } => {
            return Ok(json!(draft::of_recipe(&worker.recipes.get(&name).await?)));
        }
        UiRequest::SaveRecipe { name: None, edits } => user_recording::save(worker, &edits).await?,
        UiRequest::SaveRecipe { name: Some(name), edits } => recipes::edit(worker, &name, &edits).await?,
        UiRequest::Runs(request) => match runs::answer(worker, request).await? {
            Value::Null => {}
            answer => return Ok(answer),
        },
        UiRequest::ImportRecipe { recipe } => {
            recipes::store(worker, Recipe::read(&recipe)?, "import").await?
        }
        UiRequest::DeleteRecipe { name } => recipes::delete(worker, &name).await?,
        UiRequest::StartRecording { tab } => user_recording::start(worker, tab).await?,
        UiRequest::StopRecording => user_recording::stop(worker).await?,
        UiRequest::DiscardRecording => user_recording::discard(worker).await?,
        UiRequest::Change(change) => settings::change(worker, change).await?,
        UiRequest::Dismiss { origin } => worker.notices.update(|notices| notices.dismiss(&origin)),
        UiRequest::DismissDownloads => worker.wants_downloads.set(false),
        UiRequest::EndAllowance { origin } => worker.questions.forget_answers(Some(&origin)),
        UiRequest::ClearLog => {
            worker.log.clear().await?;
            Record::new(&worker.log, USER_CALLER, CLEAR_ACTION, json!({}))
                .close(None, &Value::Null, worker.hear_logged())
                .await;
        }
        UiRequest::Reading { id } => worker.questions.note_reading(&id),
        UiRequest::ShowTab { id } => {
            let tab = worker.questions.open.borrow().get(&id).and_then(|open| open.question.tab);
            questions::show_tab(tab.ok_or("the tab is gone")?).await?
        }
        UiRequest::ShowQuestions => questions::show_all(worker).await?,
        UiRequest::Answer { id, answer } => take_answer(worker, &id, answer).await?,
    }
    worker.waiters.wake_all();
    worker.news.announce();
    Ok(Value::Null)
}

/// The policy changes before the answer counts, so that the writes which wait behind this one go by it.
async fn take_answer(worker: &'static Worker, id: &str, answer: UserAnswer) -> webext::Result<()> {
    let question = worker.questions.open.borrow().get(id).map(|open| open.question.clone());
    if let Some((question, UserAnswer::AllowAlways)) = question.zip(Some(answer))
        && let Some(write) = question.write
    {
        settings::change(
            worker,
            Change::SetLetThrough { origin: question.origin, rule: write.rule, on: true },
        )
        .await?;
    }
    worker.questions.answer_where(|other, _| other == id, answer);
    questions::close_window_of_request(worker, id).await;
    Ok(())
}

async fn overview(worker: &'static Worker) -> webext::Result<Overview> {
    let policy = settings::current(worker).await.map_err(|failure| failure.reason)?;
    let Notices { refusals, requests, blocked } = worker.notices.update(|notices| notices.open(&policy));
    let wants_downloads =
        worker.wants_downloads.get() && !permissions::has_api(downloads::PERMISSION).await?;
    let (host, agents) = (worker.host.link.borrow().clone(), worker.clients.names());
    Ok(Overview {
        policy: (*policy).clone(),
        host,
        agents,
        refusals,
        requests,
        blocked,
        allowances: worker.questions.allowances(),
        recording: worker
            .recipes
            .by_user
            .get()
            .as_ref()
            .map(|own| RecordingState { steps: own.recording.steps.len(), has_ended: own.has_ended }),
        run: worker.runs.progress.borrow().clone(),
        has_seen_agent: *worker.has_seen_agent.get(),
        problems: worker.problems.latest(),
        wants_downloads,
        has_question: worker.questions.are_waiting(),
        running_since: worker.calls.oldest_start(),
    })
}

/// An extension loaded from the command line counts as installed anew at every start.
pub async fn welcome(worker: &'static Worker) -> webext::Result<()> {
    if settings::current(worker).await.is_ok_and(|policy| policy.sites.is_empty())
        && !worker.policy.is_launched.get()
    {
        tabs::create(&runtime::url(WELCOME_PAGE), true).await?;
    }
    Ok(())
}
