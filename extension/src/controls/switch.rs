//! An on/off switch with a name and a plain description, which follows the worker's state.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use gloo_events::EventListener;
use web_sys::{HtmlElement, HtmlInputElement};

use crate::problem::{self, Fallible};
use crate::{dom, worker};

pub struct Switch {
    pub row: HtmlElement,
    input: HtmlInputElement,
    description: HtmlElement,
    /// Flips that the worker has not answered yet. Until it does, what it last said is stale.
    unanswered: Rc<Cell<u32>>,
    _listener: EventListener,
}

impl Switch {
    /// `flip` is called within the user's gesture, with the state that they want.
    pub fn new<Task>(name: &str, description: &str, flip: impl Fn(bool) -> Task + 'static) -> Fallible<Self>
    where
        Task: Future<Output = Fallible> + 'static,
    {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let description = dom::text("span", "quiet", description)?;
        description.set_id(&format!("description-{}", COUNT.fetch_add(1, Ordering::Relaxed)));

        let input = dom::new_input("checkbox")?;
        input.set_attribute("role", "switch")?;
        input.set_attribute("aria-label", name)?;
        input.set_attribute("aria-describedby", &description.id())?;
        let row =
            dom::element("label", "setting", &[&dom::text("span", "name", name)?, &description, &input])?;

        let unanswered = Rc::new(Cell::new(0));
        let listener = dom::listen(&input, "change", {
            let (input, unanswered) = (input.clone(), unanswered.clone());
            move |_| {
                problem::clear();
                let (task, unanswered) = (flip(input.checked()), unanswered.clone());
                unanswered.update(|count| count + 1);
                problem::spawn(async move {
                    let outcome = task.await;
                    unanswered.update(|count| count - 1);
                    worker::refresh();
                    outcome
                });
                Ok(())
            }
        });
        Ok(Self { row, input, description, unanswered, _listener: listener })
    }

    /// Only the switch itself takes a click, and screen readers get a fuller name than the one that is shown.
    pub fn standing_alone(self, name: &str) -> Fallible<Self> {
        self.input.set_attribute("aria-label", name)?;
        let row = dom::element("div", "setting", &[])?;
        while let Some(part) = self.row.first_child() {
            row.append_child(&part)?;
        }
        Ok(Self { row, ..self })
    }

    pub fn focus(&self) -> Fallible {
        self.input.focus()
    }

    pub fn describe(&self, description: &str) {
        dom::set_text(&self.description, description);
    }

    pub fn show(&self, on: bool) {
        if self.unanswered.get() == 0 {
            self.input.set_checked(on);
        }
    }
}
