//! The list of sites, its search, and the form that adds one.

use std::collections::BTreeMap;

use wu_core::wire::ui::Overview;
use wu_core::{Origin, text};

use super::site_row::SiteRow;
use crate::i18n::say_with;
use crate::problem::{self, Fallible};
use crate::{dom, entry, worker};

/// In the order of their hosts.
pub struct SiteList(BTreeMap<(String, Origin), SiteRow>);

impl SiteList {
    pub fn new() -> Fallible<Self> {
        let address = dom::input("address")?;
        let submitted = dom::listen(&*dom::by_id("add-site")?, "submit", move |event| {
            event.prevent_default();
            problem::clear();
            let typed = address.value();
            let origin = Origin::typed(&typed)
                .ok_or_else(|| say_with("notASite", &[&entry::legible(&text::cut(&typed, 100))]))?;
            let (switched_on, address) = (worker::switch_on(origin), address.clone());
            problem::spawn(async move { switched_on.await.map(|()| address.set_value("")) });
            Ok(())
        });
        submitted.forget();
        worker::refresh_on(&*dom::by_id("site-search")?, "input");
        Ok(Self(BTreeMap::new()))
    }

    pub fn show(&mut self, overview: &Overview) -> Fallible {
        let (list, policy) = (dom::by_id("site-list")?, &overview.policy);
        for origin in policy.sites.keys().chain(policy.off.keys()) {
            let key = (origin.host(), origin.clone());
            if !self.0.contains_key(&key) {
                let row = SiteRow::new(origin)?;
                list.insert_before(
                    row.root(),
                    self.0.range(&key..).next().map(|(_, next)| next.root().as_ref()),
                )?;
                self.0.insert(key, row);
            }
        }
        let sought = dom::input("site-search")?.value();
        for ((_, origin), row) in &self.0 {
            row.root().set_hidden(!sought.split_whitespace().all(|word| origin.is_found_by(word)));
            row.show(overview)?;
        }
        dom::by_id("no-sites")?.set_hidden(!policy.sites.is_empty());
        dom::by_id("no-site-found")?
            .set_hidden(self.0.is_empty() || self.0.values().any(|row| !row.root().hidden()));
        Ok(())
    }
}
