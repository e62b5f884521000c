//! What an action needs before and after it, where it is in a frame or its page has frames.

use wu_core::result::Effects;
use wu_core::wire::ask::{Answer, Arrival, Ask};
use wu_core::{Failure, Origin};

use crate::context::Context;
use crate::documents::frames;
use crate::state::documents::Document;
use crate::tabs::loading;
use crate::writes::list;

/// A user could only act in a frame that is itself in reach, and so on up to the top.
pub async fn reveal(context: &Context, document: &Document) -> Result<(), Failure> {
    let holders: Vec<_> =
        std::iter::successors(document.holder(), |(parent, _)| parent.holder()).take(64).collect();
    for (parent, reference) in holders.into_iter().rev() {
        if context.admit_to(&parent).is_ok() {
            context.ask::<()>(&parent, Ask::Reveal { reference }).await?;
        }
    }
    Ok(())
}

/// Neither the shim nor the browser's rules reach a site that is off.
pub fn note_out_of_reach(context: &Context, document: &Document, frames: &[String], effects: &mut Effects) {
    let is_off =
        |url: &String| Origin::of(url).is_some() && context.worker.policy.enabled_origin(Some(url)).is_none();
    if frames.iter().any(is_off) && !document.has_told_of_frames.replace(true) {
        effects.add_note(
            "This page has a frame of a site that is off. Sending cannot hold what that frame sends.",
        );
    }
}

/// After an action in a frame. Returns whether the whole page was replaced; if only the frame's
/// was, `effects` gets its new content.
pub async fn follow(
    context: &Context,
    frame: &Document,
    top: &Document,
    cause: &Arrival,
    effects: &mut Effects,
) -> Result<bool, Failure> {
    if webext::tabs::get(top.tab).await.is_ok_and(|tab| tab.is_loading()) || !frame.is_open() {
        loading::is_replaced(context, top).await?;
    }
    if top.is_open()
        && let Some((parent, reference)) = frame.holder().filter(|_| !frame.is_open())
    {
        context.has_linked_frames.set(false);
        if let Ok(next) = frames::inside(context, &parent, &reference).await
            && let Ok(mut page) =
                context.ask::<Answer<()>>(&next, Ask::Arrive(Arrival { route: None, ..cause.clone() })).await
        {
            list::land(context.worker, top.tab, context.began, page.follow_up.landing.as_ref());
            effects.rejected.append(&mut page.effects.rejected);
            effects.changes = page.effects.changes.take().or(effects.changes.take());
            effects.frame = Some(Box::new(page.effects));
        }
    }
    Ok(!top.is_open())
}
