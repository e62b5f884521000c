//! What the user allows, site by site, and the format in which it is stored.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Origin, Permission, Permissions};

/// Raise this, and migrate in [`Policy::from_stored`], when the stored shape changes. Version 1 lacks only what has a
/// default here. An older release must refuse version 2, since it would ignore `sending`.
pub const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub version: u32,
    pub paused: bool,
    /// The sites that are on.
    pub sites: BTreeMap<Origin, Site>,
    /// The settings of those that were, until the user has them forgotten.
    #[serde(default)]
    pub off: BTreeMap<Origin, Site>,
    /// Those of `off` that the browser took its access from. They come back on with it.
    #[serde(default, rename = "awaitingAccess")]
    pub awaiting_access: BTreeSet<Origin>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Site {
    pub permissions: Permissions,
    pub ask_first: bool,
    #[serde(default)]
    pub sending: Sending,
    /// The writes that `sending` does not hold, such as `POST /search`.
    #[serde(default)]
    pub let_through: BTreeSet<String>,
}

/// What becomes of a page's writes while an agent has its tab. From the most lenient to the strictest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sending {
    #[default]
    Allow,
    Ask,
    Never,
}

/// One thing that the user did to the policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "camelCase")]
pub enum Change {
    /// With no `permissions`, the site has those that it last had.
    SwitchOn {
        origin: Origin,
        #[serde(skip_serializing_if = "Option::is_none")]
        permissions: Option<Permissions>,
    },
    SwitchOff {
        origin: Origin,
    },
    LoseAccess {
        origin: Origin,
    },
    /// Drops the settings of a site that is off.
    Forget {
        origin: Origin,
    },
    /// Undoes that.
    Remember {
        origin: Origin,
        site: Site,
    },
    SetPermission {
        origin: Origin,
        permission: Permission,
        granted: bool,
    },
    SetAskFirst {
        origin: Origin,
        on: bool,
    },
    SetSending {
        origin: Origin,
        sending: Sending,
    },
    SetLetThrough {
        origin: Origin,
        rule: String,
        on: bool,
    },
    SetPaused {
        paused: bool,
    },
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            paused: false,
            sites: BTreeMap::new(),
            off: BTreeMap::new(),
            awaiting_access: BTreeSet::new(),
        }
    }
}

impl Default for Site {
    fn default() -> Self {
        Self {
            permissions: Permissions::INITIAL,
            ask_first: false,
            sending: Sending::Allow,
            let_through: BTreeSet::new(),
        }
    }
}

impl Policy {
    /// Reads a stored policy. One that cannot be read is an error, so that it is never overwritten.
    pub fn from_stored(stored: Value) -> Result<Self, String> {
        match stored["version"].as_u64() {
            _ if stored.is_null() => Ok(Self::default()),
            Some(version) if version > FORMAT_VERSION.into() => {
                Err(format!("its format, version {version}, is from a newer wu-browser"))
            }
            _ => serde_json::from_value(stored)
                .map(|policy| Self { version: FORMAT_VERSION, ..policy })
                .map_err(|error| error.to_string()),
        }
    }

    /// The site of a URL, if it is on.
    pub fn enabled_origin(&self, url: &str) -> Option<Origin> {
        Origin::of(url).filter(|origin| self.sites.contains_key(origin))
    }

    /// The strictest setting among a document's own site and its top page's.
    pub fn sending(&self, origins: &[Origin]) -> Sending {
        origins
            .iter()
            .filter_map(|origin| self.sites.get(origin))
            .map(|site| site.sending)
            .max()
            .unwrap_or_default()
    }

    /// The sites that are on, and whose writes are not simply allowed.
    pub fn holding_sites(&self) -> impl Iterator<Item = &Origin> {
        self.sites.iter().filter(|(_, site)| site.sending != Sending::Allow).map(|(origin, _)| origin)
    }

    /// The policy after `change`. A setting for a site that is off changes nothing.
    pub fn with(&self, change: &Change) -> Self {
        let mut next = self.clone();
        match change {
            Change::SwitchOn { origin, permissions } => {
                let site =
                    next.sites.entry(origin.clone()).or_insert(next.off.remove(origin).unwrap_or_default());
                site.permissions = permissions.unwrap_or(site.permissions);
                next.awaiting_access.remove(origin);
            }
            Change::SwitchOff { origin } => {
                next.off.extend(next.sites.remove_entry(origin));
                next.awaiting_access.remove(origin);
            }
            Change::LoseAccess { origin } => {
                next.awaiting_access.extend(next.sites.contains_key(origin).then(|| origin.clone()));
                next.off.extend(next.sites.remove_entry(origin));
            }
            Change::Forget { origin } => {
                next.off.remove(origin);
                next.awaiting_access.remove(origin);
            }
            Change::Remember { origin, site } => {
                next.off.extend((!self.sites.contains_key(origin)).then(|| (origin.clone(), site.clone())))
            }
            Change::SetPermission { origin, permission, granted } => {
                next.set(origin, |site| site.permissions.set(*permission, *granted))
            }
            Change::SetAskFirst { origin, on } => next.set(origin, |site| site.ask_first = *on),
            Change::SetSending { origin, sending } => next.set(origin, |site| site.sending = *sending),
            Change::SetLetThrough { origin, rule, on: true } => {
                next.set(origin, |site| _ = site.let_through.insert(rule.clone()))
            }
            Change::SetLetThrough { origin, rule, on: false } => {
                next.set(origin, |site| _ = site.let_through.remove(rule))
            }
            Change::SetPaused { paused } => next.paused = *paused,
        }
        next
    }

    fn set(&mut self, origin: &Origin, setting: impl FnOnce(&mut Site)) {
        self.sites.get_mut(origin).map(setting);
    }
}

impl Change {
    pub fn origin(&self) -> Option<&Origin> {
        match self {
            Self::SwitchOn { origin, .. }
            | Self::SwitchOff { origin }
            | Self::LoseAccess { origin }
            | Self::Forget { origin }
            | Self::Remember { origin, .. }
            | Self::SetPermission { origin, .. }
            | Self::SetAskFirst { origin, .. }
            | Self::SetSending { origin, .. }
            | Self::SetLetThrough { origin, .. } => Some(origin),
            Self::SetPaused { .. } => None,
        }
    }
}
