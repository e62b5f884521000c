//! Grants offered in one click: after a refusal, or because a page asked.

use futures_util::FutureExt;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use web_sys::HtmlElement;
use wu_core::notices::{BlockedWrite, Refusal};
use wu_core::policy::Change;
use wu_core::wire::ui::{Overview, UiRequest};
use wu_core::{Origin, Permission, text};

use crate::i18n::{say, say_with};
use crate::problem::{self, Fallible};
use crate::{dom, entry, wording, worker};

/// A page or a caller chooses these names, and must not fill the notice with words of its own.
const NAME_CHARS: usize = 40;
const GUARD_MS: u32 = 1_000;

#[derive(Clone, PartialEq)]
pub struct Offer {
    pub origin: Origin,
    grant: Grant,
    title: String,
    story: String,
}

#[derive(Clone, PartialEq)]
enum Grant {
    Site,
    Permission(Permission),
    LetThrough(String),
}

impl Offer {
    /// Refusals, newest first, then pages' requests for something else.
    pub fn all(overview: &Overview) -> Vec<Self> {
        let mut offers: Vec<_> = overview.refusals.iter().map(Self::after_refusal).collect();
        for request in &overview.requests {
            let story = say_with(
                "requestText",
                &[request.origin.as_str(), &wording::permission_name(request.permission)],
            );
            let asked = Self {
                origin: request.origin.clone(),
                grant: Grant::Permission(request.permission),
                title: say("requestTitle"),
                story,
            };
            if !offers.iter().any(|offer| offer.is_same_grant(&asked)) {
                offers.push(asked);
            }
        }
        for BlockedWrite { origin, rule } in &overview.blocked {
            let story = say_with(
                "blockedText",
                &[&text::cut(&wording::of_rule(rule), 3 * NAME_CHARS), origin.as_str()],
            );
            offers.push(Self {
                origin: origin.clone(),
                grant: Grant::LetThrough(rule.clone()),
                title: say("blockedTitle"),
                story,
            });
        }
        offers
    }

    fn after_refusal(refusal: &Refusal) -> Self {
        let Refusal { origin, permission, action, caller } = refusal;
        let caller = entry::caller(&text::cut(caller, NAME_CHARS));
        let action = wording::of_action(&text::cut(action, NAME_CHARS));
        let story = match permission {
            Some(needed) => say_with(
                "refusalPermission",
                &[&caller, &action, origin.as_str(), &wording::permission_name(*needed)],
            ),
            None => say_with("refusalOff", &[&caller, &action, origin.as_str()]),
        };
        Self {
            origin: origin.clone(),
            grant: permission.map_or(Grant::Site, Grant::Permission),
            title: say("refusalTitle"),
            story,
        }
    }

    fn is_same_grant(&self, other: &Self) -> bool {
        self.origin == other.origin && self.grant == other.grant
    }

    fn grant(&self) -> impl Future<Output = Fallible> + use<> {
        let origin = self.origin.clone();
        match self.grant.clone() {
            Grant::Permission(permission) => {
                worker::change(Change::SetPermission { origin, permission, granted: true }).left_future()
            }
            Grant::LetThrough(rule) => {
                worker::change(Change::SetLetThrough { origin, rule, on: true }).left_future()
            }
            Grant::Site => worker::switch_on(origin).right_future(),
        }
    }
}

/// The `#offers` list.
pub struct Offers {
    list: HtmlElement,
    /// Takes the focus when the button that had it goes.
    successor: HtmlElement,
    shown: Vec<Offer>,
    listeners: Vec<EventListener>,
    /// It is None until the list has been drawn once.
    guard: Option<Timeout>,
}

impl Offers {
    pub fn new(successor: HtmlElement) -> Fallible<Self> {
        Ok(Self {
            list: dom::by_id("offers")?,
            successor,
            shown: Vec::new(),
            listeners: Vec::new(),
            guard: None,
        })
    }

    /// Offers that are still open keep their place, so that a newer one cannot slip under a click.
    pub fn show(&mut self, open: Vec<Offer>, at_most: usize) -> Fallible {
        let mut offers = self.shown.clone();
        offers.retain(|shown| open.iter().any(|offer| offer.is_same_grant(shown)));
        offers.extend(
            open.into_iter().filter(|offer| !self.shown.iter().any(|shown| offer.is_same_grant(shown))),
        );
        offers.truncate(at_most);
        let is_first = self.guard.is_none();
        self.guard.get_or_insert_with(|| Timeout::new(0, || ()));
        if offers == self.shown {
            return Ok(());
        }
        if dom::has_focus_within(&self.list) {
            self.successor.focus()?;
        }
        self.listeners.clear();
        let notices: Vec<_> = offers.iter().map(|offer| self.notice(offer)).collect::<Fallible<_>>()?;
        dom::replace_children(&self.list, &notices);
        self.shown = offers;
        // An offer that has just come may stand where the user was about to click something else.
        if !is_first {
            Self::disable(true)?;
            self.guard = Some(Timeout::new(GUARD_MS, || problem::report(Self::disable(false))));
        }
        Ok(())
    }

    fn disable(is_disabled: bool) -> Fallible {
        dom::all("#offers button")?
            .try_for_each(|button| button.toggle_attribute_with_force("disabled", is_disabled).map(drop))
    }

    fn notice(&mut self, offer: &Offer) -> Fallible<HtmlElement> {
        let story = dom::element("p", "", &[&dom::text("strong", "", &offer.title)?])?;
        story.append_with_str_2(" ", &offer.story)?;

        // Letting a write through is for a search that posts, so it is not the button to press by habit.
        let (class, label) = match offer.grant {
            Grant::Permission(permission) => {
                ("primary", say_with("grantPermission", &[&wording::permission_name(permission)]))
            }
            Grant::Site => ("primary", say("grantSite")),
            Grant::LetThrough(_) => ("", say("grantLetThrough")),
        };
        let granted = offer.clone();
        let grant = self.button(class, &label, move || granted.grant())?;
        let origin = offer.origin.clone();
        let dismiss = self.button("", &say("dismiss"), move || {
            worker::tell(UiRequest::Dismiss { origin: origin.clone() })
        })?;
        dom::element("div", "notice decision offer", &[&story, &grant, &dismiss])
    }

    fn button<Task>(
        &mut self,
        class: &str,
        label: &str,
        task: impl Fn() -> Task + 'static,
    ) -> Fallible<HtmlElement>
    where
        Task: Future<Output = Fallible> + 'static,
    {
        let button = dom::text("button", class, label)?;
        self.listeners.push(dom::on_click(&button, task));
        Ok(button)
    }
}
