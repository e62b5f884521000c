//! Decides whether an element gets a line, and what that line says.

use wasm_bindgen::prelude::*;
use web_sys::Element;
use webext::js;
use wu_core::outline::builder::Shape;
use wu_core::outline::line::Line;
use wu_core::outline::roles;
use wu_core::text;

use super::told::ToldText;
use crate::aria::describe::line;
use crate::aria::{hint, name, role, seen};
use crate::dom::facts::Facts;
use crate::dom::names::{Attr, Tag};
use crate::dom::node::{self, is};
use crate::dom::style::{self, Display, Keyword, Style};
use crate::dom::{layout, root, tree};
use crate::page::Page;

/// What an element's ancestors mean for it.
#[derive(Clone)]
pub struct Surroundings {
    pub told: Option<ToldText>,
    pub is_in_control: bool,
    /// The element holds only text, and its name is that text.
    pub is_all_told: bool,
    /// The text here is for screen readers alone.
    pub is_unseen: bool,
    /// The inherited cursor. Only an element that changes it is marked as usable by it.
    cursor: Keyword,
    is_inert: bool,
}

impl Surroundings {
    pub fn around(root: &Element) -> Self {
        let parent = tree::parent(root).filter(|parent| !passes_cursor_on(node::tag(parent)));
        let cursor = parent.map_or(Keyword::Auto, |parent| style::of(&parent).cursor());
        Self {
            told: None,
            is_in_control: false,
            is_all_told: false,
            is_unseen: false,
            cursor,
            is_inert: is(root, "[inert] *"),
        }
    }
}

/// A cursor set on a list, a table or the page is meant for its items.
fn passes_cursor_on(tag: Tag) -> bool {
    matches!(tag, Tag::Ul | Tag::Ol | Tag::Table | Tag::Tbody | Tag::Thead)
}

pub struct Look<'a> {
    pub style: &'a Style,
    pub display: Display,
    pub is_named_root: bool,
    pub urls: bool,
}

/// What a user could do with an element, whatever its role.
#[derive(Clone, Copy, Default, PartialEq)]
struct Uses {
    click: bool,
    drag: bool,
    scroll: bool,
}

/// Plans the element's line, if it has one, and updates `inside` from its surroundings to its children's.
#[inline(never)]
pub fn plan(page: &Page, facts: &Facts, look: &Look, inside: &mut Surroundings) -> Option<(Line, Shape)> {
    let role = role::of(facts);
    let is_control = role.is_some_and(roles::is_control);
    let uses = uses(facts, look, inside, is_control);
    inside.is_inert |= facts.has(Attr::Inert);
    let is_usable = is_control || uses != Uses::default() || is_operable(facts, role);
    let is_labelled = facts.has(Attr::AriaLabel) || facts.has(Attr::AriaLabelledby);
    let shape = match shape(facts, role, uses) {
        Some(shape) => shape,
        None if is_usable || is_labelled || look.is_named_root => Shape::Region,
        None => return None,
    };
    if role == Some("iframe") && !look.is_named_root && layout::bounds(&facts.element).height() == 0.0 {
        return None;
    }

    let name = match shape {
        _ if look.is_named_root && role != Some("row") => name::of(facts, role),
        Shape::Kept | Shape::Field => {
            let name = name::with_source(facts, role);
            inside.is_all_told = name.is_whole_content;
            name.text
        }
        Shape::Region => name::given(facts),
        _ if is_labelled || (is_usable && facts.has(Attr::Title) && !seen::has_text(&facts.element)) => {
            name::given(facts)
        }
        _ => String::new(),
    };
    let is_told = |told: &ToldText| inside.is_in_control && (name.is_empty() || told.covers(&name));
    let is_decoration = || shape == Shape::Kept && facts.is(Attr::AriaHidden, "true");
    let is_mere_text = name.is_empty()
        && ((shape == Shape::Region && !role.is_some_and(roles::is_structure)) || is_decoration());
    if !is_usable && !look.is_named_root && (is_mere_text || inside.told.as_ref().is_some_and(is_told)) {
        return None;
    }
    if shape == Shape::Cell && !is_usable && !look.is_named_root && name.is_empty() {
        return Some((Line::default(), shape));
    }

    let mut line = line(facts, role, name);
    let is_from_content = role.is_some_and(|role| roles::is_named_from_content(role) && role != "row");
    if is_usable || !line.name.is_empty() || role == Some("heading") {
        inside.told = ToldText::new(&line.name, is_from_content || uses.click)
            .or_else(|| ToldText::new(&line.value, false));
    }
    if is_control {
        inside.is_in_control = role.is_some_and(roles::is_named_control) && shape == Shape::Kept;
    }
    if is_usable {
        line.reference = Some(page.refs.of(&facts.element));
        let states = [(uses.drag, "draggable"), (uses.scroll, "scrollable"), (inside.is_inert, "inert")];
        line.states.extend(states.into_iter().filter(|(holds, _)| *holds).map(|(_, state)| state));
    }
    match (role, facts.tag) {
        (None, Tag::Canvas) => line.role = "canvas",
        (None, Tag::Embed | Tag::Object) => (line.role, line.states) = ("embed", vec!["cannot be read"]),
        (None, _) if uses.click => line.role = "clickable",
        (Some("link"), _) if look.urls => line.value = address(facts),
        (Some("listbox"), _) => line.value.clear(),
        (Some(role), _) if roles::is_landmark(role) => line.landmark = Some(page.refs.of(&facts.element)),
        _ => {}
    }
    let is_control = line.role == "clickable" || (is_control && line.role != "gridcell");
    if is_control
        && line.name.is_empty()
        && (shape == Shape::Field || line.role == "listbox" || !seen::has_text(&facts.element))
    {
        line.hint = hint::of(&facts.element, line.role);
    }
    let shape = match shape {
        Shape::Cell => Shape::Captioned,
        Shape::Clickable if look.is_named_root => Shape::Captioned,
        Shape::Region | Shape::Titled | Shape::Row | Shape::Item if look.is_named_root => Shape::Kept,
        shape => shape,
    };
    Some((line, shape))
}

/// Gives None for an element that has a line only if it has a label or a use.
fn shape(facts: &Facts, role: Option<&str>, uses: Uses) -> Option<Shape> {
    let Some(role) = role else {
        return match facts.tag {
            Tag::Canvas | Tag::Embed | Tag::Object => Some(Shape::Kept),
            _ if uses.click => Some(Shape::Clickable),
            _ => uses.drag.then_some(Shape::Captioned),
        };
    };
    Some(match role {
        // A summary often holds headings and links, whose text its name would repeat.
        "button" if facts.tag == Tag::Summary => Shape::Captioned,
        _ if roles::is_named_control(role) => Shape::Kept,
        _ if roles::is_cell(role) => Shape::Cell,
        "textbox" | "searchbox" | "combobox" | "spinbutton" => Shape::Field,
        "listbox" | "slider" | "scrollbar" | "progressbar" | "meter" | "iframe" | "video" | "audio" => {
            Shape::Kept
        }
        "heading" | "alert" | "tooltip" => Shape::Titled,
        "status" if facts.tag != Tag::Output => Shape::Titled,
        "row" => Shape::Row,
        "img" => Shape::Region,
        _ if roles::is_structure(role) || matches!(facts.tag, Tag::Fieldset | Tag::Optgroup) => Shape::Region,
        _ if uses.click || uses.drag => Shape::Captioned,
        "listitem" => Shape::Item,
        _ => return None,
    })
}

/// Whether the element can be acted on although its role is not a control's.
fn is_operable(facts: &Facts, role: Option<&str>) -> bool {
    matches!(facts.tag, Tag::Iframe | Tag::Frame | Tag::Canvas | Tag::Video | Tag::Audio)
        || facts.has(Attr::AriaSort)
        || (role == Some("row") && (facts.has(Attr::AriaSelected) || facts.has(Attr::AriaExpanded)))
}

fn uses(facts: &Facts, look: &Look, inside: &mut Surroundings, is_control: bool) -> Uses {
    if passes_cursor_on(facts.tag) && !look.is_named_root {
        return Uses { scroll: scrolls(facts, look), ..Uses::default() };
    }
    // Links are most of a page's controls, and their cursor says nothing new.
    let cursor = if facts.tag == Tag::A && is_control { Keyword::Pointer } else { look.style.cursor() };
    let own_cursor =
        (std::mem::replace(&mut inside.cursor, cursor) != cursor && !inside.is_in_control).then_some(cursor);
    if matches!(facts.tag, Tag::Body | Tag::Html) {
        return Uses {
            scroll: facts.tag == Tag::Body && scrolls_apart_from_page(facts, look),
            ..Uses::default()
        };
    }
    let scroll = !facts.hides_children() && scrolls(facts, look);
    let is_tab_stop = || facts.text(Attr::Tabindex).is_some_and(|index| !index.contains('-'));
    let has_handler =
        [Attr::Onclick, Attr::Onmousedown, Attr::Ondblclick].into_iter().any(|name| facts.has(name));
    Uses {
        click: !is_control
            && (has_handler
                || own_cursor == Some(Keyword::Pointer)
                || (!scroll && facts.tag != Tag::Pre && is_tab_stop())),
        drag: facts.is(Attr::Draggable, "true") || matches!(own_cursor, Some(Keyword::Grab | Keyword::Move)),
        scroll,
    }
}

fn scrolls(facts: &Facts, look: &Look) -> bool {
    // Where one axis can scroll, the other's computed value is never `visible`.
    if look.display.is_inline() || look.style.overflow_y() == Keyword::Visible {
        return false;
    }
    let element = &facts.element;
    let allows = |overflow| matches!(overflow, Keyword::Auto | Keyword::Scroll);
    (allows(look.style.overflow_y()) && element.scroll_height() > element.client_height() + 1)
        || (allows(look.style.overflow_x()) && element.scroll_width() > element.client_width() + 1)
}

/// The body's `overflow` is the viewport's, unless the root element has its own.
fn scrolls_apart_from_page(body: &Facts, look: &Look) -> bool {
    root::root_element().is_some_and(|page| style::of(&page).overflow_y() != Keyword::Visible)
        && scrolls(body, look)
}

fn address(link: &Facts) -> String {
    let resolved = js::get(link.element.unchecked_ref::<JsValue>(), "href").as_string();
    let address = resolved.or_else(|| link.get(Attr::Href)).unwrap_or_default();
    text::brief(&address)
}

pub fn hidden_control(page: &Page, control: &Facts) -> Line {
    let role = role::of(control);
    Line { reference: Some(page.refs.of(&control.element)), ..line(control, role, name::of(control, role)) }
}

/// The hint that an empty field shows, unless its name says the same.
pub fn placeholder(field: &Facts, line: &Line) -> Option<Line> {
    let hint = wu_core::outline::prose::collapse(field.text(Attr::Placeholder)?.trim());
    (line.value.is_empty() && field.hides_children() && !line.name.contains(&hint))
        .then(|| Line { role: "placeholder", ..Line::text(hint) })
}
