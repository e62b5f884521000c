//! Puts text into a code editor exactly. Keys would set off its automatic indents and brackets, and only the
//! editor knows the lines that it has not drawn.

use wu_core::Failure;

use super::editing::bulk;
use super::text_field::{Field, type_text};
use crate::call::Call;
use crate::dom::field::{self, FieldKind};
use crate::input::clipboard;
use crate::waits;

/// Puts the text in, and returns the editor's whole text if that can be had.
pub async fn put(call: &Call, field: &Field, text: &str, clears: bool) -> Result<Option<String>, Failure> {
    let before = if clears { Some(String::new()) } else { copied_text(call, field).await };
    if clears {
        field.clear(call, &field.element).await;
    }
    // Plain words go in key by key, which is what opens a list of completions.
    if text.contains(['\n', '\t', '(', '[', '{', '<', '"', '\'', '`', ')', ']', '}']) {
        paste(call, field, text).await?;
    } else {
        type_text(call, field, text, false).await?;
        call.clock.next_frame().await;
    }
    let Some(expected) = before.map(|before| before + text) else {
        let solid = |text: &str| text.split_whitespace().collect::<String>();
        let is_drawn = || solid(&field.value()).ends_with(&solid(text));
        return if call.eventually(waits::CODE_EDITOR_MS, &is_drawn).await {
            Ok(None)
        } else {
            Err(field.failure(call, "did not take the text as given"))
        };
    };
    for is_last_try in [false, true] {
        let is_drawn = || field.drawn_whole().is_some_and(|drawn| drawn == expected);
        if is_drawn() {
            return Ok(Some(expected));
        }
        let held = copied_text(call, field).await;
        if held.as_ref() == Some(&expected) || call.eventually(waits::CODE_EDITOR_MS, &is_drawn).await {
            return Ok(Some(expected));
        }
        if held.is_none() && field.drawn_whole().is_none() {
            return Ok(None);
        }
        if !is_last_try {
            field.clear(call, &field.element).await;
            paste(call, field, &expected).await?;
        }
    }
    Err(field.failure(call, "did not take the text as given"))
}

pub async fn paste(call: &Call, field: &Field, text: &str) -> Result<(), Failure> {
    call.checkpoint()?;
    let before = field.value();
    let is_left_to_browser = !text.is_empty()
        && clipboard::send(call, "paste", &field.element, &[("text/plain".into(), text.into())]).await.1;
    let has_changed = || text.is_empty() || field.value() != before;
    call.clock.next_frame().await;
    if !call.eventually(if is_left_to_browser { 0.0 } else { waits::CODE_EDITOR_MS }, &has_changed).await
        && is_left_to_browser
    {
        bulk::insert(call, &field.element, text, false).await;
    }
    call.clock.next_frame().await;
    Ok(())
}

/// Gets the text by select all and copy. It leaves the caret at the end, and the real clipboard alone.
pub async fn copied_text(call: &Call, field: &Field) -> Option<String> {
    field.select(call, &field.element).await;
    let (clip, is_left_to_browser) = clipboard::send(call, "copy", &field.element, &[]).await;
    let given = clip.into_iter().find(|(kind, _)| kind == "text/plain").map(|(_, given)| given);
    let given = Some(given.unwrap_or_default()).filter(|given| !is_left_to_browser || !given.is_empty());
    // An editor that leaves copying to the browser has the text in its field, selected.
    let copied = given.or_else(|| match field.kind {
        FieldKind::TextArea => Some(field::content(&field.element))
            .filter(|held| field.value().lines().all(|line| held.contains(line.trim()))),
        _ => field.drawn_whole().filter(|_| field.kind == FieldKind::Rich),
    });
    field.go_to_end(call).await;
    // With nothing to select, an editor copies its one empty line.
    copied.map(|copied| {
        if copied.trim().is_empty() {
            field.drawn_whole().unwrap_or(copied)
        } else {
            copied.replace("\r\n", "\n")
        }
    })
}
