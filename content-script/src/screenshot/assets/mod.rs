//! Embeds what the copy refers to, since an SVG image can load nothing by itself.

mod definitions;
mod download;
mod fonts;

use futures_util::future::{join, join_all};
use js_sys::{Array, JsString, RegExp};

use self::download::Downloads;
use crate::screenshot::drawing::Drawing;
use crate::screenshot::markup;

/// The copy needs these tags for their behaviour, but not their default style.
const RESET: &str =
    "button,input,textarea,select,progress,meter,fieldset,legend,td,col,colgroup,img{all:unset}";
const NO_IMAGE: &str = "data:,";

/// Embeds the images, fonts and symbols, and returns the finished SVG.
pub async fn embed(drawing: &mut Drawing) -> JsString {
    let downloads = Downloads::default();
    let rules = drawing.sheet.text();
    let pieces = split_at_urls(&rules);
    let faces = fonts::used_in(&rules, &mut drawing.omitted);

    let in_rules = (1..pieces.length()).step_by(2).map(|index| pieces.get(index).into());
    let urls: Vec<JsString> =
        in_rules.chain(drawing.wanted.images.iter().map(|(_, url)| url.clone())).collect();
    let (images, faces) = join(
        join_all(urls.iter().map(|url| downloads.image(url))),
        join_all(faces.iter().map(|face| face.embedded(&downloads))),
    )
    .await;

    let mut images = images.into_iter().map(|image| {
        image.unwrap_or_else(|why| {
            drawing.omitted.named("background or linked image", "", why);
            NO_IMAGE.into()
        })
    });
    for (index, image) in (1..pieces.length()).step_by(2).zip(images.by_ref()) {
        pieces.set(index, Array::of3(&"url(\"".into(), &image, &"\")".into()).join("").into());
    }
    for ((slot, _), image) in drawing.wanted.images.iter().zip(images) {
        drawing.markup.fill(slot, &markup::escape(&image));
    }
    for face in faces {
        match face {
            Ok(rule) => drop(pieces.push(&rule)),
            Err(family) => drawing.omitted.named("font", family, "it could not be read"),
        }
    }
    pieces.unshift(&RESET.into());
    if let Some(slot) = &drawing.wanted.sheet {
        drawing.markup.fill(slot, &markup::escape(&pieces.join("")));
    }
    drawing.embed_sprites(&downloads).await;
    drawing.markup.finish()
}

/// Splits CSS into text and addresses in turn. Computed values always quote their addresses.
fn split_at_urls(css: &JsString) -> Array {
    css.split_by_pattern(&RegExp::new(r#"url\("(?!#|data:)((?:[^"\\]|\\.)*)"\)"#, ""))
}
