//! Asks a document to do something, and tells how far it got if it never answers.

use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use webext::js::from_js;
use wu_core::Failure;
use wu_core::catalogue::PageToolCall;
use wu_core::secrets::given;
use wu_core::wire::agent::UploadedFile;
use wu_core::wire::ask::{Ask, CallTerms, Clip};
use wu_core::wire::document::ToDocument;

use crate::context::{Context, timed_out};
use crate::state::documents::{AskProgress, Document};
use crate::waiting::now;

pub const PAGE_TO_ANSWER: &str = "the page to answer. It may have a dialog open, be stuck in a script, \
                                  or have been put to sleep by the browser";
/// The page's deadline is this much earlier than the worker's, so that its own account arrives first.
const HEAD_START_MS: f64 = 1_000.0;
/// How long a stopped ask gets to say what it had done.
const LAST_WORDS_MS: f64 = 1_000.0;

pub enum Ended<T> {
    Answered(T),
    /// The document went away first.
    Gone {
        has_given_input: bool,
        early_answer: Option<T>,
    },
}

impl Context {
    /// For an ask that gives the page no input. `T` is the type that the [`Ask`] names.
    pub async fn ask<T: DeserializeOwned>(&self, document: &Document, ask: Ask) -> Result<T, Failure> {
        match self.ask_to_end(document, ask).await? {
            Ended::Answered(answer) => Ok(answer),
            Ended::Gone { .. } => Err(Failure::replaced()),
        }
    }

    pub async fn ask_to_end<T: DeserializeOwned>(
        &self,
        document: &Document,
        ask: Ask,
    ) -> Result<Ended<T>, Failure> {
        let read = |answer: JsValue| {
            from_js(&answer)
                .map_err(|error| Failure::new(format!("The page's result cannot be read: {error}")))
        };
        Ok(match self.exchange(document, ask).await? {
            Ended::Answered(answer) => Ended::Answered(read(answer)?),
            Ended::Gone { has_given_input, early_answer } => {
                Ended::Gone { has_given_input, early_answer: early_answer.map(read).transpose()? }
            }
        })
    }

    async fn exchange(&self, document: &Document, ask: Ask) -> Result<Ended<JsValue>, Failure> {
        self.ensure_live(PAGE_TO_ANSWER)?;
        let (id, files) = (self.worker.documents.next_ask_id(), self.files_for(&ask));
        let terms =
            CallTerms { secrets: self.secrets_for(&ask, document)?, ..self.terms_for(&ask, document) };
        document.asks.borrow_mut().insert(id, AskProgress::default());
        let message = ToDocument::Ask {
            id,
            sent: now(),
            deadline: self.deadline() - HEAD_START_MS,
            ask: Box::new(ask),
            terms: Box::new(terms),
        };
        document.send_with_files(&message, &files.iter().collect::<Vec<_>>());

        let has_ended = || {
            let has_outcome = document.asks.borrow().get(&id).is_some_and(|ask| ask.outcome.is_some());
            (has_outcome || !document.is_open()).then_some(())
        };
        let cut_short = self.until(PAGE_TO_ANSWER, has_ended).await.err();
        if let Some(failure) = self.running.stopped() {
            document.send(&ToDocument::Stop { id, failure });
            self.worker.waiters.until(now() + LAST_WORDS_MS, has_ended).await;
        }
        let AskProgress { has_given_input, targets, found, early_answer, set_fields, outcome } =
            document.asks.borrow_mut().remove(&id).unwrap_or_default();
        let mut observed = self.observed.borrow_mut();
        observed.targets.extend(targets);
        observed.found.extend(found);
        if let Some(fields) = set_fields {
            let with_labels =
                |(place, labels): (usize, _)| Some((observed.filled.get(place)?.0.clone(), labels));
            observed.filled = fields.into_iter().filter_map(with_labels).collect();
        }
        match outcome {
            Some(outcome) => outcome.map(Ended::Answered),
            None if !document.is_open() => Ok(Ended::Gone { has_given_input, early_answer }),
            None => {
                document.is_silent.set(true);
                let failure = cut_short.unwrap_or_else(|| timed_out(PAGE_TO_ANSWER));
                // A page that is only slow may get to the ask before the order to stop gets there.
                let may_yet_act = has_given_input || now() < self.deadline();
                Err(if may_yet_act {
                    failure.with_unknown_outcome()
                } else {
                    failure.and("Nothing was done.")
                })
            }
        }
    }

    fn terms_for(&self, ask: &Ask, document: &Document) -> CallTerms {
        use PageToolCall::{Click, Hover, Press, Scroll, Type};
        let finds =
            matches!(ask, Ask::Run(_) | Ask::Fill(_) | Ask::Outline(..) | Ask::Rows(_) | Ask::Wait(_));
        let mut aim = self.aim.clone();
        // A yes holds the action to its elements, and not what follows it.
        aim.pins.retain(|pin| pin.approved.is_none() || matches!(ask, Ask::Run(_) | Ask::Fill(_)));
        CallTerms {
            is_agents: !self.is_page(),
            sees_downloads: webext::downloads::is_there(),
            holds_writes: self.holds_writes || self.is_rehearsal,
            limits_writes: self.terms.write_limit.is_some() && !matches!(ask, Ask::Arrive(_)),
            lifts_seal: !matches!(
                ask,
                Ask::Run(Scroll(_) | Hover(_)) | Ask::Rows(_) | Ask::ScrollRows { .. }
            ),
            is_recorded: finds && self.terms.is_recorded,
            // The other tools look among the changes for their own effect.
            skips_changes: self.terms.recipe.is_some()
                && matches!(ask, Ask::Arrive(_) | Ask::Fill(_) | Ask::Run(Click(_) | Type(_) | Press(_))),
            enter: self.terms.enter,
            typed: self.terms.typed.clone(),
            opens: self.terms.opens.clone(),
            turns: self.terms.turns,
            began: self.began,
            aim,
            clipboard: self.clipboard_for(ask),
            site_secrets: self.worker.secrets.borrow().of_site(document.origin.as_ref()),
            secrets: Vec::new(),
        }
    }

    /// A secret goes only to a document of its own origin, and only with the ask that types it.
    fn secrets_for(&self, ask: &Ask, document: &Document) -> Result<Vec<(String, String)>, Failure> {
        let texts: Vec<_> = match ask {
            Ask::Run(PageToolCall::Type(typing)) => vec![&typing.text],
            Ask::Fill(form) => form.fields.iter().flat_map(|field| field.value.as_slice()).collect(),
            _ => Vec::new(),
        };
        given::resolve(texts.into_iter(), self.given_secrets(), document.origin.as_ref())
    }

    /// A key can paste, and so can a page's own button.
    fn clipboard_for(&self, ask: &Ask) -> Clip {
        let session = self
            .session()
            .filter(|_| matches!(ask, Ask::Run(PageToolCall::Press(_) | PageToolCall::Click(_))));
        session.and_then(|session| self.worker.clipboards.borrow().get(session).cloned()).unwrap_or_default()
    }

    /// The files that this ask names, in its order. A batch may carry others for other sites.
    fn files_for(&self, ask: &Ask) -> Vec<UploadedFile> {
        let Ask::Run(PageToolCall::Upload(upload)) = ask else { return Vec::new() };
        let (of_row, own) = (self.running.row_files.borrow(), self.running.files.borrow());
        let find = |path: &String| of_row.iter().chain(&*own).find(|file| *path == file.path).cloned();
        upload.paths.iter().filter_map(find).collect()
    }
}
