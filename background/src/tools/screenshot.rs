//! The pictures of a page's frames, which the page then draws in their places.

use wu_core::result::Effects;
use wu_core::tools::element::ElementQuery;
use wu_core::tools::screenshot::{Image, Screenshot};
use wu_core::wire::agent::{FileStep, NameSources};
use wu_core::wire::ask::{Answer, Ask, SearchFor, Searched};
use wu_core::{Failure, file_name};

use crate::context::Context;
use crate::documents::frames;
use crate::saving::file;
use crate::state::documents::Document;
use crate::waiting;

const DEEPEST_FRAME: usize = 3;
const MOST_FRAMES: usize = 10;
const FRAME_MS: f64 = 5_000.0;

pub async fn run(
    context: &Context,
    document: &Document,
    mut params: Screenshot,
) -> Result<(Image, Effects), Failure> {
    let out = params.out.take();
    let (mut image, effects) = take(context, document, params, 0).await?;
    if let Some(proposed) = out.map(|name| file_name::written_as(&name, "png")) {
        file::begin(
            context,
            NameSources { proposed, content_type: "image/png".into(), ..NameSources::default() },
        )
        .await?;
        file::order(context, FileStep::Append { base64: std::mem::take(&mut image.base64) }).await?;
        image.path = Some(file::conclude(context, FileStep::Finish).await?.path);
    }
    Ok((image, effects))
}

async fn take(
    context: &Context,
    document: &Document,
    params: Screenshot,
    depth: usize,
) -> Result<(Image, Effects), Failure> {
    let searched: Searched = context
        .ask(document, Ask::Search { query: ElementQuery::default(), purpose: SearchFor::Document })
        .await?;
    let (mut pictures, mut omitted) = (Vec::new(), Vec::new());
    for frame in searched.frames.into_iter().filter(|_| depth < DEEPEST_FRAME).take(MOST_FRAMES) {
        // The page says which frames it had no picture of.
        if let Ok(child) = frames::inside(context, document, &frame.reference).await
            && let Some(Ok((image, _))) =
                waiting::at_most(FRAME_MS, Box::pin(take(context, &child, Screenshot::default(), depth + 1)))
                    .await
        {
            omitted.extend(image.omitted.into_iter().map(|line| format!("in a frame, {line}")));
            pictures.push((frame.reference, image.base64));
        }
    }
    let Answer { value: mut image, effects, .. } =
        context.ask::<Answer<Image>>(document, Ask::Screenshot { params, frames: pictures }).await?;
    image.omitted.append(&mut omitted);
    Ok((image, effects))
}
