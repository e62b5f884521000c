//! The controls that the popup and the manager share.

mod masthead;
mod offers;
pub mod progress;
pub mod recording;
mod sending;
mod site_card;
mod switch;

pub use masthead::Masthead;
pub use offers::{Offer, Offers};
pub use site_card::{SiteSettings, SiteSwitch};
