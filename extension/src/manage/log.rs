//! The audit log's table. It holds one page at a time, so its cost does not grow with the log.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use wu_core::audit::Entry;
use wu_core::wire::ui::{LogSummary, UiRequest};

use super::search::{Place, Search};
use super::{export, filters, story};
use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, worker};

const PAGE_ENTRIES: u32 = 100;

pub struct Log {
    view: RefCell<View>,
}

#[derive(Default)]
struct View {
    /// Where each page starts, from the second to the one in view.
    trail: Vec<Place>,
    older: Option<Place>,
    running_since: Option<f64>,
    entries: Vec<Entry>,
}

impl Log {
    pub fn new() -> Fallible<Rc<Self>> {
        let log = Rc::new(Self { view: RefCell::default() });
        for id in ["filter-origin", "filter-action", "filter-outcome", "filter-writes", "log-search"] {
            log.turn_page_on(id, "input", |view| view.trail.clear())?;
        }
        log.turn_page_on("older", "click", |view| view.trail.extend(view.older.take()))?;
        log.turn_page_on("newer", "click", |view| view.trail.truncate(view.trail.len().saturating_sub(1)))?;

        dom::on_click(&dom::by_id("export")?, export::run).forget();
        let clearing = log.clone();
        dom::on_click(&dom::by_id("clear")?, move || clearing.clone().clear()).forget();
        Ok(log)
    }

    async fn clear(self: Rc<Self>) -> Fallible {
        if !dom::confirm(&say("clearQuestion"), &say("clearConfirm")).await? {
            return Ok(());
        }
        self.view.borrow_mut().trail.clear();
        worker::tell(UiRequest::ClearLog).await
    }

    fn turn_page_on(self: &Rc<Self>, id: &str, event: &'static str, turn: fn(&mut View)) -> Fallible {
        let log = self.clone();
        let listener = dom::listen(&*dom::by_id(id)?, event, move |_| {
            turn(&mut log.view.borrow_mut());
            worker::refresh();
            Ok(())
        });
        listener.forget();
        Ok(())
    }

    pub async fn update(&self, running_since: Option<f64>) -> Fallible {
        let wanted = self.wanted()?;
        let is_wanted = || self.wanted().is_ok_and(|now| now == wanted);
        let (entries, older) = wanted.0.page(wanted.1, PAGE_ENTRIES, is_wanted).await?;
        // If the user has moved on meanwhile, another update is already due.
        if is_wanted() {
            self.show(entries, older, running_since)?;
        }
        let summary: LogSummary = worker::ask(UiRequest::LogSummary).await?;
        let count = js_sys::Number::from(summary.entries).to_locale_string(&say("language"));
        dom::set_text(&dom::by_id("count")?, &say_with("logCount", &[&String::from(count)]));
        filters::offer(&summary)
    }

    fn wanted(&self) -> Fallible<(Search, Place)> {
        Ok((filters::chosen()?, self.view.borrow().trail.last().copied().unwrap_or_default()))
    }

    fn show(&self, entries: Vec<Entry>, older: Option<Place>, running_since: Option<f64>) -> Fallible {
        let mut view = self.view.borrow_mut();
        view.older = older;
        // A button that is really disabled would drop the keyboard's focus.
        dom::by_id("older")?.set_attribute("aria-disabled", &older.is_none().to_string())?;
        dom::by_id("newer")?.set_attribute("aria-disabled", &view.trail.is_empty().to_string())?;
        dom::by_id("no-entries")?.set_hidden(!entries.is_empty());
        if (&entries, running_since) != (&view.entries, view.running_since) {
            let keys = |selector| {
                Fallible::Ok(
                    dom::all(selector)?
                        .map(|details| details.get_attribute("data-entry"))
                        .collect::<Vec<_>>(),
                )
            };
            let (open, focused) = (keys("#entries details[open]")?, keys("#entries details:focus-within")?);
            dom::all("#entries tbody")?.for_each(|run| run.remove());
            dom::by_id("entries")?
                .append_with_node(&story::runs(&entries, running_since)?.iter().collect())?;
            for details in dom::all("#entries details")? {
                let key = details.get_attribute("data-entry");
                details.toggle_attribute_with_force("open", open.contains(&key))?;
                if let Some(summary) = details.first_element_child().filter(|_| focused.contains(&key)) {
                    summary.unchecked_into::<HtmlElement>().focus()?;
                }
            }
            (view.entries, view.running_since) = (entries, running_since);
        }
        Ok(())
    }
}
