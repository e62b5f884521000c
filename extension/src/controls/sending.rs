//! A site's Sending setting, with the writes that are let through.

use std::cell::RefCell;
use std::collections::BTreeSet;

use gloo_events::EventListener;
use web_sys::{HtmlElement, HtmlInputElement};
use wu_core::Origin;
use wu_core::policy::{Change, Sending, Site};

use crate::i18n::{say, say_with};
use crate::problem::{self, Fallible};
use crate::{dom, wording, worker};

pub struct SendingChoice {
    pub row: HtmlElement,
    origin: Origin,
    options: Vec<(Sending, HtmlInputElement, EventListener)>,
    description: HtmlElement,
    rules: HtmlElement,
    shown_rules: RefCell<(BTreeSet<String>, Vec<EventListener>)>,
}

impl SendingChoice {
    pub fn new(origin: &Origin) -> Fallible<Self> {
        let (group, description, rules) = (
            dom::element("div", "choice", &[])?,
            dom::element("span", "quiet", &[])?,
            dom::element("ul", "rules", &[])?,
        );
        description.set_id(&format!("sending-{origin}"));
        group.set_attribute("role", "radiogroup")?;
        group.set_attribute("aria-label", &say("sending"))?;
        group.set_attribute("aria-describedby", &description.id())?;
        let mut options = Vec::new();
        for sending in [Sending::Allow, Sending::Ask, Sending::Never] {
            let input = dom::new_input("radio")?;
            input.set_name(origin.as_str());
            group.append_with_node_1(&*dom::element(
                "label",
                "",
                &[&input, &dom::text("span", "", &wording::sending_name(sending))?],
            )?)?;
            let origin = origin.clone();
            let listener = dom::listen(&input, "change", move |_| {
                problem::clear();
                let changed = worker::change(Change::SetSending { origin: origin.clone(), sending });
                problem::spawn(async { changed.await.inspect_err(|_| worker::refresh()) });
                Ok(())
            });
            options.push((sending, input, listener));
        }
        let row = dom::element(
            "div",
            "setting sending",
            &[&dom::text("span", "name", &say("sending"))?, &group, &description, &rules],
        )?;
        Ok(Self { row, origin: origin.clone(), options, description, rules, shown_rules: RefCell::default() })
    }

    pub fn show(&self, site: &Site) -> Fallible {
        self.options.iter().for_each(|(sending, input, _)| input.set_checked(*sending == site.sending));
        dom::set_text(
            &self.description,
            &match site.sending {
                Sending::Allow => say("sendingAllowLabel"),
                Sending::Ask => format!("{} {}", say("sendingAskLabel"), say("sendingLimits")),
                Sending::Never => format!("{} {}", say("sendingNeverLabel"), say("sendingLimits")),
            },
        );
        self.rules.set_hidden(site.sending == Sending::Allow || site.let_through.is_empty());
        if self.shown_rules.borrow().0 == site.let_through {
            return Ok(());
        }
        if let Some((_, chosen, _)) =
            self.options.iter().find(|(_, input, _)| input.checked() && dom::has_focus_within(&self.rules))
        {
            chosen.focus()?;
        }
        let (items, listeners): (Vec<_>, _) = site
            .let_through
            .iter()
            .map(|rule| self.rule_item(rule))
            .collect::<Fallible<Vec<_>>>()?
            .into_iter()
            .unzip();
        dom::replace_children(&self.rules, &items);
        self.shown_rules.replace((site.let_through.clone(), listeners));
        Ok(())
    }

    fn rule_item(&self, rule: &str) -> Fallible<(HtmlElement, EventListener)> {
        let (shown, button) = (wording::of_rule(rule), dom::text("button", "small", &say("holdAgain"))?);
        button.set_attribute("aria-label", &say_with("holdRule", &[&shown]))?;
        let change = Change::SetLetThrough { origin: self.origin.clone(), rule: rule.into(), on: false };
        let listener = dom::on_click(&button, move || worker::change(change.clone()));
        Ok((
            dom::element("li", "", &[&dom::text("span", "", &say_with("letsThrough", &[&shown]))?, &button])?,
            listener,
        ))
    }
}
