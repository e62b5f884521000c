//! Runs `browser_type`.

use wasm_bindgen::JsCast;
use web_sys::Element;
use wu_core::keys::{Chord, Key, Modifiers};
use wu_core::secrets::given;
use wu_core::text::cut;
use wu_core::tools::typing::{Place, Type, Typed};
use wu_core::wire::document::FromDocument;
use wu_core::write::content::words;
use wu_core::{Failure, amount, mask};

use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::editor;
use crate::dom::field::FieldKind;
use crate::dom::form::form_owner;
use crate::dom::node::{attribute_text, is};
use crate::dom::secret::is_secret;
use crate::find::actionable::refusal;
use crate::find::{edits, locator, typing_target};
use crate::input::defaults::submission;
use crate::input::device::keyboard;
use crate::input::edit_in_place::{self, Spot};
use crate::input::form_watch::FormWatch;
use crate::input::listbox::entering::{self, Enter};
use crate::input::text_field::{Field, SHOWN_CHARS, TypingProgress};
use crate::input::{checked_typing, click, code_editor, picked, slider};
use crate::state::{focus, shim};

pub async fn run(call: &Call, params: Type) -> Result<Typed, Failure> {
    let (found, element) =
        locator::when_ready(call, &params.query(), &|named| typing_target::for_typing(call, named)).await?;
    let field = Field::new(element.clone()).ok_or_else(|| refusal(call, &element, "takes no text"))?;
    let text = secret_for(call, &element, &params.text)?
        .unwrap_or(&params.text)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if field.kind == FieldKind::Line && text.contains('\n') {
        return Err(Failure::invalid_params(format_args!(
            "'text' has a line break, and {} holds one line. To press Enter, use submit",
            mention(call, &element)
        )));
    }
    let picks = field.kind == FieldKind::Picked && (params.clear || !text.is_empty());
    let picked_value = picks.then(|| picked::standard_value(call, &element, &text)).transpose()?;
    let was_secret = is_secret(&element);
    if was_secret {
        call.link.send(&FromDocument::Secret { text: text.clone() });
    }
    edits::watch(call, &element);
    edits::tell_setting(call, &element);
    call.checkpoint()?;
    let old = params.replace.as_ref().map(|old| old.replace("\r\n", "\n"));
    let spot = match (old.as_deref(), params.at) {
        (Some(old), _) => Some(Spot::Over(old)),
        (None, Some(Place::Start)) if !params.clear => Some(Spot::Start),
        (None, Some(Place::Caret)) if !params.clear => Some(Spot::Caret),
        (None, Some(Place::Start | Place::Caret | Place::End) | None) => None,
    };
    let spot = spot.filter(|_| picked_value.is_none() && !editor::is_terminal(&element));
    let field = if spot.is_some() {
        field.take_focus(call).await?
    } else {
        field.enter(call, &found.element).await?
    };
    field.ensure_fit_for(call, &text)?;
    let selector = params.selector.unwrap_or_else(|| call.refs.of(&element));
    let original = field.value();
    let filled = match picked_value {
        Some(value) if is(&element, "[type=range]") => {
            slider::set_range(call, element.unchecked_ref(), &value).await.map(|()| Filled::default())
        }
        Some(value) => picked::set(call, element.unchecked_ref(), &value).await.map(|()| Filled::default()),
        None => match spot {
            Some(spot) => Box::pin(edit_in_place::run(call, &field, spot, &text))
                .await
                .map(|whole_text| Filled { whole_text, ..Filled::default() }),
            None => put(call, &field, &found.element, &text, params.clear).await,
        },
    };
    let held = (field.kind == FieldKind::Line).then(|| field.value());
    call.focus.change.commit();
    call.focus.react().await;
    let Filled { progress, whole_text } = filled?;
    // Some masks only respell a value once it is committed.
    if held.as_ref().is_some_and(|held| amount::has_changed(held, &field.value())) {
        return Err(field.failure(call, "made another amount of the text"));
    }
    let field = if field.element.is_connected() { field } else { Field::focused().unwrap_or(field) };
    // The focus may as well have moved on to another field.
    if text
        .lines()
        .next_back()
        .is_some_and(|line| words(&field.value()).concat().contains(&words(line).concat()))
    {
        edits::note_redrawn(call, &element, &field.element);
    }
    let is_secret = was_secret || progress.fields.iter().any(is_secret);
    let shown =
        |text: &str| if is_secret { mask::FILLED.into() } else { cut(text, SHOWN_CHARS).into_owned() };
    if let Some(text) = whole_text.as_ref().filter(|_| progress.fields.len() > 1 && !is_secret) {
        edits::tell_spread(call, if element.is_connected() { &element } else { &field.element }, text);
    }
    let value = whole_text.unwrap_or_else(|| field.value());
    if !params.submit {
        read_back(call, field, original, &value);
    }
    let current_value = if value.is_empty() { value } else { shown(&value) };
    let length = params.text.encode_utf16().count();
    call.shim.emit("browser:typed", &[("selector", &shim::masked(&selector)), ("length", &length.into())]);
    let submitted = params.submit && submit(call).await?;
    Ok(Typed { typed: shown(&params.text), selector, current_value, submitted })
}

/// The value of the secret that `text` stands for, if it stands for one. Only a secret field may have it.
pub fn secret_for<'a>(call: &'a Call, field: &Element, text: &str) -> Result<Option<&'a String>, Failure> {
    let Some(name) = given::name_in(text) else { return Ok(None) };
    let value = call.terms.secrets.iter().find(|(other, _)| other == name).map(|(_, value)| value);
    value.filter(|_| is_secret(field) && !is(field, "select")).map(Some).ok_or_else(|| {
        Failure::secret_refused(format_args!(
            "{} is not a field for a password, a card or a one-time code. Nothing was typed into it",
            mention(call, field)
        ))
    })
}

#[derive(Default)]
struct Filled {
    progress: TypingProgress,
    /// The text to report, if the field shows only a part of it, or more besides.
    whole_text: Option<String>,
}

async fn put(
    call: &Call,
    field: &Field,
    part: &Element,
    text: &str,
    clears: bool,
) -> Result<Filled, Failure> {
    let whole_text = if is(&field.element, "[role=slider]") {
        slider::step_to(call, &field.element, text).await?;
        attribute_text(&field.element, "aria-valuenow")
    } else if editor::is_terminal(&field.element) {
        into_terminal(call, field, text, clears).await?;
        String::new()
    } else if field.is_code() && !field.has_part(part) {
        let whole_text = code_editor::put(call, field, text, clears).await?;
        call.effects.borrow_mut().unverified = whole_text.is_none();
        return Ok(Filled { whole_text, ..Filled::default() });
    } else {
        let progress = checked_typing::run(call, field, part, text, clears).await?;
        let whole_text =
            (field.kind == FieldKind::Rich && progress.fields.len() > 1).then(|| progress.held());
        return Ok(Filled { progress, whole_text });
    };
    Ok(Filled { whole_text: Some(whole_text), ..Filled::default() })
}

/// A terminal gets the keys and nothing else. What its program makes of them cannot be seen.
async fn into_terminal(call: &Call, field: &Field, text: &str, clears: bool) -> Result<(), Failure> {
    if clears {
        call.note("A terminal cannot be cleared. To erase a shell's line, press Control+u.");
    }
    for (done, character) in text.chars().enumerate() {
        call.checkpoint().map_err(|failure| {
            failure.and(format_args!("{done} characters were typed into {}.", mention(call, &field.element)))
        })?;
        let key = match character {
            '\n' => Chord::parse("Enter")?.key,
            '\t' => Chord::parse("Tab")?.key,
            _ => Key::typing(character),
        };
        keyboard::stroke(call, &key, Modifiers::default()).await;
    }
    call.mark_unverified();
    Ok(())
}

/// Reads the field back after settling, since a page may put the old value back a moment later.
fn read_back(call: &Call, field: Field, original: String, typed: &str) {
    let typed = typed.to_owned();
    call.told.replace(Some(field.element.clone()));
    call.when_settled(move |call, _| {
        let is_undone = !field.is_editor()
            && field.element.is_connected()
            && typed != original
            && field.value() == original;
        // A field that sends its text may then empty itself.
        if is_undone && !call.has_sent() && !is(&field.element, "[role=slider]") {
            Err(field.failure(call, "put its old value back"))
        } else {
            Ok(())
        }
    });
}

/// Returns whether nothing stopped the form.
pub async fn submit(call: &Call) -> Result<bool, Failure> {
    call.clock.next_task().await;
    call.checkpoint().map_err(|failure| failure.and("The text was typed, and Enter was not pressed."))?;
    let Some(target) = focus::key_target() else { return Ok(false) };
    let (enter, held) = (Chord::parse("Enter")?.key, Modifiers::default());
    edits::conclude(call);
    call.resume_input(true);
    let entering = entering::before_enter(call, &target).await?;
    if let Enter::Click(option) = &entering {
        return click::once(call, option, held).await.map(|_| true);
    }
    let forms = FormWatch::around(&target);
    let mut obstacle = None;
    // Enter submits from a textarea too, since the caller asked to submit and not for one more line.
    if form_owner(&target).is_some() && FieldKind::of(&target).is_some() {
        if keyboard::down(call, &enter, held).await {
            obstacle = submission::submit(call, &target, held).await.err();
        }
        keyboard::up(call, &enter, held).await;
    } else {
        keyboard::stroke(call, &enter, held).await;
    }
    entering.conclude(call, &target).await;
    let obstacle = obstacle.filter(|_| !forms.has_submitted());
    let submitted = obstacle.is_none() && forms.invalid_fields(call).is_empty();
    if let Some(why) = obstacle {
        call.note(&format!("Enter was pressed, and does not submit this form: {why}."));
    }
    forms.conclude(call, "The text was typed, and Enter was pressed.").map(|()| submitted)
}
