//! A held write as the user sees it: what it changes in the page's own words, what else it carries, and the raw request.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::ruling::HeldWrite;
use super::tie::{self, Tie};
use crate::edit::{Edit, FieldChange, FormFields, Overwritten, Shows};
use crate::named::NamedElement;
use crate::write::content::is_telling;
use crate::write::{self, Write};
use crate::{Origin, mask, text};

const MOST_FIELDS: usize = 200;
const NAME_CHARS: usize = 100;
/// A write's own fields are cut at this length by the shim.
const VALUE_CHARS: usize = 100_000;
/// A shorter secret would be found inside values that have nothing to do with it.
const SHORTEST_SOUGHT: usize = 4;
const SHORTEST_SESSION_ID: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ShownWrite {
    /// The element whose press caused it.
    pub pressed: Option<NamedElement>,
    /// The name of the tool that pressed it.
    pub tool: Option<String>,
    /// No press caused it, so the form is still being filled.
    pub is_draft: bool,
    /// The host that it goes to, if that is not the page's own.
    pub host: Option<String>,
    pub changes: Vec<(FieldChange, Tie)>,
    /// What else it carries from fields that the page shows, under their labels.
    pub others: Vec<(String, Shows)>,
    /// What it carries that the page shows no field for, under its own names. Where a page sends its whole document
    /// each time, the values that the last write did not have are `fresh`, and the rest are `unshown`.
    pub fresh: Vec<(String, String)>,
    pub unshown: Vec<(String, String)>,
    /// Its method and address, as in `sent`.
    pub line: String,
    pub rule: String,
    /// Every field as it is sent. A body that has no fields is one, with no name.
    pub fields: Vec<(String, String)>,
    pub more_fields: usize,
    /// Its body is no text, so only the raw request shows it.
    pub is_binary: bool,
    pub bytes: u64,
}

impl HeldWrite {
    /// The named values of its address and its body.
    pub fn fields(&self) -> Vec<(String, String)> {
        let query = url::Url::parse(&self.told.write.url).ok();
        let body = self.told.content.iter().flat_map(|content| content.values());
        // A page adds a bare number to get past a cache.
        let is_told = |(name, value): &(String, String)| !value.is_empty() || name.parse::<f64>().is_err();
        query.iter().flat_map(|url| url.query_pairs().into_owned()).filter(is_told).chain(body).collect()
    }

    /// `write` is this one, as the ledger has it. Each edit comes with whether an earlier write has taken it.
    /// `earlier` are the fields of the last write of this operation that the user let go.
    pub fn shown(
        &self,
        write: &Write,
        site: &Origin,
        edits: &[(Edit, bool)],
        page: &FormFields,
        earlier: &[(String, String)],
    ) -> ShownWrite {
        let FormFields { elsewhere, searches, closed, gone, path, labels, removed, .. } = page;
        let (fields, content) = (self.fields(), self.told.content.as_ref());
        // A form sends its empty fields with every save, but a script that sends an empty value may mean to erase one.
        let is_json = content.is_some_and(|content| content.is_json());
        let is_form = !page.fields.is_empty() && !is_json;
        let masked = |(name, value): &(String, String)| -> (String, String) {
            (text::cut(name, NAME_CHARS).into(), text::cut(&self.masked(name, value), VALUE_CHARS).into())
        };
        let mut shown = ShownWrite {
            is_draft: !write.commits(),
            host: Origin::of(&write.url.replacen("ws", "http", usize::from(write.url.starts_with("ws"))))
                .filter(|origin| origin.as_str() != write.from)
                .map(|origin| origin.host()),
            line: mask::urls(&write.request_line()).into(),
            rule: write.exemption(site),
            fields: fields.iter().take(MOST_FIELDS).map(masked).collect(),
            is_binary: fields.iter().any(is_binary),
            more_fields: fields.len().saturating_sub(MOST_FIELDS),
            bytes: content.map_or(0, |content| content.bytes),
            ..ShownWrite::default()
        };
        let is_readable = !shown.is_binary && content.is_none_or(|content| !content.is_too_long());
        let (mut is_told, mut told_edits) = (vec![false; fields.len()], Vec::new());
        let of_page: Vec<_> = page.fields.iter().flat_map(|field| tie::of(field, &fields, true).1).collect();
        let has_own_place =
            |edit: &&Edit| tie::of(&edit.field, &fields, true).1.iter().any(|place| !of_page.contains(place));
        let earlier_steps: Vec<_> =
            edits.iter().map(|(edit, _)| edit).filter(has_own_place).map(|edit| &edit.path).collect();
        for (edit, is_taken) in edits {
            let (tie, places) = tie_of(edit, page, &fields, is_json);
            // Such an edit is this write's only if it is seen there.
            let is_elsewhere = elsewhere.contains(&edit.reference);
            // A heartbeat may go while a form is being filled, and a view may have been left unsaved. A typed text would be
            // seen in the write, if it were there.
            let is_typed =
                edit.field.shows.text().is_some_and(|text| is_telling(text) && edit.field.values == [text]);
            let is_left_behind = gone.contains(&edit.reference) && edit.path != *path;
            let may_be_absent = is_left_behind
                || closed.contains(&edit.reference)
                || (shown.is_draft && !edit.field.name.is_empty());
            let is_absent = may_be_absent && is_readable && tie == Tie::Unseen && is_typed;
            // A view that has the same field again is another record's, unless the write has a value of that view too.
            let is_of_other_record = is_left_behind
                && (labels.contains(&edit.field.label) || matches!(edit.field.shows, Shows::TakenAway(_)))
                && !earlier_steps.contains(&&edit.path);
            if is_absent
                || is_of_other_record
                || (searches.contains(&edit.reference) && !is_named(edit, &fields))
                || (tie != Tie::Carried && (*is_taken || is_elsewhere))
                || (is_elsewhere && places.is_empty())
            {
                continue;
            }
            places.into_iter().for_each(|place| is_told[place] = true);
            let tie = match tie {
                Tie::Differs(_) if edit.field.shows.is_secret() => Tie::Differs(mask::FILLED.into()),
                Tie::Differs(sent) => Tie::Differs(masked(&(edit.field.name.clone(), sent)).1),
                tie => tie,
            };
            shown.changes.push((edit.change(VALUE_CHARS), tie));
            told_edits.push(edit);
        }
        let is_open = |change: &&FieldChange| {
            write.commits() && write.method != "GET" && !mask::is_secret_field_name(&change.label)
        };
        shown.changes.extend(removed.iter().filter(is_open).map(|change| (change.clone(), Tie::Carried)));
        for field in page.fields.iter().filter(|field| told_edits.iter().all(|edit| !edit.is_of(field))) {
            let (tie, places) = tie::of(field, &fields, true);
            let shows = match tie {
                _ if places.iter().all(|place| is_told[*place]) && !field.is_erased => continue,
                // A link has values of its own, whatever the form around it holds.
                Tie::Differs(_) if write.method == "GET" => continue,
                Tie::Differs(sent) if !field.shows.is_secret() => {
                    Shows::Text(masked(&(field.name.clone(), sent)).1)
                }
                _ => field.shows.told(VALUE_CHARS),
            };
            places.into_iter().for_each(|place| is_told[place] = true);
            shown.others.extend(
                (!shows.is_empty() || field.is_erased || !is_form).then(|| (field.told_label(), shows)),
            );
        }
        let submitter = content.and_then(|content| content.submitter.as_ref());
        let untold =
            fields.iter().zip(is_told).filter(|(field, is_told)| !is_told && Some(*field) != submitter);
        let earlier: HashSet<_> = earlier.iter().collect();
        let (fresh, unshown): (Vec<_>, Vec<_>) = untold
            .map(|(field, _)| field)
            .filter(|field| !is_plumbing(field, is_form) && !is_binary(field))
            .partition(|field| !earlier.is_empty() && !earlier.contains(field));
        [shown.fresh, shown.unshown] =
            [fresh, unshown].map(|part| part.into_iter().take(MOST_FIELDS).map(masked).collect());
        shown
    }

    fn masked(&self, name: &str, value: &str) -> String {
        let is_secret =
            |hints: &str| hints.split_ascii_whitespace().any(|hint| mask::is_secret_field(hint, hint));
        let secrets = || self.typed.iter().filter(|(hints, _)| is_secret(hints)).map(|(_, typed)| typed);
        // A session that someone books is no secret, and neither are its parts.
        let is_date =
            value.split('-').next().is_some_and(|year| year.len() == 4 && year.parse::<u16>().is_ok());
        let is_like_id = value.len() >= SHORTEST_SESSION_ID && !value.contains(' ') && !is_date;
        let telling =
            if is_like_id { name.into() } else { name.replace("session", " ").replace("Session", " ") };
        let is_named_so = mask::is_secret_field_name(&telling) || write::is_token(name);
        if !value.is_empty()
            && (is_named_so || mask::is_card_number(value) || secrets().any(|secret| secret == value))
        {
            return mask::FILLED.into();
        }
        secrets()
            .filter(|secret| secret.len() >= SHORTEST_SOUGHT)
            .fold(mask::named_values(value), |value, secret| value.replace(secret, mask::FILLED))
    }
}

/// An edit's tie to the write. The page may have put a value of its own into the field since, as when it shows another record.
fn tie_of(edit: &Edit, page: &FormFields, sent: &[(String, String)], is_json: bool) -> (Tie, Vec<usize>) {
    let is_form = !is_json && page.in_sent_form.contains(&edit.reference);
    let own = tie::of(&edit.field, sent, is_form);
    let unseen = (Tie::Unseen, Vec::new());
    // That a write lacks a row says something only if the write is that row's form.
    if matches!(edit.field.shows, Shows::TakenAway(_)) {
        let is_its_form =
            [&page.in_sent_form, &page.in_pressed_form].iter().any(|refs| refs.contains(&edit.reference));
        return if is_its_form { own } else { unseen };
    }
    // Its value may stand in another row.
    if page.taken_away.contains(&edit.reference) {
        return unseen;
    }
    let is_removed = page.gone.contains(&edit.reference) && !page.labels.contains(&edit.field.label);
    if own.0 == Tie::Carried
        && (is_removed || !is_named(edit, sent))
        && is_outnumbered(edit, is_removed, page, sent)
    {
        return unseen;
    }
    if is_named(edit, sent) {
        return own;
    }
    // The words of a text that was shortened are all in the old one too.
    let is_sent = |text: &str| sent.iter().any(|(_, value)| text::squeeze(value) == text::squeeze(text));
    if edit.was.text().is_some_and(|was| is_telling(was) && is_sent(was))
        && !edit.field.values.iter().map(String::as_str).chain(edit.field.shows.text()).any(is_sent)
        && !edit.field.is_choice
    {
        return unseen;
    }
    if let Some(Overwritten { now, is_early, .. }) =
        page.overwritten.iter().find(|other| other.reference == edit.reference)
    {
        // After the press it may only have been reset.
        let is_sent = || {
            now.shows != edit.was
                && tie::of(now, sent, is_form).0 == Tie::Carried
                && (own.0 == Tie::Carried || now.shows.text().is_some_and(is_telling))
        };
        match *is_early || is_sent() {
            true if now.shows.is_empty() => return unseen,
            true => return (Tie::Replaced(now.shows.told(VALUE_CHARS)), Vec::new()),
            false => {}
        }
    }
    // Another field may happen to hold the same value.
    let is_unclaimed = |(name, _): &&(String, String)| page.fields.iter().all(|field| field.name != *name);
    let unclaimed = || Vec::from_iter(sent.iter().filter(is_unclaimed).cloned());
    let is_borrowed =
        !edit.field.name.is_empty() && tie::of(&edit.field, &unclaimed(), is_form).0 == Tie::Unseen;
    if is_borrowed { unseen } else { own }
}

/// Whether more fields hold the edit's value than the write has it, so that it may be there for another's sake.
fn is_outnumbered(edit: &Edit, is_removed: bool, page: &FormFields, sent: &[(String, String)]) -> bool {
    let [value] = edit.field.values.as_slice() else { return false };
    let holders = page.values.iter().filter(|other| *other == value).count() + usize::from(is_removed);
    let places = sent.iter().filter(|(_, other)| other == value).count();
    edit.field.shows.text().is_some() && (1..holders).contains(&places)
}

fn is_named(edit: &Edit, sent: &[(String, String)]) -> bool {
    sent.iter().any(|(name, _)| !name.is_empty() && *name == edit.field.name)
}

fn is_binary((name, value): &(String, String)) -> bool {
    name.is_empty() && write::content::is_binary(value)
}

/// Whether a field only serves the form's own working. The raw request still has it.
fn is_plumbing((name, value): &(String, String), is_form: bool) -> bool {
    let name = name.to_ascii_lowercase();
    ((is_form || name.is_empty()) && ["", "null", "[]", "{}"].contains(&value.trim()))
        || write::is_token(&name)
        || name.ends_with("token")
        || name.contains("referer")
        || ["utf8", "_charset_", "back_url"].contains(&name.as_str())
}
