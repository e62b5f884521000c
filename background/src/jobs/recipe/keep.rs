//! Takes the values that a step keeps from its page or its address.

use std::collections::BTreeSet;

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
pub async fn before(context: &Context, step: &RecipeStep) -> Vec<(Source, Vec<String>)> {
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
    before: &[(Source, Vec<String>)],
) -> Result<String, Failure> {
    let deadline = now() + APPEARING_MS;
    let before =
        before.iter().find(|(source, _)| *source == keep.from).map_or(&[][..], |(_, passages)| passages);
    loop {
        let shown = passages(context, keep.from).await;
        let (found, is_late) = (keep.found_in(&shown, values), now() >= deadline);
        // A record may have had its number in its form's address already. A new query may only be a stage on the way.
        let has_moved_on =
            keep.from == Source::Address && shown != before && (is_late || !paths(&shown).eq(paths(before)));
        let stale = if has_moved_on { BTreeSet::new() } else { keep.found_in(before, values) };
        let pattern = text::quote(&keep.pattern);
        match Vec::from_iter(found.difference(&stale))[..] {
            [only] => return Ok(only.clone()),
            _ if !is_late => context.ensure_live("the value to keep")?,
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

fn paths(addresses: &[String]) -> impl Iterator<Item = &str> {
    addresses.iter().filter_map(|address| address.split('?').next())
}
