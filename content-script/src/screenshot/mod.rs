//! `browser_screenshot`: redraws the page from its computed styles.
//!
//! What shows is written out as XHTML inside an SVG `foreignObject`, which the browser then draws
//! as an image. The copy is built as text, so the page sees no mutation and its CSP has no say. It
//! is built in one task, so it shows one moment, and needs no frame, so a hidden tab will do.
//!
//! [`survey`] finds what shows, [`layout`] pins it to where it was measured, [`paint`] writes each
//! element with its [`style`], [`assets`] embeds images and fonts, and [`raster`] makes the PNG.

mod assets;
mod backdrop;
mod drawing;
mod frame;
mod geometry;
mod layout;
mod markup;
mod omitted;
mod paint;
mod raster;
mod scene;
mod style;
mod survey;
mod viewport;

use webext::js;
use wu_core::Failure;
use wu_core::tools::screenshot::{Image, Screenshot};

use self::scene::Scene;
use crate::call::Call;
use crate::find::locator;

/// `frames` has the ref and the PNG of each frame that has drawn itself.
pub async fn run(call: &Call, params: Screenshot, frames: Vec<(String, String)>) -> Result<Image, Failure> {
    let found = locator::if_named(call, &params.query())?;
    call.note_matches(found.as_ref().map_or(0, |found| found.matches));
    let scene = match &found {
        Some(found) => Scene::of_element(call, &found.element)?,
        None => Scene::of_viewport()?,
    };
    let mut drawing = scene.draw(
        frames.into_iter().filter_map(|(frame, png)| Some((call.refs.resolve(&frame).ok()?, png))).collect(),
        call.terms.site_secrets.clone(),
    );
    let svg = assets::embed(&mut drawing).await;
    let picture = raster::png(&svg, scene.region).await.map_err(|error| {
        let failure = Failure::new(format!("The page could not be drawn: {}", js::error_text(&error)));
        failure.with_hint("Try a selector for a part of it, or browser_read.")
    })?;

    Ok(Image {
        width: picture.width,
        height: picture.height,
        format: "png".into(),
        size_kb: picture.kilobytes(),
        base64: picture.base64.into(),
        path: None,
        omitted: drawing.omitted.list(),
        scale: Some((f64::from(picture.width) / scene.region.width * 1000.0).round() / 1000.0)
            .filter(|scale| *scale < 0.998),
    })
}
