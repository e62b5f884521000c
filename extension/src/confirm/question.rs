//! Draws a question: the steps of a call, a write that is being held, or an agent's request for help.

use gloo_utils::document;
use serde_json::json;
use web_sys::HtmlElement;
use wu_core::Tool;
use wu_core::sending::ShownWrite;
use wu_core::shown_step::ShownStep;
use wu_core::wire::ui::Question;

use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, entry, wording};

pub fn show(question: &Question) -> Fallible {
    dom::set_text(&dom::by_id("site")?, question.origin.as_str());
    dom::set_text(&dom::by_id("caller")?, &entry::caller(&question.caller));
    for (button, is_offered) in
        [("allow-ten-minutes", question.can_remember), ("allow-always", question.write.is_some())]
    {
        dom::by_id(button)?.set_hidden(!is_offered);
    }
    let (title, part) = match (&question.request, &question.write) {
        (Some(message), _) => (say("askedTitle"), show_request(message)?),
        (_, Some(write)) => (say("sendTitle"), show_write(write)?),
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
        // A page's action has no words but its parameters.
        if let Some(params) =
            step.params["params"].as_object().filter(|_| step.action == Tool::PageCall.name())
        {
            let listed: Vec<_> = params
                .iter()
                .map(|(name, value)| (name.clone(), value.as_str().map_or(value.to_string(), String::from)))
                .collect();
            item.append_with_node_1(&*fields(&listed)?)?;
        }
        Ok(item)
    };
    dom::replace_children(&dom::by_id("action")?, &steps.iter().map(item).collect::<Fallible<Vec<_>>>()?);
    let calls: Vec<_> =
        steps.iter().map(|step| format!("{} {:#}", step.action, json!(step.params))).collect();
    dom::set_text(&dom::by_id("params")?, &entry::legible(&calls.join("\n")));
    dom::by_id("steps")
}

fn show_write(write: &ShownWrite) -> Fallible<HtmlElement> {
    dom::set_text(&dom::by_id("address")?, &entry::legible(&write.line));
    dom::set_text(&dom::by_id("allow")?, &say("send"));
    dom::set_text(&dom::by_id("deny")?, &say("dontSend"));
    dom::set_text(&dom::by_id("allow-always")?, &say_with("letThroughRule", &[&entry::legible(&write.rule)]));
    let remark = match (write.fields.is_empty(), write.more_fields, write.bytes) {
        (true, _, 0) => say("noFields"),
        (true, _, bytes) => say_with("bodyTooLong", &[&bytes.to_string()]),
        (false, 0, _) => String::new(),
        (false, more, _) => say_with("moreFields", &[&more.to_string()]),
    };
    let part = dom::by_id("write")?;
    part.append_with_node_2(&*fields(&write.fields)?, &*dom::text("p", "quiet", &remark)?)?;
    Ok(part)
}

/// Those with a value come first, since a form has many without.
fn fields(fields: &[(String, String)]) -> Fallible<HtmlElement> {
    let list = dom::element("dl", "fields", &[])?;
    let (empty, filled): (Vec<_>, Vec<_>) = fields.iter().partition(|(_, value)| value.is_empty());
    for (name, value) in filled.into_iter().chain(empty) {
        let value = if value.is_empty() {
            dom::text("dd", "quiet", &say("emptyValue"))
        } else {
            dom::text("dd", "", &entry::legible(value))
        };
        list.append_with_node_2(&*dom::text("dt", "", &entry::legible(name))?, &*value?)?;
    }
    Ok(list)
}
