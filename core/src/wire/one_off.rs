//! Between the background worker and a document, for when there is no port.

use serde::Deserialize;

use crate::wire::json_text::JsonText;

/// From the loader: inject the content script. The answer says whether the site is on.
pub const WAKE: &str = "wake";
/// From the loader or the content script: only say whether the site is on. From the worker: ask that.
pub const CHECK: &str = "check";
/// From the worker: open a port.
pub const CONNECT: &str = "connect";

/// From the worker, to every loader in a tab: an agent has taken the tab, or the user has taken it back.
pub const CHANGED_HANDS: &str = "changedHands";

/// From the loader, which is there before any content script.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FromLoader {
    /// The top page is being left, and hands over its `PartingLogs`.
    Parting(JsonText),
    /// The page is about to stop running scripts, or with None has gone on again.
    Blocked(Option<Blocker>),
    UserInput,
    /// Asks whether the document must hold its writes. It says whether a service worker sends its requests.
    MustHold(bool),
    /// Asks whether this `HeldWrite` may go.
    Held(JsonText),
    /// The write with this id, which was held, has ended or been called off.
    Ended(u64),
    /// Nobody waits any longer for the ruling on the write with this id. This can overtake its `Held`.
    Abandoned(u64),
    /// The page is about to open a window.
    Opening,
    /// A script is about to close this window.
    Closing,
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
