//! Reads what a field takes, for a recording.

use web_sys::Element;
use webext::js;
use wu_core::recipe::takes::{Takes, ValueKind};
use wu_core::text::squeeze;

use crate::dom::node::{self, attribute_text, is};

const MOST_CHOICES: u32 = 30;
const KINDS: [(&str, ValueKind); 7] = [
    ("input[type=number]", ValueKind::Number),
    ("input[type=date]", ValueKind::Date),
    ("input[type=time]", ValueKind::Time),
    ("input[type=datetime-local]", ValueKind::DateTime),
    ("input[type=checkbox]", ValueKind::Box),
    ("input[type=file]", ValueKind::File),
    (
        "select,input[type=radio],fieldset,[role=group],[role=radiogroup],\
         :is([role=listbox],[role=combobox],[aria-haspopup=listbox]):not(input,textarea,[contenteditable],:has(input:not([type=hidden])))",
        ValueKind::List,
    ),
];

pub fn of(field: &Element) -> Takes {
    let kind = KINDS.into_iter().find(|(css, _)| is(field, css)).map(|(_, kind)| kind).unwrap_or_default();
    let options = Some(node::select_in(field, "option"))
        .filter(|options| is(field, "select") && options.count() <= MOST_CHOICES);
    let label = |option: Element| squeeze(&js::get(&option, "label").as_string().unwrap_or_default());
    Takes {
        kind,
        required: is(field, "[required]"),
        many: is(
            field,
            ":is(select,[type=file])[multiple],[aria-multiselectable=true],:is(fieldset,[role=group]):has([type=checkbox] ~ * [type=checkbox],* ~ * [type=checkbox])",
        ),
        one_line: kind == ValueKind::Text && is(field, "input"),
        max_length: attribute_text(field, "maxlength").parse().ok().filter(|_| kind == ValueKind::Text),
        choices: options
            .into_iter()
            .flat_map(|options| options.iter())
            .map(label)
            .filter(|label| !label.is_empty())
            .collect(),
    }
}
