//! The manager: every site with its switches, and the audit log.

mod export;
mod filters;
mod log;
mod sites;

use crate::controls::{Masthead, Offer, Offers};
use crate::problem::Fallible;
use crate::{dom, worker};

const OFFERS: usize = 5;

pub async fn run() -> Fallible {
    let masthead = Masthead::new().await?;
    let mut offers = Offers::new(dom::by_id("sites-title")?)?;
    let mut sites = sites::SiteList::new()?;
    let log = log::Log::new()?;
    worker::follow(async |overview| {
        masthead.show(&overview)?;
        offers.show(Offer::all(&overview), OFFERS)?;
        sites.show(&overview.policy)?;
        log.update().await
    })
    .await
}
