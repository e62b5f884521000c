//! Between the background worker and the content script, on one port for each document.
//!
//! Each message travels as the `message` of an envelope. Beside it go an upload's `files` and an ask's
//! `answer`, whose type the ask decides.

use serde::{Deserialize, Serialize};

use crate::catalogue::PageToolCall;
use crate::named::NamedElement;
use crate::outline::OutlineRequest;
use crate::recipe::signs::{Seen, Signs};
use crate::result::{Effects, Write, WriteState};
use crate::rows::RowsRequest;
use crate::tools::element::ElementQuery;
use crate::tools::fill::FormFill;
use crate::tools::info::Viewport;
use crate::tools::screenshot::Screenshot;
use crate::tools::wait::Wait;
use crate::{Failure, Permissions};

pub const PORT_NAME: &str = "document";

// One-off messages, for when there is no port.
/// From the loader: inject the content script. The answer says whether the site is on.
pub const WAKE: &str = "wake";
/// From the loader or the content script: only say whether the site is on. From the worker: ask that.
pub const CHECK: &str = "check";
/// From the worker: open a port.
pub const CONNECT: &str = "connect";

/// From the worker, to every loader in a tab: an agent has taken the tab, or the user has taken it back.
pub const GOVERNED: &str = "governed";

/// From the loader, which is there before any content script.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FromLoader {
    /// The top page is being left, and hands over its `PartingLogs`.
    Parting(JsonText),
    /// The page is about to stop running scripts, or with None has gone on again.
    Blocked(Option<Blocker>),
    UserInput,
    /// Asks whether the document must hold its writes.
    Guarded,
    /// Asks whether this `HeldWrite` may go.
    Held(JsonText),
    /// The page is about to open a window.
    Opening,
    /// The content script could not be compiled as wasm here.
    DeclinesWasm,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Blocker {
    Frozen,
    LeavePrompt,
    Dialog,
}

/// JSON to or from the page's own world. The content script passes it on unread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JsonText(pub String);

#[derive(Debug, Serialize, Deserialize)]
pub enum ToDocument {
    /// Answers `Hello` with the letters that start this document's refs.
    Welcome { prefix: String },
    /// Nothing may be done to the page after `deadline`. Times are in milliseconds since 1970.
    Ask { id: u32, sent: f64, deadline: f64, ask: Box<Ask>, terms: Box<CallTerms> },
    /// The ask must fail like this before its next input.
    Stop { id: u32, failure: Failure },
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

/// What holds for a whole call.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CallTerms {
    /// A page's own calls leave its downloads and its clipboard to the browser.
    pub is_agents: bool,
    /// The page must hold its writes for the worker's ruling.
    pub is_guarded: bool,
    /// The same for just those that the call sets off, as a recipe's step.
    pub is_checked: bool,
    /// The worker must hear of each element that is found.
    pub is_recorded: bool,
    /// Nobody will read the call's `changes`.
    pub skips_changes: bool,
    /// The elements that the worker's search, or the user's yes, has settled on.
    pub pins: Vec<Pin>,
    /// That search has waited for the element already.
    pub has_waited: bool,
    /// Where this frame's viewport starts in the top page's, for a position with no element.
    pub frame_offset: [f64; 2],
    pub clipboard: Clip,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pin {
    pub query: ElementQuery,
    pub reference: String,
    /// How it was put to the user.
    pub approved: Option<NamedElement>,
}

/// What a clipboard holds: a text for each of its types.
pub type Clip = Vec<(String, String)>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SearchFor {
    /// Only which document has it, so a top page with no frames need not look.
    Document,
    Element,
    /// Whether it is visible.
    Presence,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Searched {
    /// How well the best match fits. None if there is none.
    pub rank: Option<u8>,
    /// None too where the query is at fault, which the tool itself will say.
    pub reference: Option<String>,
    pub line: String,
    /// The frames in which to go on.
    pub frames: Vec<FrameToSearch>,
}

/// No frame can have a better match.
pub const BEST_RANK: u8 = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrameToSearch {
    pub reference: String,
    /// The whole frame lies in what `within` names.
    pub is_within: bool,
    /// Where its viewport starts.
    pub offset: [f64; 2],
}

/// A download that the content script has kept from the browser.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaughtDownload {
    pub url: String,
    pub filename: String,
    /// Of a file that only the page has, for `Ask::FilePiece`.
    pub key: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct FilePiece {
    pub base64: String,
    pub next: Option<f64>,
    pub size: f64,
    pub mime: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Ask {
    /// Gives [`Searched`].
    Search { query: ElementQuery, purpose: SearchFor },
    /// Gives `Identified`. `is_next` is for the element that the call is about to act on.
    Identify { query: ElementQuery, is_next: bool },
    /// Gives a `Gathered` for each: the elements that could be the one with these signs.
    Gather { wanted: Vec<Signs>, is_wide: bool },
    /// Outlines an element until `Unmark`.
    Mark { reference: String },
    /// Gives an `Answer<Vec<SetField>>`.
    Fill(FormFill),
    /// Gives an `Answer<Image>`. `frames` has the ref of each frame that could be drawn, and its PNG in base64.
    Screenshot { params: Screenshot, frames: Vec<(String, String)> },
    /// Gives `DrawnRows`.
    Rows(RowsRequest),
    /// Scrolls on past the row with this ref. Gives `RowsScrolled`.
    ScrollRows { last: String },
    /// Gives the `Pager` that `next` names, or with none any that the page has.
    Pager { next: Option<String> },
    /// Gives a [`FilePiece`].
    FilePiece { key: u32, offset: f64 },
    /// Gives an `Answer<PageOutput>`.
    Run(PageToolCall),
    /// Gives a `DocumentOutline`.
    Outline(ElementQuery, OutlineRequest),
    /// Gives a [`DocumentInfo`].
    Info { store_path: Option<String> },
    /// Gives `Waited`, or nothing once the page has frames to look into.
    Wait(Wait),
    /// Gives the [`JsonText`] of the page's requests or console messages.
    Log(PageLog),
    /// Gives the [`JsonText`] of the declarations of the page's actions, or of those with one name.
    Declarations { name: Option<String> },
    /// Gives an `Answer<JsonText>` with what the handler returned.
    RunAction { name: String, params: JsonText, granted: Permissions },
    /// Gives an `Answer<()>`.
    Navigate { route: String },
    /// Moves through the page's history: -1, 1, or 0 to reload. Gives an `Answer<()>`.
    Traverse { delta: i32 },
    /// Gives an `Answer<bool>` once the page can be used: whether its load was redirected.
    Arrive(Arrival),
    /// Gives the ref of the frame that holds the focus, if one does.
    FocusedFrame,
    /// Posts `token` to the parent frame, whose content script then sends `Child`.
    Announce { token: String },
    /// Scrolls the frame with this ref into view, and fails if a user could not act in it.
    Reveal { reference: String },
}

/// How something was submitted, from the weakest sign of it to the surest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Submit {
    /// A button or Enter was pressed.
    Press,
    /// A form fired its `submit` event.
    Form,
    /// Either of them, and the page's script sent a write.
    Write,
    /// A form was posted, and the next page is its answer.
    Post,
}

impl Submit {
    /// What an input comes to, given the writes that it caused.
    pub fn with_writes(input: Option<Self>, sent: &[Write]) -> Option<Self> {
        if sent.iter().any(|write| write.state == WriteState::Loading) {
            return Some(Self::Post);
        }
        input.map(|input| {
            if sent.iter().any(|write| write.state != WriteState::Unseen) { Self::Write } else { input }
        })
    }
}

/// What led to a page that has just loaded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arrival {
    pub wants_changes: bool,
    /// That of `browser_navigate`, which becomes the page's `currentPath`.
    pub route: Option<String>,
    /// It answers a form, so the errors that it shows are rejections.
    pub follows: Option<Submit>,
    /// The origin of the page before, and the fingerprints of the lines around its content.
    pub from: Option<String>,
    pub known_lines: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum PageLog {
    Requests,
    Messages,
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
    /// The document is about to be replaced, and the ask has caused these so far.
    Sending {
        id: u32,
        sent: Vec<Write>,
    },
    /// An alert, a status line or a toast has come, or with no text has gone.
    Notice {
        key: u32,
        text: Option<String>,
    },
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
        target: Option<Seen>,
        to: Option<Seen>,
        labels: Vec<String>,
        url: Option<String>,
    },
    /// The writes that the last step has caused so far.
    Sent(Vec<Write>),
    /// They said yes to the page's own question, with this text for a prompt.
    Accepted(Option<String>),
    /// They loaded this address through the browser itself, as with its Back button.
    Went(String),
}

/// What an ask that may give input comes to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer<Value> {
    pub value: Value,
    pub effects: Effects,
    pub follow_up: FollowUp,
}

/// What the worker must see through, because it outlives the document or lies outside it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FollowUp {
    /// The address of another document that has begun to load. Empty where the browser does not tell it.
    pub leaving_for: Option<String>,
    pub new_tab: Option<NewTab>,
    pub downloads: Vec<CaughtDownload>,
    pub copied: Option<Clip>,
    pub submit: Option<Submit>,
    /// The fingerprints of the lines around this page's content, for the next page to leave out.
    pub known_lines: Vec<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum NewTab {
    /// The page has asked for one at this time, which the browser will report unless it blocked it.
    Expected { url: String, asked: f64, is_certain: bool },
    /// A link's address, which only the worker can open in a tab behind.
    ToOpen(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct DocumentInfo {
    pub url: String,
    pub title: String,
    pub viewport: Viewport,
    /// The names in `data-wu-app` attributes.
    pub marked_apps: Vec<String>,
    /// The shim's counts, and the page's actions without their schemas. None if the shim did not answer.
    pub summary: Option<JsonText>,
    pub actions: Option<JsonText>,
    pub store_value: Option<JsonText>,
    pub note: Option<String>,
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
