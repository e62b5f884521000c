//! What a result says besides the tool's own value: remarks on the call, and what followed it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::tools::download::SavedFile;
use crate::write::{self, Write};
use crate::{Failure, file_name, text};

/// Callers get only the fields that are not empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Effects {
    /// How many elements the selector matched, if more than one.
    pub matches: Option<usize>,
    /// The fields at which the browser's validation stopped a form.
    pub invalid: Vec<String>,
    /// The action was delivered, and its effect could not be seen.
    pub unverified: bool,
    /// The page was still at work when the wait for it ran out.
    #[serde(default)]
    pub loading: bool,
    /// The worker adds these four from the tab's ledger.
    #[serde(skip)]
    pub sent: Vec<Write>,
    /// The writes of earlier calls that have gone or ended since.
    #[serde(skip)]
    pub late: Vec<Write>,
    /// The operations that were dropped, and that the caller has not been told of before.
    #[serde(default)]
    pub held: Vec<String>,
    /// The line of a write that went wrong, and may have stored something all the same.
    #[serde(skip)]
    pub doubt: Option<String>,
    pub rejected: Vec<Rejection>,
    /// What the page newly says in red after a write, and does not mark as an error. Callers get it in the note.
    #[serde(default)]
    pub red_lines: Vec<String>,
    /// The notices that came and went since the caller's last call.
    pub missed: Vec<String>,
    pub note: Option<String>,
    pub url: Option<String>,
    pub title: Option<String>,
    pub status: Option<u16>,
    pub opened: Option<OpenedTab>,
    pub closed: bool,
    pub download: Option<Download>,
    /// All of them, where there are several.
    pub downloads: Vec<Download>,
    /// One of them is a web page, where another kind of file was promised.
    #[serde(skip)]
    pub has_doubtful_file: bool,
    /// The action may have asked for a file, and none is known to have come.
    #[serde(skip)]
    pub misses_file: bool,
    /// The page offered a file while no action was there to take it.
    #[serde(skip)]
    pub has_left_file: bool,
    /// The text that went to the caller's clipboard.
    pub copied: Option<String>,
    pub dialogs: Vec<Dialog>,
    pub errors: Vec<String>,
    pub failed_requests: Vec<FailedRequest>,
    /// The new page of the frame that was acted in.
    pub frame: Option<Box<Effects>>,
    pub changes: Option<String>,
}

/// Something that the page refused after a submit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejection {
    /// Its name. Empty where the message is about the whole form.
    pub field: String,
    pub message: String,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// Its message is a write's line, and not the page's words.
    #[serde(skip)]
    pub is_status: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenedTab {
    pub tab: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Why it has no address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Download {
    /// Empty where the browser does not tell it.
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filename: Option<String>,
    /// Only of a file that is whole on disk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    pub answer: String,
    /// What a prompt was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// A new page has opened with it.
    #[serde(skip)]
    pub is_on_arrival: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedRequest {
    pub method: String,
    pub url: String,
    pub status: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Whether an element asked for it, as an image does, and no script.
    #[serde(default, rename = "isResource", skip_serializing_if = "std::ops::Not::not")]
    pub is_resource: bool,
}

impl Download {
    pub fn of(url: impl Into<String>) -> Self {
        Self { url: url.into(), filename: None, path: None, bytes: None }
    }
}

impl Effects {
    pub const LEFT_FILE: &str = "The page offered a file meanwhile. It was left to the browser, which may have saved it in its own download folder.";

    pub fn add_note(&mut self, sentence: &str) {
        self.note = Some(self.note.take().map_or(sentence.into(), |earlier| format!("{earlier} {sentence}")));
    }

    /// Adds what happened next. Lists are joined, and the rest is replaced.
    pub fn extend(&mut self, later: Self) {
        let Self {
            matches,
            invalid,
            unverified,
            loading,
            sent,
            late,
            held,
            doubt,
            rejected,
            red_lines,
            missed,
            note,
            url,
            title,
            status,
            opened,
            closed,
            download,
            downloads,
            has_doubtful_file,
            misses_file,
            has_left_file,
            copied,
            dialogs,
            errors,
            failed_requests,
            frame,
            changes,
        } = later;
        self.matches = matches.or(self.matches);
        self.invalid.extend(invalid);
        self.unverified |= unverified;
        self.has_doubtful_file |= has_doubtful_file;
        self.misses_file |= misses_file;
        self.has_left_file |= has_left_file;
        self.loading = loading;
        self.sent.extend(sent);
        self.late.extend(late);
        self.held.extend(held);
        self.doubt = self.doubt.take().or(doubt);
        self.rejected.extend(rejected);
        self.red_lines.extend(red_lines);
        self.missed.extend(missed);
        note.iter().for_each(|note| self.add_note(note));
        self.url = url.or(self.url.take());
        self.title = title.or(self.title.take());
        self.status = status.or(self.status);
        self.opened = opened.or(self.opened.take());
        self.closed |= closed;
        self.download = download.or(self.download.take());
        self.downloads.extend(downloads);
        self.copied = copied.or(self.copied.take());
        self.dialogs.extend(dialogs);
        self.errors.extend(errors);
        self.failed_requests.extend(failed_requests);
        self.frame = frame.or(self.frame.take());
        self.changes = changes.or(self.changes.take());
    }

    pub fn add_saved(&mut self, url: &str, saved: SavedFile) {
        let SavedFile { filename, path, bytes, .. } = self.doubt_web_page(url, saved);
        let url = text::brief(url);
        self.add_download(Download { url, filename: Some(filename), path: Some(path), bytes: Some(bytes) });
    }

    /// Says so if the file is a web page, where its name or its address promised something else.
    pub fn doubt_web_page(&mut self, url: &str, saved: SavedFile) -> SavedFile {
        let was_renamed =
            file_name::is_web_page(&saved.filename) && file_name::is_document(&file_name::of_url(url));
        if saved.hides_web_page || was_renamed {
            (self.unverified, self.has_doubtful_file) = (true, true);
            self.add_note(&format!(
                "{} is a web page, and not the kind of file that was promised. It may be an error or a sign-in page.",
                text::quote(&saved.filename)
            ));
        }
        SavedFile { hides_web_page: false, ..saved }
    }

    /// Says why the action is not known to have brought its file.
    pub fn miss_file(&mut self, note: &str) {
        (self.unverified, self.misses_file) = (true, true);
        self.add_note(note);
    }

    pub fn leave_file(&mut self) {
        self.has_left_file = true;
        self.add_note(Self::LEFT_FILE);
    }

    /// Says that a file was set off by work which an earlier action began. A page may use that work for this action too.
    pub fn doubt_late_file(&mut self, fate: &str) {
        self.miss_file(&format!("A file came that may be an earlier action's: {fate}"));
    }

    pub fn add_download(&mut self, download: Download) {
        // The browser may hold a file back, and does not say so.
        self.unverified |= download.path.is_none();
        self.misses_file |= download.path.is_none();
        match &self.download {
            None => self.download = Some(download),
            Some(first) if self.downloads.is_empty() => self.downloads = vec![first.clone(), download],
            Some(_) => self.downloads.push(download),
        }
    }

    pub fn doubt_by_red_line(&mut self, line: String) {
        self.unverified = true;
        self.add_note(&format!("The page now says in red: {}.", text::quote(&line)));
        self.red_lines.push(line);
    }

    /// The messages of the page's `alert` boxes, and its red lines. A recording by hand does not hear a box with which a new page
    /// opens, so none counts.
    pub fn alerts(&self) -> impl Iterator<Item = &String> {
        self.dialogs
            .iter()
            .filter(|dialog| dialog.kind == "alert" && !dialog.is_on_arrival)
            .map(|dialog| &dialog.message)
            .chain(&self.red_lines)
    }

    /// The failure of a series of steps that must stop here.
    pub fn rejection(&self) -> Option<Failure> {
        let told = |Rejection { field, message, .. }: &Rejection| {
            if field.is_empty() {
                text::quote(message)
            } else {
                format!("{}: {}", text::quote(field), text::quote(message))
            }
        };
        let all: Vec<_> = self.rejected.iter().map(told).collect();
        let rejection = (!all.is_empty())
            .then(|| Failure { page_says: self.page_says(), ..Failure::rejected(all.join("; ")) });
        match (rejection, &self.doubt) {
            (Some(rejection), Some(_)) => Some(rejection.with_unknown_outcome()),
            (None, Some(line)) => Some(Failure::interrupted(line)),
            (rejection, None) => rejection,
        }
    }

    /// The rejections that the page has put into words of its own.
    pub fn page_says(&self) -> Option<Box<str>> {
        let worded = self.rejected.iter().filter(|rejection| !rejection.is_status);
        let said = |Rejection { field, message, .. }: &Rejection| {
            // A field with no label is named to the agent by its tag and id.
            if ["", "input", "select", "textarea", "div"]
                .contains(&field.split('#').next().unwrap_or_default())
            {
                message.clone()
            } else {
                format!("{field}: {message}")
            }
        };
        let words = worded.map(said).collect::<Vec<_>>().join(" · ");
        (!words.is_empty()).then(|| words.into())
    }

    pub fn late_lines(&self) -> impl Iterator<Item = String> {
        write::lines(&self.late).into_iter().map(|line| line + " (of an earlier call)")
    }

    pub(super) fn to_json(&self) -> Map<String, Value> {
        let mut all = json!({ "sent": null });
        all.as_object_mut()
            .into_iter()
            .for_each(|all| all.extend(json!(self).as_object().cloned().unwrap_or_default()));
        all["sent"] = self.late_lines().chain(write::lines(&self.sent)).collect();
        for request in all["failedRequests"].as_array_mut().into_iter().flatten() {
            request.as_object_mut().map(|fields| fields.shift_remove("isResource"));
        }
        all["redLines"] = Value::Null;
        all["frame"] = json!(self.frame.as_ref().map(|frame| frame.to_json()));
        if self.download.as_ref().is_some_and(|download| download.url.is_empty() && download.path.is_none()) {
            all["download"] = true.into();
        }
        let mut fields = all.as_object_mut().map(std::mem::take).unwrap_or_default();
        fields.retain(|_, value| !(value.is_null() || *value == false || *value == json!([])));
        fields
    }
}
