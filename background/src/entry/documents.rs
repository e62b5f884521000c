//! What content scripts and loaders send.

use std::rc::Rc;

use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use webext::js;
use webext::runtime::{Port, Responder, Sender};
use wu_core::notices::PageRequest;
use wu_core::wire::document::{FromDocument, Init, ToDocument};
use wu_core::{Failure, Permissions};

use super::{page_calls, user_recording};
use crate::documents::{frames, inject};
use crate::state::documents::Document;
use crate::tabs::attended;
use crate::worker::Worker;
use crate::writes::list;
use crate::{settings, waiting};

pub fn accept(worker: &'static Worker, port: &Port, sender: Sender) {
    let Some(document) = worker.documents.add(port, sender, &worker.waiters) else {
        return port.disconnect();
    };
    // The port holds its listeners, so they must not hold the port.
    let (listening, closing) = (Rc::downgrade(&document), Rc::downgrade(&document));
    port.on_message(move |envelope| {
        listening.upgrade().iter().for_each(|document| receive(worker, document, &envelope))
    });
    port.on_disconnect(move |_| {
        if let Some(document) = closing.upgrade() {
            document.close();
            document
                .prefix
                .get()
                .into_iter()
                .for_each(|prefix| worker.attention.borrow_mut().notice_went(prefix, None));
        }
        worker.documents.forget_closed();
    });
}

/// Tells a page whether it gets a registry, and with `injects` gives it that.
pub fn wake(worker: &'static Worker, sender: Sender, responder: Responder, injects: bool) {
    spawn_local(async move {
        let is_on = settings::current(worker).await.is_ok()
            && worker.policy.enabled_origin(sender.origin.as_deref()).is_some();
        let is_awake = match sender.tab {
            Some(tab) if is_on => !injects || inject::connect(tab.id, sender.frame_id).await.is_ok(),
            _ => false,
        };
        responder.respond(&is_awake.into());
    });
}

fn receive(worker: &'static Worker, document: &Document, envelope: &JsValue) {
    document.is_silent.set(false);
    let answer = || js::get(envelope, "answer");
    match js::from_js(&js::get(envelope, "message")) {
        Ok(FromDocument::Hello { prefix, init }) => {
            note_init(worker, document, init);
            spawn_local(welcome(worker, document.clone(), prefix));
        }
        Ok(FromDocument::Init(init)) => note_init(worker, document, init),
        Ok(FromDocument::Target { id, named }) => {
            list::note_target(worker, document.tab, named.clone());
            document.update_ask(id, |ask| ask.targets.push(named))
        }
        Ok(FromDocument::Secret { text }) => list::note_secret(worker, document, &text),
        Ok(FromDocument::Edited(edit)) => list::note_edit(worker, document, edit),
        Ok(FromDocument::Setting { reference, field }) => {
            list::with_ledger(worker, document.tab, |ledger| ledger.note_set(&reference, &field))
        }
        Ok(FromDocument::Undone { reference }) => {
            list::with_ledger(worker, document.tab, |ledger| ledger.edits.note_undone(&reference))
        }
        Ok(FromDocument::Moved { from, to, name }) => {
            list::with_ledger(worker, document.tab, |ledger| ledger.edits.note_moved(&from, &to, &name))
        }
        Ok(FromDocument::Title(title)) => _ = document.title.replace(title),
        Ok(FromDocument::Found { id, query, seen }) => {
            document.update_ask(id, |ask| ask.found.push((*query, seen)))
        }
        Ok(FromDocument::Turned { id, state }) => {
            document.update_ask(id, |ask| ask.found.iter_mut().for_each(|(_, seen)| seen.turns = Some(state)))
        }
        Ok(FromDocument::User(deed)) if user_recording::is_recorded(worker, document) => {
            user_recording::note(worker, document.tab, deed)
        }
        Ok(FromDocument::User(_)) => document.send(&ToDocument::Record { on: false }),
        Ok(FromDocument::Acting { id }) => document.update_ask(id, |ask| ask.has_given_input = true),
        Ok(FromDocument::Acted { id }) => document.update_ask(id, |ask| ask.early_answer = Some(answer())),
        Ok(FromDocument::Set { id, fields }) => document.update_ask(id, |ask| ask.set_fields = Some(fields)),
        Ok(FromDocument::Write(told)) => list::hear(worker, document.tab, document.origin.as_ref(), &told),
        Ok(FromDocument::Notice { key, text }) => note_notice(worker, document, key, text),
        Ok(FromDocument::FileLeft) => worker.attention.borrow_mut().file_was_left(document.tab),
        Ok(FromDocument::Done { id }) => document.end_ask(id, Ok(answer())),
        Ok(FromDocument::Failed { id, failure }) => document.end_ask(id, Err(failure)),
        Ok(FromDocument::Child { token, reference }) => frames::tie(worker, document, &token, reference),
        Ok(FromDocument::Sleep { id, ms }) => {
            let document = document.clone();
            spawn_local(async move {
                waiting::sleep(ms.into()).await;
                document.send(&ToDocument::Awake { id });
            });
        }
        Ok(FromDocument::Execute { id, name, params }) => {
            page_calls::serve(worker, document.clone(), id, name, params)
        }
        // Nothing says which ask it was about.
        Ok(FromDocument::Unreadable { error }) | Err(error) => {
            let failure = Failure::interrupted(format!(
                "a message between the worker and the page cannot be read: {error}"
            ));
            let ids: Vec<_> = document.asks.borrow().keys().copied().collect();
            ids.into_iter().for_each(|id| document.end_ask(id, Err(failure.clone())));
            worker.problems.check::<()>("read a message between the worker and a page", Err(error));
        }
    }
}

async fn welcome(worker: &Worker, document: Document, kept_prefix: Option<String>) {
    let prefix = match kept_prefix {
        Some(prefix) => prefix,
        None => worker.prefixes.next(&worker.problems).await,
    };
    document.send(&ToDocument::Welcome { prefix: document.prefix.get_or_init(|| prefix).clone() });
    attended::tell(worker, &document);
    worker.restore().await;
    if user_recording::is_recorded(worker, &document) {
        document.send(&ToDocument::Record { on: true });
    }
    worker.waiters.wake_all();
}

fn note_notice(worker: &Worker, document: &Document, key: u32, text: Option<String>) {
    let Some((prefix, origin)) = document.prefix.get().zip(document.origin.clone()) else { return };
    let mut attention = worker.attention.borrow_mut();
    match text {
        Some(text) => attention.notice_came(document.tab, (prefix.clone(), key), origin, text),
        None => attention.notice_went(prefix, Some(key)),
    }
}

fn note_init(worker: &'static Worker, document: &Document, init: Init) {
    let requested = init.requested.without(document.init.replace(init).requested);
    let Some(origin) = document.origin.clone().filter(|_| requested != Permissions::default()) else {
        return;
    };
    worker.spawn("note a page's request", async move {
        for permission in requested.iter() {
            worker
                .notices
                .update(|notices| notices.add_request(PageRequest { origin: origin.clone(), permission }));
        }
        worker.news.announce();
        Ok(())
    });
}
