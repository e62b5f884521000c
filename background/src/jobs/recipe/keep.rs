//! Takes the values that a step keeps from its page or its address.

use wu_core::matching::whole_matches;
use wu_core::recipe::document::RecipeStep;
use wu_core::recipe::keep::{self, Keep, Source};
use wu_core::recipe::template::Values;
use wu_core::write::content::is_telling;
use wu_core::{Failure, Tool, text};

use crate::context::Context;
use crate::jobs::record;
use crate::tabs::current;
use crate::waiting::{self, now};

const APPEARING_MS: f64 = 5_000.0;
const POLL_MS: f64 = 100.0;

/// What the page and its address show before a step. A number that stands there already is another record's, unless the
/// step only looks something up and the number stands with one of the row's own values.
pub type Before = Vec<(Source, Vec<String>)>;

pub async fn before(context: &Context, step: &RecipeStep, values: &Values) -> Before {
    let is_rows = |passage: &String| {
        step.expect.sent.is_empty()
            && values
                .values()
                .any(|value| is_telling(value) && whole_matches(passage, value.trim()).next().is_some())
    };
    // What a load brings is the server's word on this row, whatever the page before it showed.
    let may_be_stale = !step.expect.sent.is_empty()
        || (step.expect.page.is_none() && !step.is(Tool::Navigate) && !step.is(Tool::Tabs));
    let mut shown = Vec::new();
    for source in [Source::Page, Source::Address] {
        if may_be_stale && step.keep.iter().any(|keep| keep.from == source) {
            let mut passages = passages(context, source).await;
            passages.retain(|passage| !is_rows(passage));
            shown.push((source, passages));
        }
    }
    shown
}

async fn passages(context: &Context, source: Source) -> Vec<String> {
    match source {
        Source::Page => record::passages(context).await,
        Source::Address => {
            let address = current::address_if_on(context).await;
            Vec::from_iter(address.as_deref().map(keep::passage_of_address))
        }
    }
}

pub async fn value(
    context: &Context,
    keep: &Keep,
    values: &Values,
    before: &Before,
) -> Result<String, Failure> {
    let deadline = now() + APPEARING_MS;
    let before =
        before.iter().find(|(source, _)| *source == keep.from).map_or(&[][..], |(_, passages)| passages);
    let stale = keep.found_in(before, values);
    loop {
        let found = keep.found_in(&passages(context, keep.from).await, values);
        let pattern = text::quote(&keep.pattern);
        match Vec::from_iter(found.difference(&stale))[..] {
            [only] => return Ok(only.clone()),
            _ if now() < deadline => context.ensure_live("the value to keep")?,
            [] => return Err(Failure::not_found(format_args!("the value to keep, in {pattern}"))),
            _ => {
                return Err(Failure::ambiguous(format_args!(
                    "several values fit {pattern}, so none was kept"
                )));
            }
        }
        waiting::sleep(POLL_MS).await;
    }
}
