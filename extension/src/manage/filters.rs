//! The controls that filter the log.

use wasm_bindgen::JsCast;
use web_sys::{HtmlOptionElement, HtmlSelectElement};
use wu_core::audit::Filter;
use wu_core::wire::ui::LogSummary;

use super::search::Search;
use crate::problem::Fallible;
use crate::{dom, entry, wording};

pub fn chosen() -> Fallible<Search> {
    let choice = |id| list(id).map(|list| Some(list.value()).filter(|value| !value.is_empty()));
    let outcome = choice("filter-outcome")?.and_then(|name| serde_json::from_value(name.into()).ok());
    let only_writes = dom::input("filter-writes")?.checked();
    let filter = Filter {
        only_writes,
        origin: choice("filter-origin")?,
        action: choice("filter-action")?,
        outcome,
        words: Vec::new(),
    };
    Ok(Search { filter, words: dom::input("log-search")?.value() })
}

/// Offers the sites and actions that occur in the log.
pub fn offer(summary: &LogSummary) -> Fallible {
    fill(&list("filter-origin")?, &summary.origins, entry::legible)?;
    fill(&list("filter-action")?, &summary.actions, wording::of_action)
}

fn list(id: &str) -> Fallible<HtmlSelectElement> {
    dom::by_id(id).map(JsCast::unchecked_into)
}

fn fill(list: &HtmlSelectElement, values: &[String], name: fn(&str) -> String) -> Fallible {
    let chosen = list.value();
    // The choice stays on offer even when the log no longer has it.
    let mut wanted: Vec<_> =
        values.iter().chain([&chosen]).filter(|value| !value.is_empty()).cloned().collect();
    wanted.sort();
    wanted.dedup();
    // The first option is "All". Rebuilding an unchanged list would disturb a user who has it open.
    let offered = (1..list.length()).filter_map(|index| list.item(index)?.get_attribute("value"));
    if offered.eq(wanted.iter().cloned()) {
        return Ok(());
    }
    list.set_length(1);
    for value in &wanted {
        let option = HtmlOptionElement::new_with_text_and_value(&name(value), value)?;
        list.append_with_node_1(&option)?;
    }
    list.set_value(&chosen);
    Ok(())
}
