//! Finds an element's role: the one that ARIA gives it, else the one from HTML-AAM.

use web_sys::Element;
use wu_core::outline::roles;

use crate::dom::facts::Facts;
use crate::dom::names::{Attr, Tag};
use crate::dom::node::{NodeKind, is};
use crate::dom::{node, tree};

pub const HEADING: &str = "h1,h2,h3,h4,h5,h6,[role=heading]";

/// Gives None for an element with no role of its own, such as a `div`.
pub fn of_element(element: &Element) -> Option<&'static str> {
    of(&Facts::of(element))
}

pub fn of(facts: &Facts) -> Option<&'static str> {
    let explicit =
        facts.get(Attr::Role).and_then(|list| list.split_ascii_whitespace().find_map(roles::parse));
    match explicit {
        // https://www.w3.org/TR/wai-aria-1.2/#conflict_resolution_presentation_none
        Some("none") if !is_focusable(facts) && !is_labelled(facts) => None,
        Some("none") | None => implicit(facts),
        Some("generic") => None,
        role => role,
    }
}

fn is_focusable(facts: &Facts) -> bool {
    use Tag::*;
    matches!(facts.tag, Button | Input | Select | Textarea | Summary | Iframe)
        || facts.has(Attr::Href)
        || facts.has(Attr::Tabindex)
        || facts.is_editing_host()
}

fn is_labelled(facts: &Facts) -> bool {
    facts.text(Attr::AriaLabel).is_some() || !facts.referenced(Attr::AriaLabelledby).is_empty()
}

fn implicit(facts: &Facts) -> Option<&'static str> {
    use Tag::*;
    if facts.is_editing_host() {
        return Some("textbox");
    }
    let is_named = || is_labelled(facts) || facts.text(Attr::Title).is_some();
    Some(match facts.tag {
        A | Area if facts.has(Attr::Href) || is(&facts.element, ":any-link") => "link",
        Button | Summary => "button",
        Input => return input(facts),
        Textarea => "textbox",
        Select if facts.has(Attr::Multiple) || rows(facts) > 1 => "listbox",
        Select => "combobox",
        Option => "option",
        H1 | H2 | H3 | H4 | H5 | H6 => "heading",
        Img if facts.get(Attr::Alt).is_some_and(|alt| alt.is_empty()) && !is_named() => return None,
        Img | Svg => "img",
        P => "paragraph",
        Ul | Ol | Menu => "list",
        Li => "listitem",
        Table => "table",
        Tr | Td | Th | Thead | Tbody | Tfoot => return table_part(facts),
        Main => "main",
        Nav => "navigation",
        Search => "search",
        Form => "form",
        Aside if is_named() || !is_within(facts, "article,aside,nav,section") => "complementary",
        Header | Footer if is_within(facts, SECTIONING) => return None,
        Header => "banner",
        Footer => "contentinfo",
        Section if is_named() => "region",
        Article => "article",
        Dialog => "dialog",
        Fieldset | Details | Optgroup | Address | Hgroup => "group",
        Datalist => "listbox",
        Figure => "figure",
        Caption | Figcaption => "caption",
        Blockquote => "blockquote",
        Iframe | Frame => "iframe",
        Video => "video",
        Audio => "audio",
        Progress => "progressbar",
        Meter => "meter",
        Output => "status",
        Hr => "separator",
        Math => "math",
        Dt | Dfn => "term",
        Dd => "definition",
        Code => "code",
        Em => "emphasis",
        Strong => "strong",
        Mark => "mark",
        Del => "deletion",
        Ins => "insertion",
        Sub => "subscript",
        Sup => "superscript",
        Time => "time",
        _ => return None,
    })
}

const SECTIONING: &str = "article,aside,main,nav,section,[role=article],[role=complementary],[role=main],\
    [role=navigation],[role=region]";

fn is_within(facts: &Facts, css: &str) -> bool {
    tree::ancestors(&facts.element).any(|ancestor| is(&ancestor, css))
}

fn rows(select: &Facts) -> u32 {
    select.get(Attr::Size).and_then(|size| size.trim_ascii().parse().ok()).unwrap_or(1)
}

fn input(facts: &Facts) -> Option<&'static str> {
    Some(match facts.input_type().as_str() {
        "hidden" => return None,
        "button" | "submit" | "reset" | "image" | "file" => "button",
        "checkbox" => "checkbox",
        "radio" => "radio",
        "range" => "slider",
        "number" => "spinbutton",
        "text" | "search" | "email" | "tel" | "url" if !facts.referenced(Attr::List).is_empty() => "combobox",
        "search" => "searchbox",
        _ => "textbox",
    })
}

/// A table's parts follow its role: they have none in a layout table, and a grid has grid cells.
fn table_part(facts: &Facts) -> Option<&'static str> {
    let parents = std::iter::successors(node::parent_node(&facts.element), node::parent_node);
    let elements = parents.take(3).take_while(|parent| node::kind(parent) == NodeKind::Element);
    let table =
        elements.map(wasm_bindgen::JsCast::unchecked_into).find(|parent| node::tag(parent) == Tag::Table);
    let table_role = table.and_then(|table| node::attribute(&table, Attr::Role));
    let table_role = table_role.and_then(|list| list.split_ascii_whitespace().find_map(roles::parse));
    Some(match facts.tag {
        _ if table_role == Some("none") => return None,
        Tag::Tr => "row",
        Tag::Th if heads_a_row(facts) => "rowheader",
        Tag::Th => "columnheader",
        Tag::Td if matches!(table_role, Some("grid" | "treegrid")) => "gridcell",
        Tag::Td => "cell",
        _ => "rowgroup",
    })
}

fn heads_a_row(header: &Facts) -> bool {
    match header.get(Attr::Scope) {
        Some(scope) => scope.to_ascii_lowercase().starts_with("row"),
        None => is(&header.element, ":not(thead) > tr > th:has(+ td)"),
    }
}
