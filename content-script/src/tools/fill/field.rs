//! One field of a fill.

use web_sys::Element;
use wu_core::matching::{WantedOption, without_label_mark};
use wu_core::text::{cut, quote};
use wu_core::tools::click::Click;
use wu_core::tools::element::ElementQuery;
use wu_core::tools::fill::{FieldValue, SetField, ticked};
use wu_core::tools::select::{OneOrMany, Select};
use wu_core::tools::typing::Type;
use wu_core::typed_text::{self, Held, Spelling};
use wu_core::{Failure, Kind};

use crate::aria::describe::{caption, mention};
use crate::call::Call;
use crate::dom::control::{self, labelled_control};
use crate::dom::field::FieldKind;
use crate::dom::node::{self, attribute_text, is};
use crate::dom::secret::is_secret;
use crate::dom::text::{inner_text, phrase};
use crate::dom::tree;
use crate::find::{field_errors, locator, typing_target};
use crate::input::defaults::controls::radio_group;
use crate::input::native_select::Choice;
use crate::input::text_field::Field;
use crate::tools::{click, select, typing};

const TICKABLE: &str = "input[type=checkbox],input[type=radio],[role=checkbox],[role=radio],[role=switch]";
const CHOICE: &str = "select,[role=combobox]:not([list]),[role=listbox],[aria-haspopup=listbox]";

pub struct Set {
    pub element: Element,
    pub told: SetField,
    pub is_choice: bool,
    /// The labels of the options that were chosen in it.
    pub labels: Vec<String>,
    query: ElementQuery,
    given: String,
    /// What it showed once it was set.
    state: String,
}

pub async fn set(call: &Call, FieldValue { field: query, value }: &FieldValue) -> Result<Set, Failure> {
    let named = locator::when_ready(call, query, &|_| Ok(())).await?.0.element;
    let element = labelled_control(&named).or_else(|| text_area_of(&named)).unwrap_or(named);
    let name = query.label.clone().unwrap_or_else(|| field_errors::name_of(&element));
    let (selector, given) = (call.refs.of(&element), value.as_slice().join(", "));
    let members = if is(&element, TICKABLE) { Vec::new() } else { tree::inside(&element, TICKABLE) };
    let is_typed = FieldKind::of(&element).is_some()
        || (!is(&element, CHOICE) && members.is_empty() && tree::inside(&element, CHOICE).is_empty());
    let mut is_choice = is(&element, &format!("{TICKABLE},{CHOICE}")) || !is_typed;
    let setting = async {
        if is_choice {
            typing::secret_for(call, &element, &given)?;
        }
        match (ticked(&given), value) {
            (Some(state), _)
                if is(&element, TICKABLE)
                    && query.label.as_ref().is_none_or(|label| {
                        *label != attribute_text(&element, "name") || is(&element, "[type=checkbox]")
                    }) =>
            {
                tick(call, &element, state).await.map(|()| Vec::new())
            }
            _ if is(&element, "input[type=radio]") => choose_among(call, &radio_group(&element), value).await,
            _ if is(&element, TICKABLE) => {
                Err(Failure::invalid_params(format_args!("{} takes true or false", mention(call, &element))))
            }
            _ if !members.is_empty() && !is(&element, CHOICE) => choose_among(call, &members, value).await,
            _ if is_choice => {
                match (select::run(call, Select::of(selector.clone(), value.clone())).await, value) {
                    (Err(failure), OneOrMany::One(text))
                        if failure.is(Kind::OptionNotFound) && only_suggests(&element) =>
                    {
                        is_choice = false;
                        typing::run(call, Type::replacing(selector, text)).await.map(|_| Vec::new())
                    }
                    (picked, _) => picked.map(|picked| picked.text.as_slice().to_vec()),
                }
            }
            (_, OneOrMany::Many(_)) => {
                Err(Failure::invalid_params(format_args!("{} takes one value", mention(call, &element))))
            }
            (_, OneOrMany::One(text)) => {
                typing::run(call, Type::replacing(selector, text)).await.map(|_| Vec::new())
            }
        }
    };
    let labels = Box::pin(setting).await.map_err(|failure| Failure {
        field: Some(name.as_str().into()),
        ..failure.and(format_args!("That was the field {}.", quote(&cut(&name, 60))))
    })?;
    let element =
        if is_choice { element } else { typing_target::for_typing(call, &element).unwrap_or(element) };
    let told = SetField { name, is_secret: is_secret(&element), respelled: None };
    Ok(Set { state: state_of(&element), element, told, is_choice, labels, query: query.clone(), given })
}

/// Whether a form sends the field's own text, and has no hidden field for the chosen option's id.
fn only_suggests(field: &Element) -> bool {
    let has_companion = || {
        let name = attribute_text(field, "name").to_ascii_lowercase();
        let stem = name
            .trim_end_matches(']')
            .trim_end_matches("name")
            .trim_end_matches("label")
            .trim_end_matches(['_', '-', '[']);
        let is_alone_in = |outer: &Element| {
            !is(outer, "form")
                && node::select_in(outer, "input:not([type=hidden]),select,textarea").count() == 1
        };
        let wrapper = tree::ancestors(field).take_while(is_alone_in).last();
        node::root(field).select("input[type=hidden]").iter().any(|hidden| {
            let other = attribute_text(&hidden, "name").to_ascii_lowercase();
            wrapper.as_ref().is_some_and(|wrapper| tree::contains(wrapper, &hidden))
                || other.starts_with(stem)
        })
    };
    is(field, "input[name][role=combobox]:not([readonly],[type=hidden] + *,:has(+ [type=hidden]))")
        && !has_companion()
}

/// A group's name is that of its text, where all that it has besides is one box, as in "Notes" with "Private notes".
fn text_area_of(group: &Element) -> Option<Element> {
    let mut areas = tree::inside(group, "textarea");
    let boxes = tree::inside(group, TICKABLE);
    (areas.len() == 1 && boxes.len() == 1 && is(&boxes[0], "[type=checkbox]")).then(|| areas.remove(0))
}

async fn tick(call: &Call, element: &Element, state: bool) -> Result<(), Failure> {
    Box::pin(click::run(call, Click::on(call.refs.of(element), Some(state)))).await.map(drop)
}

/// In a group of radio buttons or checkboxes, just these end up checked. It gives their labels.
async fn choose_among(call: &Call, members: &[Element], value: &OneOrMany) -> Result<Vec<String>, Failure> {
    let option = |member: &Element| Choice {
        element: member.clone(),
        value: member.get_attribute("value"),
        // A group's own label is often tied to its first member.
        label: phrase(
            &control::labels(member)
                .into_iter()
                .skip(1)
                .last()
                .map_or_else(|| caption(member), |own| inner_text(&own)),
        ),
    };
    let options: Vec<_> = members.iter().map(option).collect();
    let find = |value: &String| {
        let mut wanted = WantedOption::new(value, phrase);
        wanted.prefers_label = true;
        let by_meaning = || {
            let state = ticked(without_label_mark(value))?;
            options.iter().find(|option| ticked(&option.label.text) == Some(state))
        };
        Ok(wanted
            .among(&options)?
            .or_else(by_meaning)
            .ok_or_else(|| wanted.not_found(&options))?
            .element
            .clone())
    };
    let chosen = value.as_slice().iter().map(find).collect::<Result<Vec<_>, Failure>>()?;
    for member in
        members.iter().filter(|member| chosen.contains(member) || !is(member, "[type=radio],[role=radio]"))
    {
        tick(call, member, chosen.contains(member)).await?;
    }
    Ok(options
        .into_iter()
        .filter(|option| chosen.contains(&option.element))
        .map(|option| option.label.text)
        .collect())
}

fn state_of(element: &Element) -> String {
    let ticks = |members: Vec<Element>| {
        members
            .iter()
            .map(|member| if is(member, ":checked,[aria-checked=true]") { '1' } else { '0' })
            .collect()
    };
    match Field::new(element.clone()) {
        _ if is(element, "input[type=radio]") => ticks(radio_group(element)),
        _ if is(element, TICKABLE) => ticks(vec![element.clone()]),
        _ if is(element, "select") => node::select_in(element, "option:checked")
            .iter()
            .map(|option| node::text_content(&option))
            .collect(),
        _ if is(element, CHOICE) && !only_suggests(element) => String::new(),
        Some(field) => field.value(),
        None => ticks(tree::inside(element, TICKABLE)),
    }
}

impl Set {
    /// A later field, or the page's own script, may have undone it.
    pub fn read_back(&mut self, call: &Call) -> Result<(), Failure> {
        if !self.element.is_connected() {
            let Ok(Some(found)) = locator::look(call, &self.query) else {
                call.mark_unverified();
                return Ok(());
            };
            self.element = found.element;
        }
        let now = state_of(&self.element);
        let is_respelled = || {
            let [given, now] = [&self.given, &now].map(|text| phrase(text).lower_case);
            !self.is_choice
                && !given.is_empty()
                && typed_text::compare("", &given, &now, Spelling::Masked) != Held::Wrong
        };
        if now != self.state && !is_respelled() {
            return Err(Failure::new(format!(
                "{} was set, and the page has changed it since",
                mention(call, &self.element)
            )));
        }
        let is_plain_input = !self.is_choice && !self.told.is_secret && is(&self.element, "input");
        self.told.respelled = (is_plain_input && now != self.given).then(|| cut(&now, 200).into());
        Ok(())
    }
}
