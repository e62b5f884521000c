//! Goes to another page, by `browser_navigate` or through the history.

use gloo_utils::{document, window};
use js_sys::{JsString, RegExp};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlElement, MouseEvent, MouseEventInit, Url};
use webext::js;
use wu_core::{Failure, text};

use crate::aria::name;
use crate::call::Call;
use crate::dom::root;
use crate::dom::root::address;
use crate::page::Page;
use crate::settle::navigation::NavigationWatch;
use crate::settle::quiet::PendingWork;
use crate::settle::{quiet, trace};
use crate::state::clock;
use crate::waits;

/// Remembers where the page was, to tell whether it has gone anywhere since.
struct StartingPoint {
    from: String,
    entry: JsValue,
    navigation: NavigationWatch,
}

impl StartingPoint {
    fn begin(call: &Call) -> Self {
        Self { from: address(), entry: history_entry(), navigation: NavigationWatch::start(call) }
    }

    fn has_moved(&self) -> bool {
        self.navigation.has_begun() || address() != self.from || history_entry() != self.entry
    }

    /// Waits until the page moves or settles. Returns whether it at least changed what it shows.
    async fn shows_reaction(&self, call: &Call, before: &PendingWork) -> bool {
        quiet::until(call, &self.navigation, &|| self.has_moved()).await;
        PendingWork::of(call).mutations != before.mutations
    }
}

fn history_entry() -> JsValue {
    js::get(&js::get(&window(), "navigation"), "currentEntry")
}

pub async fn run(call: &Call, route: &str) -> Result<(), Failure> {
    let target = Url::new_with_base(route, &address()).map(|url| url.href()).ok();
    let target = target.filter(|url| url.starts_with("http://") || url.starts_with("https://"));
    let target = target.ok_or_else(|| Failure::invalid_params("'route' must be a path or an http(s) URL"))?;
    call.checkpoint()?;
    let start = StartingPoint::begin(call);
    // A quick load can take the document away before the next look at it.
    call.acted(&())?;
    if !went_by_listener(call, &start, route, &target).await {
        go_as_a_link(call, &start, &target).await?;
    }
    let url = if start.navigation.has_begun() { target } else { address() };
    call.effects.borrow_mut().url = Some(text::brief(&url));
    Ok(())
}

/// A listener may change the address, or only the view. One that does neither is just watching.
async fn went_by_listener(call: &Call, start: &StartingPoint, route: &str, target: &str) -> bool {
    let before = PendingWork::of(call);
    if !call.shim.ask("announceRoute", &route.into()).is_ok_and(|has_listener| has_listener) {
        return start.has_moved();
    }
    let deadline = clock::now() + waits::NAVIGATION_START_MS;
    loop {
        if start.shows_reaction(call, &before).await || start.has_moved() || address() == target {
            return true;
        }
        if !PendingWork::of(call).has_slow_work || clock::now() > deadline || call.ensure_live().is_err() {
            return false;
        }
        call.clock.sleep(waits::NAVIGATION_POLL_MS).await;
    }
}

/// Routers take over a click on a link of their own, or on any link. Without one the page loads.
async fn go_as_a_link(call: &Call, start: &StartingPoint, target: &str) -> Result<(), Failure> {
    call.checkpoint()?;
    let before = PendingWork::of(call);
    if click_link_to(call, target).unwrap_or(false) {
        let has_reacted = start.shows_reaction(call, &before).await;
        if start.has_moved() || address() == target {
            return Ok(());
        }
        // A guard, such as one for unsaved work, is not overridden.
        if has_reacted || trace::was_question_dismissed(call) {
            return Err(stayed(target));
        }
    }
    call.checkpoint()?;
    window().location().assign(target).map_err(|error| Failure::new(js::error_text(&error)))?;
    quiet::until(call, &start.navigation, &|| start.has_moved()).await;
    if start.has_moved() || address() == target { Ok(()) } else { Err(stayed(target)) }
}

fn stayed(target: &str) -> Failure {
    let (target, here) = (text::brief(target), text::brief(&address()));
    Failure::new(format!("The page refused to go to {target}, and is still at {here}"))
}

fn click_link_to(page: &Page, target: &str) -> Result<bool, JsValue> {
    let init = MouseEventInit::new();
    init.set_bubbles(true);
    init.set_cancelable(true);
    init.set_composed(true);
    let click = MouseEvent::new_with_mouse_event_init_dict("click", &init)?;
    if let Some(link) = own_link_to(page, target) {
        link.dispatch_event(&click)?;
        return Ok(true);
    }
    let Some(body) = document().body() else { return Ok(false) };
    let link: HtmlElement = document().create_element("a")?.unchecked_into();
    link.set_attribute("href", target)?;
    if document().query_selector("base[target]")?.is_some() {
        link.set_attribute("target", "_self")?;
    }
    link.set_hidden(true);
    body.append_child(&link)?;
    let clicked = link.dispatch_event(&click);
    link.remove();
    clicked.map(|_| true)
}

/// Any link may have a handler that does more than go, as "Sign out" does with the address of the home page. So only
/// one that is named as its address is, "Cart" for `/cart`, is taken to go there.
fn own_link_to(page: &Page, target: &str) -> Option<Element> {
    const PLAIN_LINK: &str =
        "a[href]:not([download], [onclick], [role=button], [target]:not([target=_self]))";
    let does_more = |link: &Element| {
        let names = link.get_attribute_names().iter().filter_map(|name| name.as_string()).collect::<Vec<_>>();
        names
            .iter()
            .any(|name| ["method", "confirm", "delete", "post"].iter().any(|verb| name.ends_with(verb)))
    };
    if document().query_selector("base[target]").ok()?.is_some() {
        return None;
    }
    let path = Url::new(target).ok()?.pathname();
    let place = letters(&js_sys::decode_uri_component(path.rsplit('/').find(|part| !part.is_empty())?).ok()?);
    // An empty `href` leads to this page, and marks a link that is only there for its handler.
    if place.length() == 0 || window().location().pathname().ok()? == path {
        return None;
    }
    let scopes = root::document()
        .into_iter()
        .chain(page.shadow_roots.likely().into_iter().map(JsCast::unchecked_into));
    let target = JsValue::from(target);
    scopes.flat_map(|scope| scope.select(PLAIN_LINK).iter()).find(|link| {
        js::get(link, "href") == target
            && !does_more(link)
            && letters(&name::of_element(link).into()) == place
    })
}

fn letters(text: &JsString) -> JsString {
    text.to_lower_case().replace_by_pattern(&RegExp::new(r"[^\p{L}\p{N}]", "gu"), "")
}

/// Moves by `delta` through the history, or reloads for 0.
pub async fn traverse(call: &Call, delta: i32) -> Result<(), Failure> {
    let direction = if delta < 0 { "back" } else { "forward" };
    let nowhere = || Failure::new(format!("There is no page to go {direction} to in this tab's history"));
    let history = window().history().map_err(|_| nowhere())?;
    if delta != 0 && history.length().is_ok_and(|length| length < 2) {
        return Err(nowhere());
    }
    call.checkpoint()?;
    let start = StartingPoint::begin(call);
    history.go_with_delta(delta).map_err(|error| Failure::new(js::error_text(&error)))?;
    call.acted(&())?;
    let deadline = clock::now() + waits::NAVIGATION_START_MS;
    while !start.has_moved() {
        call.ensure_live()?;
        if clock::now() > deadline {
            return Err(if delta == 0 { stayed(&start.from) } else { nowhere() });
        }
        call.clock.sleep(waits::NAVIGATION_POLL_MS).await;
    }
    let mut effects = call.effects.borrow_mut();
    (effects.url, effects.title) = (Some(text::brief(&address())), Some(root::title()));
    Ok(())
}
