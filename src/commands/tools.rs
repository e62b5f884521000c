//! `wu-browser tools` prints the catalogue as JSON, or as the reference page in `docs/`.

use anyhow::Result;
use serde_json::Value;
use wu_core::Tool;
use wu_core::tools::facts::{Bulk, SiteSource};

use crate::{mcp, terminal};

const INTRODUCTION: &str = "\
# Tools

<!-- Written by `wu-browser tools --markdown`. Edit core/src/tools, not this page. -->

Every tool works on the client's current tab, and only on a site that is switched on. A `selector` is CSS or
a ref from `browser_read`, such as `@e12`. [Calls](calls.md) describes results, errors and limits.
";

pub fn run(markdown: bool) -> Result<()> {
    if markdown {
        terminal::print(&Tool::listed().fold(INTRODUCTION.to_owned(), |page, tool| page + &section(tool)))
    } else {
        terminal::print(&serde_json::to_string_pretty(&mcp::tools())?)
    }
}

fn section(tool: Tool) -> String {
    let names: Vec<_> =
        tool.facts().needs.iter().map(|permission| format!("`{}`", permission.name())).collect();
    let needs = match (tool.facts().site, names.is_empty()) {
        (SiteSource::Parameters, true) if tool.facts().bulk == Bulk::Steps || tool == Tool::Script => {
            "what each step needs".to_owned()
        }
        _ if tool == Tool::Extract => format!("{} with `next`", names.join(" and ")),
        (SiteSource::Parameters, false) => format!("{}, except to list and select", names.join(" and ")),
        (_, true) => "no permission".to_owned(),
        (SiteSource::CurrentPage, false) => names.join(" and "),
    };
    let schema = tool.schema();
    let parameters = schema["properties"].as_object().into_iter().flatten();
    let rows: String =
        parameters.map(|(name, parameter)| row(name, parameter, &schema["required"])).collect();
    let head = if rows.is_empty() { "" } else { "\n| Parameter | Type | Notes |\n| --- | --- | --- |\n" };
    format!(
        "\n## {}\n\n{}\n\nNeeds {needs}.\n{head}{rows}",
        tool.name(),
        tool.facts().description.replace('\n', "\n\n")
    )
}

fn row(name: &str, parameter: &Value, required: &Value) -> String {
    let is_required = required.as_array().is_some_and(|names| names.contains(&name.into()));
    let labelled =
        |label: &str, keyword: &str| parameter.get(keyword).map(|value| format!("{label} {value}"));
    let notes = [
        is_required.then(|| "required".to_owned()),
        parameter["description"].as_str().map(str::to_owned),
        labelled("default", "default"),
        labelled("at most", "maximum").or_else(|| labelled("at most", "maxItems")),
    ];
    let notes: Vec<_> = notes.into_iter().flatten().collect();
    format!("| `{name}` | {} | {} |\n", kind(parameter), notes.join("; "))
}

fn kind(schema: &Value) -> String {
    let joined = |items: &[Value], show: fn(&Value) -> String, separator| {
        items.iter().map(show).collect::<Vec<_>>().join(separator)
    };
    if let Some(options) = schema["enum"].as_array() {
        joined(options, |option| format!("`{}`", option.as_str().unwrap_or_default()), ", ")
    } else if let Some(choices) = schema["anyOf"].as_array() {
        joined(choices, kind, " or ")
    } else if let Some(items) = schema.get("items") {
        format!("list of {}", kind(items))
    } else if let Some(fields) = schema["properties"].as_object() {
        format!("`{{{}}}`", fields.keys().cloned().collect::<Vec<_>>().join(", "))
    } else {
        schema["type"].as_str().unwrap_or("any").to_owned()
    }
}
