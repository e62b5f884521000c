//! Keeps a screenshot within what clients take.

use std::io::Cursor;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::ImageFormat;
use image::imageops::thumbnail;
use serde_json::{Map, Value};

/// Claude Desktop refuses a result of over 1 MB. This counts base64, and leaves room for the text.
pub const MOST_BYTES: usize = 900_000;

/// Scales the PNG in `field` down until it is no longer than `room`, and corrects the fields that describe it.
pub fn fit(result: &mut Map<String, Value>, field: &str, room: usize) -> Result<()> {
    let Some(base64) = result.get(field).and_then(Value::as_str).filter(|base64| base64.len() > room) else {
        return Ok(());
    };
    let whole =
        image::load_from_memory_with_format(&BASE64_STANDARD.decode(base64)?, ImageFormat::Png)?.into_rgb8();
    let (mut scale, mut length) = (1.0, base64.len());
    loop {
        scale *= (room as f64 / length as f64).sqrt().min(1.0) * 0.95;
        let [width, height] =
            [whole.width(), whole.height()].map(|side| ((f64::from(side) * scale) as u32).max(1));
        let mut png = Cursor::new(Vec::new());
        thumbnail(&whole, width, height).write_to(&mut png, ImageFormat::Png)?;
        let smaller = BASE64_STANDARD.encode(png.get_ref());
        length = smaller.len();
        if length <= room || width == 1 {
            let earlier = result.get("scale").and_then(Value::as_f64).unwrap_or(1.0);
            let scale = (earlier * f64::from(width) / f64::from(whole.width()) * 1000.0).round() / 1000.0;
            let fields: [(&str, Value); 5] = [
                ("width", width.into()),
                ("height", height.into()),
                ("sizeKB", (png.get_ref().len() / 1024).into()),
                ("scale", scale.into()),
                (field, smaller.into()),
            ];
            result.extend(fields.map(|(name, value)| (name.into(), value)));
            return Ok(());
        }
    }
}
