//! One outline from a document and the frames within it.

use wu_core::failure::Outcome;
use wu_core::outline::Format;
use wu_core::outline::paging::Outline;
use wu_core::outline::{DocumentOutline, OutlineRequest, line, query, table};
use wu_core::tools::element::ElementQuery;
use wu_core::wire::ask::Ask;
use wu_core::{Failure, mask};

use crate::context::Context;
use crate::documents::frames;
use crate::state::documents::Document;
use crate::waiting;

/// A frame that is stuck must not cost the rest of the page its read.
const FRAME_MS: f64 = 5_000.0;
const DEEPEST_FRAME: usize = 10;

/// Why a frame's content is missing, as its line says it.
const OFF: &str = "site not enabled";
const UNREADABLE: &str = "cannot be read";
const SANDBOXED: &str = "It is sandboxed, so it can only be read with its page. Its refs cannot be used.";

pub struct PageOutline {
    pub title: String,
    pub url: String,
    pub notes: Vec<String>,
    pub outline: Outline,
}

struct Composer<'a> {
    context: &'a Context,
    /// What each frame is asked.
    request: OutlineRequest,
    outline: Outline,
    notes: Vec<String>,
}

pub async fn compose(
    context: &Context,
    document: &Document,
    element: ElementQuery,
    request: OutlineRequest,
) -> Result<PageOutline, Failure> {
    let mut reply: DocumentOutline = context.ask(document, Ask::Outline(element, request.clone())).await?;
    let notes = std::mem::take(&mut reply.notes);
    let mut composer = Composer { context, request, outline: Outline::default(), notes };
    if composer.request.format == Format::Text {
        composer.outline.lines = mask::urls(&reply.text).split('\n').map(String::from).collect();
    } else if composer.request.format == Format::Csv {
        let rows = reply.text.split_terminator('\n').map(table::masked_csv_line);
        composer.outline =
            Outline { lines: rows.collect(), is_partial: reply.is_partial, ..Outline::default() };
    } else {
        composer.add(document, &reply, 0, 0).await?;
    }
    Ok(PageOutline { title: reply.title, url: reply.url, notes: composer.notes, outline: composer.outline })
}

impl Composer<'_> {
    async fn add(
        &mut self,
        document: &Document,
        reply: &DocumentOutline,
        indent: usize,
        nesting: usize,
    ) -> Result<(), Failure> {
        let (mut frames, mut landmarks) = (reply.frames.iter().peekable(), reply.landmarks.iter().peekable());
        for (index, text) in mask::urls(&reply.text).split_terminator('\n').enumerate() {
            // After a frame that was not read to its end, nothing is known to come next.
            if self.outline.is_partial {
                break;
            }
            let position = self.outline.lines.len();
            self.outline
                .landmarks
                .extend(landmarks.next_if(|(at, _)| *at == index).map(|(_, line)| (position, line.clone())));
            let mut text = " ".repeat(indent) + text;
            let Some((_, reference)) = frames.next_if(|(at, _)| *at == index) else {
                self.outline.lines.push(text);
                continue;
            };
            match self.frame(document, reference, nesting).await {
                Ok((child, inner)) => {
                    let indent = query::depth(&text) + 1;
                    self.outline.lines.push(text);
                    self.note_from_frame(&inner);
                    Box::pin(self.add(&child, &inner, indent, nesting + 1)).await?;
                }
                Err(why) => {
                    self.context.ensure_live("the page's frames")?;
                    line::mark_unread(&mut text, reference, why);
                    self.outline.lines.push(text);
                }
            }
        }
        let end = self.outline.lines.len();
        self.outline.landmarks.extend(landmarks.map(|(_, line)| (end, line.clone())));
        self.outline.is_partial |= reply.is_partial;
        Ok(())
    }

    async fn frame(
        &self,
        parent: &Document,
        reference: &str,
        nesting: usize,
    ) -> Result<(Document, DocumentOutline), &'static str> {
        let why = |failure: Failure| if failure.outcome == Outcome::Denied { OFF } else { UNREADABLE };
        let child = frames::to_read(self.context, parent, reference).await.map_err(why)?;
        if nesting >= DEEPEST_FRAME {
            return Err(UNREADABLE);
        }
        let reading = self.context.ask(&child, Ask::Outline(ElementQuery::default(), self.request.clone()));
        let mut reply: DocumentOutline =
            waiting::at_most(FRAME_MS, reading).await.ok_or(UNREADABLE)?.map_err(why)?;
        reply.notes.extend(child.origin.is_none().then(|| SANDBOXED.into()));
        Ok((child, reply))
    }

    fn note_from_frame(&mut self, inner: &DocumentOutline) {
        for note in &inner.notes {
            let in_frame = format!("In a frame: {note}");
            if !self.notes.contains(note) && !self.notes.contains(&in_frame) {
                self.notes.push(in_frame);
            }
        }
    }
}
