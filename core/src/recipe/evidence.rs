//! Judges a row's writes against the recording. "Done" needs evidence, and so does "nothing was stored".

use super::document::{Recipe, RecipeStep};
use super::expect::{Expect, Recorded};
use super::pattern;
use super::saves::{fixed_message, fixed_words, without_run_on};
use super::template::Values;
use crate::write::answer::{HTML, JSON, MESSAGE_CHARS, SIGN_IN};
use crate::write::content::{is_telling, words};
use crate::write::{self, Channel, Fate, Write};
use crate::{Failure, text};

/// How a step's writes stand against those that it must send.
#[derive(Debug, PartialEq)]
pub enum Standing {
    Met,
    /// Something has not been sent, or not been answered. This is the failure if that lasts.
    Awaited(Failure),
    Stopped(Failure),
}

/// What a write's answer proves, given the recording's.
enum Verdict {
    AsRecorded,
    Awaited,
    Refused(String),
    Unknown(String),
}

/// `writes` are those of the step's actions.
pub fn standing(recipe: &Recipe, expect: &Expect, values: &Values, writes: &[Write]) -> Standing {
    let went: Vec<_> = writes
        .iter()
        .filter(|write| write.fate() != Fate::Unsent && write.channel != Channel::Worker)
        .collect();
    let (mut awaited, mut accepted) = (None, Vec::new());
    for write in write::standing(&went) {
        let save = expect.save_of(write);
        let may_come_or_not = may_send(recipe, write) && !(write.plainly_stores() && write.commits());
        let matters =
            (write.commits() || write.plainly_stores()) && !write.may_be_analytics() && !write.only_reads;
        if save.is_none() && (may_come_or_not || !matters || write.channel == Channel::Socket) {
            let is_usual = || recipe.may_fail.iter().any(|operation| pattern::is_operation(operation, write));
            if write.is_lost_among(&went) && !is_usual() {
                return Standing::Stopped(Failure::new(format!(
                    "a write went wrong: {}",
                    write.line_with_error()
                )));
            }
            continue;
        }
        let recorded = save.and_then(|save| expect.answers.get(save));
        match verdict(expect, recorded, values, write) {
            Verdict::AsRecorded => accepted.push(write),
            // The server has named the one that it has already.
            Verdict::Refused(_) if recorded.is_some_and(|save| save.optional) && write.answer.has_id => {}
            Verdict::Refused(why) => return Standing::Stopped(Failure::rejected(why)),
            Verdict::Unknown(why) => return Standing::Stopped(Failure::new(why)),
            Verdict::Awaited => {
                awaited = Some(format!("{} got no answer like the recording's", write.request_line()))
            }
        }
    }
    let missing = |save: &String| {
        let own: Vec<_> = accepted.iter().filter(|write| expect.save_of(write) == Some(save)).collect();
        let Recorded { carries, fields, namesakes, times, optional, autosave, .. } =
            expect.answers.get(save).cloned().unwrap_or_default();
        let is_lacking = |value: &String| match is_telling(value) {
            true => !own.iter().flat_map(|write| &write.carried).any(|text| text.contains(value.trim())),
            // A press sends the whole form, but each autosave may send one field.
            false => {
                autosave
                    && !value.trim().is_empty()
                    && !own
                        .iter()
                        .flat_map(|write| &write.carried_short)
                        .any(|text| text.trim() == value.trim())
                    && !own.iter().flat_map(|write| &write.carried).any(|text| text.contains(value.trim()))
            }
        };
        // A cell of several choices is entered, and sent, as its parts.
        let lacks_part = |name: &&String| {
            let mut entries = recipe.steps.iter().flat_map(RecipeStep::entries);
            let several = entries.find(|entry| entry.takes.many && entry.param() == Some(name));
            values.get(*name).is_some_and(|value| {
                is_lacking(value)
                    && several.is_none_or(|entry| {
                        entry.takes.parts(value).into_iter().any(|part| is_lacking(&part.into()))
                    })
            })
        };
        let lacking = carries.iter().find(lacks_part);
        // One press may send several such writes, each with a part of the form.
        let is_lost = |field: &&(String, String)| {
            fields.contains(&field.0)
                && !namesakes.contains(&field.1)
                && own.iter().all(|write| write.fields.lost.contains(field))
        };
        let lost = own.iter().flat_map(|write| &write.fields.lost).find(is_lost);
        let lacking = lacking.or(lost.map(|(key, label)| if label.is_empty() { key } else { label }));
        match (own.len(), lacking) {
            _ if optional => None,
            (0, _) => Some(format!("when it was recorded it sent {save}, and now that was not sent")),
            (_, Some(name)) => Some(format!("{save} was sent without the value of {}", text::quote(name))),
            (count, None) => times
                .filter(|times| count < *times)
                .map(|times| format!("{save} was sent {count} of {times} times")),
        }
    };
    awaited
        .or_else(|| expect.sent.iter().find_map(missing))
        .map_or(Standing::Met, |why| Standing::Awaited(Failure::new(why)))
}

/// Fails for an `alert` box or a red line that the recording did not have, since a page may refuse by nothing else.
pub fn ensure_known_alerts(recipe: &Recipe, values: &Values, alerts: &[String]) -> Result<(), Failure> {
    let is_new = |alert: &&String| {
        let is_known = |said: &String| is_same_message(said, alert, &Write::default(), values);
        recipe.alerts.as_ref().is_some_and(|known| !known.iter().any(is_known))
    };
    alerts.iter().find(is_new).map_or(Ok(()), |alert| {
        let page_says = Some(alert.as_str().into());
        Err(Failure { page_says, ..Failure::new(format!("the page says {}", text::quote(alert))) })
    })
}

/// Whether a row that has stopped may have stored something. `writes` are those of all its actions.
pub fn may_have_stored(recipe: &Recipe, values: &Values, writes: &[Write]) -> bool {
    let is_refused = |write: &Write| {
        let save =
            recipe.steps.iter().rev().find_map(|step| Some((&step.expect, step.expect.save_of(write)?)));
        let unrecorded = Expect::default();
        let (expect, recorded) =
            save.map_or((&unrecorded, None), |(expect, save)| (expect, expect.answers.get(save)));
        matches!(verdict(expect, recorded, values, write), Verdict::Refused(_))
    };
    // A choice may save itself. Its write only refreshes the form if the save is seen to send the same fields.
    let is_seen_to_refresh = |write: &Write| {
        let recorded =
            recipe.steps.iter().flat_map(|step| step.expect.answers.values()).flat_map(|save| &save.fields);
        let pressed = writes.iter().filter(|write| write.commits()).flat_map(|write| &write.fields.kept);
        let saved: Vec<_> = recorded.chain(pressed).collect();
        let filled: Vec<_> = write.fields.kept.iter().filter(|key| !key.ends_with('=')).collect();
        !(write.carried.is_empty() && filled.is_empty()) && filled.iter().all(|key| saved.contains(key))
    };
    let may_store = |write: &Write| match write.channel {
        Channel::Worker => {
            write.commits()
                && !writes.iter().any(|other| other.went() && other.commits() && is_refused(other))
        }
        // A write that is still held may have been let go as its page was left.
        _ if write.fate() == Fate::Unsent || write.only_reads || is_refused(write) => false,
        _ if recipe.steps.iter().any(|step| step.expect.save_of(write).is_some()) => true,
        _ if write.may_be_analytics() && recipe.has_save() => false,
        Channel::Request if !write.plainly_stores() && !write.answer.has_id => {
            let is_beside_save = recipe.has_save() && (write.is_refresh() || may_send(recipe, write));
            !(is_beside_save && (write.commits() || write.is_exempt || is_seen_to_refresh(write)))
        }
        Channel::Load => {
            !(may_send(recipe, write) && write.fate() == Fate::Accepted && write.redirected_to.is_none())
        }
        Channel::Request | Channel::Synchronous | Channel::Beacon | Channel::Socket => true,
    };
    writes.iter().any(may_store)
}

/// Whether a write that the page began by itself is like one of the recipe's autosaves.
pub fn is_autosave(recipe: &Recipe, write: &Write) -> bool {
    let recorded =
        recipe.steps.iter().filter_map(|step| step.expect.answers.get(step.expect.save_of(write)?));
    recorded.into_iter().any(|save| save.autosave)
}

fn may_send(recipe: &Recipe, write: &Write) -> bool {
    let of_steps = recipe.steps.iter().flat_map(|step| &step.expect.may_send);
    of_steps.chain(&recipe.may_send).any(|operation| pattern::is_operation(operation, write))
}

fn verdict(expect: &Expect, recorded: Option<&Recorded>, values: &Values, write: &Write) -> Verdict {
    let answer = &write.answer;
    let news = answer.news.iter().find(|line| !fixed_words(line, write, values).is_empty());
    let said = news.map(|news| format!(", and the form says {}", text::quote(news))).unwrap_or_default();
    let difference = match write.fate() {
        Fate::Pending | Fate::Unsent => return Verdict::Awaited,
        Fate::Refused => return Verdict::Refused(write.line_with_error() + &said),
        Fate::InDoubt => {
            return Verdict::Unknown(format!("its save went wrong: {}", write.line_with_error()));
        }
        Fate::Unseen if write.channel == Channel::Beacon && recorded.is_none() => None,
        Fate::Unseen => {
            return Verdict::Unknown(format!("the answer to {} cannot be seen", write.request_line()));
        }
        Fate::Accepted => match recorded {
            Some(recorded) => difference(expect, recorded, values, write),
            None if answer.kind == SIGN_IN => Some("its answer asks for a password".into()),
            None => (news.is_some() && write.redirected_to.is_none() && expect.save_of(write).is_some())
                .then(|| "the same form came back".into()),
        },
    };
    // Where the recording's form came back too, a new message may be no refusal.
    let had_left_form = recorded
        .map_or(write.redirected_to.is_none() && !expect.is_page(&write.url), |save| {
            save.form_says.is_none()
        });
    // A server that redirects may have stored first, whatever the next page says.
    let is_form_refusing = answer.form_is_back
        && !answer.is_about_several
        && write.redirected_to.is_none()
        && (recorded.is_none() || difference.is_some())
        && (answer.is_rejected || (news.is_some() && had_left_form));
    // A page may show a warning beside a save that went well.
    let says_yes = recorded.is_some_and(|save| {
        save.members.iter().any(|flag| flag.ends_with("=true") && answer.members.contains(flag))
    });
    let is_script_refusing = answer.is_rejected
        && !says_yes
        && difference.is_some()
        && write.redirected_to.is_none()
        && ![HTML, SIGN_IN].contains(&answer.kind.as_str())
        && !answer.has_id;
    match difference {
        _ if is_form_refusing || is_script_refusing => Verdict::Refused(write.line() + &said),
        // Other messages may come on a socket before the answer does.
        Some(_) if write.channel == Channel::Socket => Verdict::Awaited,
        Some(difference) => {
            Verdict::Unknown(format!("{} is not as recorded: {difference}{said}", write.line()))
        }
        None if answer.is_rejected => {
            Verdict::Unknown(format!("the page shows an error after {}", write.line()))
        }
        None => Verdict::AsRecorded,
    }
}

/// How an accepted write's answer differs from the recording's, if it does.
fn difference(expect: &Expect, recorded: &Recorded, values: &Values, write: &Write) -> Option<String> {
    let answer = &write.answer;
    let is_redirect_alike = match (&recorded.redirect, &write.redirected_to) {
        (Some(wanted), Some(url)) if pattern::is_path(wanted, url) => pattern::is_redirect(wanted, url),
        // A page that only passes its visitor on is sometimes gone before it is seen.
        (_, Some(url)) => {
            write.channel == Channel::Load
                && expect.page.is_some()
                && expect.is_page(url)
                && !answer.form_is_back
        }
        (wanted, None) => wanted.is_none(),
    };
    let is_alike = |said: &str, says: &str| is_same_message(said, says, write, values);
    let has_member = |wanted: &String| {
        // Several results may stand under one path.
        let is_denied = wanted
            .strip_suffix("=true")
            .is_some_and(|flag| answer.members.contains(&format!("{flag}=false")));
        !is_denied
            && answer.members.iter().chain(&answer.later_members).any(|member| {
                match (wanted.split_once('='), member.split_once('=')) {
                    (Some((_, said)), _) if said.parse::<u32>().is_ok() => wanted == member,
                    (Some((name, said)), Some((other, says))) => name == other && is_alike(said, says),
                    (None, Some((other, _))) => wanted == other,
                    _ => wanted == member,
                }
            })
    };
    let new_alert = answer.alerts.iter().chain(&answer.warning).find(|alert| {
        !fixed_words(alert, write, values).is_empty()
            && !recorded.alerts.iter().any(|said| is_alike(said, alert))
    });
    let other_notice = answer
        .notice
        .as_ref()
        .filter(|notice| recorded.notice.as_ref().is_some_and(|said| !is_alike(said, notice)));
    let has_news = || answer.news.iter().any(|line| !fixed_words(line, write, values).is_empty());
    match &recorded.form_says {
        _ if !is_redirect_alike => {
            Some(format!("it led to {} then", recorded.redirect.as_deref().unwrap_or("no other address")))
        }
        _ if answer.kind != recorded.kind => {
            Some(format!("its answer is {}, and was {}", answer.kind, recorded.kind))
        }
        _ if !recorded.members.iter().all(has_member) => {
            Some(format!("its answer has {}, and had {}", listed(&answer.members), listed(&recorded.members)))
        }
        _ if answer.error.is_some() && answer.kind == JSON && !answer.is_error_of_record => {
            Some("its answer marks an error".into())
        }
        _ if recorded.plain && answer.may_refuse => Some("its answer may be a refusal".into()),
        _ if other_notice.is_some() => other_notice.map(|notice| format!("it says {}", text::quote(notice))),
        None if answer.form_is_back => Some("the same form came back".into()),
        Some(says) if answer.form_is_back && says.is_empty() && has_news() => {
            Some("the form had no message then".into())
        }
        Some(says) if answer.form_is_back => {
            let is_in = |shown: &str, said: &str| {
                shown.lines().any(|line| is_alike(said, &text::cut(&text::squeeze(line), MESSAGE_CHARS)))
            };
            // A line that stood there before proves nothing, unless the last row's redirect may have left it.
            let is_old = !says.iter().any(|said| is_in(&answer.new_text, said))
                && ((write.redirected_to.is_none() && answer.new_text.is_empty()) || has_news());
            let lacking = says.iter().find(|said| is_old || !is_in(&answer.text, said))?;
            Some(format!("the form said {} then", text::quote(lacking)))
        }
        None | Some(_) => new_alert.map(|alert| format!("the next page says {}", text::quote(alert))),
    }
}

/// Whether the page now says what it said in the recording. An added word may turn a message round, as "not" does.
fn is_same_message(said: &str, says: &str, write: &Write, values: &Values) -> bool {
    let fits = |says: &str| {
        has_words(said, &words(says), 0.75)
            && has_words(&fixed_message(says, write, values), &words(said), 1.0)
    };
    fits(says) || fits(&without_run_on(says, values.values()))
}

/// A word is the same in the plural, since a message often holds a count.
fn has_words(wanted: &str, shown: &[String], share: f64) -> bool {
    let wanted = words(wanted);
    let is_shown =
        |word: &&String| shown.iter().any(|other| other.trim_end_matches('s') == word.trim_end_matches('s'));
    wanted.iter().filter(is_shown).count() as f64 >= share * wanted.len() as f64
}

fn listed(members: &[String]) -> String {
    text::quote(&text::cut(&members.join(", "), 120))
}
