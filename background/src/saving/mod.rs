//! Gets a file to the caller's disk: from a site, from a page, or from the browser's own downloads.

mod answer;
pub mod by_browser;
pub mod fetched;
pub mod file;
pub mod from_page;
