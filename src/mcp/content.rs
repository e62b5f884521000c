//! Turns a call's outcome into MCP content. Long text and images leave the JSON, where they would cost more.

use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;
use wu_core::tools::facts::Bulk;
use wu_core::{Failure, Tool};

use super::picture;

pub fn of(tool: Option<Tool>, outcome: Result<Value, Failure>) -> CallToolResult {
    match outcome.and_then(|result| with_pictures_fitted(tool, result)) {
        Ok(result) => CallToolResult::success(blocks(tool, result)),
        Err(failure) => CallToolResult::error(vec![ContentBlock::text(failure.to_string())]),
    }
}

/// The pictures of a batch share the room.
fn with_pictures_fitted(tool: Option<Tool>, mut result: Value) -> Result<Value, Failure> {
    let results: Vec<_> = if tool.is_some_and(|tool| tool.facts().bulk == Bulk::Steps) {
        let steps = result.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten();
        steps
            .filter_map(|step| Some((Tool::from_name(step["tool"].as_str()?), step.get_mut("result")?)))
            .collect()
    } else if tool == Some(Tool::Script) {
        Vec::from_iter(result.get_mut("picture").map(|picture| (Some(Tool::Screenshot), picture)))
    } else {
        vec![(tool, &mut result)]
    };
    let pictures = results.into_iter().filter_map(|(tool, result)| match tool?.facts().bulk {
        Bulk::Image(field) => Some((field, result.as_object_mut()?)),
        Bulk::Changes | Bulk::Text(_) | Bulk::Steps => None,
    });
    let pictures: Vec<_> = pictures.collect();
    let room = picture::MOST_BYTES / pictures.len().max(1);
    for (field, fields) in pictures {
        picture::fit(fields, field, room).map_err(|error| {
            Failure::new(format!("The call ran, and its picture cannot be scaled down: {error}"))
        })?;
    }
    Ok(result)
}

fn blocks(tool: Option<Tool>, mut result: Value) -> Vec<ContentBlock> {
    let mut blocks = Vec::new();
    let bulk = tool.map(|tool| tool.facts().bulk);
    if bulk == Some(Bulk::Steps) {
        let steps = result.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten();
        for (number, step) in (1..).zip(steps) {
            let tool = step["tool"].as_str().and_then(Tool::from_name);
            let hoisted = step.get_mut("result").and_then(|result| hoist(tool, result));
            blocks.extend(hoisted.map(|block| match block.as_text() {
                Some(content) => ContentBlock::text(format!("# step {number}\n{}", content.text)),
                None => block,
            }));
        }
    }
    blocks.extend(hoist(tool, &mut result));
    let picture = result.get_mut("picture").filter(|_| tool == Some(Tool::Script));
    blocks.extend(picture.and_then(|picture| hoist(Some(Tool::Screenshot), picture)));
    if blocks.is_empty() || !matches!(bulk, Some(Bulk::Text(_))) {
        blocks.insert(0, ContentBlock::text(result.to_string()));
    }
    blocks
}

/// Takes out of a result the field that becomes a block of its own.
fn hoist(tool: Option<Tool>, result: &mut Value) -> Option<ContentBlock> {
    let (field, is_image) = match tool?.facts().bulk {
        Bulk::Changes => ("changes", false),
        Bulk::Text(field) => (field, false),
        Bulk::Image(field) => (field, true),
        Bulk::Steps => return None,
    };
    let fields = result.as_object_mut().filter(|fields| fields.get(field).is_some_and(Value::is_string))?;
    let Value::String(text) = fields.shift_remove(field)? else { return None };
    Some(if is_image { ContentBlock::image(text, "image/png") } else { ContentBlock::text(text) })
}
