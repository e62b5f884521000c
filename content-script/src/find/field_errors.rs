//! Finds the errors that a page shows, and the field that each is about. Pages mark them by ARIA, by a word
//! in a class or an id, or only by their colour.

use web_sys::Element;
use webext::js;
use wu_core::text::{cut, squeeze};

use crate::aria::{hint, name};
use crate::dom::control::{self, labelled_control, tag_and_id};
use crate::dom::node::{self, Scope, attribute_text, is};
use crate::dom::secret::is_secret;
use crate::dom::text::inner_text;
use crate::dom::tree::{self, closest};
use crate::dom::{layout, style};

pub const FIELD: &str = "input:not([type=hidden],[type=submit],[type=button],[type=reset],[type=image]),select,textarea,\
    [contenteditable=true],[role=textbox],[role=combobox],[role=checkbox],[role=radiogroup],[role=slider]";
const INVALID: &str = "[aria-invalid=true]";
const MAY_BE_ERROR: &str = "[class*=error i],[class*=invalid i],[id*=error i],[data-testid*=error i],[data-type=error],\
    [role=alert],#alert,[class*=danger],[class*=-red],[class*=negative],[class*=destructive]";
/// Text in these is data or a caption, even if its class says "error".
const NO_MESSAGE: &str = "pre,code,button,option,nav,legend,[contenteditable=true],[role=option],[role=tab]";
const ABOUT_ALL: &str = "[class*=alert],[class*=nonfield],[class*=summary],[class*=note],[class*=banner]";
const MOST_CANDIDATES: usize = 300;
const LONGEST_MESSAGE: usize = 400;

#[derive(Clone, PartialEq)]
pub struct ShownError {
    pub field: Option<Element>,
    /// The element that shows the message, or the field itself if it is only marked as invalid.
    pub source: Element,
    pub message: String,
}

/// Lists the errors in the order in which the page has their messages.
pub fn in_scope(scope: &Scope) -> Vec<ShownError> {
    let invalid: Vec<_> = scope.select(INVALID).first(MOST_CANDIDATES).filter(is_in_use).collect();
    let mut sources: Vec<_> = scope.select(MAY_BE_ERROR).first(MOST_CANDIDATES).filter(is_message).collect();
    let outer = |source: &Element, all: &[Element]| {
        all.iter().any(|inner| inner != source && node::contains(source, inner))
    };
    sources = sources.iter().filter(|source| !outer(source, &sources)).cloned().collect();
    let shown = |source: Element| {
        let named = invalid
            .iter()
            .find(|field| described_by(field).iter().any(|holder| node::contains(holder, &source)));
        ShownError {
            field: named.cloned().or_else(|| field_around(&source)),
            message: text_of(&source),
            source,
        }
    };
    let mut errors: Vec<_> = sources.into_iter().map(shown).collect();
    for place in 0..errors.len() {
        let beside = errors[place]
            .field
            .is_none()
            .then(|| field_beside(&errors[place].source, !invalid.is_empty()))
            .flatten();
        if let Some(field) =
            beside.filter(|field| errors.iter().all(|error| error.field.as_ref() != Some(field)))
        {
            errors[place].field = Some(field);
        }
    }
    for field in invalid {
        let is_told = |told: &Element| {
            tree::contains(told, &field) || tree::contains(&field, told) || name_of(told) == name_of(&field)
        };
        if !errors.iter().filter_map(|error| error.field.as_ref()).any(is_told) {
            let described = described_by(&field)
                .iter()
                .filter(|holder| layout::is_rendered(holder))
                .map(text_of)
                .rfind(|text| !text.is_empty());
            let message = described.unwrap_or_else(|| browser_message(&field));
            errors.push(ShownError { field: Some(field.clone()), source: field, message });
        }
    }
    errors
}

/// Gives the browser's validation message, except for a secret field, whose value it may quote.
pub fn browser_message(field: &Element) -> String {
    let message = js::get(field, "validationMessage")
        .as_string()
        .filter(|message| !message.is_empty() && !is_secret(field));
    message.unwrap_or_else(|| "invalid".into())
}

/// Names the field as a user would.
pub fn name_of(field: &Element) -> String {
    let group = closest(field, "fieldset,[role=radiogroup]").filter(|_| is(field, "[type=radio]"));
    let names = group
        .iter()
        .chain([field])
        .map(name::of_element)
        .chain(hint::of(field, "textbox"))
        .chain([attribute_text(field, "name")]);
    let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_else(|| tag_and_id(field));
    cut(name.trim_matches([':', '*', ' ', '\u{a0}']), 100).into()
}

fn is_in_use(field: &Element) -> bool {
    layout::is_rendered(field) || field.parent_element().is_some_and(|parent| layout::is_visible(&parent))
}

fn described_by(field: &Element) -> Vec<Element> {
    let ids = format!(
        "{} {}",
        attribute_text(field, "aria-describedby"),
        attribute_text(field, "aria-errormessage")
    );
    ids.split_ascii_whitespace().filter_map(|id| node::root(field).by_id(id)).collect()
}

fn text_of(source: &Element) -> String {
    squeeze(&inner_text(source))
}

/// Whether the page says that it is an error, by more than its colour.
pub fn is_marked(ShownError { source, .. }: &ShownError) -> bool {
    let is_alert = closest(source, "[role=alert],[class*=alert]").is_some();
    is_alert || (is_named_as_error(source) && !is(source, "h2,h3,h4,h5,h6"))
}

fn is_named_as_error(element: &Element) -> bool {
    // A class such as `invalid:border-red` is only for when it is.
    let says_error = |word: &str| !word.contains(':') && (word.contains("error") || word.contains("invalid"));
    let names = ["class", "id", "data-testid", "data-type"]
        .map(|name| attribute_text(element, name).to_ascii_lowercase());
    let words = || names.iter().flat_map(|names| names.split_ascii_whitespace());
    // Some applications call every notice an error, and tell the good ones by a second class.
    words().any(says_error) && !words().any(|word| word.contains("success") && !word.contains(':'))
}

fn is_message(element: &Element) -> bool {
    let is_caption = || {
        is(element, "a,h1")
            || labelled_control(element).is_some_and(|field| control::labels(&field).first() == Some(element))
    };
    let has_words = || {
        Some(text_of(element)).is_some_and(|text| {
            text.len() <= LONGEST_MESSAGE
                && text.contains(|letter: char| letter.is_ascii_alphabetic() || letter > '\u{ff}')
        })
    };
    node::has_at_most(element, 40)
        && layout::is_visible(element)
        && !layout::is_for_screen_readers(element)
        && !is(element, FIELD)
        && node::select_in(element, FIELD).count() == 0
        && closest(element, NO_MESSAGE).is_none()
        && !is_caption()
        && (is_named_as_error(element) || is_red(element))
        && has_words()
}

fn is_red(element: &Element) -> bool {
    let is_red = |colour: String| {
        let parts =
            colour.split(['(', ',', ')', ' ', '/']).map(js_sys::parse_float).filter(|part| part.is_finite());
        match (colour.get(..3), parts.collect::<Vec<_>>().as_slice()) {
            (_, [_, _, _, alpha]) if *alpha < 0.05 => false,
            (Some("rgb"), [red, green, blue, ..]) => {
                red - green.max(*blue) > 40.0 && green - blue < 0.4 * (red - blue)
            }
            (Some("okl"), [_, chroma, hue, ..]) => *chroma > 0.1 && (5.0..35.0).contains(hue),
            _ => false,
        }
    };
    ["color", "background-color"].into_iter().any(|name| is_red(style::property(element, name)))
}

/// The one field, or the one group of fields under one label, that an element holds.
fn only_field(holder: &Element) -> Option<Element> {
    if is(holder, FIELD) {
        return Some(holder.clone());
    }
    let fields: Vec<_> = node::select_in(holder, FIELD).first(50).collect();
    let is_one = fields.len() == 1
        || node::select_in(holder, "label").count() == 1
        || fields.iter().all(|field| is(field, "[type=radio]"));
    fields.iter().find(|field| is(field, INVALID)).or(fields.first()).filter(|_| is_one).cloned()
}

fn field_around(message: &Element) -> Option<Element> {
    let mut wrappers = tree::ancestors(message)
        .take(4)
        .take_while(|outer| !is(outer, "form,main,dialog,body,[role=dialog]"));
    let field = only_field(&wrappers.find(|outer| node::select_in(outer, FIELD).count() > 0)?)?;
    // The tick box of a row is not what an error in that row is about.
    Some(field).filter(|field| {
        is(field, INVALID) || !(is(field, "tr [type=checkbox],[type=search]") || is(message, ABOUT_ALL))
    })
}

/// Finds the field next to a message, in a form that lists labels, fields and errors as siblings.
fn field_beside(message: &Element, marks_invalid: bool) -> Option<Element> {
    if is(message, "td,th") {
        return None;
    }
    let before = message.previous_element_sibling();
    let is_right_after = before.as_ref().is_some_and(|before| is(before, &format!("{FIELD},label")));
    let after = message.next_element_sibling().filter(|after| !is(after, "form,fieldset"));
    let sides = if is_right_after { [before, after] } else { [after, before] };
    let mut fields =
        sides.into_iter().flatten().filter_map(|side| labelled_control(&side).or_else(|| only_field(&side)));
    fields.find(|field| if marks_invalid { is(field, INVALID) } else { !is(message, ABOUT_ALL) })
}
