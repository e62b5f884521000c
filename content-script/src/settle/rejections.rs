//! What the page refused after a submit.

use web_sys::Element;
use wu_core::outline::changes::Changes;
use wu_core::result::{Rejection, asking};
use wu_core::text;
use wu_core::wire::ask::Submit;

use crate::aria::role::HEADING;
use crate::call::{Call, WritesSoFar};
use crate::dom::node::is;
use crate::dom::secret::is_secret;
use crate::dom::{field, root, tree};
use crate::find::field_errors::{self, ShownError};

const MOST_LISTED: usize = 20;
const MESSAGE_CHARS: usize = 300;
const SENTENCE_WORDS: usize = 3;
const MOST_REMEMBERED: usize = 100;

/// For a page that has stayed.
pub fn after_input(call: &Call, changes: &mut Changes) {
    let Some(submission) = call.submission.take() else { return tie_to_fields(call, changes) };
    let WritesSoFar { is_loading, has_written, has_failed: was_refused, .. } = call.writes.get();
    let submit = Submit::with_writes(call.follow_up.borrow().submit, is_loading, has_written);
    let has_written = submit >= Some(Submit::Write);
    let stopped = submission.stopped_at.iter().filter(|field| !has_written && is(field, ":invalid"));
    let stopped = stopped.map(|field| ShownError {
        field: Some(field.clone()),
        source: field.clone(),
        message: field_errors::browser_message(field),
    });
    let mut errors: Vec<_> = stopped.collect();

    // A form that has been saved and emptied may complain at once that it is empty.
    let is_emptied = |field: &Element| {
        has_written
            && !was_refused
            && submission.was_filled(field)
            && field::content(field).is_empty()
            && !is_secret(field)
    };
    let shown: Vec<_> = submission.scopes.iter().flat_map(field_errors::in_scope).collect();
    let messages: Vec<_> = shown.iter().map(|error| error.message.clone()).collect();
    let copies_before = |error: &ShownError| {
        submission.errors_before.iter().filter(|(_, said)| *said == error.message).count()
    };
    let was_told = |error: &ShownError| call.refusals.borrow().contains(&mark(error));
    let counts = |error: &ShownError| {
        let is_new = !submission
            .errors_before
            .iter()
            .any(|(source, message)| *source == error.source && *message == error.message);
        // Pressed again with nothing mended, a form shows just what it showed before.
        let still_stands = || {
            let in_form = submission.form.as_ref().is_some_and(|form| tree::contains(form, &error.source));
            was_refused || (in_form && !has_written)
        };
        match &error.field {
            Some(field) if is_emptied(field) => false,
            Some(field) => {
                (is_new && (submit > Some(Submit::Press) || submission.had(field))) || still_stands()
            }
            None => {
                // A page may draw a standing banner, or its list of old messages, anew.
                let has_grown =
                    messages.iter().filter(|said| **said == error.message).count() > copies_before(error);
                let has_come_again = was_told(error) && (has_grown || !has_written);
                let is_new = is_new && (copies_before(error) == 0 || has_come_again);
                submit > Some(Submit::Press)
                    && is_about_form(error, was_refused)
                    && (is_new || (was_told(error) && still_stands()))
            }
        }
    };
    let (counted, standing): (Vec<_>, Vec<_>) = shown.into_iter().partition(counts);
    let is_repeated = has_written && standing.iter().any(|error| was_told(error) && copies_before(error) > 0);
    for error in counted {
        // The page's own words go before the browser's.
        errors.retain(|native| native.field != error.field || Some(&native.source) != native.field.as_ref());
        errors.push(error);
    }
    if errors.is_empty() && is_repeated {
        call.effects.borrow_mut().unverified = true;
        call.note("The page still shows the error with which it answered an earlier submit.");
    }
    let is_in_doubt = errors.is_empty() && has_written;
    report(call, errors, changes);
    if is_in_doubt {
        let only_asks = |error: &ShownError| {
            let emptied = error.field.as_ref().filter(|field| is_emptied(field));
            emptied.is_some_and(|field| asking::only_asks(&error.message, &field_errors::name_of(field)))
        };
        doubt_by_red(call, standing.iter().filter(|error| copies_before(error) == 0 && !only_asks(error)));
    }
    tie_to_fields(call, changes);
}

/// Looks at the page that has answered a submit, or at the same page after a redirect. `known` has the fingerprints of
/// the errors that stood in the page before.
pub fn on_arrival(call: &Call, submit: Submit, is_the_answer: bool, known: &[u32], changes: &mut Changes) {
    let was_refused = call.effects.borrow().status.is_some_and(|status| status >= 400);
    let is_new = |error: &ShownError| !known.contains(&mark(error));
    let counts = |error: &ShownError| {
        let is_new = is_new(error);
        match &error.field {
            Some(field) => {
                (is_the_answer || is_new)
                    && (is_the_answer || field_errors::is_marked(error) || is(field, "[aria-invalid=true]"))
            }
            None => submit >= Submit::Write && is_new && is_about_form(error, was_refused),
        }
    };
    let (errors, others): (Vec<_>, Vec<_>) =
        root::document().iter().flat_map(field_errors::in_scope).partition(counts);
    let is_in_doubt = errors.is_empty() && submit >= Submit::Write;
    report(call, errors, changes);
    if is_in_doubt {
        doubt_by_red(call, others.iter().filter(|error| is_new(error)));
    }
}

/// A new sentence in red proves no refusal, but it leaves the save in doubt. A status or a heading does not.
fn doubt_by_red<'a>(call: &Call, new: impl Iterator<Item = &'a ShownError>) {
    let is_sentence =
        |said: &str| said.split(' ').count() >= SENTENCE_WORDS || said.ends_with(['.', '!', '。']);
    let may_refuse = |error: &&ShownError| {
        is_about_form(error, true)
            && tree::closest(&error.source, HEADING).is_none()
            && (error.field.is_some() || is_sentence(&error.message))
    };
    for error in new.filter(may_refuse).take(MOST_LISTED) {
        remember(call, error);
        call.effects.borrow_mut().doubt_by_red_line(text::cut(&error.message, MESSAGE_CHARS).into());
    }
}

/// Red alone may be a status or a heading, so it counts only where the server has refused something. A table's cell
/// holds data, unless a form has been opened in it.
fn is_about_form(error: &ShownError, was_refused: bool) -> bool {
    let cell = tree::closest(&error.source, "td");
    cell.is_none_or(|cell| is(&cell, ":has(input:not([type=hidden],[type=checkbox]),textarea,select)"))
        && (was_refused || field_errors::is_marked(error))
}

fn mark(error: &ShownError) -> u32 {
    text::fingerprint(&[&error.message])
}

/// A refusal may stay in the page, even in a dialog that is closed, and the next one may look just the same.
fn remember(call: &Call, error: &ShownError) {
    let mut refusals = call.refusals.borrow_mut();
    refusals.insert(0, mark(error));
    refusals.truncate(MOST_REMEMBERED);
}

fn report(call: &Call, mut errors: Vec<ShownError>, changes: &mut Changes) {
    errors.iter().for_each(|error| remember(call, error));
    // "Please correct the errors below" adds nothing to them.
    if errors.iter().any(|error| error.field.is_some()) {
        errors.retain(|error| error.field.is_some());
    }
    let rejected = &mut call.effects.borrow_mut().rejected;
    for ShownError { field, message, .. } in errors.into_iter().take(MOST_LISTED) {
        changes.drop_message(&message);
        let rejection = Rejection {
            is_status: false,
            field: field.as_ref().map(field_errors::name_of).unwrap_or_default(),
            message: text::cut(&message, MESSAGE_CHARS).into(),
            reference: field.map(|field| call.refs.of(&field)),
        };
        if !rejected.contains(&rejection) {
            rejected.push(rejection);
        }
    }
}

/// A page may put an error above its field or below, so in `changes` each is given right after its own.
pub fn tie_to_fields(call: &Call, changes: &mut Changes) {
    if !changes.has_invalid_field() || !call.effects.borrow().rejected.is_empty() {
        return;
    }
    for error in root::document().iter().flat_map(field_errors::in_scope) {
        if let Some(field) = error.field.filter(|field| *field != error.source) {
            changes.tie_message(&call.refs.of(&field), &error.message);
        }
    }
}
