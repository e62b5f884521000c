//! The manager: a view each for sites, recipes, runs and the audit log. The address's fragment names the one in sight.

mod editor;
mod export;
mod files;
mod filters;
mod log;
mod name;
mod recipes;
mod runs;
mod search;
mod set_up;
mod site_row;
mod sites;
mod story;

use gloo_utils::window;

use crate::controls::{Masthead, Offer, Offers, progress};
use crate::problem::{self, Fallible};
use crate::{dom, worker};

const OFFERS: usize = 5;
const VIEWS: [&str; 4] = ["sites", "recipes", "runs", "log"];

pub async fn run() -> Fallible {
    let masthead = Masthead::new().await?;
    let mut offers = Offers::new(dom::by_id("sites-title")?)?;
    let mut sites = sites::SiteList::new()?;
    let set_up = set_up::SetUp::new()?;
    let (log, recipes, runs) =
        (log::Log::new()?, recipes::RecipeList::new(set_up.clone())?, runs::Runs::new(set_up)?);
    progress::listen()?;
    problem::spawn(name::show());
    worker::refresh_on(&window(), "hashchange");
    worker::follow(async |overview| {
        masthead.show(&overview)?;
        offers.show(Offer::all(&overview), OFFERS)?;
        progress::show(&overview)?;
        match show_view()? {
            "runs" => runs.update(&overview).await,
            "log" => log.update(overview.running_since).await,
            "recipes" => recipes.update(&overview).await,
            _ => sites.show(&overview),
        }
    })
    .await
}

fn show_view() -> Fallible<&'static str> {
    let fragment = window().location().hash()?;
    let wanted =
        VIEWS.into_iter().find(|view| fragment.split(['#', '/']).nth(1) == Some(view)).unwrap_or(VIEWS[0]);
    for view in VIEWS {
        dom::by_id(&format!("{view}-view"))?.set_hidden(view != wanted);
        dom::by_id(&format!("{view}-link"))?
            .set_attribute("aria-current", if view == wanted { "page" } else { "false" })?;
    }
    Ok(wanted)
}
