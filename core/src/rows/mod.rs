//! What a document tells of a table or a list for `browser_extract`. The modules below decide what follows from it.

pub mod collector;
pub mod columns;
pub mod count;
pub mod trail;
pub mod walk;

use serde::{Deserialize, Serialize};

use crate::tools::element::ElementQuery;

/// The most rows that a document gives at a time, and that are kept to know the next ones by.
pub const BATCH_ROWS: usize = 1_000;
/// How long a page gets to draw the rows that a move asked for. A timer that is set for later is about something else.
pub const PATIENCE_MS: f64 = 8_000.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RowsRequest {
    pub query: ElementQuery,
    /// Finds it again where the query no longer does, as a ref on the next page.
    pub lookalike: Option<Lookalike>,
    pub after: Option<LastRow>,
    pub moved: Move,
    /// When that move began, in milliseconds since 1970.
    pub since: f64,
    pub wants_digest: bool,
    pub wants_urls: bool,
}

/// What has been done since the last rows were read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Move {
    #[default]
    Start,
    Nothing,
    Scroll,
    Page,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lookalike {
    pub css: String,
    pub place: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastRow {
    pub reference: String,
    pub row: DrawnRow,
    /// The record of the first row that was drawn then.
    pub first: String,
    /// Its place among the rows that were drawn then.
    pub place: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DrawnRow {
    /// Its cells, split by tabs.
    pub record: String,
    /// For an item of a list: where each cell is within it, split likewise.
    pub places: String,
    /// If it was asked for, where its first link leads.
    pub url: Option<String>,
    /// From the top of what scrolls.
    pub top: f64,
    pub height: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DrawnRows {
    pub header: Vec<String>,
    pub rows: Vec<DrawnRow>,
    pub last: Option<LastRow>,
    pub lookalike: Option<Lookalike>,
    /// Where in its document the table stands, at the start of a page.
    pub place: Vec<usize>,
    pub address: String,
    /// The last row of the request is still there, and these come after it.
    pub follow_last: bool,
    /// More are drawn than one batch holds.
    pub has_more: bool,
    /// It draws only the rows in view.
    pub is_virtual: bool,
    /// The element of the request's last row is gone.
    pub is_redrawn: bool,
    /// The page marks the rows as busy.
    pub is_loading: bool,
    pub work: WorkSince,
    /// The records below the rows: those of a footer, and a notice such as "Loading".
    pub footer: Vec<String>,
    /// If it was asked for, a number that changes with any row that is drawn.
    pub digest: u32,
    /// How many rows it says that it has.
    pub stated_rows: Option<usize>,
    pub lacks_columns: bool,
}

/// What the page has done since a move began.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WorkSince {
    pub is_requesting: bool,
    /// A timer that the move set off has yet to run.
    pub is_waiting: bool,
    /// A server has answered, with a document or to a script.
    pub was_answered: bool,
    /// A request that failed or was sent elsewhere, in words.
    pub failed: Option<String>,
}

/// What stands around the rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    pub pager: Pager,
    /// Where that leads, if it is a link.
    pub pager_link: Option<String>,
    /// The number of the page that a pager marks as the current one.
    pub current: Option<usize>,
    /// The numbers of the pages that it offers.
    pub numbers: Vec<usize>,
    pub has_previous: bool,
    /// Where the links among those controls lead.
    pub previous_links: Vec<String>,
    /// One of those controls stands by the rows, and is no link to another chapter or record.
    pub turns_back_in_place: bool,
    /// A pager's later controls that have no word or number can be pressed.
    pub ends_in_arrow: bool,
    /// The names of the links and buttons next to the rows.
    pub offers: Vec<String>,
    /// The addresses of those links.
    pub links: Vec<String>,
    /// The short texts next to the rows, one of which may count them.
    pub texts: Vec<String>,
    pub address: String,
    pub asks_password: bool,
}

impl Surroundings {
    /// Whether pressing the pager only loads a later page of this address.
    fn pager_only_links(&self) -> bool {
        let way = self.pager_link.as_ref().and_then(|link| count::turn(&self.address, link));
        way == Some(std::cmp::Ordering::Greater)
    }

    /// Whether Previous asks for other rows. A pager that goes by a key, and not by a number, shows its place by nothing else.
    fn links_back(&self) -> bool {
        let page = |address: &str| address.split('#').next().unwrap_or_default().to_owned();
        self.previous_links.iter().any(|link| {
            page(link).contains('?')
                && page(link) != page(&self.address)
                && count::turn(&self.address, link) != Some(std::cmp::Ordering::Equal)
        })
    }

    /// Whether a link next to the rows leads to an earlier or a later page of them, whatever its words.
    fn links_to(&self, way: std::cmp::Ordering) -> bool {
        self.links.iter().any(|link| count::turn(&self.address, link) == Some(way))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Pager {
    #[default]
    Missing,
    Disabled,
    Ready {
        reference: String,
        name: String,
    },
}
