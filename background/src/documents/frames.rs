//! Finds the document inside a frame element, and the element around a frame's document.

use std::rc::Rc;

use futures_util::future::join_all;
use wasm_bindgen::prelude::wasm_bindgen;
use wu_core::Failure;
use wu_core::wire::ask::Ask;

use super::inject;
use crate::context::Context;
use crate::job::Caller;
use crate::state::documents::{Document, TOP_FRAME};
use crate::waiting::now;
use crate::worker::Worker;

/// A frame whose parent is on a site that is off never hears back.
const TIE_MS: f64 = 500.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = randomUUID)]
    fn random_token() -> String;
}

/// The document inside the frame element with this ref, if this caller may look into it.
pub async fn inside(context: &Context, parent: &Document, reference: &str) -> Result<Document, Failure> {
    let child = held(context, parent, reference).await?;
    context.admit_to(&child).map(|()| child)
}

/// The same for a read, in which a sandboxed `srcdoc` counts as part of its parent. It stays off for all else, since
/// its own calls and its writes belong to no site.
pub async fn to_read(context: &Context, parent: &Document, reference: &str) -> Result<Document, Failure> {
    let child = held(context, parent, reference).await?;
    let is_parents = child.origin.is_none() && child.is_srcdoc && !context.is_page();
    context.admit_to(if is_parents { parent } else { &child }).map(|()| child)
}

async fn held(context: &Context, parent: &Document, reference: &str) -> Result<Document, Failure> {
    let is_held = |child: &Document| {
        child.holder().is_some_and(|holder| Rc::ptr_eq(&holder.0, parent) && holder.1 == reference)
    };
    find(context, parent.tab, is_held).await.ok_or_else(Failure::site_not_enabled)
}

/// The document in this tab that gave out the refs with these letters.
pub async fn with_prefix(context: &Context, tab: i32, prefix: &str) -> Option<Document> {
    let document = find(context, tab, |document| document.tab == tab && document.has_prefix(prefix)).await?;
    if is_untied(&document) {
        link(context, tab).await;
    }
    Some(document)
}

/// A parent says which of its frames posted `token`.
pub fn tie(worker: &Worker, parent: &Document, token: &str, reference: String) {
    let is_its_child = |child: &Document| child.tab == parent.tab && !Rc::ptr_eq(child, parent);
    let announced = worker.documents.announced.borrow();
    if let Some((_, child)) = announced.iter().find(|(other, child)| other == token && is_its_child(child)) {
        child.set_holder(parent, reference);
    }
}

async fn find(context: &Context, tab: i32, matches: impl Fn(&Document) -> bool) -> Option<Document> {
    if context.worker.documents.find(&matches).is_none() {
        link(context, tab).await;
    }
    context.worker.documents.find(matches)
}

fn is_untied(document: &Document) -> bool {
    document.frame != TOP_FRAME && document.holder().is_none()
}

/// Connects the frames of a tab that are on, and ties each to its element. A tool does this once,
/// however many frames it finds to be off.
async fn link(context: &Context, tab: i32) {
    if context.has_linked_frames.replace(true) {
        return;
    }
    let Ok(frames) = context.within("the page's frames", inject::enabled_frames(context.worker, tab)).await
    else {
        return;
    };
    let reached = join_all(frames.iter().map(|&frame| inject::reach(context, tab, frame))).await;
    let is_in_reach = |document: &Document| match &context.caller {
        Caller::Page(own) => own.origin == document.origin,
        Caller::Agent { .. } | Caller::User { .. } => true,
    };
    let untied = reached.into_iter().flatten().flatten().filter(is_untied).filter(is_in_reach);
    join_all(untied.map(|child| announce(context, child))).await;
}

async fn announce(context: &Context, child: Document) {
    let (token, announced) = (random_token(), &context.worker.documents.announced);
    announced.borrow_mut().push((token.clone(), child.clone()));
    if context.ask::<()>(&child, Ask::Announce { token: token.clone() }).await.is_ok() {
        context.worker.waiters.until(now() + TIE_MS, || child.holder()).await;
    }
    announced.borrow_mut().retain(|(other, _)| *other != token);
}
