//! Names each of the tools' waits by what it waits for. The limits that the worker shares are in
//! [`wu_core::limits`], and `settle` and `recorder` keep their own.

// These give the page time to react to an input.

/// A field gets this long to show typed text that it seems to have dropped.
pub const TYPED_TEXT_MS: f64 = 400.0;
/// A slider or a picker gets this long to hold the value that it was set to.
pub const SET_VALUE_MS: f64 = 300.0;
/// A slider gets this long to move after an arrow key.
pub const SLIDER_STEP_MS: f64 = 100.0;
/// A checkbox or a switch gets this long to show its new state.
pub const TOGGLE_MS: f64 = 1_000.0;
/// An editor gets this long to draw a paste that it did not draw at once.
pub const PASTE_MS: f64 = 50.0;
/// A code editor gets this long to take a paste, or to draw it.
pub const CODE_EDITOR_MS: f64 = 500.0;
/// A full box gets this long to pass the focus to the next.
pub const FOCUS_HANDOVER_MS: f64 = 150.0;
/// A page gets this long after a click to ask for the file chooser.
pub const FILE_CHOOSER_MS: f64 = 500.0;
/// A page that has accepted a drop gets this long to look at its files.
pub const DROPPED_FILES_MS: f64 = 300.0;
/// A drag rests this long between its last moves over the goal.
pub const DRAG_REST_MS: f64 = 40.0;
/// A list gets this long to answer one input.
pub const LIST_REACTION_MS: f64 = 500.0;
/// A list with a search field gets only this long to show options, since it may need a text first.
pub const UNSEARCHED_OPTIONS_MS: f64 = 100.0;
/// An arrow key gets this long to move the active option, before that counts as the list's end.
pub const ACTIVE_OPTION_MS: f64 = 200.0;
/// A recorded key waits this long for the suggestions of a page that is still at work.
pub const LATE_SUGGESTIONS_MS: f64 = 5_000.0;
/// A list that draws only what is in view is searched for this long.
pub const LIST_SEARCH_MS: f64 = 10_000.0;

// These wait for the page to load or to answer.

/// A listener's slow timer, or the browser's history, gets this long to start a navigation.
pub const NAVIGATION_START_MS: f64 = 1_500.0;
/// A page that is still being parsed after this long may never end.
pub const PARSING_MS: f64 = 1_000.0;
/// Images and frames may hold back a page whose scripts have run for this long.
pub const LOAD_MS: f64 = 500.0;
/// A page gets this long to list its actions, since one that imitates WebMCP may never do so.
pub const PAGE_ACTIONS_MS: f64 = 2_000.0;
/// An image or a font gets this long to download for a screenshot.
pub const ASSET_MS: u32 = 5_000;
/// A frame that is scrolled out of view, or a covered window, may draw nothing while not hidden.
pub const NEXT_FRAME_MS: i32 = 50;
/// A request that came late waits this long for an order to stop that may be queued behind it.
pub const QUEUED_STOP_MS: f64 = 20.0;

// These are the pauses between two looks at something.

pub const CONDITION_POLL_MS: f64 = 15.0;
pub const ELEMENT_POLL_MS: f64 = 25.0;
pub const NAVIGATION_POLL_MS: f64 = 5.0;
pub const STOP_POLL_MS: f64 = 50.0;
pub const ANIMATION_POLL_MS: f64 = 50.0;
/// A hidden page is given frames at this interval while a call runs.
pub const HIDDEN_FRAME_MS: f64 = 16.0;
/// Between calls, a page that is attended to is served at this slower interval.
pub const ATTENTION_POLL_MS: f64 = 100.0;
/// Between two searches of a hidden page for shadow roots, whose animations must be finished.
pub const SHADOW_SEARCH_MS: f64 = 2_000.0;
