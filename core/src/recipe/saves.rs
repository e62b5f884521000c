//! Works out which of a recording's writes were the save, and how each was answered.

use super::expect::{Expect, Recorded};
use super::pattern;
use super::recording::Recording;
use super::template::Values;
use crate::write::answer::{HTML, SCRIPT};
use crate::write::content::words;
use crate::write::{Channel, Fate, Write};
use crate::{Tool, mask};

/// It stands in `maySend` for work that the page handed to a worker.
pub const TO_WORKER: &str = "Worker /";
/// A save that begins sooner than this after its step is not late.
const LATE_MS: f64 = 3_000.0;
/// The numbers by which an answer says that all went well. Any other under such a name may be a record's own.
const GOOD_CODES: [&str; 4] = ["0", "1", "200", "201"];

/// What each step must bring about, and the writes that belong to no step. `typed` are the parameters that were typed
/// as text: a choice is often sent as an id.
pub fn learn(recording: &Recording, values: &Values, typed: &[&String]) -> (Vec<Expect>, Vec<String>) {
    let placed: Vec<_> = recording.writes.iter().map(|write| (recording.step_of(write), write)).collect();
    let saves = saves_among(&placed);
    let last_saving = saves.iter().map(|(step, _)| *step).max();
    let mut expects: Vec<_> = recording
        .steps
        .iter()
        .enumerate()
        .map(|(place, step)| Expect {
            page: step.page.as_ref().map(|url| {
                let is_key = [Tool::Press, Tool::Type].iter().any(|tool| tool.name() == step.tool);
                let may_open = is_key && saves.iter().all(|(saving, _)| *saving != place);
                if may_open { pattern::of_opened(url, values) } else { pattern::of_path(url, values) }
            }),
            partial: step.is_partial,
            file: step.has_brought_file,
            ..Expect::default()
        })
        .collect();
    for &(place, write) in &saves {
        let (expect, mut operation, step) =
            (&mut expects[place], pattern::of_operation(write, values), &recording.steps[place]);
        let is_beside =
            |other: usize| other == place || (other > place && !write.commits() && step.is(Tool::Type));
        // The end of a PUT's path names a record. Beside the row's own, that may be the tab's layout, under any name.
        if write.method == "PUT"
            && write.carried.is_empty()
            && saves.iter().any(|(other, save)| is_beside(*other) && !save.carried.is_empty())
            && let Some((folder, _)) = operation
                .rsplit_once('/')
                .filter(|(folder, name)| folder.contains('/') && !name.contains('?'))
        {
            operation = format!("{folder}/*");
        }
        let recorded =
            expect.answers.entry(operation.clone()).or_insert_with(|| answer_of(write, values, typed));
        let is_carried = |name: &&&String| write.carried.iter().any(|text| text.contains(&values[**name]));
        for name in typed.iter().filter(is_carried) {
            add_once(&mut recorded.carries, (*name).clone());
        }
        // Each autosave may send one field.
        for key in write.fields.kept.iter().filter(|_| write.commits()) {
            add_once(&mut recorded.fields, key.clone());
        }
        for (_, label) in write.fields.lost.iter().filter(|(key, _)| recorded.fields.contains(key)) {
            add_once(&mut recorded.namesakes, label.clone());
        }
        let is_alike =
            |(other, save): &&(usize, &Write)| *other == place && pattern::is_operation(&operation, save);
        let mut addresses: Vec<_> = saves
            .iter()
            .filter(is_alike)
            .map(|(_, save)| (save.address(), save.commits().then_some(save.id)))
            .collect();
        addresses.sort_unstable();
        addresses.dedup();
        recorded.times = Some(addresses.len())
            .filter(|times| *times > 1 && (write.plainly_stores() || !write.carried.is_empty()));
        recorded.autosave |= !write.commits();
        let delay = write.at - step.began;
        recorded.after = (delay > LATE_MS && !write.commits()).then_some((delay / 1000.0).ceil() as u32);
        recorded.optional = Some(place) < last_saving
            && (step.is(Tool::Type) || step.is(Tool::Press))
            && write.commits()
            && write.answer.is_referred_to;
        add_once(&mut expect.sent, operation);
    }
    let mut at_any_time = Vec::new();
    for (place, write) in placed.iter().filter(|(_, write)| saves.iter().all(|(_, save)| save.id != write.id))
    {
        let operation = if write.channel == Channel::Worker {
            TO_WORKER.into()
        } else {
            pattern::of_operation(write, values)
        };
        match place {
            // What typing sets off may come with the next step, since a run has another pace than the recording.
            _ if !write.commits() && write.went() => add_once(&mut at_any_time, operation),
            Some(place)
                if write.commits()
                    && write.fate() != Fate::Unsent
                    && !expects[*place].sent.contains(&operation) =>
            {
                add_once(&mut expects[*place].may_send, operation)
            }
            _ => {}
        }
    }
    (expects, at_any_time)
}

/// The operations that failed on the side of a job that went well.
pub fn refused(recording: &Recording, values: &Values) -> Vec<String> {
    let mut operations = Vec::new();
    for write in recording
        .writes
        .iter()
        .filter(|write| write.status >= 400 && (!write.commits() || write.may_be_analytics()))
    {
        add_once(&mut operations, pattern::of_operation(write, values));
    }
    operations
}

/// What the `alert` boxes and red lines of a job that went well said.
pub fn alerts(recording: &Recording, values: &Values, typed: &[&String]) -> Vec<String> {
    let mut said = Vec::new();
    for alert in recording.steps.iter().flat_map(|step| &step.alerts) {
        add_once(&mut said, recorded_message(alert, &Write::default(), values, typed));
    }
    said
}

/// The writes of the steps that commit, and the last to carry each value that none of those carries.
fn saves_among<'a>(placed: &[(Option<usize>, &'a Write)]) -> Vec<(usize, &'a Write)> {
    // What a page sends between a write that was turned away and its second try renews a token.
    let is_renewal = |place: usize, write: &Write| {
        let is_retried = |turned_away: &Write| {
            turned_away.is_turned_away()
                && turned_away.operation != write.operation
                && placed[place..].iter().any(|(_, later)| later.operation == turned_away.operation)
        };
        write.carried.is_empty() && place.checked_sub(1).is_some_and(|before| is_retried(placed[before].1))
    };
    let accepted: Vec<_> = placed
        .iter()
        .enumerate()
        .filter(|(place, (_, write))| {
            write.fate() == Fate::Accepted && !write.only_reads && !is_renewal(*place, write)
        })
        .filter_map(|(_, (step, write))| Some(((*step)?, *write)))
        .collect();
    let has_own = accepted.iter().any(|(_, write)| !write.may_be_analytics());
    let accepted: Vec<_> =
        accepted.into_iter().filter(|(_, write)| !(has_own && write.may_be_analytics())).collect();
    let is_save = |place: usize, step: usize, write: &Write| {
        let later = || accepted[place + 1..].iter().map(|(step, write)| (*step, *write));
        let is_carried_on = |value: &String| later().any(|(_, later)| later.carried.contains(value));
        let is_superseded = !write.carried.is_empty() && write.carried.iter().all(is_carried_on);
        let commit_follows = later().any(|(_, later)| later.commits());
        let may_only_redraw =
            write.carried.is_empty() || [HTML, SCRIPT].contains(&write.answer.kind.as_str());
        if write.commits() {
            let is_preview =
                write.answer.kind == HTML && write.redirected_to.is_none() && !write.plainly_stores();
            // Another form that takes the same value, such as a search, proves nothing of this one.
            let is_sent_again = later().any(|(other, later)| other > step && write.is_of_same_form(later));
            !(is_preview && is_superseded && is_sent_again)
        } else if is_superseded
            || (commit_follows && may_only_redraw && !write.plainly_stores() && !write.answer.has_id)
        {
            false
        } else {
            let is_last_of_its_kind =
                !later().any(|(other, later)| other == step && later.operation == write.operation);
            let has_commit = accepted.iter().any(|(_, other)| other.commits());
            !write.is_lookup()
                && (!write.carried.is_empty()
                    || (is_last_of_its_kind && (write.plainly_stores() || !has_commit)))
        }
    };
    accepted
        .iter()
        .enumerate()
        .filter(|(place, (step, write))| is_save(*place, *step, write))
        .map(|(_, save)| *save)
        .collect()
}

fn answer_of(write: &Write, values: &Values, typed: &[&String]) -> Recorded {
    let message = |said: &str| recorded_message(said, write, values, typed);
    let member = |member: &String| match member.split_once('=') {
        Some((path, _))
            if path.contains('.') && fixed_words(path, write, values) != words(path).join(" ") =>
        {
            None
        }
        Some((_, code)) if GOOD_CODES.contains(&code) => Some(member.clone()),
        Some((name, code)) if code.parse::<f64>().is_ok() => Some(name.into()),
        Some((name, said)) => Some(format!("{name}={}", message(said))),
        // An id or a value may be the name of a member, or the first word of a text.
        None => (fixed_words(member, write, values) == words(member).join(" ")).then(|| member.clone()),
    };
    let says = |lines: &[String]| {
        let fixed = lines.iter().filter(|line| !fixed_words(line, write, values).is_empty());
        fixed.map(|line| message(line)).collect()
    };
    Recorded {
        redirect: write.redirected_to.as_ref().map(|url| pattern::of_redirect(url, values)),
        kind: write.answer.kind.clone(),
        members: write.answer.members.iter().filter_map(member).collect(),
        form_says: write.answer.form_is_back.then(|| says(&write.answer.news)),
        alerts: says(&[&write.answer.alerts[..], write.answer.warning.as_slice()].concat()),
        notice: Vec::pop(&mut says(write.answer.notice.as_slice())),
        plain: write.answer.kind != HTML && !write.answer.may_refuse,
        ..Recorded::default()
    }
}

/// The words of a text that are the same in every row: no number, and none that was entered.
pub(super) fn fixed_words(text: &str, write: &Write, values: &Values) -> String {
    let entered: Vec<_> =
        write.carried.iter().chain(values.values()).flat_map(|value| words(value)).collect();
    let is_fixed =
        |word: &String| !word.contains(|digit: char| digit.is_ascii_digit()) && !entered.contains(word);
    words(text).into_iter().filter(is_fixed).collect::<Vec<_>>().join(" ")
}

/// The same for a message. It loses the record's name in quotation marks, and keeps a count of 0 and a word that only
/// happens to stand in a value too, as "note" does in "Note saved".
pub(super) fn fixed_message(text: &str, write: &Write, values: &Values) -> String {
    let entered: Vec<_> = write.carried.iter().chain(values.values()).map(|value| words(value)).collect();
    let text = text.replace(mask::FILLED, " ");
    let parts: Vec<_> = text.split(['"', '“', '”', '„', '«', '»']).collect();
    let is_unquoted = |place: &usize| place.is_multiple_of(2) || place + 1 == parts.len();
    let all: Vec<_> = (0..parts.len()).filter(is_unquoted).flat_map(|place| words(parts[place])).collect();
    let is_of_value = |place: usize| {
        let mut pairs = all[place.saturating_sub(1)..all.len().min(place + 2)].windows(2);
        entered.iter().any(|value| *value == all[place..=place])
            || pairs.any(|pair| entered.iter().any(|value| value.windows(2).any(|own| own == pair)))
    };
    let is_fixed = |place: &usize| {
        (all[*place] == "0" || !all[*place].contains(|digit: char| digit.is_ascii_digit()))
            && !is_of_value(*place)
    };
    (0..all.len()).filter(is_fixed).map(|place| all[place].as_str()).collect::<Vec<_>>().join(" ")
}

/// What a recipe keeps of a message. A choice of two letters, such as a status, is often a word of the message itself.
fn recorded_message(text: &str, write: &Write, values: &Values, typed: &[&String]) -> String {
    let quotable = values.iter().filter(|(name, value)| typed.contains(name) || value.chars().count() > 2);
    fixed_message(&without_run_on(text, quotable.map(|(_, value)| value)), write, values)
}

/// Japanese, Chinese, Korean and Thai put no space after a value, so it is no word of its own.
pub(super) fn without_run_on<'a>(text: &str, values: impl IntoIterator<Item = &'a String>) -> String {
    let is_unspaced = |letter: char| {
        letter >= '\u{e00}' && letter.is_alphabetic() && !letter.is_lowercase() && !letter.is_uppercase()
    };
    let runs_on = |value: &&str| value.chars().count() > 1 && value.contains(is_unspaced);
    values
        .into_iter()
        .map(|value| value.trim())
        .filter(runs_on)
        .fold(text.into(), |text, value| text.replace(value, " "))
}

fn add_once(list: &mut Vec<String>, item: String) {
    if !list.contains(&item) {
        list.push(item);
    }
}
