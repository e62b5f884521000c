//! Closes a popover, or else a dialog, as Escape does: <https://html.spec.whatwg.org/#close-requests>.

use web_sys::Element;
use webext::js;

use crate::dom::event::Synthetic;
use crate::dom::node::is;
use crate::dom::query;
use crate::dom::tree::closest;
use crate::page::Page;

const CLOSES_ON_REQUEST: &str = "dialog:modal,dialog[open]:is([closedby=any i],[closedby=closerequest i])";

pub async fn close_topmost(page: &Page, focused: &Element) {
    if let Some(popover) = query::all(&page.shadow_roots, ":popover-open:not([popover=manual i])").pop() {
        js::invoke(&popover, "hidePopover", &[]);
    } else if let Some(dialog) = closest(focused, CLOSES_ON_REQUEST)
        .or_else(|| query::all(&page.shadow_roots, CLOSES_ON_REQUEST).pop())
        && !is(&dialog, "[closedby=none i]")
        && Synthetic::plain("Event", "cancel").with("cancelable", true).send(page, &dialog).await
    {
        js::invoke(&dialog, "close", &[]);
    }
}
