//! One run: how it stands, and what the user can do with it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wu_core::recipe::kept_run::{Halt, KeptRun};
use wu_core::recipe::run::Status;
use wu_core::wire::ui::{RowsPage, RunProgress, RunRequest, UiRequest};

use super::export;
use super::rows::RowTable;
use crate::entry::{TimeFormat, legible};
use crate::i18n::{say, say_with};
use crate::manage::files::Folder;
use crate::manage::set_up::SetUp;
use crate::problem::{Fallible, Task};
use crate::{dom, wording, worker};

const ROWS_IN_SIGHT: usize = 50;

pub struct RunView {
    set_up: Rc<SetUp>,
    run: RefCell<Option<KeptRun>>,
    table: RefCell<RowTable>,
    /// How many of the rows that pass the filter come before those in sight.
    skip: Cell<usize>,
}

type Deed = fn(Rc<RunView>, KeptRun) -> Task;

pub fn facts(run: &KeptRun) -> Fallible<String> {
    let time = TimeFormat::with_date()?.spell(&(run.id as f64).into());
    Ok([Some(legible(&run.file)).filter(|file| !file.is_empty()), time]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" · "))
}

impl RunView {
    pub fn new(set_up: Rc<SetUp>) -> Fallible<Rc<Self>> {
        let view =
            Rc::new(Self { set_up, run: RefCell::default(), table: RefCell::default(), skip: Cell::new(0) });
        let deeds: [(&str, &'static str, Deed); 11] = [
            ("go-on", "click", |_, run| Box::pin(start(run, false))),
            ("rehearse-run", "click", |_, run| Box::pin(start(run, true))),
            ("save-table", "click", |_, run| Box::pin(export::save(run))),
            ("pick-again", "click", |view, run| Box::pin(view.pick_again(run))),
            ("delete-run", "click", |_, run| Box::pin(delete(run))),
            ("show-run-tab", "click", |_, run| Box::pin(show_tab(run))),
            ("run-folder", "change", |_, run| {
                Box::pin(async move { Folder::picked(&dom::input("run-folder")?).send_to(run.id).await })
            }),
            ("run-filter", "change", |view, _| Box::pin(view.turn_to(0))),
            ("earlier-rows", "click", |view, _| {
                Box::pin(view.clone().turn_to(view.skip.get().saturating_sub(ROWS_IN_SIGHT)))
            }),
            ("later-rows", "click", |view, _| {
                Box::pin(view.clone().turn_to(view.skip.get() + ROWS_IN_SIGHT))
            }),
            ("run-page", "change", |view, _| {
                let page = dom::input("run-page").map_or(1.0, |page| page.value_as_number());
                Box::pin(view.turn_to((page as usize).saturating_sub(1).saturating_mul(ROWS_IN_SIGHT)))
            }),
        ];
        for (id, kind, deed) in deeds {
            let own = view.clone();
            let task = move || {
                let (own, run) = (own.clone(), own.run.borrow().clone());
                async move { if let Some(run) = run { deed(own, run).await } else { Ok(()) } }
            };
            dom::on_event(&dom::by_id(id)?, kind, task).forget();
        }
        Ok(view)
    }

    pub fn forget(&self) {
        self.run.take();
    }

    pub async fn show(&self, run: &KeptRun, progress: Option<&RunProgress>) -> Fallible {
        let before = self.run.replace(Some(run.clone()));
        if before.as_ref().is_none_or(|before| before.id != run.id) {
            self.table.replace(RowTable::new(run)?);
            self.skip.set(0);
            dom::select("run-filter")?.set_value("");
            dom::by_id("run-title")?.focus()?;
        }
        let active = progress.filter(|progress| progress.run == run.id && !progress.waits_for_sign_in);
        show_head(run, active.is_some())?;
        if before.is_none_or(|before| (before.id, &before.halt) != (run.id, &run.halt)) {
            show_halt(run)?;
        }
        let statuses = match dom::select("run-filter")?.value().as_str() {
            "stopped" => vec![Some(Status::Failed), Some(Status::Unknown)],
            "done" => vec![Some(Status::Done)],
            "waiting" => vec![None],
            _ => Vec::new(),
        };
        let ask = || {
            worker::about_runs(RunRequest::Rows {
                run: run.id,
                statuses: statuses.clone(),
                skip: self.skip.get(),
                count: ROWS_IN_SIGHT,
            })
        };
        let mut page: RowsPage = ask().await?;
        let last_page = page.total.saturating_sub(1) / ROWS_IN_SIGHT;
        if self.skip.get() > last_page * ROWS_IN_SIGHT {
            self.skip.set(last_page * ROWS_IN_SIGHT);
            page = ask().await?;
        }
        show_pager(self.skip.get() / ROWS_IN_SIGHT, last_page)?;
        dom::by_id("no-rows")?.set_hidden(!page.rows.is_empty());
        self.table.borrow_mut().show(run, page.rows, active.and_then(|progress| progress.row))
    }

    async fn turn_to(self: Rc<Self>, skip: usize) -> Fallible {
        self.skip.set(skip);
        worker::refresh();
        Ok(())
    }

    async fn pick_again(self: Rc<Self>, run: KeptRun) -> Fallible {
        let recipe = worker::ask(UiRequest::Recipes { name: Some(run.recipe.clone()) }).await?;
        gloo_utils::window().location().set_hash("recipes")?;
        self.set_up.open(recipe, Some(&run)).await
    }
}

fn show_head(run: &KeptRun, is_active: bool) -> Fallible {
    let shared = run.shared.iter().map(|(name, value)| format!("{name}: {value}"));
    dom::set_text(&dom::by_id("run-title")?, &run.recipe);
    dom::set_text(
        &dom::by_id("run-facts")?,
        &legible(&[facts(run)?].into_iter().chain(shared).collect::<Vec<_>>().join(" · ")),
    );
    dom::set_text(&dom::by_id("run-status")?, &wording::runs::of_counts(&run.counts));
    let (left, has_begun) =
        (run.counts.left(), run.counts.done + run.counts.unknown > 0 || run.halt.is_some());
    dom::set_text(&dom::by_id("go-on")?, &say(if has_begun { "goOn" } else { "run" }));
    for (id, is_shown) in [
        ("go-on", !is_active && left > 0),
        ("rehearse-run", !is_active && left > 0),
        ("pick-again", !is_active && !run.file.is_empty()),
        ("delete-run", !is_active),
        ("run-uploads", !is_active && left > 0 && run.uploads),
        ("mend-help", !is_active && run.counts.failed > 0),
    ] {
        let control = dom::by_id(id)?;
        if !is_shown && dom::has_focus_within(&control) {
            dom::by_id("run-title")?.focus()?;
        }
        control.set_hidden(!is_shown);
    }
    Ok(())
}

fn show_halt(run: &KeptRun) -> Fallible {
    dom::by_id("halt")?.set_hidden(run.halt.is_none());
    dom::set_text(
        &dom::by_id("halt-words")?,
        &run.halt.as_ref().map(wording::runs::of_halt).unwrap_or_default(),
    );
    dom::by_id("show-run-tab")?.set_hidden(!matches!(run.halt, Some(Halt::By { tab: Some(_), .. })));
    let is_shared = |name: &&String| run.columns.iter().all(|(own, _)| own != *name);
    let field = |name: &String| {
        let input = dom::new_input("password")?;
        input.set_name(name);
        dom::element("label", "", &[&dom::text("span", "", &legible(name))?, &input])
    };
    let wanted = run.secrets.iter().filter(|_| matches!(run.halt, Some(Halt::NeedsSecrets(_))));
    dom::replace_children(
        &dom::by_id("run-secrets")?,
        &wanted.filter(is_shared).map(field).collect::<Fallible<Vec<_>>>()?,
    );
    Ok(())
}

/// Pages count from 0.
fn show_pager(page: usize, last: usize) -> Fallible {
    let input = dom::input("run-page")?;
    if !dom::has_focus_within(&input) {
        input.set_value(&(page + 1).to_string());
    }
    dom::by_id("run-pager")?.set_hidden(last == 0);
    dom::set_text(&dom::by_id("run-pages")?, &say_with("ofPages", &[&(last + 1).to_string()]));
    dom::by_id("earlier-rows")?.set_attribute("aria-disabled", &(page == 0).to_string())?;
    dom::by_id("later-rows")?.set_attribute("aria-disabled", &(page == last).to_string())
}

async fn start(run: KeptRun, rehearses: bool) -> Fallible {
    let typed = dom::inputs("#run-secrets input")?.filter(|input| !input.value().is_empty());
    worker::about_runs(RunRequest::Start {
        run: run.id,
        rehearses,
        secrets: typed.map(|input| (input.name(), input.value())).collect(),
    })
    .await
}

async fn show_tab(run: KeptRun) -> Fallible {
    let Some(Halt::By { tab: Some(tab), .. }) = run.halt else { return Ok(()) };
    worker::about_runs(RunRequest::ShowTab { tab }).await.map_err(|_| say("tabIsGone").into())
}

async fn delete(run: KeptRun) -> Fallible {
    if dom::confirm(&say("deleteRunQuestion"), &say("deleteRun")).await? {
        worker::about_runs::<()>(RunRequest::Delete { run: run.id }).await?;
        gloo_utils::window().location().set_hash("runs")?;
    }
    Ok(())
}
