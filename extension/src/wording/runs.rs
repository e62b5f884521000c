//! What became of a run and of its rows, for a person.

use wu_core::Kind;
use wu_core::edit::{FieldChange, Shows};
use wu_core::recipe::kept_run::{Counts, Halt, Reason, Rehearsal, RowResult, Stopped};
use wu_core::recipe::run::Status;
use wu_core::recipe::table::listed;
use wu_core::wire::ui::RunProgress;

use super::elements::quoted;
use super::{calls, edits, outcomes, tables};
use crate::entry::legible;
use crate::i18n::{say, say_with};

pub fn of_status(status: Option<Status>) -> String {
    say(match status {
        Some(Status::Done) => "statusDone",
        Some(Status::Failed) => "statusFailed",
        Some(Status::Unknown) => "statusUnknown",
        None => "statusWaiting",
    })
}

pub fn of_counts(counts: &Counts) -> String {
    let others = [
        ("countFailed", counts.failed),
        ("countUnknown", counts.unknown),
        ("countWaiting", counts.waiting()),
    ];
    let others = others
        .into_iter()
        .filter(|(_, count)| *count > 0)
        .map(|(key, count)| say_with(key, &[&count.to_string()]));
    let done = say_with("rowsDone", &[&counts.done.to_string(), &counts.rows.to_string()]);
    [done].into_iter().chain(others).collect::<Vec<_>>().join(" · ")
}

pub fn of_progress(progress: &RunProgress) -> String {
    let key = match progress {
        RunProgress { waits_for_sign_in: true, .. } => {
            return say_with("runWaitsForSignIn", &[&quoted(&progress.recipe)]);
        }
        RunProgress { rehearses: true, .. } => "rehearsingRow",
        _ => "runningRow",
    };
    let [row, total] =
        [(progress.passed + 1).min(progress.total), progress.total].map(|count| count.to_string());
    say_with(key, &[&quoted(&progress.recipe), &row, &total])
}

pub fn of_halt(halt: &Halt) -> String {
    match halt {
        Halt::By { cause: Kind::SignedOut, .. } => say("haltSignedOut"),
        Halt::By { cause, .. } => say_with("haltBy", &[&outcomes::of_kind(*cause)]),
        Halt::ManyStops => say("haltManyStops"),
        Halt::RecipeChanged => say("haltRecipeChanged"),
        Halt::NeedsSecrets(names) => say_with("haltSecrets", &[&listed(names)]),
        Halt::NoSave => say("haltNoSave"),
    }
}

/// Why a row has its status, and what that means. It is empty for a row that simply went well.
pub fn of_result(RowResult { status, reason, .. }: &RowResult) -> String {
    let meaning = match (status, reason) {
        (Status::Unknown, _) => say("rowMayBeSaved"),
        (Status::Failed, Some(Reason::Stop(_))) => say("rowNotSaved"),
        _ => String::new(),
    };
    format!("{} {meaning}", reason.as_ref().map(of_reason).unwrap_or_default()).trim().into()
}

fn of_reason(reason: &Reason) -> String {
    match reason {
        Reason::Fault(fault) => tables::of_fault(fault),
        Reason::Stop(stopped) => legible(&of_stop(stopped)),
        Reason::CutOff => say("rowCutOff"),
        Reason::Unverified => say("rowUnverified"),
        Reason::Settled => say("rowSettled"),
        Reason::OtherRun => say("rowOtherRun"),
    }
}

fn of_stop(Stopped { cause, step, shown, has_sent, page_says }: &Stopped) -> String {
    let why = match (page_says, cause) {
        (Some(words), _) => say_with("pageSaid", &[&quoted(words)]) + ".",
        (None, Kind::Other) if *has_sent => say("whyOtherAnswer"),
        (None, Kind::InvalidParams) => say("whyValueUnfit"),
        (None, cause) => outcomes::of_kind(*cause),
    };
    match shown {
        Some(shown) => say_with("stoppedAt", &[&calls::sentence(shown), &why]),
        None if *step > 0 => say_with("stoppedAtStep", &[&step.to_string(), &why]),
        None => why,
    }
}

/// As a question words it: `Assignee: nobody → Bo Moss`.
pub fn of_change(FieldChange { label, was, now }: &FieldChange) -> String {
    let words = |shows: &Shows| {
        shows.text().filter(|_| !shows.is_empty()).map_or_else(|| edits::of_state(shows), String::from)
    };
    let label = if label.is_empty() { say("unnamedField") } else { label.clone() };
    legible(&format!("{label}: {} → {}", words(was), words(now)))
}

/// How a rehearsed row would end.
pub fn of_rehearsal(Rehearsal { saves, stop, unreached, .. }: &Rehearsal) -> String {
    let steps: Vec<_> = unreached.iter().map(usize::to_string).collect();
    let sentences = [
        saves.as_ref().map(|step| say_with("wouldSave", &[&legible(&calls::sentence(step))])),
        stop.as_ref().map(of_reason),
        (!steps.is_empty()).then(|| say_with("stepsUnreached", &[&steps.join(", ")])),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
