//! The user's own recording: it is begun and ended in the popup, and its steps come from the tab's documents.

use webext::{runtime, tabs};
use wu_core::Tool;
use wu_core::recipe::document;
use wu_core::recipe::recording::{RecordedStep, Recording};
use wu_core::recipe::save::{self, Draft};
use wu_core::result::WriteState;
use wu_core::tools::recipe::Author;
use wu_core::wire::document::{ToDocument, UserDeed};
use wu_core::wire::ui::RECIPES_PAGE;

use super::recipes;
use crate::context::{Caller, Context};
use crate::documents::{inject, shim};
use crate::settings;
use crate::state::documents::Document;
use crate::state::recipes::UserRecording;
use crate::tabs::current;
use crate::tools::logs::writes_since;
use crate::waiting::{self, now};
use crate::worker::Worker;

/// A page that loads this soon after a step is that step's doing, though it may have no referrer.
const FOLLOWING_MS: f64 = 1_500.0;

pub async fn start(worker: &'static Worker, tab: i32) -> webext::Result<()> {
    let url = current::enabled_address(worker, &tabs::get(tab).await?).ok_or("the site is off")?;
    let recording = Recording { start: Some(url.clone()), began: now(), ..Recording::default() };
    let own = UserRecording { tab, recording, has_ended: false, url, last_step_at: now() };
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
    let url = tabs::get(tab).await.ok().and_then(|tab| current::enabled_address(worker, &tab));
    let began = worker.recipes.by_user.get().as_ref().map_or(0.0, |own| own.recording.began);
    let context = Context::new(
        worker,
        Caller::Agent { session: String::new(), name: "user".into(), address: None },
        Vec::new(),
    );
    // With no log, a run only holds more back.
    let all_sent = waiting::at_most(FOLLOWING_MS, writes_since(&context, tab, began))
        .await
        .and_then(Result::ok)
        .unwrap_or_default();
    worker.recipes.by_user.update(|own| {
        if let Some(own) = own {
            (own.has_ended, own.recording.all_sent) = (true, all_sent);
            url.iter().for_each(|url| note_page(own, url));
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
    save::draft(&kept(worker, &[])?)
}

pub async fn save(
    worker: &'static Worker,
    name: &str,
    dropped: &[usize],
    params: &[(String, String)],
) -> webext::Result<()> {
    let recipe = save::recipe(&kept(worker, dropped)?, &document::name(name)?, Author::User, params)?;
    recipes::store(worker, recipe, "save").await?;
    discard(worker).await
}

fn kept(worker: &Worker, dropped: &[usize]) -> webext::Result<Recording> {
    Ok(worker.recipes.by_user.get().as_ref().ok_or("nothing was recorded")?.recording.as_reviewed(dropped))
}

fn tell_all(worker: &Worker) {
    for document in worker.documents.all() {
        document.send(&ToDocument::Record { on: is_recorded(worker, &document) });
    }
}

pub fn is_recorded(worker: &Worker, document: &Document) -> bool {
    worker.recipes.recorded_tab() == Some(document.tab) && document.sites().are_on(&worker.policy.get())
}

pub fn note(worker: &Worker, deed: UserDeed) {
    worker.recipes.by_user.update(|own| own.iter_mut().zip([deed]).for_each(|(own, deed)| add(own, deed)));
    worker.news.announce();
}

fn add(own: &mut UserRecording, deed: UserDeed) {
    match (deed, own.recording.steps.last_mut()) {
        (UserDeed::Step { tool, params, target, to, labels, url }, _) => {
            url.iter().for_each(|url| note_page(own, url));
            own.last_step_at = now();
            own.recording.add_by_user(RecordedStep {
                tool,
                params: shim::parse(&params).unwrap_or_default(),
                target,
                to,
                labels,
                ..RecordedStep::default()
            });
        }
        (UserDeed::Sent(sent), Some(last)) => {
            last.sent = sent;
            // The user went on, so they had their answer.
            last.sent
                .iter_mut()
                .filter(|write| write.state == WriteState::Loading)
                .for_each(|write| write.state = WriteState::Answered);
        }
        (UserDeed::Accepted(text), Some(last))
            if [Tool::Click, Tool::Press].into_iter().any(|tool| last.is(tool)) =>
        {
            last.params.insert("dialog".into(), "accept".into());
            last.params.extend(text.map(|text| ("promptText".into(), text.into())));
        }
        (UserDeed::Went(url), _) if now() - own.last_step_at > FOLLOWING_MS => {
            let params = [("op", "open"), ("url", &url)]
                .into_iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect();
            own.recording.add(RecordedStep {
                tool: Tool::Tabs.name().into(),
                params,
                ..RecordedStep::default()
            });
            own.url = url;
        }
        (UserDeed::Sent(_) | UserDeed::Accepted(_) | UserDeed::Went(_), _) => {}
    }
}

/// The tab's address is what the last step has led to.
fn note_page(own: &mut UserRecording, url: &str) {
    if let Some(last) = own.recording.steps.last_mut().filter(|last| own.url != url || !last.sent.is_empty())
    {
        last.page = Some(url.into());
    }
    own.url = url.into();
}
