//! Types somewhere other than at a field's end: at its start, at its caret, or over some of its text.

use js_sys::JsString;
use web_sys::{Element, Node};
use wu_core::Failure;

use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::field::FieldKind;
use crate::dom::layout;
use crate::dom::node::{self, is};
use crate::dom::secret::is_secret;
use crate::find::actionable::refusal;
use crate::input::device::keyboard;
use crate::input::editing::caret;
use crate::input::text_field::{Field, type_text};
use crate::input::{checked_typing, code_editor};
use crate::waits;

#[derive(Clone, Copy)]
pub enum Spot<'a> {
    Start,
    Caret,
    Over(&'a str),
}

/// Expects a focused field whose caret has not been moved. Returns its whole text, if that is known.
pub async fn run(call: &Call, field: &Field, spot: Spot<'_>, text: &str) -> Result<Option<String>, Failure> {
    match spot {
        Spot::Caret if field.is_editor() || caret::offsets(&field.element).is_none() => {
            at_unknown_caret(call, field, text).await.map(|()| None)
        }
        _ if field.is_code() || field.kind == FieldKind::EditContext => {
            in_code(call, field, spot, text).await
        }
        _ if field.kind == FieldKind::Rich => in_rich_text(call, field, spot, text).await.map(|()| None),
        _ if field.kind.is_text_control() => in_text_control(call, field, spot, text).await.map(|()| None),
        _ => {
            Err(refusal(call, &field.element, "takes its whole value at once: leave out 'at' and 'replace'"))
        }
    }
}

fn range_in(call: &Call, field: &Field, whole: &str, spot: Spot) -> Result<std::ops::Range<usize>, Failure> {
    let Spot::Over(old) = spot else { return Ok(0..0) };
    let fails = |how: &str| {
        Failure::invalid_params(format_args!(
            "'replace' {how} {}. Nothing was changed: read it with format \"text\"",
            mention(call, &field.element)
        ))
    };
    match whole.find(old) {
        _ if is_secret(&field.element) => Err(fails("cannot be used in")),
        Some(start) if whole.rfind(old) == Some(start) => Ok(start..start + old.len()),
        Some(_) => Err(fails("stands more than once in")),
        None => Err(fails("stands nowhere in")),
    }
}

fn spliced(whole: &str, range: &std::ops::Range<usize>, text: &str) -> String {
    [&whole[..range.start], text, &whole[range.end..]].concat()
}

fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

/// An editor has no selection that can be set from outside, so it is given its whole text anew.
async fn in_code(call: &Call, field: &Field, spot: Spot<'_>, text: &str) -> Result<Option<String>, Failure> {
    let whole = code_editor::copied_text(call, field)
        .await
        .ok_or_else(|| field.failure(call, "does not give its whole text, so nothing was changed"))?;
    code_editor::put(call, field, &spliced(&whole, &range_in(call, field, &whole, spot)?, text), true).await
}

async fn in_text_control(call: &Call, field: &Field, spot: Spot<'_>, text: &str) -> Result<(), Failure> {
    let whole = field.value();
    let bytes =
        |units: u32| String::from(JsString::from(whole.as_str()).slice(0, units)).len().min(whole.len());
    let range = match (spot, caret::offsets(&field.element)) {
        (Spot::Caret, Some((start, end)))
            if whole.is_char_boundary(bytes(start)) && whole.is_char_boundary(bytes(end)) =>
        {
            bytes(start)..bytes(end)
        }
        _ => range_in(call, field, &whole, spot)?,
    };
    let expected = spliced(&whole, &range, text);
    if caret::set_offsets(&field.element, units(&whole[..range.start]), units(&whole[..range.end])) {
        type_over(call, field, text, !range.is_empty()).await?;
        if call.eventually(waits::TYPED_TEXT_MS, &|| field.value() == expected).await {
            return Ok(());
        }
    }
    // The field hides its caret, has a mask or adds brackets of its own, so its whole text is typed again.
    checked_typing::run(call, field, &field.element, &expected, true).await.map(drop)
}

async fn in_rich_text(call: &Call, field: &Field, spot: Spot<'_>, text: &str) -> Result<(), Failure> {
    let nodes = text_nodes(&field.element);
    let texts: Vec<_> = nodes.iter().map(|node| node::text_content(node).replace('\u{a0}', " ")).collect();
    let whole = texts.concat();
    // Lines are elements here, with nothing between their texts.
    let old = if let Spot::Over(old) = spot {
        Some(old).filter(|old| whole.contains(old)).map_or(old.replace('\n', ""), String::from)
    } else {
        String::new()
    };
    let range =
        range_in(call, field, &whole, if let Spot::Over(_) = spot { Spot::Over(&old) } else { spot })?;
    let boundary = |offset: usize, is_end: bool| {
        let mut passed = 0;
        let place = texts.iter().position(|text| {
            passed += text.len();
            passed > offset || (is_end && passed == offset)
        });
        place.map_or((field.element.clone().into(), 0), |place| {
            (nodes[place].clone(), units(&texts[place][..offset + texts[place].len() - passed]))
        })
    };
    let ((first, start), (last, end)): ((Node, _), _) =
        (boundary(range.start, false), boundary(range.end, !range.is_empty()));
    let _ = caret::selection(&field.element)
        .map(|selection| selection.set_base_and_extent(&first, start, &last, end));
    call.clock.next_frame().await;
    if type_over(call, field, text, !range.is_empty()).await? {
        return Ok(());
    }
    let expected = solid(&spliced(&whole, &range, text));
    let is_held =
        || solid(&text_nodes(&field.element).iter().map(node::text_content).collect::<String>()) == expected;
    call.eventually(waits::TYPED_TEXT_MS, &is_held)
        .await
        .then_some(())
        .ok_or_else(|| field.failure(call, "did not take the text as given"))
}

async fn at_unknown_caret(call: &Call, field: &Field, text: &str) -> Result<(), Failure> {
    let before = field.value();
    if field.is_code() {
        code_editor::paste(call, field, text).await?
    } else if type_over(call, field, text, false).await? {
        return Ok(());
    }
    let is_drawn = || field.value() != before && solid(&field.value()).contains(&solid(text));
    call.eventually(waits::TYPED_TEXT_MS, &is_drawn)
        .await
        .then_some(())
        .ok_or_else(|| field.failure(call, "did not take the text as given"))
}

/// Returns whether a line break split the editor's block, so that its text cannot be read back from it.
async fn type_over(call: &Call, field: &Field, text: &str, has_selection: bool) -> Result<bool, Failure> {
    if text.is_empty() && has_selection {
        call.checkpoint()?;
        keyboard::press_named(call, "Backspace").await;
    }
    let has_split =
        type_text(call, field, text, false).await?.fields.len() > 1 && field.kind == FieldKind::Rich;
    if has_split {
        call.mark_unverified();
    }
    Ok(has_split)
}

fn text_nodes(editor: &Element) -> Vec<Node> {
    const SHOW_TEXT: u32 = 4;
    let walker = gloo_utils::document().create_tree_walker_with_what_to_show(editor, SHOW_TEXT).ok();
    let nodes = std::iter::from_fn(|| walker.as_ref()?.next_node().ok()?);
    nodes
        .filter(|text| {
            text.parent_element()
                .is_some_and(|parent| is(&parent, ":read-write") && layout::is_rendered(&parent))
        })
        .collect()
}

fn solid(text: &str) -> String {
    text.replace(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}'), "")
}
