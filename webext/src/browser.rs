//! Detects where Chromium and Firefox differ.

use wasm_bindgen::JsValue;

use crate::js;

pub fn is_firefox() -> bool {
    crate::runtime::url("").starts_with("moz-extension:")
}

/// Firefox's match patterns cannot name a port, so a grant there covers all of a host's ports.
pub fn patterns_name_ports() -> bool {
    !is_firefox()
}

/// Only Chromium can keep content scripts out of a storage area.
pub(crate) fn can_restrict(area: &JsValue) -> bool {
    js::get(area, "setAccessLevel").is_function()
}
