//! The runs that the manager keeps: their list, and the one whose id is in the address.

mod export;
mod one;
mod rows;

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::HtmlElement;
use wu_core::recipe::kept_run::KeptRun;
use wu_core::wire::ui::{Overview, RunRequest};

use self::one::{RunView, facts};
use super::set_up::SetUp;
use crate::problem::Fallible;
use crate::{dom, wording, worker};

pub struct Runs {
    view: Rc<RunView>,
    listed: RefCell<Vec<KeptRun>>,
}

impl Runs {
    pub fn new(set_up: Rc<SetUp>) -> Fallible<Self> {
        Ok(Self { view: RunView::new(set_up)?, listed: RefCell::default() })
    }

    pub async fn update(&self, overview: &Overview) -> Fallible {
        let runs: Vec<KeptRun> = worker::about_runs(RunRequest::List).await?;
        let fragment = gloo_utils::window().location().hash()?;
        let shown = runs.iter().find(|run| fragment == format!("#runs/{}", run.id));
        dom::by_id("run")?.set_hidden(shown.is_none());
        dom::by_id("all-runs")?.set_hidden(shown.is_some());
        if let Some(run) = shown {
            return self.view.show(run, overview.run.as_ref()).await;
        }
        self.view.forget();
        dom::by_id("no-runs")?.set_hidden(!runs.is_empty());
        if runs != *self.listed.borrow() {
            let focused = gloo_utils::document().active_element().and_then(|link| link.get_attribute("href"));
            dom::replace_children(
                &dom::by_id("run-list")?,
                &runs.iter().map(card).collect::<Fallible<Vec<_>>>()?,
            );
            self.listed.replace(runs);
            let link = dom::all("#run-list a")?
                .find(|link| focused.is_some() && link.get_attribute("href") == focused);
            link.map_or(Ok(()), |link| link.focus())?;
        }
        Ok(())
    }
}

fn card(run: &KeptRun) -> Fallible<HtmlElement> {
    let about = dom::element(
        "div",
        "",
        &[&dom::text("strong", "", &run.recipe)?, &dom::text("p", "quiet", &facts(run)?)?],
    )?;
    let counts = dom::text("span", "", &wording::runs::of_counts(&run.counts))?;
    dom::with_attributes(
        dom::element("a", "card recipe", &[&about, &counts])?,
        &[("href", &format!("#runs/{}", run.id))],
    )
}
