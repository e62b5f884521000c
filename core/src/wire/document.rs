//! Between the background worker and the content script, on one port for each document.
//!
//! Each message travels as the `message` of an envelope. Beside it go an upload's `files` and an ask's
//! `answer`, whose type the ask decides.

use serde::{Deserialize, Serialize};

use crate::edit::{Edit, PageField};
use crate::named::NamedElement;
use crate::recipe::signs::Seen;
use crate::recipe::toggled::Toggled;
use crate::tools::element::ElementQuery;
use crate::wire::ask::{Ask, CallTerms};
use crate::wire::json_text::JsonText;
use crate::{Failure, Permissions};

pub const PORT_NAME: &str = "document";

#[derive(Debug, Serialize, Deserialize)]
pub enum ToDocument {
    /// Answers `Hello` with the letters that start this document's refs.
    Welcome { prefix: String },
    /// Nothing may be done to the page after `deadline`. Times are in milliseconds since 1970.
    Ask { id: u32, sent: f64, deadline: f64, ask: Box<Ask>, terms: Box<CallTerms> },
    /// The ask must fail like this before its next input.
    Stop { id: u32, failure: Failure },
    /// The user is reading a question, so the running asks get this many milliseconds more.
    Prolong { ms: f64 },
    /// The tab is a client's until this time, and acts as if it were in front.
    Attend { until: f64 },
    /// Begins or ends the recording of what the user does.
    Record { on: bool },
    /// The question for which elements were marked is over.
    Unmark,
    /// Ends a `Sleep`.
    Awake { id: u32 },
    /// Ends an `Execute` with what `wu.ai.execute` resolves to.
    Executed { id: u32, outcome: JsonText },
    /// A call on this document ended, and the page gets this `ai:action:*` event.
    Concluded { event: JsonText },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FromDocument {
    /// First on each port. A document that had a port before keeps its prefix.
    Hello {
        prefix: Option<String>,
        init: Init,
    },
    /// The page called `wu.ai.init`.
    Init(Init),
    /// A recorded ask has found an element.
    Found {
        id: u32,
        query: Box<ElementQuery>,
        seen: Seen,
    },
    /// Its press has left that element, a toggle, in this state.
    Turned {
        id: u32,
        state: Toggled,
    },
    User(UserDeed),
    /// The ask is about to act on this.
    Target {
        id: u32,
        named: NamedElement,
    },
    /// The ask is about to give the page its first input.
    Acting {
        id: u32,
    },
    /// The tool has done its work, and the page is settling. If the document goes away now, the envelope's
    /// answer stands.
    Acted {
        id: u32,
    },
    /// A recorded fill has set these of its fields, even if it then failed, each with the labels of the options that it chose.
    Set {
        id: u32,
        fields: Vec<(usize, Vec<String>)>,
    },
    /// A tool has changed a field.
    Edited(Edit),
    /// A tool or the user sets this field. It holds this, unless an edit follows.
    Setting {
        reference: String,
        field: PageField,
    },
    /// The page has taken back the edits of the field with this ref.
    Undone {
        reference: String,
    },
    /// An edited field now has the ref `to`, and is sent under this name, since a row above it has gone or come back.
    Moved {
        from: String,
        to: String,
        name: String,
    },
    /// This is about to be typed into a secret field, which may keep only a part of it.
    Secret {
        text: String,
    },
    /// The page's title, whenever an ask finds a new one.
    Title(String),
    /// The shim's news of a write, as a `ToldWrite`.
    Write(JsonText),
    /// An alert, a status line or a toast has come, or with no text has gone.
    Notice {
        key: u32,
        text: Option<String>,
    },
    /// The page has offered a file while no action was there to take it.
    FileLeft,
    Done {
        id: u32,
    },
    Failed {
        id: u32,
        failure: Failure,
    },
    /// The frame with this ref posted `token`.
    Child {
        token: String,
        reference: String,
    },
    /// Timers in a hidden tab tick once a second, and the worker's do not.
    Sleep {
        id: u32,
        ms: u32,
    },
    /// The page's own `wu.ai.execute`.
    Execute {
        id: u32,
        name: String,
        params: JsonText,
    },
    /// A message from the worker could not be read.
    Unreadable {
        error: String,
    },
}

/// What the user has done in a tab that is being recorded.
#[derive(Debug, Serialize, Deserialize)]
pub enum UserDeed {
    /// `url` is the top page's address as the step began.
    Step {
        tool: String,
        params: JsonText,
        target: Option<Box<Seen>>,
        to: Option<Box<Seen>>,
        labels: Vec<String>,
        url: Option<String>,
        at: f64,
    },
    /// The toggle with this ref has taken this state after their press. A box's state is the step's value.
    Turned { reference: String, state: Toggled, is_box: bool },
    /// The top page shows something new, from which a value can be kept.
    Sees { url: String, passages: Vec<String> },
    /// The page itself has begun to load another.
    Leaving,
    /// They said yes to the page's own question, with this text for a prompt.
    Accepted(Option<String>),
    /// The page has raised an `alert` box with this message.
    Alerted(String),
    /// A page has loaded. `by_itself` says that it may have come through the browser, as with its Back button, and
    /// `landing` is a `Landing`.
    Arrived { url: String, by_itself: bool, landing: JsonText },
}

/// All that the page has said through `wu.ai.init`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Init {
    pub withheld: Permissions,
    pub requested: Permissions,
}

impl Init {
    /// It only ever adds, so nothing gives back a permission.
    pub fn and(self, said: Self) -> Self {
        Self {
            withheld: self.withheld.iter().chain(said.withheld.iter()).collect(),
            requested: self.requested.iter().chain(said.requested.iter()).collect(),
        }
    }
}
