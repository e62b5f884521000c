//! One site in the manager's list. It keeps its place when it is switched off or forgotten.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use gloo_events::EventListener;
use web_sys::HtmlElement;
use wu_core::policy::{Change, Site};
use wu_core::wire::ui::Overview;
use wu_core::{Origin, Permission};

use crate::controls::{SiteSettings, SiteSwitch};
use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, wording, worker};

pub struct SiteRow {
    origin: Origin,
    switch: SiteSwitch,
    /// Built when it is first opened, so that hundreds of sites cost little.
    settings: OnceCell<SiteSettings>,
    /// Settings, Forget and Undo, of which one shows.
    buttons: [HtmlElement; 3],
    /// What Undo brings back.
    last_known: Rc<RefCell<Site>>,
    _listeners: [EventListener; 3],
}

impl SiteRow {
    pub fn new(origin: &Origin) -> Fallible<Self> {
        let (switch, last_known) = (SiteSwitch::new(origin)?, Rc::<RefCell<Site>>::default());
        let [open, forget, undo] = [say("settings"), say("forget"), say("undoForget")]
            .map(|label| dom::text("button", "small beside", &label));
        let (open, forget, undo) = (open?, forget?, undo?);
        open.set_attribute("aria-expanded", "false")?;
        switch.root.append_with_node_3(&open, &forget, &undo)?;
        let (opener, forgotten, remembered, site) =
            (open.clone(), origin.clone(), origin.clone(), last_known.clone());
        let _listeners = [
            dom::listen(&open, "click", move |_| {
                opener
                    .set_attribute("aria-expanded", &(!is_expanded(&opener)).to_string())
                    .map(|()| worker::refresh())
            }),
            dom::on_click(&forget, move || worker::change(Change::Forget { origin: forgotten.clone() })),
            dom::on_click(&undo, move || {
                worker::change(Change::Remember { origin: remembered.clone(), site: site.borrow().clone() })
            }),
        ];
        Ok(Self {
            origin: origin.clone(),
            switch,
            settings: OnceCell::new(),
            buttons: [open, forget, undo],
            last_known,
            _listeners,
        })
    }

    pub fn root(&self) -> &HtmlElement {
        &self.switch.root
    }

    pub fn show(&self, overview: &Overview) -> Fallible {
        let (on, off) = (overview.policy.sites.get(&self.origin), overview.policy.off.get(&self.origin));
        on.or(off).inspect(|site| self.last_known.borrow_mut().clone_from(site));
        self.switch.show(overview, on.map(summary));
        let (had_focus, due) = (
            self.buttons.iter().any(dom::has_focus_within),
            [on.is_some(), off.is_some(), on.or(off).is_none()],
        );
        for (button, is_due) in self.buttons.iter().zip(due) {
            button.set_hidden(!is_due);
        }
        self.buttons
            .iter()
            .filter(|button| had_focus && !button.hidden())
            .try_for_each(HtmlElement::focus)?;
        let is_open = is_expanded(&self.buttons[0]);
        if is_open && self.settings.get().is_none() {
            let settings = SiteSettings::new(&self.origin)?;
            self.root().append_with_node_1(&self.settings.get_or_init(|| settings).root)?;
        }
        let Some(settings) = self.settings.get() else { return Ok(()) };
        settings.show(overview)?;
        settings.root.set_hidden(!is_open || on.is_none());
        Ok(())
    }
}

fn is_expanded(button: &HtmlElement) -> bool {
    button.get_attribute("aria-expanded").as_deref() == Some("true")
}

fn summary(site: &Site) -> String {
    let permissions = site.permissions.iter().map(Permission::name).map(String::from);
    let sending = say_with("sendingIs", &[&wording::sending_name(site.sending)]);
    permissions
        .chain(site.ask_first.then(|| say("askFirst")))
        .chain([sending])
        .collect::<Vec<_>>()
        .join(" · ")
}
