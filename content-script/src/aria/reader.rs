//! Gathers the text inside an element, without recursion, so that a deep page cannot overflow the stack. The step numbers are
//! those of <https://www.w3.org/TR/accname-1.2/#computation-steps>.

use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};
use wu_core::outline::prose;

use super::{role, states, value};
use crate::dom::facts::Facts;
use crate::dom::layout;
use crate::dom::names::{Attr, Tag};
use crate::dom::node::{self, Elements, NodeKind};
use crate::dom::style::{self, Display, Pseudo};
use crate::dom::tree::{self, Children};

/// A name reads at most this many nodes, so that controls nested in controls stay linear.
pub const MOST_NODES: u32 = 400;

#[wasm_bindgen]
extern "C" {
    type Labelled;
    #[wasm_bindgen(method, getter, js_name = ariaLabelledByElements)]
    fn labelled_by(this: &Labelled) -> Option<Elements>;
}

#[derive(Clone, Copy, Default)]
struct Route {
    is_labelled_by: bool,
    /// Hidden nodes count here, because the referenced element above them is hidden itself.
    takes_hidden: bool,
}

struct Open {
    facts: Facts,
    children: Children,
    /// The nodes that `aria-owns` adds to the children, last first.
    owned: Vec<Node>,
    ends_with_owned: bool,
    start: usize,
    is_visible: bool,
    is_box: bool,
}

pub struct Reader<'a> {
    target: &'a Element,
    text: String,
    /// Elements that `aria-labelledby` has used. Each counts once.
    used: Vec<Element>,
    pub nodes_left: u32,
    /// Reads what is seen, `aria-hidden` or not, and prefers content to labels.
    is_for_sight: bool,
    pub has_met_only_text: bool,
    pub skips: fn(&Element) -> bool,
    /// An element that shows no text is read by its label or its tooltip.
    pub gives_hints: bool,
    /// It only has to find out whether there is any text.
    pub stops_at_text: bool,
}

impl<'a> Reader<'a> {
    pub fn new(target: &'a Element) -> Self {
        Self {
            target,
            text: String::new(),
            used: Vec::new(),
            nodes_left: MOST_NODES,
            is_for_sight: false,
            has_met_only_text: false,
            skips: |_| false,
            gives_hints: true,
            stops_at_text: false,
        }
    }

    pub fn for_sight(target: &'a Element, nodes_left: u32) -> Self {
        Self { is_for_sight: true, nodes_left, ..Self::new(target) }
    }

    pub fn take(&mut self) -> Option<String> {
        if self.text.is_empty() { None } else { tidy(&std::mem::take(&mut self.text)) }
    }

    fn is_blank_from(&self, start: usize) -> bool {
        self.text.get(start..).is_none_or(|text| text.trim_ascii_start().is_empty())
    }

    fn push_apart(&mut self, text: &str) {
        self.text.extend([" ", text, " "]);
    }

    pub fn labelled_by(&mut self, facts: &Facts) {
        let mut labels = facts.referenced(Attr::AriaLabelledby);
        if labels.is_empty() && facts.has(Attr::AriaLabelledby) {
            let assigned = facts.element.unchecked_ref::<Labelled>().labelled_by();
            labels.extend(assigned.into_iter().flat_map(Elements::iter));
        }
        for label in labels {
            if !self.used.contains(&label) {
                self.referenced(label.clone(), true);
                self.used.push(label);
            }
        }
    }

    pub fn referenced(&mut self, label: Element, is_labelled_by: bool) {
        let facts = Facts::new(label);
        let takes_hidden = facts.is(Attr::AriaHidden, "true") || !layout::is_rendered(&facts.element);
        let route = Route { is_labelled_by, takes_hidden };
        self.text.push(' ');
        if let Some(open) = self.enter(facts, route) {
            self.read(open, route);
        }
    }

    pub fn content(&mut self, facts: Facts) {
        let open = self.open(facts, true, false);
        self.read(open, Route::default());
    }

    fn read(&mut self, first: Open, route: Route) {
        let mut stack = vec![first];
        while let Some(open) = stack.last_mut().filter(|_| !self.stops_at_text || self.text.trim().is_empty())
        {
            let Some(child) =
                open.children.next().or_else(|| open.owned.pop()).filter(|_| self.nodes_left > 0)
            else {
                stack.pop().into_iter().for_each(|open| self.close(&open));
                continue;
            };
            self.nodes_left -= 1;
            match node::kind(&child) {
                // 2G, Text Node.
                NodeKind::Text if open.is_visible => self.text.push_str(&node::text_content(&child)),
                NodeKind::Element if self.is_left_out(&child) => self.text.push(' '),
                NodeKind::Element => {
                    self.has_met_only_text = false;
                    stack.extend(self.enter(Facts::new(child.unchecked_into()), route));
                }
                _ => {}
            }
        }
    }

    /// A control is no part of its own label.
    fn is_left_out(&self, child: &Node) -> bool {
        AsRef::<Node>::as_ref(self.target) == child || (self.skips)(child.unchecked_ref())
    }

    /// Adds the label or value that replaces the element's content, or else opens the element to be read.
    fn enter(&mut self, facts: Facts, route: Route) -> Option<Open> {
        let style = style::of(&facts.element);
        let display = style.display();
        // 2A, Hidden Not Referenced.
        let is_hidden =
            display == Display::None || (!self.is_for_sight && facts.is(Attr::AriaHidden, "true"));
        if facts.is_never_drawn() || (is_hidden && !route.takes_hidden) {
            return None;
        }
        let is_visible = route.takes_hidden || style.is_visible();
        if is_visible && facts.tag != Tag::Slot && self.substitute(&facts, route) {
            return None;
        }
        let is_box = !display.is_inline() || facts.tag == Tag::Br;
        Some(self.open(facts, is_visible, is_box))
    }

    fn substitute(&mut self, facts: &Facts, route: Route) -> bool {
        let start = self.text.len();
        if !route.is_labelled_by && !self.is_for_sight {
            self.labelled_by(facts);
            if !self.is_blank_from(start) || self.used.contains(&facts.element) {
                return true;
            }
        }
        let may_be_control =
            facts.has(Attr::Role) || facts.hides_children() || facts.has(Attr::Contenteditable);
        let role = may_be_control.then(|| role::of(facts)).flatten();
        // 2C, Embedded Control.
        if facts.element != *self.target {
            if let Some(value) = value::of(facts, role).or_else(|| self.chosen(facts, role)) {
                self.push_apart(&value);
                return true;
            }
            match role {
                Some("textbox" | "searchbox" | "combobox") => return false,
                // As in browsers, an item's name stops at the items that it holds.
                Some("menu" | "tree") if !self.is_for_sight => {
                    self.text.push(' ');
                    return true;
                }
                Some("group") if !self.is_for_sight && is_tree_item(facts) => return true,
                _ => {}
            }
        }
        let label = facts.text(Attr::AriaLabel).filter(|_| !self.is_for_sight);
        label
            .or_else(|| native_text(facts).filter(|text| !text.is_empty()))
            .map(|text| self.push_apart(&text))
            .is_some()
    }

    /// Gives the text of a control that has a choice but no value, such as a listbox.
    fn chosen(&self, facts: &Facts, role: Option<&str>) -> Option<String> {
        match role? {
            "listbox" => {
                let options = node::select_in(&facts.element, "[aria-selected=true]").iter();
                Some(options.map(|option| node::text_content(&option)).collect::<Vec<_>>().join(" "))
            }
            "combobox" if !self.is_for_sight && !facts.element.has_child_nodes() => {
                let mut owned = facts.referenced(Attr::AriaOwns).into_iter().map(Facts::new);
                self.chosen(&owned.find(|list| list.is(Attr::Role, "listbox"))?, Some("listbox"))
            }
            "checkbox" | "radio" | "switch" if self.is_for_sight => {
                Some(if states::of(facts).contains(&"checked") { "[x]" } else { "[ ]" }.into())
            }
            _ => None,
        }
    }

    fn open(&mut self, facts: Facts, is_visible: bool, is_box: bool) -> Open {
        if is_box {
            self.text.push(' ');
        }
        let is_elsewhere = |owned: &Element| {
            !node::contains(&facts.element, owned) && !node::contains(owned, &facts.element)
        };
        let owns = facts.has(Attr::AriaOwns) && !self.is_for_sight && facts.element != *self.target;
        let owned = if owns { facts.referenced(Attr::AriaOwns) } else { Vec::new() };
        let owned: Vec<_> = owned.into_iter().rev().filter(is_elsewhere).map(Node::from).collect();
        let open = Open {
            children: Children::of(&facts),
            ends_with_owned: !owned.is_empty(),
            owned,
            start: self.text.len(),
            facts,
            is_visible,
            is_box,
        };
        self.generated(&open.facts, Pseudo::Before);
        open
    }

    fn close(&mut self, open: &Open) {
        // Chromium puts no space between an owned element and the text that follows it.
        if open.ends_with_owned {
            self.text.truncate(self.text.trim_end().len().max(open.start));
        }
        self.generated(&open.facts, Pseudo::After);
        if self.gives_hints
            && open.is_visible
            && open.facts.element != *self.target
            && self.is_blank_from(open.start)
        {
            let hint = open.facts.text(Attr::AriaLabel).filter(|_| self.is_for_sight);
            hint.or_else(|| open.facts.text(Attr::Title)).into_iter().for_each(|hint| self.push_apart(&hint));
        }
        if open.is_box {
            self.text.push(' ');
        }
    }

    fn generated(&mut self, facts: &Facts, pseudo: Pseudo) {
        if !facts.hides_children() && !matches!(facts.tag, Tag::Svg | Tag::Path | Tag::Img | Tag::Br) {
            self.text.extend(style::generated_text(&facts.element, pseudo));
        }
    }
}

fn is_tree_item(group: &Facts) -> bool {
    tree::parent(&group.element).is_some_and(|parent| Facts::new(parent).is(Attr::Role, "treeitem"))
}

pub fn tidy(text: &str) -> Option<String> {
    Some(prose::collapse(text.trim())).filter(|name| !name.is_empty())
}

/// The text that HTML or SVG gives an element in place of content.
pub fn native_text(facts: &Facts) -> Option<String> {
    match facts.tag {
        Tag::Img | Tag::Area => facts.get(Attr::Alt),
        Tag::Option | Tag::Optgroup => facts.text(Attr::Label),
        Tag::Svg => {
            node::select_in(&facts.element, ":scope > title").at(0).map(|title| node::text_content(&title))
        }
        Tag::Input => match facts.input_type().as_str() {
            "button" => facts.get(Attr::Value),
            "submit" => facts.get(Attr::Value).or_else(|| Some("Submit".into())),
            "reset" => facts.get(Attr::Value).or_else(|| Some("Reset".into())),
            "image" => [Attr::Alt, Attr::Value, Attr::Title].into_iter().find_map(|name| facts.text(name)),
            _ => None,
        },
        _ => None,
    }
}
