//! Every size and time limit that callers are told about.

pub const TEXT_BYTES: usize = 1 << 20;
pub const PARAMS_BYTES: usize = 64 << 10;
pub const PARAMS_DEPTH: usize = 32;
pub const UPLOAD_BYTES: u64 = 25 << 20;
pub const DOWNLOAD_BYTES: u64 = 500 << 20;
pub const BATCH_STEPS: usize = 50;
pub const SCRIPT_STEPS: usize = 100_000;
pub const SCRIPT_MEMORY_BYTES: usize = 128 << 20;
/// How long a script may compute between two steps.
pub const SCRIPT_COMPUTING_MS: u64 = 5_000;
pub const FOUND_ITEMS: usize = 5_000;
pub const RECIPE_STEPS: usize = 200;
pub const RECIPE_BYTES: usize = 4 << 20;
pub const RECIPES: usize = 1_000;
pub const RECIPE_ROWS: usize = 100_000;
pub const CSV_BYTES: usize = 50 << 20;
pub const FILL_FIELDS: usize = 100;
pub const PATH_POINTS: usize = 500;
pub const EXTRACT_ROWS: u32 = 100_000;
pub const BODY_BYTES: usize = 4 << 10;
pub const FAILED_BODY_BYTES: usize = 1 << 10;
pub const WAIT_MS: u32 = 45_000;
pub const PAGE_CALLS_PER_SECOND: usize = 100;
pub const PAGE_ACTIONS: usize = 200;

/// A plain call.
pub const CALL_MS: f64 = 30_000.0;
/// A call with waits, steps or confirmations. Clients give up at 60 s.
pub const LONG_CALL_MS: f64 = 55_000.0;
pub const CONFIRMATION_MS: f64 = 30_000.0;
/// How long a question stays open after the last sign that the user is reading it.
pub const READING_MS: f64 = 600_000.0;
/// How long an acting tool waits for its element.
pub const ELEMENT_MS: f64 = 2_000.0;
/// How long an acting tool waits for a busy page.
pub const SETTLE_MS: f64 = 3_000.0;

/// How long after a client's last call its current tab still acts as if it were in front.
pub const ATTENTION_MS: f64 = 300_000.0;

pub const KEPT_REQUESTS: usize = 300;
pub const KEPT_MESSAGES: usize = 500;
/// A console message or a URL.
pub const MESSAGE_CHARS: usize = 2_000;
pub const RESULT_TOKENS: usize = 20_000;
pub const CHANGES_TOKENS: usize = 400;

pub const LOGGED_PARAMS_BYTES: usize = 2 << 10;
/// A field's old or new value.
pub const LOGGED_VALUE_CHARS: usize = 2_000;
pub const LOG_ENTRIES: u32 = 50_000;
pub const LOG_PAGE_ENTRIES: u32 = 10_000;
