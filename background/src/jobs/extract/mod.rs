//! `browser_extract`: reads the rows that are drawn, moves on, and reads again.

mod walk;

use wu_core::catalogue::JobOutput;
use wu_core::failure::Outcome;
use wu_core::outline::tokens;
use wu_core::result::{Effects, ToolResult};
use wu_core::tools::extract::{Extract, Extracted};
use wu_core::wire::agent::{FileStep, NameSources};
use wu_core::{Failure, limits};

use self::walk::{End, Walk};
use crate::context::Context;
use crate::saving::file;
use crate::state::documents::Document;
use crate::state::extracts::Extraction;
use crate::waiting::now;

/// With no file, the rows stop short of the limit on a result.
const INLINE_TOKENS: usize = limits::RESULT_TOKENS * 4 / 5;
const PREVIEW_ROWS: usize = 5;
/// Enough for one more page to come, and for the file to be finished.
const SPARE_MS: f64 = 12_000.0;

enum Stop {
    Ended(End),
    /// The same call goes on from here.
    Paused(&'static str),
}

pub async fn run(context: &Context, document: &Document, params: Extract) -> Result<ToolResult, Failure> {
    context.allow_long();
    let (worker, session) = (context.worker, context.session().unwrap_or_default());
    let resumed =
        worker.extracts.take(session).filter(|earlier| earlier.params == params).and_then(|earlier| {
            let left_in = worker
                .documents
                .find(|other| other.tab == document.tab && other.has_prefix(&earlier.prefix))?;
            context.admit_to(&left_in).ok().map(|()| (earlier, left_in))
        });
    let (extraction, document) = resumed.unwrap_or_else(|| (Extraction::new(params), document.clone()));
    let mut walk = Walk { context, document, extraction, effects: Effects::default() };
    let mut inline = Vec::new();
    let stop = collect(&mut walk, &mut inline).await?;
    let Walk { mut extraction, document, mut effects, .. } = walk;
    if extraction.params.out.is_some() {
        extraction.file = Some(file::conclude(context, FileStep::Finish).await?);
        inline.clone_from(&extraction.first_lines);
    }
    let extracted = Extracted {
        rows: extraction.rows,
        pages: extraction.pages,
        complete: matches!(stop, Stop::Ended(End::Complete)),
        path: extraction.file.as_ref().map(|file| file.path.clone()),
        csv: [extraction.header.as_slice(), &inline].concat().join("\n"),
    };
    match stop {
        Stop::Ended(End::Complete) => {}
        Stop::Ended(End::Short(why)) => effects.add_note(&why),
        Stop::Paused(why) => {
            effects.add_note(&format!("{why} The same call goes on from here."));
            extraction.prefix = document.prefix.get().cloned().unwrap_or_default();
            worker.extracts.keep(session, extraction);
        }
    }
    Ok(ToolResult::of_job(JobOutput::Extract(extracted), effects))
}

async fn collect(walk: &mut Walk<'_>, inline: &mut Vec<String>) -> Result<Stop, Failure> {
    let context = walk.context;
    let mut drawn = walk.read().await?;
    open_file(context, &walk.extraction).await?;
    let mut room = INLINE_TOKENS;
    loop {
        if let Some(stop) = give(context, &mut walk.extraction, inline, &mut room).await? {
            return Ok(stop);
        }
        if now() > context.deadline() - SPARE_MS {
            return Ok(Stop::Paused("It ran out of time."));
        }
        drawn = match walk.advance(&drawn).await {
            Ok(Ok(next)) => next,
            Ok(Err(end)) => return Ok(Stop::Ended(end)),
            Err(failure) if context.running.stopped().is_some() || failure.outcome == Outcome::Denied => {
                return Err(failure);
            }
            Err(failure) => {
                return Ok(Stop::Ended(End::Short(format!(
                    "It stopped at page {}: {}",
                    walk.extraction.pages, failure.reason
                ))));
            }
        };
    }
}

async fn open_file(context: &Context, extraction: &Extraction) -> Result<(), Failure> {
    match (&extraction.file, &extraction.params.out) {
        (Some(earlier), _) => file::order(context, FileStep::Continue(earlier.clone())).await.map(drop),
        (None, Some(name)) => {
            file::begin(
                context,
                NameSources {
                    proposed: name.clone(),
                    content_type: "text/csv".into(),
                    ..NameSources::default()
                },
            )
            .await?;
            append_lines(context, &extraction.header).await
        }
        (None, None) => Ok(()),
    }
}

/// Passes the pending lines on, as far as the limits allow.
async fn give(
    context: &Context,
    extraction: &mut Extraction,
    inline: &mut Vec<String>,
    room: &mut usize,
) -> Result<Option<Stop>, Failure> {
    let fits = |(place, line): &(usize, &String)| {
        let is_first = inline.is_empty() && *place == 0;
        extraction.params.out.is_some()
            || room.checked_sub(tokens::estimate(line) + 2).map(|left| *room = left).is_some()
            || is_first
    };
    let count = extraction
        .pending
        .iter()
        .take(extraction.params.max as usize - extraction.rows)
        .enumerate()
        .take_while(fits)
        .count();
    let mut lines: Vec<_> = extraction.pending.drain(..count).collect();
    extraction.rows += count;
    if extraction.params.out.is_some() {
        append_lines(context, &lines).await?;
        extraction.first_lines.extend(lines.into_iter().take(PREVIEW_ROWS - extraction.first_lines.len()));
    } else {
        inline.append(&mut lines);
    }
    Ok(match () {
        () if extraction.pending.is_empty() => None,
        () if extraction.rows == extraction.params.max as usize => {
            Some(Stop::Ended(End::Short("There are more rows than 'max'.".into())))
        }
        () => Some(Stop::Paused("No more rows fit a result: give 'out' for a file.")),
    })
}

async fn append_lines(context: &Context, lines: &[String]) -> Result<(), Failure> {
    if lines.is_empty() { Ok(()) } else { file::append(context, (lines.join("\n") + "\n").as_bytes()).await }
}
