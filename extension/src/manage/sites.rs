//! The list of sites that are on, and the form that adds one.

use std::collections::BTreeMap;

use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use wu_core::policy::Policy;
use wu_core::{Origin, text};

use crate::controls::SiteCard;
use crate::i18n::say_with;
use crate::problem::{self, Fallible};
use crate::{dom, worker};

pub struct SiteList(BTreeMap<Origin, SiteCard>);

impl SiteList {
    pub fn new() -> Fallible<Self> {
        let address: HtmlInputElement = dom::by_id("address")?.unchecked_into();
        let submitted = dom::listen(&*dom::by_id("add-site")?, "submit", move |event| {
            event.prevent_default();
            problem::clear();
            let typed = address.value();
            let origin = site_of(&typed).ok_or_else(|| say_with("notASite", &[&text::cut(&typed, 100)]))?;
            let (switched_on, address) = (worker::switch_on(origin), address.clone());
            problem::spawn(async move { switched_on.await.map(|()| address.set_value("")) });
            Ok(())
        });
        submitted.forget();
        Ok(Self(BTreeMap::new()))
    }

    /// Cards that stay are left in place, so that the keyboard's focus stays too.
    pub fn show(&mut self, policy: &Policy) -> Fallible {
        let (list, title) = (dom::by_id("sites")?, dom::by_id("sites-title")?);
        let (kept, gone) = std::mem::take(&mut self.0)
            .into_iter()
            .partition(|(origin, _)| policy.sites.contains_key(origin));
        self.0 = kept;
        for card in BTreeMap::into_values(gone) {
            if dom::has_focus_within(&card.root) {
                title.focus()?;
            }
            card.root.remove();
        }
        for (origin, site) in &policy.sites {
            if !self.0.contains_key(origin) {
                let card = SiteCard::new(origin)?;
                let next = self.0.range(origin..).next().map(|(_, next)| next.root.as_ref());
                list.insert_before(&card.root, next)?;
                self.0.insert(origin.clone(), card);
            }
            self.0.get(origin).inspect(|card| card.show(Some(site)));
        }
        dom::by_id("no-sites")?.set_hidden(!self.0.is_empty());
        Ok(())
    }
}

/// Reads an address as people type it. Without a scheme it is https, except on this machine.
fn site_of(typed: &str) -> Option<Origin> {
    let typed = typed.trim();
    if typed.contains("://") {
        return Origin::of(typed);
    }
    let plain = Origin::of(&format!("http://{typed}"))?;
    let host = plain.match_pattern(false);
    let is_local =
        ["//localhost/*", ".localhost/*", "//127.0.0.1/*", "//[::1]/*"].iter().any(|end| host.ends_with(end));
    if is_local { Some(plain) } else { Origin::of(&format!("https://{typed}")) }
}
