//! What a refused caller is told, and what the popup then offers the user.

use serde_json::Value;
use wu_core::gate::Denial;
use wu_core::gate::advice::{self, Alternatives};
use wu_core::notices::Refusal;
use wu_core::{Failure, Kind, Origin, Permission, text};

use crate::context::Context;
use crate::tabs::current;
use crate::waiting::now;

pub async fn explain(context: &Context, action: &str, denial: Denial) -> Failure {
    match &denial {
        // A page does not get to propose other sites to the user.
        Denial::SiteOff(Some(origin)) if !context.is_page() => offer_grant(context, action, origin, None),
        Denial::Lacks(permission, Some(origin)) => offer_grant(context, action, origin, Some(*permission)),
        Denial::Paused | Denial::SiteOff(_) | Denial::Lacks(..) | Denial::Failed(_) => {}
    }
    let is_launched = context.worker.policy.is_launched.get();
    let failure = advice::failure(denial, context.caller_kind(), is_launched);
    if !failure.is(Kind::SiteOff) || failure.hint.is_some() {
        return failure;
    }
    let alternatives = if context.is_page() { None } else { alternatives(context).await.ok() };
    failure.with_hint(advice::for_site(alternatives.as_ref(), is_launched))
}

/// The site of a call that Pause refuses before its target is looked for.
pub async fn site_meant(context: &Context, params: &Value) -> Option<String> {
    let url = match params["url"].as_str().filter(|url| Origin::of(url).is_some()) {
        Some(url) => url.into(),
        None => webext::tabs::get(current::tab(context).await.ok()?).await.ok()?.url?,
    };
    Origin::of(&url).map(|origin| origin.to_string())
}

async fn alternatives(context: &Context) -> Result<Alternatives, Failure> {
    let tabs = current::enabled(context.worker).await?;
    Ok(Alternatives {
        sites: context.worker.policy.get().sites.keys().cloned().collect(),
        tabs: tabs.into_iter().filter_map(|tab| Some((tab.id, tab.url?))).collect(),
        current_tab: current::settled(context),
    })
}

fn offer_grant(context: &Context, action: &str, origin: &Origin, permission: Option<Permission>) {
    let (action, caller) = (text::cut(action, 100).into(), context.caller_name().into());
    let worker = context.worker;
    worker.notices.update(|notices| {
        notices.add_refusal(Refusal { origin: origin.clone(), permission, action, caller })
    });
    worker.last_refused.set(now());
    worker.news.announce();
}
