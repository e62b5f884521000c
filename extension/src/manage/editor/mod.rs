//! Reviews a recording that has ended, or edits a recipe: its name, its steps, and which values vary.

mod step;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wu_core::recipe::draft::{Draft, Warning};
use wu_core::recipe::editing::Edits;
use wu_core::tools::recipe::ListedRecipe;
use wu_core::wire::ui::{Overview, UiRequest};

use self::step::StepControls;
use crate::controls::recording;
use crate::entry::legible;
use crate::i18n::{say, say_with};
use crate::problem::{self, Fallible};
use crate::{dom, worker};

#[derive(Default)]
pub struct Editor {
    open: RefCell<Option<Opened>>,
    has_recording: Cell<bool>,
}

struct Opened {
    /// The recipe's name. The recording has none.
    name: Option<String>,
    start: String,
    steps: Vec<StepControls>,
}

impl Editor {
    pub fn new() -> Fallible<Rc<Self>> {
        let editor = Rc::new(Self::default());
        let (saving, closing) = (editor.clone(), editor.clone());
        dom::on_event(&dom::by_id("review")?, "submit", move || saving.clone().save()).forget();
        dom::on_click(&dom::by_id("discard")?, recording::discard).forget();
        dom::on_click(&dom::by_id("cancel-edit")?, move || std::future::ready(closing.close())).forget();
        Ok(editor)
    }

    pub async fn follow_recording(&self, overview: &Overview) -> Fallible {
        let is_due = overview.recording.is_some_and(|state| state.has_ended);
        match self.has_recording.replace(is_due) {
            false if is_due => problem::report(self.open(None).await),
            true if !is_due => self.close()?,
            _ => {}
        }
        Ok(())
    }

    pub async fn open(&self, name: Option<String>) -> Fallible {
        if name.is_some() && self.has_recording.get() {
            return Err(say("reviewFirst").into());
        }
        dom::set_text(
            &dom::by_id("review-title")?,
            &say(if name.is_some() { "editTitle" } else { "reviewRecording" }),
        );
        dom::by_id("discard")?.set_hidden(name.is_some());
        dom::by_id("cancel-edit")?.set_hidden(name.is_none());
        dom::all("#review-steps, #review-notes")?.for_each(|list| list.set_text_content(None));
        dom::by_id("review")?.set_hidden(false);
        dom::input("recipe-name")?.set_value(name.as_deref().unwrap_or_default());
        dom::by_id("recipe-name")?.focus()?;
        let draft: Draft = worker::ask(UiRequest::Draft { name: name.clone() }).await?;
        let stored: Vec<ListedRecipe> = worker::ask(UiRequest::Recipes { name: None }).await?;
        let mut others: Vec<_> = stored
            .into_iter()
            .map(|recipe| recipe.name)
            .filter(|other| Some(other) != name.as_ref())
            .collect();
        others.extend(draft.sign_in.clone().filter(|own| !others.contains(own)));
        let choices: Vec<_> = [(String::new(), say("askMeToSignIn"))]
            .into_iter()
            .chain(others.into_iter().map(|name| (name.clone(), say_with("doRunRecipe", &[&name]))))
            .collect();
        dom::set_options(
            &dom::select("recipe-sign-in")?,
            &choices,
            draft.sign_in.as_deref().unwrap_or_default(),
        )?;
        dom::input("recipe-start")?.set_value(&draft.start);
        let steps = draft.steps.iter().map(StepControls::new).collect::<Fallible<Vec<_>>>()?;
        dom::replace_children(
            &dom::by_id("review-steps")?,
            &steps.iter().map(|step| step.root.clone()).collect::<Vec<_>>(),
        );
        show_notes(&draft)?;
        self.open.replace(Some(Opened { name, start: draft.start, steps }));
        Ok(())
    }

    fn close(&self) -> Fallible {
        self.open.take();
        dom::by_id("review")?.set_hidden(true);
        dom::by_id("recipes-title")?.focus()
    }

    async fn save(self: Rc<Self>) -> Fallible {
        let Some((name, edits)) = self.edits()? else { return Ok(()) };
        worker::tell(UiRequest::SaveRecipe { name, edits }).await?;
        self.close()
    }

    fn edits(&self) -> Fallible<Option<(Option<String>, Edits)>> {
        let open = self.open.borrow();
        let Some(Opened { name, start, steps }) = open.as_ref() else { return Ok(None) };
        let mut edits = Edits {
            name: dom::input("recipe-name")?.value(),
            sign_in: Some(dom::select("recipe-sign-in")?.value()).filter(|name| !name.is_empty()),
            start: Some(dom::input("recipe-start")?.value().trim().into()).filter(|typed| typed != start),
            ..Edits::default()
        };
        steps.iter().enumerate().try_for_each(|(place, step)| step.add_to(&mut edits, place))?;
        Ok(Some((name.clone(), edits)))
    }
}

fn show_notes(draft: &Draft) -> Fallible {
    let warning = |warning: &Warning| match warning {
        Warning::NoSave => ("notice", say("warnNoSave")),
        Warning::MadeUp { step, text } => {
            ("notice", say_with("warnMadeUp", &[&step.to_string(), &legible(text)]))
        }
    };
    let secrets = draft.secrets.iter().map(|name| ("quiet", say_with("secretParam", &[name])));
    let notes =
        draft.warnings.iter().map(warning).chain(secrets).map(|(class, words)| dom::text("p", class, &words));
    dom::replace_children(&dom::by_id("review-notes")?, &notes.collect::<Fallible<Vec<_>>>()?);
    Ok(())
}
