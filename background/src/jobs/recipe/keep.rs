//! Takes the values that a step keeps from its page or its address.

use wu_core::recipe::document::RecipeStep;
use wu_core::recipe::keep::{self, Keep, Source};
use wu_core::recipe::template::Values;
use wu_core::{Failure, text};

use crate::context::Context;
use crate::jobs::record;
use crate::tabs::current;
use crate::waiting::{self, now};

const APPEARING_MS: f64 = 5_000.0;
const POLL_MS: f64 = 100.0;

/// What the page and its address show before a step that saves. A number that stands there already is not the new record's.
pub type Before = Vec<(Source, Vec<String>)>;

pub async fn before(context: &Context, step: &RecipeStep) -> Before {
    let mut shown = Vec::new();
    for source in [Source::Page, Source::Address] {
        if step.keep.iter().any(|keep| keep.from == source) && !step.expect.sent.is_empty() {
            shown.push((source, passages(context, source).await));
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
