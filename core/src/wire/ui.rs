//! Between the extension's own pages and the background worker.
//!
//! A page sends a [`UiRequest`] with `runtime.sendMessage`, and gets `{"Ok": …}` or `{"Err": text}`.
//! While it keeps a port named [`PORT_NAME`] open, it gets a message there whenever the
//! [`Overview`] or the log may have changed. The port closes when the worker stops.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::agent::UploadedFile;
use crate::Origin;
use crate::audit::{Entry, Filter};
use crate::notices::{BlockedWrite, PageRequest, Refusal};
use crate::policy::{Change, Policy};
use crate::recipe::editing::Edits;
use crate::recipe::kept_run::{KeptRow, KeptRun};
use crate::recipe::run::Status;
use crate::recipe::template::Values;
use crate::sending::ShownWrite;
use crate::shown_step::ShownStep;

pub const PORT_NAME: &str = "ui";

/// The confirmation window is this page, with the question's id as its fragment.
pub const CONFIRM_PAGE: &str = "confirm.html";
pub const RECIPES_PAGE: &str = "manage.html#recipes";
/// The command adds this file as it unpacks the extension. It holds the command's path, as a shell takes it.
pub const COMMAND_FILE: &str = "command.json";
/// Opened when the extension is first installed.
pub const WELCOME_PAGE: &str = "welcome.html";

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "request", rename_all = "camelCase")]
pub enum UiRequest {
    /// Gives an [`Overview`].
    Overview,
    /// `SwitchOn` takes effect once the browser has granted the host. Send it just before asking
    /// for that, because the browser's prompt can close the popup.
    Change(Change),
    /// Forgets a site's refusal and its page's request.
    Dismiss {
        origin: Origin,
    },
    /// Gives a [`LogPage`], newest first, of entries before the position `before`.
    Log {
        filter: Filter,
        before: Option<u64>,
        limit: u32,
    },
    /// Gives a [`LogSummary`].
    LogSummary,
    ClearLog,
    StartRecording {
        tab: i32,
    },
    /// Ends it, and opens the page on which it is reviewed.
    StopRecording,
    /// Gives the `Draft` of this recipe, or with no name of the recording that has ended.
    Draft {
        name: Option<String>,
    },
    /// Stores this recipe with the edits, or with no name the recording.
    SaveRecipe {
        name: Option<String>,
        edits: Edits,
    },
    DiscardRecording,
    /// Gives every `ListedRecipe`, or with a name that `Recipe`.
    Recipes {
        name: Option<String>,
    },
    ImportRecipe {
        recipe: Value,
    },
    DeleteRecipe {
        name: String,
    },
    /// About the runs that the manager keeps.
    Runs(RunRequest),
    /// Takes back a yes for ten minutes.
    EndAllowance {
        origin: Origin,
    },
    /// Gives the `Profile`, after giving it this name if there is one.
    Profile {
        name: Option<String>,
    },
    /// Ends the offer of the `downloads` permission.
    DismissDownloads,
    /// Gives the [`Question`], or null if it is no longer open.
    Question {
        id: String,
    },
    /// The user has touched a question's window, so its time does not run out.
    Reading {
        id: String,
    },
    /// Brings the tab that a question is about to the front.
    ShowTab {
        id: String,
    },
    /// Brings the windows of the open questions to the front.
    ShowQuestions,
    Answer {
        id: String,
        answer: UserAnswer,
    },
}

/// Rows count from 0 here.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum RunRequest {
    /// Gives every `KeptRun`, the newest first.
    List,
    /// Gives the `SettledRow`s of this recipe's runs.
    Settled {
        recipe: String,
    },
    /// Begins to store a run, whose rows follow. `secrets` are those that hold for every row.
    Make {
        run: Box<KeptRun>,
        secrets: Values,
    },
    /// Each page is the JSON text of its `KeptRow`s, with the secret values of each row if it has any.
    AddPages {
        run: u64,
        pages: Vec<(String, Vec<Values>)>,
    },
    /// Gives the paths of the files that the rows which are left upload.
    WantedFiles {
        run: u64,
    },
    AddFile {
        run: u64,
        file: UploadedFile,
    },
    /// Runs or rehearses the rows that are left. `secrets` are typed anew after a restart.
    Start {
        run: u64,
        rehearses: bool,
        secrets: Values,
    },
    /// The first lets the row end, and a second stops it at once.
    Stop,
    /// Gives a [`RowsPage`] of up to `count` rows, from the `skip`th of those with one of these statuses, or with none of all.
    Rows {
        run: u64,
        statuses: Vec<Option<Status>>,
        skip: usize,
        count: usize,
    },
    Mend {
        run: u64,
        row: usize,
        column: usize,
        text: String,
    },
    /// The user's word on an `unknown` row.
    Settle {
        run: u64,
        row: usize,
        status: Status,
    },
    ShowTab {
        tab: i32,
    },
    Delete {
        run: u64,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RowsPage {
    /// Each with its place in the run.
    pub rows: Vec<(usize, KeptRow)>,
    /// How many have the statuses that were asked for.
    pub total: usize,
}

/// The manager's run that is under way, or that has ended and waits for the user to sign in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunProgress {
    pub run: u64,
    pub recipe: String,
    pub rehearses: bool,
    /// How many rows it has been through since it was started, of how many.
    pub passed: usize,
    pub total: usize,
    /// The place of the row that is running.
    pub row: Option<usize>,
    pub is_stopping: bool,
    pub waits_for_sign_in: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overview {
    pub policy: Policy,
    pub host: HostLink,
    /// The callers that are connected now.
    pub agents: Vec<String>,
    /// The last refusal on each site that a switch would still mend, newest first.
    pub refusals: Vec<Refusal>,
    /// What pages asked for with `wu.ai.init`, and do not have.
    pub requests: Vec<PageRequest>,
    pub blocked: Vec<BlockedWrite>,
    /// Until when each site's Ask first has been answered in advance, in milliseconds since 1970.
    pub allowances: BTreeMap<Origin, f64>,
    /// Whether any has connected since the browser started, however briefly.
    pub has_seen_agent: bool,
    pub recording: Option<RecordingState>,
    pub run: Option<RunProgress>,
    /// What the worker could not read or store, where no caller was there to be told.
    pub problems: Vec<String>,
    /// An agent wanted a file that only the browser can save, and the extension may not ask it where.
    pub wants_downloads: bool,
    pub has_question: bool,
    /// When the oldest call that is running began, in milliseconds since 1970.
    pub running_since: Option<f64>,
}

/// The user's own recording.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordingState {
    pub steps: usize,
    pub has_ended: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum HostLink {
    Connected,
    /// With the browser's own words for why.
    Missing(String),
}

impl Default for HostLink {
    fn default() -> Self {
        Self::Missing(String::new())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LogPage {
    pub entries: Vec<Entry>,
    /// The `before` of the next page, unless this one is the last.
    pub next: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LogSummary {
    pub entries: u32,
    /// The values that occur in the log.
    pub origins: Vec<String>,
    pub actions: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub origin: Origin,
    pub caller: String,
    /// The tab that it is about, and the title of its page.
    pub tab: Option<i32>,
    pub page: Option<String>,
    /// How many rows of a run are left, with this one.
    pub rows: usize,
    /// It is of a script, of which nobody knows how many more like it will come.
    pub is_of_script: bool,
    pub steps: Vec<ShownStep>,
    /// In place of steps, a write that is being held.
    pub write: Option<ShownWrite>,
    /// What the agent asks the user to do, if this is no confirmation.
    pub request: Option<String>,
    /// True for Ask first, where a yes can hold for ten minutes. A page's own `confirm` cannot.
    pub can_remember: bool,
    /// When silence becomes a no, in milliseconds since 1970.
    pub expires: f64,
    pub is_being_read: bool,
}

impl Question {
    pub fn new(origin: Origin, caller: &str, expires: f64) -> Self {
        Self {
            origin,
            caller: caller.into(),
            tab: None,
            page: None,
            rows: 0,
            is_of_script: false,
            steps: Vec::new(),
            write: None,
            request: None,
            can_remember: false,
            expires,
            is_being_read: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum UserAnswer {
    Allow,
    AllowTenMinutes,
    /// Of a write: its operation is let through for good, or until its run ends.
    AllowAlways,
    AllowRun,
    Deny,
}
