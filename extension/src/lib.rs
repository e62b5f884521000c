//! The extension's own pages: popup, confirmation, manager and welcome.
//!
//! Each is an HTML file in `static/` that names itself in `<body data-page>`. They store nothing:
//! they show what the worker tells them, and send it what the user does.

mod confirm;
mod controls;
mod dom;
mod entry;
mod i18n;
mod manage;
mod popup;
mod problem;
mod welcome;
mod wording;
mod worker;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    problem::spawn(async {
        i18n::translate_page()?;
        dom::ignore_stray_second_clicks();
        match gloo_utils::body().get_attribute("data-page").as_deref() {
            Some("popup") => popup::run().await,
            Some("confirm") => confirm::run().await,
            Some("manage") => manage::run().await,
            Some("welcome") => welcome::run().await,
            _ => Err("this page has no known data-page".into()),
        }
    });
}
