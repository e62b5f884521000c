//! Finds a page's own content, as against its menus.

use web_sys::Element;

use crate::dom::{layout, node, root};

pub const MAIN: &str = "main,[role=main]";
/// Before there was a `main` element, pages marked their content with these ids. The likeliest is first.
const CUSTOMARY: [&str; 3] = ["#content", "#main-content,#maincontent", "#main"];

pub fn main() -> Option<Element> {
    node::select_in(&root::root_element()?, MAIN).first(3).find(layout::is_rendered)
}

/// The content of a page that has no main landmark.
pub fn customary() -> Option<Element> {
    let page = root::root_element()?;
    let is_holder = |element: &Element| element.child_element_count() > 0 && layout::is_visible(element);
    CUSTOMARY.iter().find_map(|css| node::select_in(&page, css).first(1).find(is_holder))
}

pub fn own() -> Option<Element> {
    main().or_else(customary)
}
