//! The audit log's table. It holds one page at a time, so its cost does not grow with the log.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;
use wu_core::audit::{Entry, Filter};
use wu_core::wire::ui::{LogSummary, UiRequest};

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
    trail: Vec<u64>,
    older: Option<u64>,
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
        log.turn_page_on("clear-confirm", "click", |view| view.trail.clear())?;

        dom::on_click(&dom::by_id("export")?, export::run).forget();
        dom::on_click(&dom::by_id("clear")?, ask_before_clearing).forget();
        dom::on_click(&dom::by_id("clear-confirm")?, || worker::tell(UiRequest::ClearLog)).forget();
        Ok(log)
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

    pub async fn update(&self) -> Fallible {
        let wanted = self.wanted()?;
        let page = worker::log(wanted.0.clone(), wanted.1, PAGE_ENTRIES).await?;
        // If the user has moved on meanwhile, another update is already due.
        if wanted == self.wanted()? {
            self.show(page.entries, page.next)?;
        }
        let summary: LogSummary = worker::ask(UiRequest::LogSummary).await?;
        let count = js_sys::Number::from(summary.entries).to_locale_string(&say("language"));
        dom::set_text(&dom::by_id("count")?, &say_with("logCount", &[&String::from(count)]));
        filters::offer(&summary)
    }

    fn wanted(&self) -> Fallible<(Filter, Option<u64>)> {
        Ok((filters::chosen()?, self.view.borrow().trail.last().copied()))
    }

    fn show(&self, entries: Vec<Entry>, older: Option<u64>) -> Fallible {
        let mut view = self.view.borrow_mut();
        view.older = older;
        // A button that is really disabled would drop the keyboard's focus.
        dom::by_id("older")?.set_attribute("aria-disabled", &older.is_none().to_string())?;
        dom::by_id("newer")?.set_attribute("aria-disabled", &view.trail.is_empty().to_string())?;
        dom::by_id("no-entries")?.set_hidden(!entries.is_empty());
        if entries != view.entries {
            dom::all("#entries tbody")?.for_each(|run| run.remove());
            dom::by_id("entries")?.append_with_node(&story::runs(&entries)?.iter().collect())?;
            view.entries = entries;
        }
        Ok(())
    }
}

async fn ask_before_clearing() -> Fallible {
    dom::by_id("clear-dialog")?.unchecked_into::<HtmlDialogElement>().show_modal()
}
