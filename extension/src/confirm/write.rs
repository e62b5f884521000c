//! Draws the question before a write: what it changes, what else it carries, and the raw request.

use web_sys::HtmlElement;
use wu_core::edit::{FieldChange, Shows};
use wu_core::sending::{ShownWrite, Tie};
use wu_core::wire::ui::Question;

use crate::entry::legible;
use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, wording};

/// A longer text is folded, so that it does not push the other fields out of sight.
const FOLDED_CHARS: usize = 300;
/// The raw request has the rest.
const MOST_UNSHOWN: usize = 30;

pub fn show(write: &ShownWrite, question: &Question) -> Fallible<HtmlElement> {
    let for_all = match question.rows {
        _ if question.is_of_script => say("sendAllOfScript"),
        0 | 1 => String::new(),
        rows => say_with("sendAllLike", &[&rows.to_string()]),
    };
    let texts = [
        ("cause", wording::of_cause(write)),
        ("host", write.host.as_ref().map(|host| say_with("goesTo", &[host])).unwrap_or_default()),
        ("address", legible(&write.line)),
        ("allow", say("send")),
        ("deny", say("dontSend")),
        ("allow-always", say(if write.is_draft { "alwaysDrafts" } else { "alwaysLikeThis" })),
        ("allow-run", for_all),
        ("rule", say_with("ruleIs", &[&wording::of_rule(&write.rule)])),
        ("remark", remark(write)),
    ];
    for (id, text) in texts {
        let element = dom::by_id(id)?;
        dom::set_text(&element, &text);
        element.set_hidden(text.is_empty());
    }
    let unnamed = say("unnamedField");
    let label = |label| if String::is_empty(label) { &unnamed } else { label };
    let changes = write.changes.iter().map(|(change, tie)| Ok((label(&change.label), changed(change, tie)?)));
    let others = write.others.iter().map(|(label, shows)| Ok((label, value(shows, "")?)));
    let raw = |fields: &[(String, String)]| {
        list(fields.iter().take(MOST_UNSHOWN).map(|(name, text)| Ok((name, folded(text, "")?))))
    };
    for (id, list) in [
        ("changes", list(changes)?),
        ("others", list(others)?),
        ("fresh", raw(&write.fresh)?),
        ("unshown", raw(&write.unshown)?),
    ] {
        let section = dom::by_id(id)?;
        section.set_hidden(list.child_element_count() == 0);
        section.append_with_node_1(&list)?;
    }
    dom::by_id("raw")?.append_with_node_1(&*fields(&write.fields)?)?;
    dom::by_id("write")
}

fn remark(write: &ShownWrite) -> String {
    let cut = |fields: &[(String, String)]| fields.len().saturating_sub(MOST_UNSHOWN);
    let unlisted = write.more_fields + cut(&write.fresh) + cut(&write.unshown);
    match (write.fields.is_empty(), unlisted, write.bytes) {
        _ if write.is_binary => say("bodyIsBinary"),
        (true, _, 0) => say("noFields"),
        (true, _, _) => say("bodyTooLong"),
        (false, 0, _) => String::new(),
        (false, more, _) => say_with("moreFields", &[&more.to_string()]),
    }
}

fn changed(FieldChange { was, now, .. }: &FieldChange, tie: &Tie) -> Fallible<HtmlElement> {
    let line = dom::element(
        "span",
        "",
        &[&value(was, "was")?, &dom::text("span", "arrow", " → ")?, &value(now, "now")?],
    )?;
    let doubt = match tie {
        Tie::Carried => return Ok(line),
        Tie::Differs(sent) => say_with("sendsInstead", &[&legible(sent)]),
        Tie::Replaced(now) => say_with(
            "replacedByPage",
            &[&now.text().map_or_else(|| wording::of_state(now), |text| legible(text).to_string())],
        ),
        Tie::Unseen => say("notSeenInWrite"),
    };
    if *tie != Tie::Unseen {
        line.set_class_name("overruled");
    }
    line.append_with_node_1(&*folded(&doubt, "doubt")?)?;
    Ok(line)
}

fn value(shows: &Shows, class: &str) -> Fallible<HtmlElement> {
    match shows.text().filter(|_| !shows.is_empty()) {
        Some(text) => folded(text, class),
        None => dom::text("em", class, &wording::of_state(shows)),
    }
}

fn folded(text: &str, class: &str) -> Fallible<HtmlElement> {
    let whole = dom::text("span", class, &legible(text))?;
    if text.chars().nth(FOLDED_CHARS).is_none() {
        return Ok(whole);
    }
    let start = dom::text("span", class, &legible(&wu_core::text::cut(text, FOLDED_CHARS / 2)))?;
    let summary = dom::element("summary", "", &[&start, &dom::text("em", "", &say("readWhole"))?])?;
    dom::element("details", "long", &[&summary, &whole])
}

fn list<'a>(items: impl Iterator<Item = Fallible<(&'a String, HtmlElement)>>) -> Fallible<HtmlElement> {
    let list = dom::element("dl", "fields", &[])?;
    for item in items {
        let (label, value) = item?;
        list.append_with_node_2(
            &*dom::text("dt", "", &legible(label))?,
            &*dom::element("dd", "", &[&value])?,
        )?;
    }
    Ok(list)
}

/// Named values, as they are.
pub fn fields(fields: &[(String, String)]) -> Fallible<HtmlElement> {
    list(fields.iter().map(|(name, text)| Ok((name, value(&Shows::Text(text.clone()), "")?))))
}
