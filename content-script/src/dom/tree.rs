//! Walks the rendered tree, through slots and through shadow roots, open or closed.

use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlSlotElement, Node, ShadowRoot};

use super::facts::Facts;
use super::names::{Attr, Tag};
use super::node::{NodeKind, is};
use super::{node, root, shadow};

/// The parent in the rendered tree: a slot for what is slotted, the host for a shadow root's child.
pub fn parent(child: &Node) -> Option<Element> {
    if node::kind(child) == NodeKind::Fragment {
        return host(child);
    }
    let parent = node::parent_node(child)?;
    match node::kind(&parent) {
        NodeKind::Element => {
            let parent: Element = parent.unchecked_into();
            shadow::root(&parent).and_then(|root| slot_of(child, &root)).or(Some(parent))
        }
        NodeKind::Fragment => host(&parent),
        _ => None,
    }
}

fn host(fragment: &Node) -> Option<Element> {
    Some(fragment.unchecked_ref::<ShadowRoot>().host()).filter(|host| !host.is_undefined())
}

/// `assignedSlot` is null under a closed root (<https://dom.spec.whatwg.org/#dom-slotable-assignedslot>).
fn slot_of(child: &Node, root: &ShadowRoot) -> Option<Element> {
    let assigned = child.unchecked_ref::<Element>().assigned_slot().map(Element::from);
    assigned.or_else(|| {
        let mut slots = root.unchecked_ref::<node::Scope>().select("slot").iter();
        slots.find(|slot| assigned_nodes(&Facts::of(slot)).is_some_and(|nodes| nodes.includes(child, 0)))
    })
}

fn assigned_nodes(facts: &Facts) -> Option<Array> {
    facts
        .html::<HtmlSlotElement>(Tag::Slot)
        .map(HtmlSlotElement::assigned_nodes)
        .filter(|nodes| nodes.length() > 0)
}

pub fn ancestors(node: &Node) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(parent(node), |element| parent(element))
}

/// Where it stands: how many elements come before it, and before each of its ancestors, among their siblings.
pub fn place(element: &Element) -> Vec<usize> {
    let before = |element: Element| {
        std::iter::successors(node::previous_sibling(&element), node::previous_sibling)
            .filter(|sibling| node::kind(sibling) == NodeKind::Element)
            .count()
    };
    std::iter::once(element.clone()).chain(ancestors(element)).map(before).collect()
}

/// Whether `inner` is `outer` or is rendered within it.
pub fn contains(outer: &Element, inner: &Node) -> bool {
    AsRef::<Node>::as_ref(outer) == inner || ancestors(inner).any(|ancestor| ancestor == *outer)
}

/// The focused element, however deep in shadow roots.
pub fn active_element() -> Option<Element> {
    let inner = |host: &Element| shadow::root(host)?.active_element();
    std::iter::successors(root::document()?.active_element(), inner).last()
}

pub enum Children {
    Siblings(Option<Node>),
    Listed(Array, u32),
}

impl Children {
    pub const NONE: Self = Self::Siblings(None);

    pub fn of(facts: &Facts) -> Self {
        Self::noting(facts, |_| {})
    }

    /// Like `of`, and also passes the element's shadow root to `met`.
    pub fn noting(facts: &Facts, met: impl FnOnce(&ShadowRoot)) -> Self {
        // A canvas's fallback content stands for what is drawn on it.
        if facts.hides_children() && facts.tag != Tag::Canvas {
            Self::NONE
        } else if facts.tag == Tag::Details && !facts.has(Attr::Open) {
            Self::listed(node::select_in(&facts.element, ":scope > summary").iter().take(1))
        } else if let Some(nodes) = assigned_nodes(facts) {
            Self::Listed(nodes, 0)
        } else if let Some(root) = shadow::root_of(&facts.element, facts.tag) {
            met(&root);
            Self::light(&root)
        } else {
            Self::light(&facts.element)
        }
    }

    /// Lists the children in the DOM, ignoring shadow roots and slots.
    pub fn light(parent: &Node) -> Self {
        Self::Siblings(node::first_child(parent))
    }

    pub fn listed(elements: impl Iterator<Item = Element>) -> Self {
        Self::Listed(elements.collect(), 0)
    }
}

impl Iterator for Children {
    type Item = Node;

    fn next(&mut self) -> Option<Node> {
        match self {
            Self::Siblings(next) => {
                let current = next.take()?;
                *next = node::next_sibling(&current);
                Some(current)
            }
            Self::Listed(nodes, index) => {
                *index += 1;
                (*index <= nodes.length()).then(|| nodes.get(*index - 1).unchecked_into())
            }
        }
    }
}

/// The element and its ancestors in the rendered tree, innermost first.
pub fn lineage(element: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(Some(element.clone()), |element| parent(element))
}

pub fn closest(element: &Element, css: &str) -> Option<Element> {
    lineage(element).find(|ancestor| is(ancestor, css))
}

/// The elements below this one in the rendered tree, in order.
pub fn descendants(element: &Element) -> impl Iterator<Item = Element> + use<> {
    let mut pending = vec![element.clone()];
    let walk = std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(rendered_children(&next).into_iter().rev());
        Some(next)
    });
    walk.skip(1)
}

fn rendered_children(element: &Element) -> Vec<Element> {
    let assigned = element.dyn_ref::<HtmlSlotElement>().map(HtmlSlotElement::assigned_nodes);
    match (assigned.filter(|nodes| nodes.length() > 0), shadow::root(element)) {
        (Some(nodes), _) => node::only_elements(&nodes),
        (None, Some(root)) => children(&root).collect(),
        (None, None) => children(element).collect(),
    }
}

pub fn children(parent: &Node) -> impl Iterator<Item = Element> + use<> {
    Children::light(parent).filter(|child| node::kind(child) == NodeKind::Element).map(JsCast::unchecked_into)
}

/// The matches that are drawn inside `ancestor`, through shadow roots and slots.
pub fn inside(ancestor: &Element, css: &str) -> Vec<Element> {
    descendants(ancestor).filter(|element| is(element, css)).collect()
}
