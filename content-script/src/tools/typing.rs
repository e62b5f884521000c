//! `browser_type`.

use wasm_bindgen::JsCast;
use wu_core::keys::{Chord, Modifiers};
use wu_core::text::{cut, quote};
use wu_core::tools::typing::{Type, Typed};
use wu_core::{Failure, mask};

use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::field::FieldKind;
use crate::dom::secret::is_secret;
use crate::dom::text::inner_text;
use crate::dom::{node, tree};
use crate::find::actionable::refusal;
use crate::find::locator::Locator;
use crate::find::text::is_shown;
use crate::find::{locator, typing_target};
use crate::input::defaults::submission;
use crate::input::device::keyboard;
use crate::input::form_watch::FormWatch;
use crate::input::picked;
use crate::input::text_field::{Field, TypingProgress, type_text};
use crate::page::Page;
use crate::state::{focus, shim};

const SHOWN_CHARS: usize = 200;
/// How long a field gets to show text that it seems to have dropped.
const PATIENCE_MS: f64 = 400.0;

pub async fn run(call: &Call, params: Type) -> Result<Typed, Failure> {
    let (found, element) = locator::when_ready(call, Locator::selector(&params.selector)?, &|named| {
        typing_target::for_typing(call, named)
    })
    .await?;
    let field = Field::new(element.clone()).ok_or_else(|| refusal(call, &element, "takes no text"))?;
    let text = params.text.replace("\r\n", "\n").replace('\r', "\n");
    if field.kind == FieldKind::Line && text.contains('\n') {
        return Err(Failure::invalid_params(format_args!(
            "'text' has a line break, and {} holds one line. To press Enter, use submit",
            mention(call, &element)
        )));
    }
    let picks = field.kind == FieldKind::Picked && (params.clear || !text.is_empty());
    let picked_value = picks.then(|| picked::standard_value(call, &element, &text)).transpose()?;
    let was_secret = is_secret(&element);
    call.checkpoint()?;
    let field = field.enter(call, &found.element).await?;
    let filled = match picked_value {
        Some(value) => {
            picked::set(call, element.unchecked_ref(), &value).await.map(|()| TypingProgress::default())
        }
        None => fill(call, &field, &found.element, &text, params.clear).await,
    };
    call.focus.change.commit();
    call.focus.react().await;
    let progress = filled?;
    let field = if field.element.is_connected() { field } else { Field::focused().unwrap_or(field) };
    let is_secret = was_secret || progress.fields.iter().any(is_secret);
    let shown =
        |text: &str| if is_secret { mask::FILLED.into() } else { cut(text, SHOWN_CHARS).into_owned() };
    let value = field.value();
    let current_value = if value.is_empty() { value } else { shown(&value) };
    if progress.has_overflowed {
        call.note("The field is full, and did not take the end of the text.");
    }
    let length = params.text.encode_utf16().count();
    call.shim
        .emit("browser:typed", &[("selector", &shim::masked(&params.selector)), ("length", &length.into())]);
    let submitted = params.submit && submit(call).await?;
    Ok(Typed { typed: shown(&params.text), selector: params.selector, current_value, submitted })
}

async fn fill(
    call: &Call,
    field: &Field,
    part: &web_sys::Element,
    text: &str,
    clears: bool,
) -> Result<TypingProgress, Failure> {
    let original = field.value();
    if clears {
        field.clear(call, part).await;
    }
    let (before, held_before) = (field.text(), held_around(field));
    let is_stuck = clears
        && field.value() == original
        && original.contains(|letter: char| !letter.is_ascii() || letter.is_ascii_alphanumeric());
    let progress = type_text(call, field, text, clears).await?;
    if field.is_editor() {
        // An editor may draw, or undo, an edit in its next frame.
        call.clock.next_frame().await;
    }
    let failure = |what: &str| {
        let held = if is_secret(&field.element) {
            mask::FILLED.into()
        } else {
            quote(&cut(&field.value(), SHOWN_CHARS))
        };
        Failure::new(format!(
            "{} {what}, and holds {held}. It got the focus and the keys",
            mention(call, &field.element)
        ))
    };
    let is_replaced = || !field.element.is_connected();
    // An editor's placeholder reads like text that cannot be cleared, but goes once there is some.
    let has_lost_original =
        || is_replaced() || field.value() == text || !field.value().starts_with(&original);
    if is_stuck
        && !(text.is_empty() && has_placeholder(field))
        && !call.eventually(PATIENCE_MS, &has_lost_original).await
    {
        return Err(failure("could not be cleared"));
    }
    let has_landed = || {
        field.text() != before
            || is_replaced()
            || progress.fields.len() > 1
            || (clears && field.value() == text)
    };
    let has_moved_on =
        || progress.has_shown && shows_elsewhere(call, field, text, held_around(field) > held_before);
    if text.is_empty() || has_landed() || has_moved_on() || call.eventually(PATIENCE_MS, &has_landed).await {
        return Ok(progress);
    }
    Err(failure("dropped the text"))
}

fn has_placeholder(field: &Field) -> bool {
    let fixed = tree::inside(&field.element, "[contenteditable=false]");
    fixed.iter().any(|part| inner_text(part).trim() == field.value().trim())
}

/// A field for tags turns what is typed into something beside it, and empties itself. An editor is
/// more likely to have undone the text, so its holder must have gained some.
fn shows_elsewhere(page: &Page, field: &Field, text: &str, has_holder_grown: bool) -> bool {
    let first_word = text.split([' ', ',', ';']).find(|word| !word.is_empty());
    field.value().is_empty()
        && (has_holder_grown || !field.is_editor())
        && first_word.is_some_and(|word| is_shown(page, word))
}

/// How much text there is in and beside an editor.
fn held_around(field: &Field) -> usize {
    let holder = field.element.parent_node().filter(|_| field.is_editor());
    holder.map_or(0, |holder| node::text_content(&holder).len())
}

/// Returns whether nothing stopped the form.
async fn submit(call: &Call) -> Result<bool, Failure> {
    call.clock.next_task().await;
    call.checkpoint().map_err(|failure| failure.and("The text was typed, and Enter was not pressed."))?;
    let Some(target) = focus::key_target() else { return Ok(false) };
    let (enter, held) = (Chord::parse("Enter")?.key, Modifiers::default());
    let forms = FormWatch::around(&target);
    let mut obstacle = None;
    // In a textarea too, since the caller asked to submit, and not for one more line.
    if submission::form_of(&target).is_some() && FieldKind::of(&target).is_some() {
        if keyboard::down(call, &enter, held).await {
            obstacle = submission::submit(call, &target, held).await.err();
        }
        keyboard::up(call, &enter, held).await;
    } else {
        keyboard::stroke(call, &enter, held).await;
    }
    let obstacle = obstacle.filter(|_| !forms.has_submitted());
    let submitted = obstacle.is_none() && forms.invalid_fields(call).is_empty();
    if let Some(why) = obstacle {
        call.note(&format!("Enter was pressed, and does not submit this form: {why}."));
    }
    forms.conclude(call, "The text was typed, and Enter was pressed.").map(|()| submitted)
}
