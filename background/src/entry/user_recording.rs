//! The user's own recording: it is begun and ended in the popup, and its steps come from the tab's documents.

use serde_json::Value;
use webext::{runtime, tabs};
use wu_core::recipe::draft::{self, Draft};
use wu_core::recipe::editing::{self, Edits};
use wu_core::recipe::recording::Recording;
use wu_core::recorder::by_user::UserRecording;
use wu_core::wire::document::{ToDocument, UserDeed};
use wu_core::wire::ui::RECIPES_PAGE;
use wu_core::write::Write;

use super::recipes;
use crate::documents::{inject, shim};
use crate::settings;
use crate::state::documents::Document;
use crate::tabs::current;
use crate::waiting::now;
use crate::worker::Worker;
use crate::writes::list;

pub async fn start(worker: &'static Worker, tab: i32) -> webext::Result<()> {
    let url = current::enabled_address(worker, &tabs::get(tab).await?).ok_or("the site is off")?;
    let own = UserRecording::new(tab, url, now());
    worker
        .recipes
        .by_user
        .update(|current| current.get_or_insert(own.clone()) == &own)
        .then_some(())
        .ok_or("an earlier recording must be saved or discarded first")?;
    settings::follow_grants(worker).await?;
    for frame in inject::enabled_frames(worker, tab).await {
        inject::connect(tab, frame).await?;
    }
    tell_all(worker);
    Ok(())
}

pub async fn stop(worker: &'static Worker) -> webext::Result<()> {
    let Some(tab) = worker.recipes.recorded_tab() else { return Ok(()) };
    let mut recording =
        worker.recipes.by_user.get().as_ref().map(|own| own.recording.clone()).unwrap_or_default();
    list::complete(worker, &mut recording, &[tab]).await;
    let url = tabs::get(tab).await.ok().and_then(|tab| current::enabled_address(worker, &tab));
    worker.recipes.by_user.update(|own| {
        if let Some(own) = own {
            (own.has_ended, own.recording.writes) = (true, without_secrets(worker, recording.writes));
            url.iter().for_each(|url| own.note_page(url));
        }
    });
    tell_all(worker);
    settings::follow_grants(worker).await?;
    tabs::create(&runtime::url(RECIPES_PAGE), true).await.map(drop)
}

pub async fn discard(worker: &'static Worker) -> webext::Result<()> {
    worker.recipes.by_user.update(|own| *own = None);
    tell_all(worker);
    settings::follow_grants(worker).await
}

pub fn draft(worker: &Worker) -> webext::Result<Draft> {
    draft::of_recording(&recorded(worker)?)
}

pub async fn save(worker: &'static Worker, edits: &Edits) -> webext::Result<()> {
    recipes::store(worker, editing::of_recording(&recorded(worker)?, edits)?, "save").await?;
    discard(worker).await
}

fn recorded(worker: &Worker) -> webext::Result<Recording> {
    Ok(worker.recipes.by_user.get().as_ref().ok_or("nothing was recorded")?.recording.clone())
}

/// An answer may show a password back, and a recipe keeps the words of answers.
fn without_secrets(worker: &Worker, mut writes: Vec<Write>) -> Vec<Write> {
    let secrets = worker.secrets.borrow().all();
    for write in writes.iter_mut().filter(|_| !secrets.is_empty()) {
        write.answer = secrets.hidden(&write.answer).unwrap_or_default();
    }
    writes
}

fn tell_all(worker: &Worker) {
    for document in worker.documents.all() {
        document.send(&ToDocument::Record { on: is_recorded(worker, &document) });
    }
}

pub fn is_recorded(worker: &Worker, document: &Document) -> bool {
    worker.recipes.recorded_tab() == Some(document.tab) && document.sites().are_on(&worker.policy.get())
}

pub fn note(worker: &Worker, tab: i32, mut deed: UserDeed) {
    let secrets = worker.secrets.borrow().all();
    let hide = |text: &mut String| *text = secrets.take_out(text).into_owned();
    match &mut deed {
        UserDeed::Arrived { landing, .. } => list::land(worker, tab, 0.0, Some(landing)),
        UserDeed::Step { params, labels, .. } => {
            let typed = shim::parse::<Value>(params)
                .ok()
                .and_then(|params| Some(params["text"].as_str()?.to_owned()));
            list::with_ledger(worker, tab, |ledger| ledger.enter(typed.into_iter().chain(labels.clone())));
        }
        UserDeed::Alerted(message) => hide(message),
        UserDeed::Sees { passages, .. } => passages.iter_mut().for_each(hide),
        UserDeed::Leaving | UserDeed::Accepted(_) | UserDeed::Turned { .. } => {}
    }
    worker.recipes.by_user.update(|own| {
        if let Some(own) = own {
            own.recording
                .note_writes(without_secrets(worker, list::of_actions(worker, &[tab], own.recording.began)));
            own.add(deed, now());
        }
    });
    worker.news.announce();
}
