//! Sets date, time, colour and range inputs, which take their whole value at once.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use wu_core::Failure;
use wu_core::text::{cut, quote};

use super::send::value_picked;
use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::node::attribute_text;
use crate::page::Page;
use crate::waits;

/// Gives the value as the input would hold it. It is tried on a copy, so a bad one loses nothing.
pub fn standard_value(page: &Page, input: &Element, text: &str) -> Result<String, Failure> {
    let text = text.trim();
    let copy: HtmlInputElement =
        input.clone_node().map_err(|_| Failure::new("The input cannot be read"))?.unchecked_into();
    copy.set_value(text);
    let (kind, value) = (copy.type_(), copy.value());
    let is_held = match kind.as_str() {
        "range" => {
            wasm_bindgen::JsValue::from(text).unchecked_into_f64() == copy.value_as_number()
                && !text.is_empty()
        }
        "color" => {
            value != "#000000"
                || ["#000000", "#000", "black"].iter().any(|black| black.eq_ignore_ascii_case(text))
        }
        _ => value.is_empty() == text.is_empty(),
    };
    if is_held {
        return Ok(value);
    }
    let bound = |name, default: &str| {
        Some(attribute_text(input, name)).filter(|bound| !bound.is_empty()).unwrap_or_else(|| default.into())
    };
    let form = match kind.as_str() {
        "range" => format!(
            "a number from {} to {} in steps of {}",
            bound("min", "0"),
            bound("max", "100"),
            bound("step", "1")
        ),
        "color" => "a colour such as #3366ff".into(),
        "time" => "a time such as 17:45".into(),
        "month" => "a month such as 2031-02".into(),
        "week" => "a week such as 2031-W09".into(),
        "datetime-local" => "a date and time such as 2031-02-28T17:45".into(),
        _ => "a date such as 2031-02-28".into(),
    };
    Err(Failure::invalid_params(format_args!(
        "'text' must be {form} for {}, got {}",
        mention(page, input),
        quote(&cut(text, 60))
    )))
}

pub async fn set(call: &Call, input: &HtmlInputElement, value: &str) -> Result<(), Failure> {
    if input.value() != value {
        input.set_value(value);
        value_picked(call, input).await;
    }
    ensure_kept(call, input, value).await
}

pub async fn ensure_kept(call: &Call, input: &HtmlInputElement, value: &str) -> Result<(), Failure> {
    if call.eventually(waits::SET_VALUE_MS, &|| input.value() == value).await {
        return Ok(());
    }
    Err(Failure::new(format!(
        "{} dropped the value: the page put another in its place",
        mention(call, input)
    )))
}
