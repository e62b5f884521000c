//! Grants offered in one click: after a refusal, or because a page asked.

use futures_util::FutureExt;
use gloo_events::EventListener;
use web_sys::HtmlElement;
use wu_core::notices::Refusal;
use wu_core::policy::Change;
use wu_core::wire::ui::{Overview, UiRequest};
use wu_core::{Origin, Permission, text};

use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, entry, worker};

/// A page or a caller chooses these names, and must not fill the notice with words of its own.
const NAME_CHARS: usize = 40;

#[derive(Clone, PartialEq)]
pub struct Offer {
    pub origin: Origin,
    /// None when the site itself is off.
    permission: Option<Permission>,
    title: String,
    story: String,
}

impl Offer {
    /// Refusals, newest first, then pages' requests for something else.
    pub fn all(overview: &Overview) -> Vec<Self> {
        let mut offers: Vec<_> = overview.refusals.iter().map(Self::after_refusal).collect();
        for request in &overview.requests {
            let story = say_with("requestText", &[request.origin.as_str(), request.permission.name()]);
            let (origin, permission) = (request.origin.clone(), Some(request.permission));
            let asked = Self { origin, permission, title: say("requestTitle"), story };
            if !offers.iter().any(|offer| offer.is_same_grant(&asked)) {
                offers.push(asked);
            }
        }
        offers
    }

    fn after_refusal(refusal: &Refusal) -> Self {
        let Refusal { origin, permission, action, caller } = refusal;
        let caller = entry::caller(&text::cut(caller, NAME_CHARS));
        let action = entry::legible(&text::cut(action, NAME_CHARS));
        let story = match permission {
            Some(needed) => {
                say_with("refusalPermission", &[&caller, &action, origin.as_str(), needed.name()])
            }
            None => say_with("refusalOff", &[&caller, &action, origin.as_str()]),
        };
        Self { origin: origin.clone(), permission: *permission, title: say("refusalTitle"), story }
    }

    fn is_same_grant(&self, other: &Self) -> bool {
        self.origin == other.origin && self.permission == other.permission
    }

    fn grant(&self) -> impl Future<Output = Fallible> + use<> {
        let origin = self.origin.clone();
        match self.permission {
            Some(permission) => {
                worker::change(Change::SetPermission { origin, permission, granted: true }).left_future()
            }
            None => worker::switch_on(origin).right_future(),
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
}

impl Offers {
    pub fn new(successor: HtmlElement) -> Fallible<Self> {
        Ok(Self { list: dom::by_id("offers")?, successor, shown: Vec::new(), listeners: Vec::new() })
    }

    /// Offers that are still open keep their place, so that a newer one cannot slip under a click.
    pub fn show(&mut self, open: Vec<Offer>, at_most: usize) -> Fallible {
        let mut offers = self.shown.clone();
        offers.retain(|shown| open.iter().any(|offer| offer.is_same_grant(shown)));
        offers.extend(
            open.into_iter().filter(|offer| !self.shown.iter().any(|shown| offer.is_same_grant(shown))),
        );
        offers.truncate(at_most);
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
        Ok(())
    }

    fn notice(&mut self, offer: &Offer) -> Fallible<HtmlElement> {
        let story = dom::element("p", "", &[&dom::text("strong", "", &offer.title)?])?;
        story.append_with_str_2(" ", &offer.story)?;

        let label = match offer.permission {
            Some(permission) => say_with("grantPermission", &[permission.name()]),
            None => say("grantSite"),
        };
        let granted = offer.clone();
        let grant = self.button("primary", &label, move || granted.grant())?;
        let origin = offer.origin.clone();
        let dismiss = self.button("", &say("dismiss"), move || {
            worker::tell(UiRequest::Dismiss { origin: origin.clone() })
        })?;
        dom::element("div", "notice offer", &[&story, &grant, &dismiss])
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
