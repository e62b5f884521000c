//! Paints SVG and MathML. Their attributes say what to draw, so they are copied whole.

use js_sys::JsString;
use wasm_bindgen::JsCast;
use web_sys::{Attr, Element, Node};
use webext::js;

use super::boxes::BoxCopy;
use super::painter::{Painter, Parent, Task};
use crate::dom::node;
use crate::dom::node::NodeKind;
use crate::screenshot::frame::{Matrix, Space};
use crate::screenshot::layout::{Child, Placement};
use crate::screenshot::markup::{MATHML, SVG, XHTML};
use crate::screenshot::style::{Computed, Values, properties};
use crate::screenshot::survey;

impl Painter {
    pub(super) fn outer_graphic(&mut self, mut copy: BoxCopy, tag: &str, namespace: &str) {
        copy.css += &format!("overflow:{};", copy.child.style.get("overflow"));
        self.open(tag, &copy);
        self.raw(&format!(" xmlns=\"{namespace}\""));
        self.graphic_content(&copy.child.element, &copy.child.style, tag, copy.as_parent);
    }

    /// Copies the gradients, symbols and the like that are used, but lie outside what was drawn.
    pub fn paint_definitions(&mut self, parent: &std::rc::Rc<Parent>) {
        self.raw(&format!("<svg xmlns=\"{SVG}\" style=\"position:absolute;width:0;height:0\"><defs>"));
        while let Some(definition) = self.drawing.next_missing_definition() {
            // A definition inherits from wherever it is used, so only what it sets itself is copied.
            let around = Computed::of(&definition.parent_element().unwrap_or_else(|| definition.clone()));
            let paints = properties::with(|groups| Values::read(&groups.graphic_inherited, &around));
            self.graphic(&definition, &Parent { paints: Some(paints), ..Parent::clone(parent) });
            self.work();
        }
        self.raw("</defs></svg>");
    }

    pub(super) fn graphic(&mut self, node: &Node, parent: &Parent) {
        match node::kind(node) {
            NodeKind::Text => self.drawing.markup.text(&js::get(node, "data").into()),
            NodeKind::Element => self.graphic_element(node.unchecked_ref(), parent),
            _ => {}
        }
    }

    fn graphic_element(&mut self, element: &Element, parent: &Parent) {
        let (name, style) = (node::tag_name(element), Computed::of(element));
        let namespace = element.namespace_uri().unwrap_or_default();
        if namespace == XHTML && survey::has_box(element) {
            self.raw(&format!("<div xmlns=\"{XHTML}\" style=\"display:contents\">"));
            self.schedule(Vec::new(), "</div>".into(), parent.clone());
            return self.element(Child::new(element.clone()), Placement::InFlow, parent);
        }
        let is_inert =
            matches!(name.as_str(), "script" | "style" | "title" | "set") || name.starts_with("animate");
        if is_inert || ![SVG, MATHML].contains(&namespace.as_str()) || !is_xml_name(&name) {
            return;
        }
        let mut inner = parent.clone();
        let sheet = &self.drawing.sheet;
        let mut classes = properties::with(|groups| {
            sheet.group(&groups.graphic, &style, "") + &sheet.gated(&groups.transform, &style)
        });
        if matches!(name.as_str(), "text" | "tspan" | "textPath" | "foreignObject") {
            let inherited = Values::inherited(&style);
            classes += &sheet.inherited(&inherited, None, "");
            inner.inherited = Some(inherited);
        }
        if name == "foreignObject" {
            inner.frame = Space::of(element, &style, scale_on_screen(element));
        }
        let hidden = if style.get("display") == "none" { " style=\"display:none\"" } else { "" };
        self.raw(&format!("<{name} class=\"{classes}\"{hidden}"));
        self.graphic_content(element, &style, &name, inner);
    }

    fn graphic_content(&mut self, element: &Element, style: &Computed, name: &str, mut inner: Parent) {
        let paints = self.paints(element, style, inner.paints.as_ref());
        inner.paints = Some(paints);
        let attributes = element.attributes();
        for attribute in (0..attributes.length()).filter_map(|index| attributes.item(index)) {
            self.graphic_attribute(element, name, &attribute);
        }
        self.raw(">");
        let children = survey::children(element).map(Task::Graphic).collect();
        self.schedule(children, format!("</{name}>"), inner);
    }

    fn graphic_attribute(&mut self, element: &Element, tag: &str, attribute: &Attr) {
        let name = attribute.name();
        let value: JsString = js::get(attribute, "value").into();
        match name.as_str() {
            "xlink:href" if element.has_attribute("href") => {}
            "href" | "xlink:href" if matches!(tag, "image" | "feImage") => {
                self.drawing.want_image("href", value)
            }
            "href" | "xlink:href" => self.drawing.want_definition(element, &String::from(value)),
            "class" | "style" | "lang" | "xmlns" => {}
            _ if name.starts_with("on") || !is_xml_name(&name) || is_paint(&name) => {}
            _ => {
                if name == "id" {
                    self.drawing.wanted.defined.add(&value);
                }
                self.drawing.markup.attribute(&name, &value);
            }
        }
    }

    /// Writes fill, stroke and the like as attributes, where the element sets them. `currentColor`
    /// stays as it is, because a symbol takes that from each place where it is used.
    fn paints(&mut self, element: &Element, style: &Computed, parent: Option<&Values>) -> Values {
        let (names, values) = properties::with(|groups| {
            (groups.graphic_inherited.names.clone(), Values::read(&groups.graphic_inherited, style))
        });
        for (index, name) in (0..).zip(names.iter().filter_map(|name| name.as_string())) {
            let (value, set): (JsString, _) = (values.each.get(index).into(), element.get_attribute(&name));
            let follows_colour = set.as_ref().is_some_and(|set| set.eq_ignore_ascii_case("currentcolor"));
            if follows_colour && value == style.js("color") {
                self.drawing.markup.attribute(&name, &"currentColor".into());
            } else if set.is_some()
                || parent.is_none_or(|parent| value != JsString::from(parent.each.get(index)))
            {
                self.drawing.want_definitions_in(element, &value);
                self.drawing.markup.attribute(&name, &value);
            }
        }
        values
    }
}

fn is_paint(name: &str) -> bool {
    properties::with(|groups| groups.graphic_inherited.names.includes(&name.into(), 0))
}

/// HTML allows names that XML does not, such as `@click`.
fn is_xml_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

fn scale_on_screen(element: &Element) -> Matrix {
    let matrix = js::get(element, "getScreenCTM")
        .unchecked_into::<js_sys::Function>()
        .call0(element)
        .unwrap_or_default();
    let part = |name| js::get(&matrix, name).as_f64();
    match ["a", "b", "c", "d"].map(part) {
        [Some(a), Some(b), Some(c), Some(d)] => Matrix([a, b, c, d]),
        _ => Matrix::IDENTITY,
    }
}
