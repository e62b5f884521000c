//! The toolbar popup: the current site's switches, grants on offer, and the latest calls.

use futures_util::FutureExt;
use web_sys::HtmlElement;
use webext::{downloads, permissions};
use wu_core::Origin;
use wu_core::audit::{CLEAR_ACTION, Entry, Filter, POLICY_ACTION};
use wu_core::wire::ui::UiRequest;

use crate::controls::{Masthead, Offer, Offers, SiteSettings, SiteSwitch, progress, recording};
use crate::entry::{self, TimeFormat};
use crate::problem::Fallible;
use crate::{dom, wording, worker};

const OFFERS: usize = 2;
const CALLS: usize = 3;
/// How many of the newest entries are searched for calls. The others are changes to the policy.
const SEARCHED_ENTRIES: u32 = 50;

pub async fn run() -> Fallible {
    let masthead = Masthead::new().await?;
    let section = dom::by_id("site")?;
    let tab = webext::tabs::active_in_current_window().await?;
    recording::listen(tab.as_ref().map(|tab| tab.id))?;
    progress::listen()?;
    let origin = tab.and_then(|tab| Origin::of(&tab.url?));
    let card = origin
        .as_ref()
        .map(|origin| Fallible::Ok((SiteSwitch::new(origin)?, SiteSettings::new(origin)?)))
        .transpose()?;
    dom::by_id("no-site")?.set_hidden(card.is_some());
    let mut offers = Offers::new(section.clone())?;
    let clock = TimeFormat::time_only()?;
    let grant = || {
        permissions::request_api(downloads::PERMISSION).map(|granted| Ok(granted.map(|_| worker::refresh())?))
    };
    dom::on_click(&dom::by_id("grant-downloads")?, grant).forget();
    dom::on_click(&dom::by_id("dismiss-downloads")?, || worker::tell(UiRequest::DismissDownloads)).forget();
    dom::on_click(&dom::by_id("show-question")?, || worker::tell(UiRequest::ShowQuestions)).forget();

    worker::follow(async |overview| {
        masthead.show(&overview)?;
        progress::show(&overview)?;
        dom::by_id("asking")?.set_hidden(!overview.has_question);
        recording::show(
            &overview,
            origin.as_ref().is_some_and(|origin| overview.policy.sites.contains_key(origin)),
        )?;
        if let Some((switch, settings)) = &card {
            switch.show(&overview, None);
            settings.show(&overview)?;
            if !switch.root.is_connected() {
                switch.root.append_with_node_1(&settings.root)?;
                section.append_with_node_1(&switch.root)?;
            }
        }
        let mut open = Offer::all(&overview);
        open.sort_by_key(|offer| Some(&offer.origin) != origin.as_ref());
        dom::by_id("downloads")?.set_hidden(!overview.wants_downloads);
        offers.show(open, OFFERS - usize::from(overview.wants_downloads))?;
        show_calls(&clock, overview.running_since).await
    })
    .await
}

async fn show_calls(clock: &TimeFormat, running_since: Option<f64>) -> Fallible {
    let newest = worker::log(Filter::default(), None, SEARCHED_ENTRIES).await?;
    let calls = newest
        .entries
        .iter()
        .filter(|entry| entry.action != POLICY_ACTION && entry.action != CLEAR_ACTION)
        .take(CALLS);
    let rows: Vec<_> = calls.map(|call| row(call, clock, running_since)).collect::<Fallible<_>>()?;
    dom::replace_children(&dom::by_id("calls")?, &rows);
    dom::by_id("no-calls")?.set_hidden(!rows.is_empty());
    Ok(())
}

fn row(call: &Entry, clock: &TimeFormat, running_since: Option<f64>) -> Fallible<HtmlElement> {
    let origin = call.origin.as_deref().unwrap_or_default();
    let host = origin.split_once("://").map_or(origin, |(_, host)| host);
    let sentence = wording::of_entry(call);
    let action = dom::text("span", if call.is_write() { "what write" } else { "what" }, &sentence)?;
    let place = dom::text("span", "quiet where", host)?;
    let row = dom::element(
        "li",
        "",
        &[&clock.show(&call.time)?, &action, &place, &entry::outcome(call, running_since)?],
    )?;
    let details = wording::details_of(call).into_iter().map(|(_, sentence)| sentence);
    row.set_title(&[sentence].into_iter().chain(details).collect::<Vec<_>>().join("\n"));
    Ok(row)
}
