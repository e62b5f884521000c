//! Works a field that text is typed into: takes its focus, finds its end, empties it and reads it back.

use serde::Deserialize;
use wasm_bindgen::JsValue;
use web_sys::Element;
use webext::js;
use wu_core::keys::{Key, Modifiers};
use wu_core::text::{cut, quote};
use wu_core::{Failure, mask};

use super::approach::show;
use super::device::keyboard;
use super::editing::apply::apply;
use super::editing::edit::Edit;
use super::editing::{bulk, caret};
use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::field::{self, FieldKind, is_read_only};
use crate::dom::node::is;
use crate::dom::secret::is_secret;
use crate::dom::text::inner_text;
use crate::dom::{editor, shadow, tree};
use crate::find::actionable::refusal;
use crate::page::Page;
use crate::state::focus;
use crate::waits;

/// A longer text is inserted at once, and not key by key.
const MOST_KEYS: usize = 200;
pub const SHOWN_CHARS: usize = 200;
/// An editor that is one paragraph of a document, where a box for a message would hold all its paragraphs.
const BLOCK: &str = ":is(p,li,blockquote,li > *,[role=document],[contenteditable] + *,:has(+ [contenteditable])):not(h1,h2,h3,h4,h5,h6)";

/// How much of the typing in a field the page listens for.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Heard {
    Keys,
    Edits,
    Nothing,
}

pub struct Field {
    pub element: Element,
    pub kind: FieldKind,
    /// Where the text shows, if the element only catches the keys for a code editor or a terminal.
    display: Option<Element>,
}

impl Field {
    pub fn new(element: Element) -> Option<Self> {
        Some(Self { kind: FieldKind::of(&element)?, display: editor::display_of(&element), element })
    }

    pub fn focused() -> Option<Self> {
        Self::new(focus::current()?)
            .filter(|field| field.kind != FieldKind::Picked && !is_read_only(&field.element))
    }

    /// Whether a script keeps the text and the caret, so that only keys can move the latter.
    pub fn is_editor(&self) -> bool {
        matches!(self.kind, FieldKind::Rich | FieldKind::EditContext) || self.display.is_some()
    }

    /// Whether the editor is one for code, where every character counts.
    pub fn is_code(&self) -> bool {
        editor::lines_holder(&self.element).is_some()
    }

    /// A code editor's text, unless it has drawn only a part.
    pub fn drawn_whole(&self) -> Option<String> {
        let holder = editor::lines_holder(&self.element)
            .filter(|holder| !editor::draws_part(&self.element, holder))?;
        Some(editor::text_of_lines(&holder))
    }

    /// Builds a failure in which `what` says what the field did with the text.
    pub fn failure(&self, page: &Page, what: &str) -> Failure {
        let held = if is_secret(&self.element) {
            mask::FILLED.into()
        } else {
            quote(&cut(&self.value(), SHOWN_CHARS))
        };
        Failure::new(format!(
            "{} {what}, and holds {held}. It got the focus and the keys",
            mention(page, &self.element)
        ))
    }

    /// The page may move the focus at any moment, and a secret must not follow it into a field that shows it.
    pub fn ensure_fit_for(&self, call: &Call, text: &str) -> Result<(), Failure> {
        if call.terms.secrets.iter().any(|(_, secret)| secret == text) && !is_secret(&self.element) {
            return Err(Failure::secret_refused(format_args!(
                "the page moved the focus to {}, which is not a secret field. Nothing was typed into it",
                mention(call, &self.element)
            )));
        }
        Ok(())
    }

    pub fn text(&self) -> String {
        match &self.display {
            Some(display) if self.kind == FieldKind::TextArea => inner_text(display),
            _ => field::content(&self.element),
        }
    }

    /// The text as a user would give it, without the filler that keeps an editor's last line open.
    pub fn value(&self) -> String {
        if let Some(holder) = self.is_editor().then(|| editor::lines_holder(&self.element)).flatten() {
            return editor::text_of_lines(&holder);
        }
        let text = self.text();
        if self.kind.is_text_control() && !self.is_editor() {
            return text;
        }
        text.replace(['\u{feff}', '\u{200b}'], "").replace('\u{a0}', " ").trim_end_matches('\n').into()
    }

    /// Gives the field that ends up with the focus, and leaves its caret alone.
    pub async fn take_focus(self, call: &Call) -> Result<Self, Failure> {
        show(call, self.display.as_ref().unwrap_or(&self.element)).await;
        // A page that is still setting up its editor may move the focus once.
        for _ in 0..2 {
            if !call.focus.give(&self.element) {
                return Err(refusal(call, &self.element, "does not take the focus"));
            }
            call.clock.next_task().await;
            if self.kind == FieldKind::Picked {
                return Ok(self);
            }
            if let Some(focused) = Self::focused() {
                return Ok(focused);
            }
        }
        Err(refusal(call, &self.element, "gives the focus away at once"))
    }

    /// Takes the focus with the caret at the end of `part`, which is the field or something in it.
    pub async fn enter(self, call: &Call, part: &Element) -> Result<Self, Failure> {
        let before = self.text();
        let field = self.take_focus(call).await?;
        if field.kind == FieldKind::Picked || editor::is_terminal(&field.element) {
            return Ok(field);
        } else if field.has_part(part) {
            caret::to_end(part);
        } else if field.kind == FieldKind::Rich && field.value().is_empty() && !field.is_code() {
            caret::to_end(&field.element);
        } else if field.is_editor() {
            field.go_to_end(call).await;
            return Ok(field);
        } else if field.kind.is_text_control() && !field.is_at_gap_in_mask(&before) {
            caret::to_end(&field.element);
        }
        field.let_caret_be_seen(call).await;
        Ok(field)
    }

    pub async fn go_to_end(&self, call: &Call) {
        keyboard::press_named(call, if is_mac() { "Meta+ArrowDown" } else { "Control+End" }).await;
        self.let_caret_be_seen(call).await;
    }

    pub fn has_part(&self, part: &Element) -> bool {
        self.kind == FieldKind::Rich && *part != self.element && self.element.contains(Some(part))
    }

    /// A mask puts the caret at its first gap, and the end of the text is there.
    fn is_at_gap_in_mask(&self, before_focus: &str) -> bool {
        let Some((start, _)) = caret::offsets(&self.element).filter(|(start, end)| start == end) else {
            return false;
        };
        let text = self.text();
        let rest: String = text.chars().skip(start as usize).collect();
        let is_template = rest.contains("__")
            && !rest.contains(|letter: char| !letter.is_ascii() || letter.is_ascii_alphanumeric());
        is_template || (before_focus.is_empty() && !text.is_empty())
    }

    /// Editors learn of a selection from `selectionchange`, which comes in a task of its own.
    async fn let_caret_be_seen(&self, page: &Page) {
        if self.is_editor() {
            page.clock.next_frame().await;
        }
    }

    pub async fn select(&self, call: &Call, part: &Element) {
        if self.has_part(part) {
            caret::select_contents(part);
        } else if self.is_editor() || self.kind == FieldKind::Scripted {
            keyboard::press_named(call, if is_mac() { "Meta+a" } else { "Control+a" }).await;
        } else {
            caret::select_all(&self.element);
        }
        self.let_caret_be_seen(call).await;
    }

    /// Empties the field. What the page refuses to delete, or refills, is left selected to be typed over.
    pub async fn clear(&self, call: &Call, part: &Element) {
        // Backspace in an empty field often means more, such as removing the tag before it.
        if self.text().is_empty() && !self.is_editor() {
            return;
        }
        self.select(call, part).await;
        keyboard::press_named(call, "Backspace").await;
        self.let_caret_be_seen(call).await;
        if !self.is_editor() && self.text().contains(|letter: char| letter.is_ascii_alphanumeric()) {
            self.select(call, part).await;
        }
    }

    /// Asks the shim what the page listens for. Keys are assumed in shadow roots, where it may not see.
    fn heard(&self, page: &Page) -> Heard {
        let is_plain = matches!(self.kind, FieldKind::Line | FieldKind::TextArea)
            && !self.is_editor()
            && tree::ancestors(&self.element).all(|ancestor| shadow::root(&ancestor).is_none());
        is_plain.then(|| page.shim.ask("heardInput", &JsValue::NULL).ok()).flatten().unwrap_or(Heard::Keys)
    }

    fn is_full(&self) -> bool {
        let most = js::get(&self.element, "maxLength").as_f64().filter(|most| *most >= 0.0);
        most.is_some_and(|most| self.text().encode_utf16().count() as f64 >= most)
            && caret::offsets(&self.element).is_none_or(|(start, end)| start == end)
    }

    fn is_block(&self) -> bool {
        self.kind == FieldKind::Rich && is(&self.element, BLOCK)
    }

    /// A block may take a line break only as Enter, which starts the next block. `has_split` says that one did.
    async fn break_line(&self, call: &Call, has_split: bool) -> Result<(), Failure> {
        if !(has_split && self.is_block()) && bulk::break_line(call, &self.element).await {
            return Ok(());
        }
        if !self.is_block() {
            return Err(self.failure(call, "takes no line break as text (Enter was not pressed)"));
        }
        let before = self.text();
        keyboard::press_named(call, "Enter").await;
        let has_moved = || Self::focused().is_some_and(|next| next.element != self.element);
        if !call.eventually(waits::TYPED_TEXT_MS, &has_moved).await && self.text() == before {
            return Err(self.failure(call, "takes no line break, even by Enter"));
        }
        self.let_caret_be_seen(call).await;
        Ok(())
    }

    /// A line break and a tab go in as text: their keys would send a message, or leave the field.
    async fn put(&self, call: &Call, piece: &str, with_key: bool, has_split: bool) -> Result<(), Failure> {
        let mut characters = piece.chars();
        let only = characters.next().filter(|_| characters.next().is_none());
        match (only, self.kind) {
            (Some('\n'), FieldKind::TextArea) => _ = apply(call, &self.element, Edit::LineBreak).await,
            (Some('\n'), FieldKind::Rich) => Box::pin(self.break_line(call, has_split)).await?,
            (Some(character), _) if with_key && !character.is_control() => {
                _ = keyboard::stroke(call, &Key::typing(character), Modifiers::default()).await
            }
            _ => _ = apply(call, &self.element, Edit::Text(piece)).await,
        }
        call.clock.next_task().await;
        Ok(())
    }
}

#[derive(Default)]
pub struct TypingProgress {
    pub fields: Vec<Element>,
    /// Whether a field held any of it, if only for a moment.
    pub has_shown: bool,
    pub has_overflowed: bool,
}

impl TypingProgress {
    /// All that its fields hold: a code's boxes as one word, and an editor's blocks as lines.
    pub fn held(&self) -> String {
        let connected = self.fields.iter().filter(|field| field.is_connected());
        let fields: Vec<_> = connected.filter_map(|field| Field::new(field.clone())).collect();
        let separator = if fields.iter().all(|field| field.kind == FieldKind::Rich) { "\n" } else { "" };
        fields.iter().map(Field::value).collect::<Vec<_>>().join(separator)
    }
}

/// Types into whichever field has the focus at each key. `replaces` overwrites the boxes after the first.
pub async fn type_text(
    call: &Call,
    first: &Field,
    text: &str,
    replaces: bool,
) -> Result<TypingProgress, Failure> {
    let mut progress = TypingProgress { fields: vec![first.element.clone()], ..TypingProgress::default() };
    let total = text.chars().count();
    let heard = first.heard(call);
    let is_long = total > MOST_KEYS && first.kind != FieldKind::Scripted;
    let is_by_line = is_long && first.is_block() && (2..=bulk::MANY_LINES).contains(&text.lines().count());
    if (is_long && !is_by_line) || (total > 0 && heard == Heard::Nothing) {
        call.checkpoint()?;
        Field::focused().map_or(Ok(()), |field| field.ensure_fit_for(call, text))?;
        bulk::insert(call, &first.element, text, first.is_editor()).await;
        call.clock.next_task().await;
        progress.has_overflowed = first.is_full() && !first.text().ends_with(text);
        return Ok(progress);
    }
    let pieces: Vec<_> = if is_by_line {
        text.split('\n').flat_map(|line| ["\n", line]).skip(1).filter(|piece| !piece.is_empty()).collect()
    } else {
        text.split_inclusive(|_| true).collect()
    };
    let mut done = 0;
    for piece in pieces {
        let after_some =
            |failure: Failure| failure.and(format_args!("{done} of {total} characters were typed."));
        let lost = || {
            after_some(Failure::new(format!(
                "The focus left {} for something that takes no text",
                mention(call, &first.element)
            )))
        };
        let mut field = Field::focused().ok_or_else(lost)?;
        if done > 0
            && !progress.has_overflowed
            && progress.fields.last() == Some(&field.element)
            && field.is_full()
        {
            call.eventually(waits::FOCUS_HANDOVER_MS, &|| focus::current().as_ref() != Some(&field.element))
                .await;
            field = Field::focused().ok_or_else(lost)?;
        }
        call.checkpoint().map_err(after_some)?;
        field.ensure_fit_for(call, text)?;
        if progress.fields.last() != Some(&field.element) {
            if replaces && first.element.is_connected() && field.kind.is_text_control() {
                caret::select_all(&field.element);
            }
            progress.fields.push(field.element.clone());
        }
        let (was_full, before) =
            (field.is_full(), (!progress.has_shown || field.is_full()).then(|| field.text()));
        let has_moved = progress.fields.len() > 1;
        field.put(call, piece, heard != Heard::Edits || has_moved, has_moved).await.map_err(after_some)?;
        done += piece.chars().count();
        let has_changed = before.is_none_or(|before| before != field.text());
        progress.has_shown |= has_changed;
        progress.has_overflowed |=
            was_full && !has_changed && focus::current().as_ref() == Some(&field.element);
    }
    Ok(progress)
}

fn is_mac() -> bool {
    gloo_utils::window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"))
}
