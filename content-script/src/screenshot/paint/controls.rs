//! Paints form controls with the values that they hold now. A secret one shows only that it is filled.

use js_sys::JsString;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlOptionElement, HtmlSelectElement};
use webext::js;
use wu_core::mask::FILLED;

use super::boxes;
use super::boxes::BoxCopy;
use super::painter::Painter;
use crate::dom::secret::is_secret;
use crate::screenshot::geometry::px;
use crate::screenshot::style::{Computed, Values};

/// The backgrounds that Chromium and Firefox give to unstyled controls, light and dark.
const NATIVE_BACKGROUNDS: [&str; 9] = [
    "rgb(255, 255, 255)",
    "rgb(239, 239, 239)",
    "rgba(239, 239, 239, 0.3)",
    "rgb(59, 59, 59)",
    "rgba(59, 59, 59, 0.3)",
    "rgb(107, 107, 107)",
    "rgba(19, 1, 1, 0.3)",
    "rgb(233, 233, 237)",
    "rgb(43, 42, 51)",
];
const NATIVE_THIN_BORDERS: [&str; 3] =
    ["rgb(118, 118, 118)", "rgba(118, 118, 118, 0.3)", "rgb(133, 133, 133)"];

const NATIVE: &str = "appearance:auto;background:revert;border:revert;border-radius:revert;";

/// The browser stops drawing a control its own way once a style sheet sets its border or
/// background, even to the same values. Computed styles do not say whether one did.
pub fn keep_native_look(copy: &mut BoxCopy) {
    let style = &copy.child.style;
    if style.get("appearance") == "none" {
        return;
    }
    let has_native_border = matches!(style.get("border-style").as_str(), "inset" | "outset")
        || NATIVE_THIN_BORDERS.contains(&style.get("border-color").as_str());
    let is_native = has_native_border
        && style.get("border-radius") == "0px"
        && style.get("background-image") == "none"
        && NATIVE_BACKGROUNDS.contains(&style.get("background-color").as_str());
    copy.css += if is_native { NATIVE } else { "appearance:auto;" };
}

fn value_of(copy: &mut BoxCopy) -> (JsString, bool) {
    let value: JsString = js::get(&copy.child.element, "value").into();
    if value.length() == 0 || !is_secret(&copy.child.element) {
        return (value, false);
    }
    copy.css += "-webkit-text-security:none;text-transform:none;";
    (FILLED.into(), true)
}

impl Painter {
    pub(super) fn input(&mut self, mut copy: BoxCopy) {
        let input: HtmlInputElement = copy.child.element.clone().unchecked_into();
        let mut kind = input.type_();
        let is_drawn_by_page = copy.child.style.get("appearance") == "none";
        match kind.as_str() {
            "checkbox" | "radio" if is_drawn_by_page => return self.container(copy, "input"),
            "image" => return self.image_button(copy),
            "file" if input.files().is_some_and(|files| files.length() > 0) => {
                let first = input.files().and_then(|files| files.item(0)).map(|file| file.name());
                return self.container_of(copy, "input", first.map(Into::into));
            }
            "checkbox" | "radio" | "range" | "color" if !is_drawn_by_page => copy.css += NATIVE,
            "range" => copy.css += "appearance:auto;",
            _ => keep_native_look(&mut copy),
        }
        let (value, is_masked) = value_of(&mut copy);
        if is_masked {
            kind = "text".into();
        } else if input.scroll_left() > 0 {
            copy.css += &format!("text-indent:{};", px(-f64::from(input.scroll_left())));
        }
        self.open_field("input", &mut copy);
        self.copy_attributes(&copy, &["min", "max", "step", "multiple"]);
        self.drawing.markup.attribute("type", &kind.into());
        // A button with no value has the browser's own label.
        if value.length() > 0 || input.has_attribute("value") {
            self.drawing.markup.attribute("value", &value);
        }
        self.raw(if input.checked() { " checked=\"\"/>" } else { "/>" });
    }

    pub(super) fn textarea(&mut self, mut copy: BoxCopy) {
        let (value, is_masked) = value_of(&mut copy);
        if !is_masked && copy.child.element.scroll_top() > 0 {
            return self.container_of(copy, "textarea", Some(value));
        }
        keep_native_look(&mut copy);
        copy.css += &format!("overflow:auto;resize:{};", copy.child.style.get("resize"));
        self.open_field("textarea", &mut copy);
        self.raw(">");
        self.drawing.markup.text(&value);
        self.raw("</textarea>");
    }

    pub(super) fn select(&mut self, mut copy: BoxCopy) {
        let select: HtmlSelectElement = copy.child.element.clone().unchecked_into();
        let (_, is_masked) = value_of(&mut copy);
        let is_list = select.multiple() || select.size() > 1;
        keep_native_look(&mut copy);
        self.open_field("select", &mut copy);
        self.copy_attributes(&copy, &["multiple", "size"]);
        self.raw(">");
        if is_masked {
            self.option(&FILLED.into(), true);
        } else {
            let options = if is_list { select.options().into() } else { select.selected_options() };
            let options: web_sys::HtmlCollection = options;
            let shown = (0..options.length()).filter_map(|index| options.item(index));
            for option in shown.filter(|option| !is_list || is_not_scrolled_past(option, &select)) {
                self.option(
                    &js::get(&option, "label").into(),
                    option.unchecked_ref::<HtmlOptionElement>().selected(),
                );
            }
        }
        self.raw("</select>");
    }

    pub(super) fn gauge(&mut self, mut copy: BoxCopy, name: &str) {
        copy.css += NATIVE;
        self.open(name, &copy);
        self.copy_attributes(&copy, &["value", "min", "max", "low", "high", "optimum"]);
        self.raw("/>");
    }

    fn option(&self, label: &JsString, is_selected: bool) {
        self.raw(if is_selected { "<option selected=\"\">" } else { "<option>" });
        self.drawing.markup.text(label);
        self.raw("</option>");
    }

    fn open_field(&self, tag: &str, copy: &mut BoxCopy) {
        let element = &copy.child.element;
        if element.has_attribute("placeholder") {
            let placeholder = Computed::of_pseudo(element, "::placeholder");
            let own = copy.as_parent.inherited.as_ref();
            copy.classes +=
                &self.drawing.sheet.inherited(&Values::inherited(&placeholder), own, "::placeholder");
        }
        if tag == "select" {
            copy.css += &boxes::clipping(&copy.child.style);
        }
        self.open(tag, copy);
        self.copy_attributes(copy, &["placeholder"]);
        if copy.child.element.matches(":disabled").unwrap_or_default() {
            self.raw(" disabled=\"\"");
        }
    }
}

fn is_not_scrolled_past(option: &Element, list: &Element) -> bool {
    option.get_bounding_client_rect().bottom() > list.get_bounding_client_rect().top() + 4.0
}
