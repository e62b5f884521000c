//! Names a download as the browser would have.

use wu_core::file_name;
use wu_core::wire::agent::NameSources;

pub fn of(sources: &NameSources) -> String {
    let plain = |name: &str| file_name::safe(&name.replace(['/', '\\'], "_"), 0);
    let proposed = Some(sources.proposed.clone()).filter(|name| !name.trim().is_empty());
    let mime = sources.content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    if let Some(given) = file_name::header::name(&sources.content_disposition) {
        return plain(&given);
    }
    let is_from_address = proposed.is_none();
    let name = plain(&proposed.unwrap_or_else(|| file_name::of_url(&sources.url)));
    let is_misnamed = is_from_address
        && file_name::is_document(&name)
        // Many servers call a CSV file a workbook.
        && !(name.ends_with(".csv") && mime == "application/vnd.ms-excel")
        && !mime_guess::from_path(&name).iter_raw().any(|known| known == mime);
    match (extension(&mime), name.rsplit_once('.')) {
        (Some(extension), None) => format!("{name}.{extension}"),
        (Some(extension), Some((stem, _))) if is_misnamed => format!("{stem}.{extension}"),
        _ => name,
    }
}

fn extension(mime: &str) -> Option<&'static str> {
    match mime {
        // These have many extensions, in no order.
        "text/plain" => Some("txt"),
        "image/jpeg" => Some("jpg"),
        "application/vnd.ms-excel" => Some("xls"),
        "audio/mpeg" => Some("mp3"),
        "application/octet-stream" | "application/xml" => None,
        _ => mime_guess::get_mime_extensions_str(mime).and_then(|all| {
            all.iter().find(|each| mime.ends_with(**each)).or(all.first().filter(|_| all.len() == 1)).copied()
        }),
    }
}
