//! What the background worker can ask of a document, on what terms, and the answers that it gets.

use serde::{Deserialize, Serialize};

use crate::Permissions;
use crate::catalogue::PageToolCall;
use crate::named::NamedElement;
use crate::outline::OutlineRequest;
use crate::recipe::signs::Signs;
use crate::recipe::toggled::Toggled;
use crate::result::Effects;
use crate::rows::RowsRequest;
use crate::secrets::Secrets;
use crate::tools::element::ElementQuery;
use crate::tools::fill::FormFill;
use crate::tools::info::Viewport;
use crate::tools::press::EnterTakes;
use crate::tools::screenshot::Screenshot;
use crate::tools::wait::Wait;
use crate::wire::json_text::JsonText;

/// What holds for a whole call.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CallTerms {
    /// A page's own calls leave its downloads and its clipboard to the browser.
    pub is_agents: bool,
    /// The browser tells where it saves a file, so a link's download is left to it.
    pub sees_downloads: bool,
    /// The page must hold its writes for the worker's ruling, because of the Sending setting.
    pub holds_writes: bool,
    /// The page must hold its writes because the call is a recipe's step, which may send only what it was recorded with.
    pub limits_writes: bool,
    /// The call presses or enters something, and so takes up a page in which a row has stopped.
    pub lifts_seal: bool,
    /// The worker must hear of each element that is found.
    pub is_recorded: bool,
    /// Nobody will read the call's `changes`.
    pub skips_changes: bool,
    pub enter: EnterTakes,
    /// What the row typed, where that was nothing or the field may hold a suggestion by now.
    pub typed: Option<String>,
    /// The pattern of the page that the step opened in the recording, if that may be a record's.
    pub opens: Option<String>,
    /// The state in which the step's click left its control in the recording.
    pub turns: Option<Toggled>,
    /// When the step began, by the worker's clock. The shim marks the writes that it causes with this.
    pub began: f64,
    pub aim: Aim,
    pub clipboard: Clip,
    /// The name and value of each secret that the call types.
    pub secrets: Vec<(String, String)>,
    /// The known secrets of the document's own site. They could not be found in a picture, or in a text that has been split.
    pub site_secrets: Secrets,
}

/// What the worker has found out about a call's elements before the call runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Aim {
    /// The elements that the worker's search, or the user's yes, has settled on.
    pub pins: Vec<Pin>,
    /// That search has waited for the element already.
    pub has_waited: bool,
    /// Where this frame's viewport starts in the top page's, for a position with no element.
    pub frame_offset: [f64; 2],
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

/// A download that the content script has seen begin.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaughtDownload {
    pub url: String,
    pub filename: String,
    /// For `Ask::FileHead` and `Ask::FilePiece`. None if the download was left to the browser.
    pub key: Option<u32>,
    /// An earlier action has set it off.
    pub is_late: bool,
}

/// What an answer says of its file. A header that it lacks is empty.
#[derive(Debug, Serialize, Deserialize)]
pub struct FileHead {
    pub redirected_to: Option<String>,
    pub status: u16,
    pub content_disposition: String,
    pub content_type: String,
    pub content_length: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct FilePiece {
    pub base64: String,
    pub next: Option<f64>,
    pub size: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Ask {
    /// Gives [`Searched`].
    Search { query: ElementQuery, purpose: SearchFor },
    /// Gives `Identified`. `is_next` is for the element that the call is about to act on.
    Identify { query: ElementQuery, is_next: bool },
    /// Gives a `Gathered` for each: the elements that could be the one with these signs.
    Gather { wanted: Vec<Signs>, is_wide: bool, minds_sign_in: bool },
    /// Gives the page's `SignIn`.
    SignIn,
    /// Gives the passages of the page's text from which a value can be kept.
    Passages,
    /// Outlines an element until `Unmark`.
    Mark { reference: String },
    /// Gives an `Answer<Vec<SetField>>`.
    Fill(FormFill),
    /// Gives an `Answer<Image>`. `frames` has the ref of each frame that could be drawn, and its PNG in base64.
    Screenshot { params: Screenshot, frames: Vec<(String, String)> },
    /// Gives `DrawnRows`.
    Rows(RowsRequest),
    /// Scrolls on past the row with this ref. Gives whether anything moved.
    ScrollRows { last: String },
    /// Gives the `Surroundings` of the rows, with the pager that `next` names, or with none any that the page has.
    Surroundings { rows: RowsRequest, next: Option<String> },
    /// Gives a [`FileHead`], or None if no answer came that the page may read.
    FileHead { key: u32 },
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
    /// Gives an `Answer<()>` once the page can be used.
    Arrive(Arrival),
    /// Tells the edits that are under way, and gives the `FormFields` for these names and edited refs.
    Fields { names: Vec<String>, edited: Vec<String> },
    /// Gives each `ShownField` of the document.
    ShownFields,
    /// Begins the load that was put off for the sake of a held file.
    GoOn,
    /// Has the page hold all its writes for the worker.
    Seal,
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
    /// What an input comes to, given whether it began a load that is a write, or made a script write.
    pub fn with_writes(input: Option<Self>, is_loading: bool, has_written: bool) -> Option<Self> {
        if is_loading {
            Some(Self::Post)
        } else {
            input.map(|input| if has_written { Self::Write } else { input })
        }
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
    /// The path of the page before, and the fingerprints of the errors that stood there.
    pub from_path: String,
    pub known_errors: Vec<u32>,
    /// The origin of the page before, and the fingerprints of the lines around its content.
    pub from: Option<String>,
    pub known_lines: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum PageLog {
    Requests,
    Messages,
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
    /// That load waits for `Ask::GoOn`.
    pub is_put_off: bool,
    /// Work that an earlier action began has set that load off.
    pub is_load_late: bool,
    pub new_tab: Option<NewTab>,
    /// The addresses of the tabs that the page opened before that one.
    pub earlier_tabs: Vec<String>,
    pub downloads: Vec<CaughtDownload>,
    pub copied: Option<Clip>,
    pub submit: Option<Submit>,
    /// The path of the page that was acted in, and the fingerprints of the errors that stood there before.
    pub path: String,
    pub known_errors: Vec<u32>,
    /// How a page that has just arrived came, as a `Landing`. It is given only where it answers a write.
    pub landing: Option<JsonText>,
    /// The addresses of the page's frames from other origins. They are given only while its writes are held.
    pub other_frames: Vec<String>,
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
