//! Sets a run up: the user fills in one row or picks a table, sees it as it was read, and starts or rehearses it.

mod findings;
mod new_run;
mod params;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_timers::future::TimeoutFuture;
use wu_core::limits;
use wu_core::recipe::document::Recipe;
use wu_core::recipe::kept_run::{KeptRun, SettledRow};
use wu_core::recipe::table::{Reading, Source, Table, TableError};
use wu_core::recipe::template::Values;
use wu_core::wire::ui::RunRequest;

use self::findings::Earlier;
use self::new_run::NewRun;
use self::params::ParamControls;
use super::files::{self, Folder};
use crate::entry::legible;
use crate::i18n::{say, say_with};
use crate::problem::{self, Fallible, Task};
use crate::{dom, wording, worker};

/// Lets the page say that it is reading before it is busy with that.
const PAINT_MS: u32 = 20;
/// A larger table is checked only once the typing has paused.
const LARGE_BYTES: usize = 200_000;
const TYPING_MS: u32 = 500;

#[derive(Default)]
pub struct SetUp {
    opened: RefCell<Option<Opened>>,
    is_starting: Cell<bool>,
    keys_typed: Cell<u32>,
}

struct Opened {
    recipe: Recipe,
    params: ParamControls,
    earlier: Earlier,
    /// The picked file's name and content, and its cells if they could be read.
    file: Option<(String, Rc<[u8]>)>,
    source: Option<Result<Rc<Source>, TableError>>,
}

impl SetUp {
    pub fn new() -> Fallible<Rc<Self>> {
        let set_up = Rc::new(Self::default());
        let on = |id: &str, kind, task: fn(Rc<Self>) -> Task| {
            let own = set_up.clone();
            dom::by_id(id).map(|element| dom::on_event(&element, kind, move || task(own.clone())).forget())
        };
        on("runner", "submit", |own| Box::pin(own.start(false)))?;
        on("rehearse", "click", |own| Box::pin(own.start(true)))?;
        on("runner-file", "change", |own| Box::pin(own.pick()))?;
        on("runner-reading", "change", |own| Box::pin(own.read()))?;
        // On `change`, the findings would move the Run button between the press that leaves a field and its release.
        on("runner-values", "input", |own| Box::pin(own.check_after_typing()))?;
        on("runner-folder", "change", |own| Box::pin(async move { own.check() }))?;
        on("close-runner", "click", |own| Box::pin(async move { own.close() }))?;
        Ok(set_up)
    }

    /// `like` is a run whose table is to be picked again.
    pub async fn open(&self, recipe: Recipe, like: Option<&KeptRun>) -> Fallible {
        let settled: Vec<SettledRow> =
            worker::about_runs(RunRequest::Settled { recipe: recipe.name.clone() }).await?;
        let runs: Vec<KeptRun> = worker::about_runs(RunRequest::List).await?;
        dom::set_text(&dom::by_id("runner-title")?, &say_with("doRunRecipe", &[&recipe.name]));
        let steps = recipe
            .shown(&Values::new())
            .into_iter()
            .map(|step| dom::text("li", "", &wording::of_step(&step)));
        dom::replace_children(&dom::by_id("runner-steps")?, &steps.collect::<Fallible<Vec<_>>>()?);
        dom::inputs("#runner [type=file]")?.for_each(|input| input.set_value(""));
        dom::by_id("runner-uploads")?.set_hidden(!recipe.needs().uploads());
        dom::by_id("rehearse")?.set_hidden(!recipe.has_save());
        let params = ParamControls::new(&recipe, like)?;
        self.opened.replace(Some(Opened {
            recipe,
            params,
            earlier: Earlier { settled, runs },
            file: None,
            source: None,
        }));
        dom::by_id("runner")?.set_hidden(false);
        dom::by_id("recipes-view")?.set_hidden(false);
        self.check()?;
        dom::by_id("runner-title")?.focus()
    }

    fn close(&self) -> Fallible {
        self.opened.take();
        dom::by_id("runner")?.set_hidden(true);
        dom::by_id("recipes-title")?.focus()
    }

    async fn pick(self: Rc<Self>) -> Fallible {
        let input = dom::input("runner-file")?;
        let Some((name, bytes)) = files::picked(&input, limits::CSV_BYTES).await? else { return Ok(()) };
        // The browser tells of no change if the same file is picked again, as it is once it has been mended.
        input.set_value("");
        dom::set_options(&dom::select("runner-sheet")?, &[], "")?;
        dom::select("runner-encoding")?.set_value("");
        dom::input("skip-done")?.set_checked(true);
        dom::input("are-new")?.set_checked(false);
        dom::input("same-secrets")?.set_checked(false);
        if let Some(opened) = self.opened.borrow_mut().as_mut() {
            opened.file = Some((name, bytes.into()));
        }
        self.read().await
    }

    async fn read(self: Rc<Self>) -> Fallible {
        dom::set_text(&dom::by_id("runner-status")?, &say("readingTable"));
        TimeoutFuture::new(PAINT_MS).await;
        if let Some(opened) = self.opened.borrow_mut().as_mut() {
            opened.read()?;
        }
        self.check()
    }

    async fn check_after_typing(self: Rc<Self>) -> Fallible {
        let is_large =
            |opened: &Opened| opened.file.as_ref().is_some_and(|(_, bytes)| bytes.len() > LARGE_BYTES);
        let own = self.keys_typed.replace(self.keys_typed.get().wrapping_add(1)).wrapping_add(1);
        if self.opened.borrow().as_ref().is_some_and(is_large) {
            TimeoutFuture::new(TYPING_MS).await;
        }
        if self.keys_typed.get() == own { self.check() } else { Ok(()) }
    }

    fn check(&self) -> Fallible {
        let opened = self.opened.borrow();
        let Some(opened) = opened.as_ref() else { return Ok(()) };
        let name = opened.file.as_ref().map(|(name, _)| legible(name));
        dom::set_text(&dom::by_id("runner-file-name")?, &name.unwrap_or_else(|| say("noTable")));
        dom::by_id("runner-reading")?.set_hidden(opened.file.is_none());
        opened.params.show_inputs();
        findings::show(opened.new_run()?, &opened.earlier)
    }

    async fn start(self: Rc<Self>, rehearses: bool) -> Fallible {
        if self.is_starting.replace(true) {
            return Ok(());
        }
        let started = self.store_and_start(rehearses).await;
        self.is_starting.set(false);
        started
    }

    async fn store_and_start(&self, rehearses: bool) -> Fallible {
        let Some(new) = self.opened.borrow().as_ref().map(Opened::new_run).transpose()? else {
            return Ok(());
        };
        let new = new.map_err(|error| wording::tables::of_error(&error))?;
        // The one row of a form is mended here, while a table's rows are mended in their run.
        new.table
            .is_none()
            .then(|| new.fault(&new.recipe.needs(), 0))
            .flatten()
            .map_or(Ok(()), |fault| Err(wording::tables::of_fault(&fault)))?;
        let are_new = dom::input("are-new")?;
        if !dom::by_id("changed-rows")?.hidden() && !are_new.checked() {
            are_new.focus()?;
            return Err(say("tickAreNew").into());
        }
        let (skips_done, same_secrets) = (dom::input("skip-done")?.checked(), dom::input("same-secrets")?);
        if skips_done && !dom::by_id("unknown-secrets")?.hidden() && !same_secrets.checked() {
            same_secrets.focus()?;
            return Err(say("tickSameSecrets").into());
        }
        dom::set_text(&dom::by_id("runner-status")?, &say("storingRun"));
        let run = new.store(skips_done).await?;
        let started =
            worker::about_runs::<()>(RunRequest::Start { run, rehearses, secrets: Values::new() }).await;
        self.close()?;
        gloo_utils::window().location().set_hash(&format!("runs/{run}")).and(started)
    }
}

impl Opened {
    fn read(&mut self) -> Fallible {
        let Some((_, bytes)) = &self.file else { return Ok(()) };
        let (sheet, encoding) = (dom::select("runner-sheet")?, dom::select("runner-encoding")?);
        let [named_sheet, named_encoding] =
            [sheet.value(), encoding.value()].map(|name| Some(name).filter(|name| !name.is_empty()));
        let reading = Reading { sheet: named_sheet, encoding: named_encoding, headings: Vec::new() };
        let (bytes, params) = (bytes.clone(), self.params.without_value());
        let source = problem::contained(move || Source::read(&bytes, &params, &reading).map(Rc::new));
        let source = source.unwrap_or(Err(TableError::Damaged(String::new())));
        let (sheets, chosen) = match &source {
            Ok(source) => (source.sheets.clone(), source.sheet_name.clone()),
            Err(TableError::SeveralSheets(sheets)) => (sheets.clone(), None),
            Err(_) => (Vec::new(), None),
        };
        let options: Vec<_> = sheets.iter().map(|name| (name.clone(), legible(name))).collect();
        dom::set_options(&sheet, &options, &chosen.unwrap_or_default())?;
        dom::by_id("sheet-label")?.set_hidden(sheets.len() < 2);
        dom::by_id("encoding-label")?.set_hidden(!sheets.is_empty());
        self.params.offer_columns(source.as_deref().ok())?;
        self.source = Some(source);
        Ok(())
    }

    fn new_run(&self) -> Fallible<Result<NewRun, TableError>> {
        let (folder, (columns, shared)) =
            (Folder::picked(&dom::input("runner-folder")?), self.params.chosen());
        let table = self.source.clone().map(|source| {
            let names: Vec<_> = columns.iter().map(|(name, _)| name.clone()).collect();
            let reading = Reading { headings: columns, ..Reading::default() };
            let table = Table::of(source?, &names, &Vec::from_iter(shared.keys().cloned()), &reading)?;
            if table.row_count() == 0 { Err(TableError::NoRows) } else { Ok(table) }
        });
        let file = self.file.as_ref().map(|(name, _)| name.clone()).unwrap_or_default();
        Ok(table.transpose().map(|table| NewRun { recipe: self.recipe.clone(), file, table, shared, folder }))
    }
}
