//! Finds which of a tab's documents has an element that is named by its text, its label or CSS.

use std::collections::VecDeque;
use std::rc::Rc;

use wu_core::tools::element::ElementQuery;
use wu_core::wire::ask::{Aim, Ask, BEST_RANK, Pin, SearchFor, Searched};
use wu_core::{Failure, limits};

use crate::context::Context;
use crate::documents::frames;
use crate::state::documents::{Document, TOP_FRAME};
use crate::waiting::{self, now};

const POLL_MS: f64 = 50.0;
/// A frame that has loaded meanwhile must be connected, which is slower than a look.
const RELINK_MS: f64 = 400.0;
/// A frame that is stuck must not cost the others their search.
const FRAME_MS: f64 = 2_000.0;
pub const MOST_FRAMES: usize = 50;

pub struct Hit {
    pub document: Document,
    pub searched: Searched,
    offset: [f64; 2],
}

/// The document to work in, and what was found there. `waits` gives the element a moment to appear.
pub async fn document_of(
    context: &Context,
    top: Document,
    query: &ElementQuery,
    waits: bool,
) -> Result<(Document, Aim), Failure> {
    let deadline = now() + if waits { limits::ELEMENT_MS } else { 0.0 };
    let mut pace = Pace::default();
    loop {
        let (hits, has_frames) = everywhere(context, &top, query, SearchFor::Document).await?;
        if let Some(Hit { document, searched, offset }) =
            best(hits, query)?.filter(|hit| hit.searched.rank > Some(0) || now() >= deadline)
        {
            let reference = searched.reference.filter(|_| !Rc::ptr_eq(&document, &top));
            let pin = reference.map(|reference| Pin { query: query.clone(), reference, approved: None });
            return Ok((
                document,
                Aim { pins: Vec::from_iter(pin), frame_offset: offset, has_waited: false },
            ));
        }
        if !has_frames || now() >= deadline {
            return Ok((top, Aim { has_waited: has_frames, ..Aim::default() }));
        }
        pace.rest(context).await;
    }
}

/// The top page wins a tie.
pub fn best(mut hits: Vec<Hit>, query: &ElementQuery) -> Result<Option<Hit>, Failure> {
    let rank = hits.iter().map(|hit| hit.searched.rank).max().flatten();
    hits.retain(|hit| hit.searched.rank == rank);
    let is_by_words = query.text.is_some() || query.label.is_some();
    if hits.len() > 1 && is_by_words && hits.iter().all(|hit| hit.document.frame != TOP_FRAME) {
        let lines: Vec<_> = hits.iter().take(10).map(|hit| hit.searched.line.as_str()).collect();
        return Err(Failure::ambiguous(format_args!(
            "{} fits in several frames. Use one's ref:\n{}",
            query.describe(),
            lines.join("\n")
        )));
    }
    Ok(hits.into_iter().next())
}

/// The match of each document that has one, outer ones first, and whether any frame could be searched.
pub async fn everywhere(
    context: &Context,
    top: &Document,
    query: &ElementQuery,
    purpose: SearchFor,
) -> Result<(Vec<Hit>, bool), Failure> {
    let (mut pending, mut hits, mut frames_searched) =
        (VecDeque::from([(top.clone(), query.clone(), [0.0, 0.0])]), Vec::new(), 0);
    while let Some((document, query, offset)) = pending.pop_front() {
        let position = query.position.map(|[x, y]| [x - offset[0], y - offset[1]]);
        let asking = context.ask::<Searched>(
            &document,
            Ask::Search { query: ElementQuery { position, ..query.clone() }, purpose },
        );
        let searched = if Rc::ptr_eq(&document, top) {
            asking.await?
        } else {
            frames_searched += 1;
            waiting::at_most(FRAME_MS, asking).await.and_then(Result::ok).unwrap_or_default()
        };
        let is_best = searched.rank == Some(BEST_RANK) && Rc::ptr_eq(&document, top);
        for frame in searched
            .frames
            .iter()
            .filter(|_| !is_best)
            .take(MOST_FRAMES.saturating_sub(frames_searched + pending.len()))
        {
            if let Ok(child) = frames::inside(context, &document, &frame.reference).await {
                let within = query.within.clone().filter(|_| !frame.is_within);
                pending.push_back((
                    child,
                    ElementQuery { within, ..query.clone() },
                    [offset[0] + frame.offset[0], offset[1] + frame.offset[1]],
                ));
            }
        }
        hits.extend(searched.rank.is_some().then_some(Hit { document, searched, offset }));
    }
    Ok((hits, frames_searched > 0))
}

/// The pause between two searches.
#[derive(Default)]
pub struct Pace {
    unlinked_ms: f64,
}

impl Pace {
    pub async fn rest(&mut self, context: &Context) {
        waiting::sleep(POLL_MS).await;
        self.unlinked_ms += POLL_MS;
        if self.unlinked_ms >= RELINK_MS {
            self.unlinked_ms = 0.0;
            context.has_linked_frames.set(false);
        }
    }
}
