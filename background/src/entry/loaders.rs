//! What a page's loader sends by itself, with or without a content script beside it.

use wasm_bindgen::JsValue;
use webext::js::from_js;
use webext::runtime::{Responder, Sender};
use wu_core::wire::one_off::FromLoader;

use crate::documents::shim;
use crate::settings;
use crate::tabs::{blocked, current};
use crate::waiting::now;
use crate::worker::Worker;
use crate::writes::{hold, rules, ruling};

pub fn receive(worker: &'static Worker, sender: Sender, message: JsValue, responder: Responder) {
    worker.spawn("read a message from a page's loader", async move {
        let answer = answer(worker, sender, &message).await;
        responder.respond(&answer.as_ref().map_or(JsValue::NULL, |&answer| answer.into()));
        answer.map(drop)
    });
}

async fn answer(worker: &'static Worker, sender: Sender, message: &JsValue) -> webext::Result<bool> {
    let (Some(tab), message) = (sender.tab, from_js(message)?) else { return Ok(false) };
    if matches!(message, FromLoader::UserInput) {
        return hold::hear_user(worker, tab.id).await.map(|()| false);
    }
    // A page's parting waits too, so that its last write is still judged by what was entered there.
    if matches!(message, FromLoader::MustHold(_) | FromLoader::Held(_) | FromLoader::Parting(_)) {
        settings::current(worker).await.map_err(|failure| failure.reason)?;
    }
    let [own, top] = [sender.origin, tab.url].map(|address| worker.policy.enabled_origin(address.as_deref()));
    let origins: Vec<_> = own.iter().chain(&top).cloned().collect();
    match (message, own) {
        (FromLoader::MustHold(has_service_worker), _) => {
            rules::update(worker).await?;
            let needs_passes = has_service_worker && hold::blocks_service_worker(worker, &origins);
            return Ok(needs_passes || hold::applies(worker, tab.id, &origins));
        }
        (FromLoader::Held(write), _) => {
            let Ok(write) = shim::parse(&write) else { return Ok(false) };
            return ruling::rule(worker, (tab.id, sender.frame_id), &origins, write).await;
        }
        (FromLoader::Ended(id), _) => rules::end_passes(worker, tab.id, |other| other == id).await?,
        (FromLoader::Abandoned(id), _) => ruling::hear_abandoned(worker, tab.id, id),
        (FromLoader::Opening, _) => hold::expect_tab(worker, tab.id).await?,
        (FromLoader::Closing, _) => current::expect_closing(worker, tab.id, None),
        (FromLoader::DeclinesWasm, Some(origin)) => settings::give_up_wasm(worker, origin).await?,
        (FromLoader::Blocked(blocker), Some(_)) => blocked::hear_from_page(worker, tab.id, blocker),
        (FromLoader::Parting(logs), Some(origin)) => {
            blocked::set(worker, tab.id, None);
            // A page can send anything in their place, and only loses its own logs by it.
            if let Ok(logs) = shim::parse(&logs) {
                worker.earlier_logs.borrow_mut().entry((tab.id, origin)).or_default().add(logs, now() as u64);
            }
            hold::forget_page(worker, tab.id).await?;
        }
        (FromLoader::UserInput, _)
        | (FromLoader::Blocked(_) | FromLoader::Parting(_) | FromLoader::DeclinesWasm, None) => {}
    }
    Ok(false)
}
