//! A call as the user is asked about it: with its elements in the page's words, and its secrets masked.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::catalogue::{JobCall, PageToolCall, WorkerToolCall};
use crate::edit::Shows;
use crate::matching::{ListOption, Phrase, WantedOption};
use crate::named::NamedElement;
use crate::tools::element::ElementQuery;
use crate::tools::facts::Destination;
use crate::validate::ValidCall;
use crate::{Tool, ToolCall, mask, text};

/// A fill is shown as one of these for each field, with `value`, and then its submit.
pub const SET_FIELD: &str = "setField";
pub const SUBMIT_FORM: &str = "submitForm";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShownStep {
    pub action: String,
    pub params: Value,
    pub target: Option<NamedElement>,
    /// Where a drag ends.
    pub to: Option<NamedElement>,
    /// What its field holds now, and the text of the dialog or the row around its element.
    pub holds: Option<Shows>,
    pub around: Option<String>,
}

/// An element that has been looked up for a question.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identified {
    pub reference: String,
    pub named: NamedElement,
    pub is_secret: bool,
    pub holds: Option<Shows>,
    /// The labels of the ticked boxes or radio buttons, if it is a group of them, or the texts beside a picker's empty box.
    pub ticked: Vec<String>,
    pub around: Option<String>,
    /// The address of its page, from the path on.
    pub path: String,
    /// The button that submits its form where none is named.
    pub default_button: Option<NamedElement>,
    /// The value and the label of each option, if it is a native list.
    pub options: Vec<(String, String)>,
    /// Typing replaces all that it holds, as with a date.
    pub is_set_whole: bool,
    /// It submits a form that the browser would not send: the first field at fault, and why.
    pub invalid: Option<(String, String)>,
}

impl Identified {
    /// The label of the option that the tool will choose for `given`.
    fn label_for(&self, given: &str, prefers_label: bool) -> Option<String> {
        let phrase =
            |text: &str| Phrase { text: text::squeeze(text), lower_case: text::squeeze(text).to_lowercase() };
        let option = |(value, label): &(String, String)| ListOption {
            element: (),
            value: Some(value.clone()),
            label: phrase(label),
        };
        let (options, mut wanted) =
            (Vec::from_iter(self.options.iter().map(option)), WantedOption::new(given, phrase));
        wanted.prefers_label = prefers_label;
        Some(wanted.among(&options).ok()??.label.text.clone())
    }
}

/// The elements that a call names. An empty query stands for the one with the focus.
pub fn queries(call: &ToolCall) -> Vec<ElementQuery> {
    match (call, call.destination()) {
        (ToolCall::Job(JobCall::Fill(fill)), _) => {
            let form = fill.form().unwrap_or_default();
            form.fields
                .into_iter()
                .map(|each| each.field)
                .chain(form.submit.filter(ElementQuery::names_target))
                .collect()
        }
        (ToolCall::Page(PageToolCall::Drag(drag)), _) => {
            [drag.query()].into_iter().chain(drag.to.as_deref().map(ElementQuery::of_selector)).collect()
        }
        (_, Destination::Element { query, .. }) => vec![*query],
        (_, Destination::Focus) => vec![ElementQuery::default()],
        _ => Vec::new(),
    }
}

/// `found` answers each of the call's [`queries`], with None for an element that is not there yet.
pub fn of(valid: &ValidCall, found: &[Option<Identified>]) -> Vec<ShownStep> {
    let element = |place: usize| found.get(place).and_then(Option::as_ref);
    let named = |place| element(place).map(|found| found.named.clone());
    let step = |action: &str, params, place| ShownStep {
        action: action.into(),
        params,
        target: named(place),
        to: None,
        holds: element(place).and_then(|found| found.holds.clone()),
        around: element(place).and_then(|found| found.around.clone()),
    };
    let default_button = || found.iter().flatten().rev().find_map(|field| field.default_button.clone());
    let labels = |values: &[String], place, prefers_label| -> Vec<String> {
        let label = |given: &String| {
            element(place)
                .and_then(|list| list.label_for(given, prefers_label))
                .unwrap_or_else(|| given.clone())
        };
        values.iter().map(label).collect()
    };
    let mut params = valid.params.clone();
    match &valid.call {
        ToolCall::Job(JobCall::Fill(fill)) => {
            let form = fill.form().unwrap_or_default();
            let fields = form.fields.iter().enumerate().map(|(place, each)| {
                let (given, labels) = (each.value.as_slice(), labels(each.value.as_slice(), place, true));
                let mut params = json!({ "value": shown(&labels.join(", "), &each.field, element(place)) });
                // An earlier field may give this one other options.
                if place > 0 && labels != given {
                    params["byValue"] = shown(&given.join(", "), &each.field, element(place)).into();
                }
                step(SET_FIELD, with_query(&each.field, params), place)
            });
            let submit = form.submit.iter().map(|submit| {
                let own = step(SUBMIT_FORM, with_query(submit, json!({})), form.fields.len());
                if submit.names_target() { own } else { ShownStep { target: default_button(), ..own } }
            });
            return fields.chain(submit).collect();
        }
        ToolCall::Worker(WorkerToolCall::PageCall(_)) => mask::by_name(&mut params["params"]),
        ToolCall::Page(PageToolCall::Type(typing)) => {
            params["text"] = shown(&typing.text, &typing.query(), element(0)).into();
            if element(0).is_some_and(|field| field.is_set_whole) {
                params["clear"] = true.into();
            }
            if let Some(replaced) = &typing.replace {
                params["replace"] = shown(replaced, &typing.query(), element(0)).into();
            }
        }
        ToolCall::Page(PageToolCall::Press(press)) if press.key.chars().count() == 1 => {
            params["key"] = shown(&press.key, &press.query(), element(0)).into()
        }
        ToolCall::Page(PageToolCall::Select(_)) if element(0).is_some_and(|found| found.is_secret) => {
            params["value"] = mask::FILLED.into()
        }
        ToolCall::Page(PageToolCall::Select(select)) => {
            params["value"] = json!(labels(select.value.as_slice(), 0, false))
        }
        ToolCall::Page(_) | ToolCall::Worker(_) | ToolCall::Job(_) => {}
    }
    // Nothing says what a prompt will ask for.
    params.get_mut("promptText").into_iter().for_each(|answer| *answer = mask::FILLED.into());
    let tool = valid.call.tool();
    let submits = tool == Tool::Type && params["submit"] == true;
    let press = default_button().filter(|_| submits).map(|button| ShownStep {
        action: SUBMIT_FORM.into(),
        target: Some(button),
        ..ShownStep::default()
    });
    let own = ShownStep { to: named(1).filter(|_| tool == Tool::Drag), ..step(tool.name(), params, 0) };
    [own].into_iter().chain(press).collect()
}

fn with_query(query: &ElementQuery, mut params: Value) -> Value {
    for (name, given) in [
        ("selector", &query.selector),
        ("label", &query.label),
        ("text", &query.text),
        ("within", &query.within),
    ] {
        given.iter().for_each(|given| params[name] = given.as_str().into());
    }
    params
}

/// A field that is not there yet may turn out to be secret, unless its label says what it is.
fn shown(value: &str, query: &ElementQuery, field: Option<&Identified>) -> String {
    let may_be_secret = || query.label.as_ref().is_none_or(|label| mask::is_secret_field_name(label));
    let is_secret = field.map_or_else(may_be_secret, |field| field.is_secret) || mask::is_card_number(value);
    if is_secret { mask::FILLED } else { value }.into()
}
