//! A script's `save` and `load`.

use std::path::Path;

use serde_json::{Value, json};
use wu_core::recipe::table::{Reading, Source, Table, spoilt};
use wu_core::{Failure, file_name, limits, script, text};

use crate::client::{Client, read_at_most};

const TABLES: [&str; 5] = ["csv", "tsv", "xlsx", "xls", "ods"];

fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Gives the file's path. No file is replaced, so its name may have a number added.
pub fn save(client: &Client, name: &str, value: &Value) -> Result<String, Failure> {
    let (content, format) = match (value, script::csv(value)) {
        (Value::String(text), _) => (text.clone(), "txt"),
        _ if extension(name) == "json" => (format!("{value:#}\n"), "json"),
        // A spreadsheet needs the mark to read accents.
        (_, Some(csv)) => (format!("{}{csv}\n", if csv.is_ascii() { "" } else { "\u{feff}" }), "csv"),
        (Value::Array(rows), None) if rows.is_empty() => (String::new(), "csv"),
        (_, None) => (format!("{value:#}\n"), "json"),
    };
    client.save(&file_name::written_as(name, format), content.as_bytes())
}

/// A table gives its cells, JSON its value, and any other file its text.
pub fn load(client: &Client, name: &str) -> Result<Value, Failure> {
    let path = client.find_file(name)?;
    let read = || -> anyhow::Result<Value> {
        let bytes = read_at_most(&path, limits::CSV_BYTES)?;
        anyhow::ensure!(bytes.len() <= limits::CSV_BYTES, "it is over the limit of 50 MB");
        if TABLES.contains(&extension(name).as_str()) {
            return cells(&bytes);
        }
        let text = std::io::read_to_string(encoding_rs_io::DecodeReaderBytes::new(bytes.as_slice()))?;
        let text = text.trim_start_matches('\u{feff}');
        Ok(
            json!({ "value": if extension(name) == "json" { serde_json::from_str(text)? } else { json!(text) } }),
        )
    };
    read().map_err(|why| Failure::invalid_params(format!("{} cannot be read: {why}", text::quote(name))))
}

fn cells(bytes: &[u8]) -> anyhow::Result<Value> {
    let reading = Reading::default();
    let table = Table::of(Source::read(bytes, &[], &reading)?.into(), &[], &[], &reading)?;
    let rows: Vec<Vec<_>> = (0..table.row_count()).map(|row| table.cells(row).collect()).collect();
    let remark = rows.iter().enumerate().find_map(|(row, cells)| {
        let fault = spoilt(table.headings.iter().map(String::as_str).zip(cells.iter().copied()))?;
        Some(format!("Line {}: {fault}", table.line(row)))
    });
    Ok(json!({ "table": { "headings": table.headings, "rows": rows }, "remark": remark }))
}
