//! Runs a recipe from a form or a CSV file, a row at a time, with progress and Stop.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde_json::{Map, Value, json};
use wu_core::failure::Outcome;
use wu_core::recipe::document::Recipe;
use wu_core::recipe::run::{Run, Status};
use wu_core::recipe::table::Table;
use wu_core::recipe::template::Values;
use wu_core::tools::recipe::Ran;
use wu_core::wire::ui::UiRequest;
use wu_core::{Failure, limits};

use super::files;
use crate::entry::legible;
use crate::i18n::{say, say_with};
use crate::problem::Fallible;
use crate::{dom, wording, worker};

#[derive(Default)]
pub struct Runner {
    recipe: RefCell<Option<Recipe>>,
    /// The session of the run that is under way.
    run: RefCell<Option<String>>,
    is_stopped: Cell<bool>,
    /// The name of the file that From row counts in.
    file: RefCell<String>,
}

impl Runner {
    pub fn new() -> Fallible<Rc<Self>> {
        let runner = Rc::new(Self::default());
        let (starting, stopping) = (runner.clone(), runner.clone());
        dom::on_event(&dom::by_id("runner")?, "submit", move || starting.clone().start()).forget();
        dom::on_click(&dom::by_id("stop-run")?, move || stopping.clone().stop()).forget();
        let picking = runner.clone();
        dom::on_event(&dom::by_id("runner-csv")?, "change", move || std::future::ready(picking.note_file()))
            .forget();
        Ok(runner)
    }

    pub fn open(&self, recipe: Recipe) -> Fallible {
        if self.run.borrow().is_some() {
            return Err(say("runUnderWay").into());
        }
        dom::set_text(&dom::by_id("runner-title")?, &recipe.name);
        let steps = recipe
            .shown(&Values::new())
            .iter()
            .map(|step| dom::text("li", "", &wording::of_step(step)))
            .collect::<Fallible<Vec<_>>>()?;
        dom::replace_children(&dom::by_id("runner-steps")?, &steps);
        let mut fields = Vec::new();
        for param in &recipe.params {
            let input = dom::new_input(if param.secret { "password" } else { "text" })?;
            input.set_name(&param.name);
            input.set_autocomplete("off");
            fields.push(dom::element(
                "label",
                "",
                &[&dom::text("span", "", &legible(&param.name))?, &input],
            )?);
        }
        dom::replace_children(&dom::by_id("runner-values")?, &fields);
        dom::input("runner-csv")?.set_value("");
        self.file.take();
        dom::input("runner-from")?.set_value("1");
        dom::all("#run-status, #run-outputs")?.for_each(|part| part.set_text_content(None));
        dom::by_id("runner")?.set_hidden(false);
        self.recipe.replace(Some(recipe));
        dom::by_id("runner-title")?.focus()
    }

    /// A file that is picked again has been mended, and goes on where it stopped. Another starts at its first row.
    fn note_file(&self) -> Fallible {
        let name = dom::input("runner-csv")?.value();
        let earlier = if name.is_empty() { return Ok(()) } else { self.file.replace(name.clone()) };
        if !earlier.is_empty() && earlier != name {
            dom::input("runner-from")?.set_value("1");
        }
        Ok(())
    }

    async fn start(self: Rc<Self>) -> Fallible {
        let Some(recipe) = self.recipe.borrow().clone().filter(|_| self.run.borrow().is_none()) else {
            return Ok(());
        };
        let run = format!("manager-{}", js_sys::Date::now());
        self.run.replace(Some(run.clone()));
        self.is_stopped.set(false);
        show_running(true)?;
        let outcome = self.run_rows(&recipe, &run).await;
        self.run.take();
        show_running(false).and(outcome)
    }

    /// With a file, the form gives the values that are the same in every row.
    async fn run_rows(&self, recipe: &Recipe, run: &str) -> Fallible {
        let file = files::picked(&dom::input("runner-csv")?, limits::CSV_BYTES).await?;
        let typed =
            dom::inputs("#runner-values input")?.filter(|input| file.is_none() || !input.value().is_empty());
        let shared: Map<String, Value> = typed.map(|input| (input.name(), input.value().into())).collect();
        let read = |(name, bytes): (String, Vec<u8>)| {
            Table::read(&bytes, &recipe.columns(&shared))
                .map_err(|why| say_with("cannotRead", &[&name, &why]))
        };
        let (table, from) = (file.map(read).transpose()?, dom::input("runner-from")?);
        let (total, first) =
            table.as_ref().map_or((1, 1), |table| (table.rows, from.value().parse().unwrap_or(1).max(1)));
        let mut rows =
            table.iter().flat_map(Table::iter).chain(table.is_none().then(Map::new)).skip(first - 1);
        let mut course = Run::new(first, vec![None; (total + 1).saturating_sub(first)], false);
        dom::by_id("run-outputs")?.set_text_content(None);
        show_progress(first - 1, total)?;
        while let Some(row) = course.next_row(0.0, f64::INFINITY).filter(|_| !self.is_stopped.get()) {
            let mut values = rows.next().unwrap_or_default();
            values.extend(shared.clone());
            let ran: Result<Ran, Failure> = worker::ask(UiRequest::RunRow {
                name: recipe.name.clone(),
                values,
                row,
                total,
                run: run.into(),
            })
            .await
            .unwrap_or_else(|_| {
                Err(Failure { outcome: Outcome::Interrupted, ..Failure::new(say("whyInterrupted")) })
            });
            let is_cut_off = ran.as_ref().is_err_and(|failure| failure.outcome == Outcome::Interrupted);
            course.end_row(ran.as_ref().map(|ran| recipe.status_when_passed(&ran.outputs)), is_cut_off);
            // Run again goes on from here, and does no row twice.
            from.set_value(&if table.is_some() { course.resume_at() } else { 1 }.to_string());
            let outputs = ran.map_err(|failure| legible(&failure.to_string()))?.outputs;
            outputs.iter().try_for_each(|output| {
                dom::by_id("run-outputs")?.append_with_str_1(&legible(&format!("{}\n", json!(output))))
            })?;
            show_progress(row, total)?;
            if course.count(Some(Status::Unknown)) > 0 {
                dom::set_text(
                    &dom::by_id("run-status")?,
                    &say_with("rowsUnverified", &[&row.to_string(), &total.to_string()]),
                );
            }
        }
        Ok(())
    }

    /// The first press lets the row end, so that none is left half done.
    async fn stop(self: Rc<Self>) -> Fallible {
        let run = self.run.borrow().clone();
        dom::set_text(&dom::by_id("stop-run")?, &say("stopNow"));
        match run.filter(|_| self.is_stopped.replace(true)) {
            Some(run) => worker::tell(UiRequest::StopRun { run }).await,
            None => Ok(()),
        }
    }
}

fn show_running(is_running: bool) -> Fallible {
    let (start, stop) = (dom::by_id("start-run")?, dom::by_id("stop-run")?);
    dom::set_text(&stop, &say("stop"));
    start.set_hidden(is_running);
    stop.set_hidden(!is_running);
    dom::by_id("run-progress")?.set_hidden(!is_running);
    if is_running { stop } else { start }.focus()
}

fn show_progress(done: usize, total: usize) -> Fallible {
    let (bar, [done, total]) =
        (dom::by_id("run-progress")?, [done.min(total), total].map(|count| count.to_string()));
    dom::set_text(&dom::by_id("run-status")?, &say_with("rowsDone", &[&done, &total]));
    bar.set_attribute("max", &total).and_then(|()| bar.set_attribute("value", &done))
}
