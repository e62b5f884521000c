//! Reports what an action changed, at a cost that does not grow with the page. A small page is outlined
//! before and after. On a large one that is done around the element acted on, and `distant` works
//! out the rest from mutation records.

mod distant;
mod sample;
mod survey;
pub mod watch;
