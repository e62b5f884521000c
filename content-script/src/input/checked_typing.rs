//! Types into a field, and reads back whether it holds the text.

use web_sys::Element;
use wu_core::Failure;
use wu_core::typed_text::{self, Held, Spelling};

use super::editing::{bulk, caret};
use super::text_field::{Field, TypingProgress, type_text};
use crate::call::Call;
use crate::dom::field::FieldKind;
use crate::dom::text::{inner_text, lower_case, phrase};
use crate::dom::{node, tree};
use crate::find::text::is_shown;
use crate::page::Page;
use crate::waits;

/// `part` is the field, or the place in an editor that the caller named.
pub async fn run(
    call: &Call,
    field: &Field,
    part: &Element,
    text: &str,
    clears: bool,
) -> Result<TypingProgress, Failure> {
    let original = field.value();
    if clears {
        field.clear(call, part).await;
    }
    let (before, held_before) = (field.value(), held_around(field));
    let is_stuck = clears
        && before == original
        && original.contains(|letter: char| !letter.is_ascii() || letter.is_ascii_alphanumeric());
    let progress = type_text(call, field, text, clears).await?;
    if field.is_editor() {
        // An editor may draw, or undo, an edit in its next frame.
        call.clock.next_frame().await;
    }
    let is_replaced = || !field.element.is_connected();
    // An editor's placeholder reads like text that cannot be cleared, but goes once there is some.
    let has_lost_original =
        || is_replaced() || field.value() == text || !field.value().starts_with(&original);
    if is_stuck
        && !(text.is_empty() && has_placeholder(field))
        && !call.eventually(waits::TYPED_TEXT_MS, &has_lost_original).await
    {
        return Err(field.failure(call, "could not be cleared"));
    }
    let kept = if clears || field.has_part(part) { "" } else { &before };
    let has_landed = || {
        field.value() != before
            || is_replaced()
            || progress.fields.len() > 1
            || (clears && field.value() == text)
    };
    let held = || compare(field, &progress, kept, text);
    let is_held = || has_landed() && held() != Held::Wrong;
    let has_moved_on =
        || progress.has_shown && shows_elsewhere(call, field, text, held_around(field) > held_before);
    if text.is_empty() || (!is_held() && has_moved_on()) {
        return Ok(progress);
    }
    if call.eventually(waits::TYPED_TEXT_MS, &is_held).await {
        if field.kind == FieldKind::TextArea
            && !field.is_editor()
            && field.value().len() > kept.len() + text.len()
            && progress.fields.len() == 1
        {
            // The page has added brackets or indents of its own, key by key.
            caret::select_all(&field.element);
            bulk::insert(call, &field.element, &format!("{kept}{text}"), false).await;
        }
        return Ok(progress);
    }
    match () {
        () if !has_landed() => Err(field.failure(call, "dropped the text")),
        // The text is spread over parts that may show it in any way, or is in a field that has gone.
        () if is_replaced() || progress.fields.len() > 1 || field.kind == FieldKind::Scripted => {
            call.mark_unverified();
            Ok(progress)
        }
        () if progress.has_overflowed => {
            Err(field.failure(call, "is full, and did not take the end of the text"))
        }
        () => Err(field.failure(call, "did not take the text as given")),
    }
}

fn compare(field: &Field, progress: &TypingProgress, before: &str, given: &str) -> Held {
    let now = progress.held();
    let before = if progress.fields.len() > 1 { "" } else { before };
    let spelling = match field.kind {
        FieldKind::Line if progress.fields.len() == 1 && node::is(&field.element, "[type=number]") => {
            Spelling::Number
        }
        FieldKind::Line => Spelling::Masked,
        _ => Spelling::Rich,
    };
    // A long text that is there as given need not be put in lower case, which is slow.
    if now.strip_suffix(given) == Some(before) {
        return Held::AsGiven;
    }
    let [before, given, now] = [before, given, &now]
        .map(|text| if spelling == Spelling::Rich { lower_case(text) } else { phrase(text).lower_case });
    typed_text::compare(&before, &given, &now, spelling)
}

fn has_placeholder(field: &Field) -> bool {
    let fixed = tree::inside(&field.element, "[contenteditable=false]");
    fixed.iter().any(|part| inner_text(part).trim() == field.value().trim())
}

/// A field for tags turns what is typed into something beside it, and empties itself. An editor is
/// more likely to have undone the text, so its holder must have gained some.
fn shows_elsewhere(page: &Page, field: &Field, text: &str, has_holder_grown: bool) -> bool {
    let left = field.value();
    let taken = text
        .trim_end()
        .strip_suffix(left.trim())
        .filter(|taken| left.is_empty() || taken.ends_with([' ', ',', ';']));
    let mut words = taken
        .into_iter()
        .flat_map(|taken| taken.split([' ', ',', ';']))
        .filter(|word| !word.is_empty())
        .take(20)
        .peekable();
    (has_holder_grown || !field.is_editor())
        && words.peek().is_some()
        && words.all(|word| is_shown(page, word))
}

fn held_around(field: &Field) -> usize {
    let holder = field.element.parent_node().filter(|_| field.is_editor());
    holder.map_or(0, |holder| node::text_content(&holder).len())
}
