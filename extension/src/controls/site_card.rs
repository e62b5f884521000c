//! One site with its switches.

use futures_util::FutureExt;
use gloo_events::EventListener;
use web_sys::HtmlElement;
use wu_core::policy::Change;
use wu_core::wire::ui::{Overview, UiRequest};
use wu_core::{Origin, Permission};

use super::sending::SendingChoice;
use super::switch::Switch;
use crate::entry::TimeFormat;
use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, worker};

/// The switch that turns a site on.
pub struct SiteSwitch {
    pub root: HtmlElement,
    origin: Origin,
    enabled: Switch,
}

/// What is set for a site that is on.
pub struct SiteSettings {
    pub root: HtmlElement,
    origin: Origin,
    permissions: Vec<(Permission, Switch)>,
    ask_first: Switch,
    allowance: HtmlElement,
    allowed_until: HtmlElement,
    sending: SendingChoice,
    _end_allowance: EventListener,
}

impl SiteSwitch {
    pub fn new(origin: &Origin) -> Fallible<Self> {
        let site = origin.clone();
        let enabled = Switch::new(origin.as_str(), "", move |on| match on {
            true => worker::switch_on(site.clone()).left_future(),
            false => worker::change(Change::SwitchOff { origin: site.clone() }).right_future(),
        });
        let enabled = enabled?.standing_alone(&say_with("siteSwitch", &[origin.as_str()]))?;
        let root = dom::element("div", "card site", &[&enabled.row])?;
        root.set_attribute("role", "group")?;
        root.set_attribute("aria-label", origin.as_str())?;
        Ok(Self { root, origin: origin.clone(), enabled })
    }

    /// `summary` takes the place of the usual words for a site that is on.
    pub fn show(&self, overview: &Overview, summary: Option<String>) {
        let is_on = overview.policy.sites.contains_key(&self.origin);
        self.enabled.show(is_on);
        self.enabled.describe(&match summary {
            _ if overview.policy.awaiting_access.contains(&self.origin) => say("siteAwaitsAccess"),
            Some(summary) if is_on => summary,
            _ => say(if is_on { "siteOn" } else { "siteOff" }),
        });
    }
}

impl SiteSettings {
    pub fn new(origin: &Origin) -> Fallible<Self> {
        let root = dom::element("div", "settings", &[])?;
        let mut permissions = Vec::new();
        for permission in Permission::ALL {
            let switch = permission_switch(origin.clone(), permission)?;
            root.append_with_node_1(&switch.row)?;
            permissions.push((permission, switch));
        }
        let (site, sending) = (origin.clone(), SendingChoice::new(origin)?);
        let ask_first = Switch::new(&say("askFirst"), &say("askFirstLabel"), move |on| {
            worker::change(Change::SetAskFirst { origin: site.clone(), on })
        })?;
        let (allowed_until, end) =
            (dom::element("span", "", &[])?, dom::text("button", "small", &say("endAllowance"))?);
        let (site, allowance) = (origin.clone(), dom::element("p", "allowance", &[&allowed_until, &end])?);
        let _end_allowance =
            dom::on_click(&end, move || worker::tell(UiRequest::EndAllowance { origin: site.clone() }));
        root.append_with_node_3(&ask_first.row, &allowance, &sending.row)?;
        Ok(Self {
            root,
            origin: origin.clone(),
            permissions,
            ask_first,
            allowance,
            allowed_until,
            sending,
            _end_allowance,
        })
    }

    pub fn show(&self, overview: &Overview) -> Fallible {
        let site = overview.policy.sites.get(&self.origin);
        self.root.set_hidden(site.is_none());
        let Some(site) = site else { return Ok(()) };
        for (permission, switch) in &self.permissions {
            switch.show(site.permissions.has(*permission));
        }
        self.ask_first.show(site.ask_first);
        match overview.allowances.get(&self.origin) {
            Some(until) => dom::set_text(
                &self.allowed_until,
                &say_with(
                    "allowedUntil",
                    &[&TimeFormat::minutes()?.spell(&(*until).into()).unwrap_or_default()],
                ),
            ),
            None if dom::has_focus_within(&self.allowance) => self.ask_first.focus()?,
            None => {}
        }
        self.allowance.set_hidden(!overview.allowances.contains_key(&self.origin));
        self.sending.show(site)
    }
}

fn permission_switch(origin: Origin, permission: Permission) -> Fallible<Switch> {
    let description = say(match permission {
        Permission::ReadStore => "readStoreLabel",
        Permission::EmitEvents => "emitEventsLabel",
        Permission::WriteStore => "writeStoreLabel",
    });
    Switch::new(permission.name(), &description, move |granted| {
        worker::change(Change::SetPermission { origin: origin.clone(), permission, granted })
    })
}
