//! What a refusal says: which switch to turn and where, and what would work now.

use super::request::CallerKind;
use super::verdict::Denial;
use crate::{Failure, Origin, Permission, text};

const MOST_LISTED: usize = 8;
const LONGEST_ADDRESS: usize = 100;

/// What is open to an agent. A page is told nothing of the user's other sites and tabs.
pub struct Alternatives {
    pub sites: Vec<Origin>,
    /// The tabs on those sites, with their addresses.
    pub tabs: Vec<(i32, String)>,
    pub current_tab: Option<i32>,
}

/// `is_launched` is for a browser that the command started. [`for_site`] advises on a site that is off.
pub fn failure(denial: Denial, caller: CallerKind, is_launched: bool) -> Failure {
    match denial {
        Denial::Paused => Failure::paused(),
        Denial::SiteOff(_) => Failure::site_not_enabled(),
        Denial::Failed(failure) => failure,
        Denial::Lacks(permission, site) => Failure::permission_denied(permission).with_hint(match site {
            Some(origin) => for_permission(&origin, permission, caller, is_launched),
            None => format!(
                "The page itself turned {} off with wu.ai.init, until it is reloaded.",
                permission.name()
            ),
        }),
    }
}

fn for_permission(origin: &Origin, permission: Permission, caller: CallerKind, is_launched: bool) -> String {
    let name = permission.name();
    let mut hint = format!(
        "Ask the user to turn on {name} for {origin} in the wu-browser popup, on the browser's toolbar."
    );
    if is_launched {
        hint += &format!(" With --launch, name it in --allow {origin}=readStore,emitEvents,writeStore.");
    }
    let instead = match (permission, caller) {
        (Permission::WriteStore, CallerKind::Agent | CallerKind::User) => {
            "click a link, or use browser_tabs with op \"open\""
        }
        (Permission::WriteStore, CallerKind::Page) => "click a link with browser_click",
        (Permission::ReadStore | Permission::EmitEvents, _) => "look at the page with browser_read",
    };
    format!("{hint} Without it you can still {instead}.")
}

pub fn for_site(alternatives: Option<&Alternatives>, is_launched: bool) -> String {
    let mut hint = String::from(
        "Ask the user to open the site and switch it on in the wu-browser popup, on the browser's toolbar.",
    );
    if is_launched {
        hint += " With --launch, name it in --allow ORIGIN.";
    }
    let Some(Alternatives { sites, tabs, current_tab }) = alternatives else { return hint };
    if sites.is_empty() {
        return hint + " No site is on.";
    }
    hint +=
        &format!(" browser_tabs with op \"open\" works on {}.", listed(sites.iter().map(Origin::to_string)));
    if !tabs.is_empty() {
        let tab = |(id, url): &(i32, String)| format!("{id} ({})", text::cut(url, LONGEST_ADDRESS));
        hint += &format!(" Op \"select\" works with tab {}.", listed(tabs.iter().map(tab)));
    }
    if current_tab.is_some_and(|current| tabs.iter().all(|(id, _)| *id != current)) {
        hint += " Op \"back\" returns the current tab to its last page that was on.";
    }
    hint
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let shown = items.take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{shown} and {more} more") } else { shown }
}
