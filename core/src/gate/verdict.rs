//! Holds a call against the policy.

use super::request::ToolRequest;
use crate::catalogue::{ToolCall, WorkerToolCall};
use crate::page_action::PageAction;
use crate::policy::Policy;
use crate::tools::facts::Destination;
use crate::validate::{self, ValidCall};
use crate::{Failure, Origin, Permission, Permissions, address};

/// The sites that a call will touch, as the browser reports them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sites {
    /// Each must be on and grant what the call needs: the document's own, then its top page's.
    pub origins: Vec<Origin>,
    /// One of the two has no origin that could be on.
    pub is_opaque: bool,
    /// What the page has taken away with `wu.ai.init`.
    pub withheld: Permissions,
}

#[derive(Clone, Debug)]
pub struct Gate {
    request: ToolRequest,
    /// The page's own action, once the page has described it.
    action: Option<PageAction>,
    is_confirmed: bool,
    is_logged: bool,
}

/// What must happen next.
#[derive(Debug)]
pub enum Verdict {
    Deny(Denial),
    /// Ask the page for its action of this name, then call [`Gate::described`].
    Describe(String),
    /// Ask the user, and on a yes call [`Gate::confirmed`].
    Confirm(Confirmation),
    /// Put the entry on disk, then call [`Gate::logged`].
    Log,
    Run(Pass),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Denial {
    Paused,
    /// The site's name is for the user alone: the caller may not know which it is.
    SiteOff(Option<Origin>),
    /// With the site whose switch is off, or none if the page withheld it.
    Lacks(Permission, Option<Origin>),
    /// Its parameters are wrong, or something on its way failed.
    Failed(Failure),
}

impl From<Failure> for Denial {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Confirmation {
    pub origin: Origin,
    pub call: ValidCall,
    /// True for Ask first, where a yes can hold for ten minutes. A page's own `confirm` cannot.
    pub can_remember: bool,
}

/// Leave to run a call. Only the gate makes one, and no tool runs without.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pass {
    pub call: ToolCall,
    /// Those that hold where it runs.
    pub permissions: Permissions,
}

impl Sites {
    pub fn of(origin: Origin) -> Self {
        Self { origins: vec![origin], ..Self::default() }
    }

    pub fn are_on(&self, policy: &Policy) -> bool {
        !self.is_opaque && self.origins.iter().all(|origin| policy.sites.contains_key(origin))
    }

    /// The permissions that hold here, if they include `needs`.
    pub fn grant(&self, policy: &Policy, needs: &[Permission]) -> Result<Permissions, Denial> {
        if policy.paused {
            return Err(Denial::Paused);
        }
        if self.is_opaque {
            return Err(Denial::SiteOff(None));
        }
        if let Some(off) = self.origins.iter().find(|origin| !policy.sites.contains_key(origin)) {
            return Err(Denial::SiteOff(Some(off.clone())));
        }
        let lacking = |permission| {
            let has = |origin| policy.sites.get(origin).is_some_and(|site| site.permissions.has(permission));
            self.origins.iter().find(|origin| !has(origin))
        };
        let granted: Permissions =
            Permission::ALL.into_iter().filter(|&each| lacking(each).is_none()).collect();
        let holding = granted.without(self.withheld);
        holding
            .first_missing(needs)
            .map_or(Ok(holding), |missing| Err(Denial::Lacks(missing, lacking(missing).cloned())))
    }
}

impl Gate {
    pub fn new(request: ToolRequest) -> Self {
        Self { request, action: None, is_confirmed: false, is_logged: false }
    }

    pub fn request(&self) -> &ToolRequest {
        &self.request
    }

    /// `allowed` are the sites whose Ask first the user has answered in advance.
    pub fn verdict(&self, policy: &Policy, sites: &Sites, allowed: &[Origin]) -> Verdict {
        self.judge(policy, sites, allowed).unwrap_or_else(Verdict::Deny)
    }

    /// `action` is None if the page has none of that name.
    pub fn described(&mut self, action: Option<PageAction>) {
        let Ok(ValidCall { call: ToolCall::Worker(WorkerToolCall::PageCall(call)), .. }) =
            &mut self.request.call
        else {
            return;
        };
        let fitted = match &action {
            Some(action) => validate::page_params(&action.parameters, &call.params),
            None => Err(Failure::not_registered(&call.name)),
        };
        match fitted {
            Ok(params) => call.params = params,
            Err(failure) => self.request.call = Err(failure),
        }
        self.action = action;
    }

    pub fn confirmed(&mut self) {
        self.is_confirmed = true;
    }

    pub fn logged(&mut self) {
        self.is_logged = true;
    }

    /// What the user knows the call as: the tool's name, or that of the page's action.
    pub fn action_name(&self) -> &str {
        self.action.as_ref().map_or(self.request.tool.name(), |action| &action.name)
    }

    fn judge(&self, policy: &Policy, sites: &Sites, allowed: &[Origin]) -> Result<Verdict, Denial> {
        let declared = self.action.as_ref().map_or(&[][..], |action| &action.permissions);
        let needs = [self.request.needs(), declared].concat();
        let mut permissions = sites.grant(policy, &needs)?;
        let valid = self.request.call.as_ref().map_err(|failure| Denial::Failed(failure.clone()))?;
        match (valid.call.destination(), sites.origins.first()) {
            (Destination::Nowhere, _) => {}
            (_, None) => return Err(Denial::SiteOff(None)),
            (Destination::Route(route), Some(base)) => {
                let (_, origin) = address::resolve(route, base).map_err(Denial::Failed)?;
                Sites::of(origin).grant(policy, &[])?;
            }
            (Destination::PageAction(name), _) if self.action.is_none() => {
                return Ok(Verdict::Describe(name.into()));
            }
            // The double gate: the site must grant it, and the action must declare it.
            (Destination::PageAction(_), _) => {
                permissions.write_store &= declared.contains(&Permission::WriteStore)
            }
            _ => {}
        }
        Ok(match self.confirmation(policy, sites, allowed, &needs, valid) {
            Some(confirmation) => Verdict::Confirm(confirmation),
            None if !self.is_logged => Verdict::Log,
            None => Verdict::Run(Pass { call: valid.call.clone(), permissions }),
        })
    }

    fn confirmation(
        &self,
        policy: &Policy,
        sites: &Sites,
        allowed: &[Origin],
        needs: &[Permission],
        valid: &ValidCall,
    ) -> Option<Confirmation> {
        let page_insists = self.action.as_ref().is_some_and(|action| action.confirm);
        let changes_something = needs.iter().any(|&need| need != Permission::ReadStore);
        let asks =
            |origin: &&Origin| page_insists || (changes_something && asks_first(policy, origin, allowed));
        let origin = sites.origins.iter().find(asks).filter(|_| !self.is_confirmed)?;
        Some(Confirmation { origin: origin.clone(), call: valid.clone(), can_remember: !page_insists })
    }
}

/// Whether an action there waits for the user. `allowed` are the sites that they have said yes to for now.
pub fn asks_first(policy: &Policy, origin: &Origin, allowed: &[Origin]) -> bool {
    policy.sites.get(origin).is_some_and(|site| site.ask_first) && !allowed.contains(origin)
}
