//! Lists the CSS properties that are copied. Reading all of them for each element would take too long, so
//! they come in groups, and most groups are skipped after a look at one or two.

use js_sys::{Array, JsString};
use wasm_bindgen::prelude::*;

use super::computed::Computed;

#[wasm_bindgen]
extern "C" {
    type Names;
    #[wasm_bindgen(method)]
    fn map(this: &Names, read: &JsValue, style: &Computed) -> Array;
    #[wasm_bindgen(method, getter, js_name = getPropertyValue)]
    fn reader(this: &Computed) -> JsValue;
}

/// The order matters: `Values::inherited` compares the first two with `color`, which they follow by default.
const INHERITED: &str = "-webkit-text-fill-color; -webkit-text-stroke-color; color; \
    font-family; font-size; font-weight; font-style; font-stretch; font-variant; \
    font-feature-settings; font-variation-settings; font-kerning; font-synthesis; line-height; letter-spacing; \
    word-spacing; text-align; text-align-last; text-indent; text-transform; text-shadow; text-rendering; \
    white-space-collapse; text-wrap; word-break; overflow-wrap; hyphens; tab-size; direction; writing-mode; \
    text-orientation; text-underline-offset; visibility; list-style-type; list-style-position; \
    list-style-image; quotes; border-collapse; border-spacing; caption-side; image-rendering; accent-color; \
    -webkit-text-stroke-width; -webkit-text-security; \
    -webkit-font-smoothing";

const BOX: &str = "background-color: rgba(0, 0, 0, 0); padding: 0px; border-radius: 0px; box-shadow: none; \
    opacity: 1; z-index: auto; filter: none; backdrop-filter: none; mix-blend-mode: normal; isolation: auto; \
    clip: auto; clip-path: none; contain: none; will-change: auto; perspective: none; text-overflow: clip; \
    background-clip: border-box; unicode-bidi: normal; counter-reset: none; counter-increment: none";

const IN_FLOW: &str = "margin: 0px; float: none; clear: none; vertical-align: baseline";

const AS_ITEM: &str = "align-self: auto; justify-self: auto; order: 0; grid-area: auto; column-span: none; \
    break-inside: auto";

const AS_CONTAINER: &str = "flex-direction: row; flex-wrap: nowrap; justify-content: normal; \
    justify-items: normal; align-items: normal; align-content: normal; gap: normal; grid-auto-flow: row; \
    grid-template-columns: none; grid-template-rows: none; grid-template-areas: none; column-count: auto; \
    column-width: auto; column-fill: balance; column-rule; -webkit-line-clamp: none; \
    -webkit-box-orient: horizontal";

const GRAPHIC: &str = "opacity: 1; clip-path: none; filter: none; mask-image: none; mix-blend-mode: normal; \
    stop-color: rgb(0, 0, 0); stop-opacity: 1; flood-color: rgb(0, 0, 0); flood-opacity: 1; \
    vector-effect: none; transform-box: view-box";

const GRAPHIC_INHERITED: &str = "color; fill; fill-opacity; fill-rule; stroke; stroke-width; stroke-opacity; \
    stroke-dasharray; stroke-dashoffset; stroke-linecap; stroke-linejoin; marker-start; marker-mid; marker-end; \
    paint-order; shape-rendering; text-anchor; dominant-baseline; visibility";

/// Properties, each with the value that needs no declaration, if it has one.
pub struct Group {
    pub names: Array,
    pub defaults: Array,
    pub joined_defaults: JsString,
}

impl Group {
    /// Reads the whole group in one call into JavaScript.
    pub fn read(&self, style: &Computed) -> Array {
        self.names.unchecked_ref::<Names>().map(&style.reader(), style)
    }

    fn new(list: &str) -> Self {
        let (names, defaults) = (Array::new(), Array::new());
        for property in list.split(';').map(str::trim) {
            let (name, default) = property.split_once(": ").unwrap_or((property, ""));
            names.push(&name.into());
            defaults.push(&default.into());
        }
        Self { joined_defaults: defaults.join(";"), names, defaults }
    }
}

/// A group that has no effect while its gates have their defaults.
pub struct Gated {
    gates: Vec<(JsValue, JsValue)>,
    pub group: Group,
}

impl Gated {
    fn new(gates: &str, others: &str) -> Self {
        let Group { names, defaults, .. } = Group::new(gates);
        Self {
            gates: names.iter().zip(defaults.iter()).collect(),
            group: Group::new(&format!("{gates}; {others}")),
        }
    }

    pub fn is_set(&self, style: &Computed) -> bool {
        self.gates.iter().any(|(name, default)| style.by_key(name) != *default)
    }
}

pub struct Groups {
    pub inherited: Group,
    pub own_box: Group,
    pub decorations: [Gated; 5],
    pub background: Gated,
    pub transform: Gated,
    /// These apply to a box that its parent's layout places.
    pub in_flow: Group,
    pub as_item: Group,
    pub as_container: Group,
    pub media: Group,
    pub content: Group,
    pub graphic: Group,
    pub graphic_inherited: Group,
}

thread_local! {
    static GROUPS: Groups = Groups {
        inherited: Group::new(INHERITED),
        own_box: Group::new(BOX),
        decorations: [
            Gated::new("border-style: none", "border-width; border-color; border-image: none"),
            Gated::new("border-image-source: none", "border-image"),
            Gated::new("outline-style: none", "outline-width; outline-color; outline-offset"),
            Gated::new(
                "text-decoration-line: none",
                "text-decoration-color; text-decoration-style; text-decoration-thickness",
            ),
            Gated::new("mask-image: none", "mask-size; mask-position; mask-repeat; mask-mode; mask-composite"),
        ],
        background: Gated::new(
            "background-image: none",
            "background-size; background-position; background-repeat; background-origin; background-blend-mode",
        ),
        transform: Gated::new(
            "transform: none; translate: none; rotate: none; scale: none",
            "transform-origin; transform-style: flat; backface-visibility: visible",
        ),
        in_flow: Group::new(IN_FLOW),
        as_item: Group::new(AS_ITEM),
        as_container: Group::new(AS_CONTAINER),
        media: Group::new("object-fit: fill; object-position: 50% 50%"),
        content: Group::new("content: normal"),
        graphic: Group::new(GRAPHIC),
        graphic_inherited: Group::new(GRAPHIC_INHERITED),
    };
}

pub fn with<T>(read: impl FnOnce(&Groups) -> T) -> T {
    GROUPS.with(read)
}

impl Computed {
    pub fn is_transformed(&self) -> bool {
        with(|groups| groups.transform.is_set(self))
    }
}
