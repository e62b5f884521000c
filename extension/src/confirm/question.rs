//! Draws a question: the steps of a call, a write that is being held, or an agent's request for help.

use gloo_utils::document;
use serde_json::json;
use web_sys::HtmlElement;
use wu_core::Tool;
use wu_core::shown_step::ShownStep;
use wu_core::wire::ui::Question;

use super::write;
use crate::i18n::say;
use crate::problem::Fallible;
use crate::{dom, entry, wording};

pub fn show(question: &Question) -> Fallible {
    dom::set_text(&dom::by_id("site")?, question.origin.as_str());
    dom::set_text(&dom::by_id("caller")?, &entry::caller(&question.caller));
    let page = question.page.as_deref().filter(|title| !title.is_empty());
    dom::set_text(&dom::by_id("page")?, &entry::legible(page.unwrap_or_default()));
    let offered = [
        ("page", page.is_some()),
        ("page-label", page.is_some()),
        ("show-tab", question.tab.is_some()),
        ("allow-ten-minutes", question.can_remember),
    ];
    for (id, is_offered) in offered {
        dom::by_id(id)?.set_hidden(!is_offered);
    }
    let (title, part) = match (&question.request, &question.write) {
        (Some(message), _) => (say("askedTitle"), show_request(message)?),
        (_, Some(write)) => {
            (say(if write.is_draft { "draftTitle" } else { "sendTitle" }), write::show(write, question)?)
        }
        (None, None) => (say("confirmTitle"), show_steps(&question.steps)?),
    };
    document().set_title(&title);
    dom::set_text(&dom::by_id("title")?, &title);
    part.set_hidden(false);
    Ok(())
}

fn show_request(message: &str) -> Fallible<HtmlElement> {
    for (id, text) in [("message", entry::legible(message)), ("allow", say("done")), ("deny", say("cancel"))]
    {
        dom::set_text(&dom::by_id(id)?, &text);
    }
    dom::by_id("request")
}

fn show_steps(steps: &[ShownStep]) -> Fallible<HtmlElement> {
    let item = |step: &ShownStep| {
        let item = dom::text("li", "", &wording::of_step(step))?;
        if let Some(around) = step
            .around
            .as_ref()
            .filter(|around| step.target.as_ref().is_none_or(|target| target.within.as_ref() != Some(around)))
        {
            item.append_with_node_1(&*dom::text("blockquote", "", &entry::legible(around))?)?;
        }
        // A page's action has no words but its parameters.
        if let Some(params) =
            step.params["params"].as_object().filter(|_| step.action == Tool::PageCall.name())
        {
            let listed: Vec<_> = params
                .iter()
                .map(|(name, value)| (name.clone(), value.as_str().map_or(value.to_string(), String::from)))
                .collect();
            item.append_with_node_1(&*write::fields(&listed)?)?;
        }
        Ok(item)
    };
    dom::replace_children(&dom::by_id("action")?, &steps.iter().map(item).collect::<Fallible<Vec<_>>>()?);
    let calls: Vec<_> =
        steps.iter().map(|step| format!("{} {:#}", step.action, json!(step.params))).collect();
    dom::set_text(&dom::by_id("params")?, &entry::legible(&calls.join("\n")));
    dom::by_id("steps")
}
