//! Shows the user whatever goes wrong, in the `#problem` alert that every page has.

use wasm_bindgen::{JsCast, JsValue};

pub type Fallible<T = ()> = Result<T, JsValue>;
pub type Task = std::pin::Pin<Box<dyn Future<Output = Fallible>>>;

pub fn spawn(task: impl Future<Output = Fallible> + 'static) {
    wasm_bindgen_futures::spawn_local(async { report(task.await) });
}

pub fn report(outcome: Fallible) {
    let Err(error) = outcome else { return };
    let message = error.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
    show(Some(&message.or_else(|| error.as_string()).unwrap_or_else(|| format!("{error:?}"))));
}

/// Runs `work` behind a call through JavaScript, so that a panic in it gives None and leaves the page working.
pub fn contained<T: 'static>(work: impl FnOnce() -> T + 'static) -> Option<T> {
    let outcome = std::rc::Rc::new(std::cell::Cell::new(None));
    let slot = outcome.clone();
    let call = wasm_bindgen::closure::Closure::once_into_js(move || slot.set(Some(work())));
    call.unchecked_ref::<js_sys::Function>().call0(&JsValue::NULL).ok().and_then(|_| outcome.take())
}

pub fn clear() {
    show(None);
}

fn show(message: Option<&str>) {
    if let Some(alert) = gloo_utils::document().get_element_by_id("problem") {
        let alert: web_sys::HtmlElement = alert.unchecked_into();
        alert.set_text_content(message);
        alert.set_hidden(message.is_none());
    }
}
