//! Runs `browser_press`.

use web_sys::Element;
use wu_core::catalogue::PageOutput;
use wu_core::keys::{Chord, Modifiers};
use wu_core::tools::press::{Press, Pressed};
use wu_core::{Failure, mask};

use crate::aria::describe::describe;
use crate::aria::named;
use crate::call::Call;
use crate::dom::control::tag_and_id;
use crate::dom::field::FieldKind;
use crate::dom::node::is;
use crate::dom::secret::is_secret;
use crate::find::actionable::refusal;
use crate::find::toggle::Turning;
use crate::find::{edits, locator, pressed, typing_target};
use crate::input::approach::show;
use crate::input::device::keyboard;
use crate::input::editing::caret;
use crate::input::form_watch::FormWatch;
use crate::input::listbox::entering::{self, Enter};
use crate::input::{checked, click};
use crate::page::Page;
use crate::state::focus;

pub async fn run(call: &Call, params: Press) -> Result<Pressed, Failure> {
    let chord = Chord::parse(&params.key)?;
    if is_clipboard_key(&chord, &["v"]) && call.terms.clipboard.is_empty() {
        return Err(Failure::new(
            "Your clipboard is empty, so the key was not pressed. It is your own, never the user's: copy something first",
        ));
    }
    if params.query().names_element() {
        let (_, target) =
            locator::when_ready(call, &params.query(), &|named| typing_target::for_keys(call, named)).await?;
        call.checkpoint()?;
        take_focus(call, &target).await?;
    }
    let target = focus::key_target().ok_or_else(|| Failure::not_actionable("the page is empty"))?;
    if is(&target, "iframe,frame") {
        return Err(refusal(
            call,
            &target,
            "is a frame. Use the ref of an element inside it, from browser_read",
        ));
    }
    if call.terms.holds_writes
        && !params.query().names_element()
        && ["Enter", " "].contains(&&*chord.key.name)
    {
        pressed::watch_around(call, &target);
    }
    call.will_act_on(&target, named::of);
    // A page may empty a field as Enter sends it.
    if chord.key.name != "Enter" {
        edits::watch(call, &target);
    }
    call.checkpoint()?;
    let forms = FormWatch::around(&target);
    let key = if is_secret(&target) && chord.key.character().is_some() { mask::FILLED } else { &params.key };
    let named = tag_and_id(&target);
    if let Some(wanted) = call.terms.turns
        && checked::is_turned(call, &target, wanted).await?
    {
        call.note("It was in that state already, so the key was not pressed.");
        return Ok(Pressed { key: key.into(), target: named, focused: None });
    }
    let turning = call.terms.is_recorded.then(|| Turning::before_press(&target)).flatten();
    if chord.key.name == "Tab" {
        entering::before_tab(call, &target).await?;
    }
    let is_enter = chord.key.name == "Enter" && chord.held.is_empty();
    let entering = if is_enter { entering::before_enter(call, &target).await? } else { Enter::Press };
    let is_left_to_default = match &entering {
        Enter::Click(option) => click::once(call, option, Modifiers::default()).await.map(|_| false)?,
        Enter::Press | Enter::PressAndLeave => {
            // A page that Enter sends elsewhere may be gone before the key is up.
            if is_enter {
                call.acted_alone(&PageOutput::Press(Pressed {
                    key: key.into(),
                    target: named.clone(),
                    focused: None,
                }))?;
            }
            keyboard::press(call, &chord).await
        }
    };
    entering.conclude(call, &target).await;
    checked::record_turn(call, turning.filter(|_| is_enter || chord.key.name == " ")).await;
    let focused = focus::current()
        .filter(|focused| *focused != target)
        .map(|focused| describe(call, &focused).trim().into());
    browser_shortcut(&chord).filter(|_| is_left_to_default).into_iter().for_each(|note| call.note(note));
    if is_left_to_default && is_clipboard_key(&chord, &["c", "x"]) {
        call.when_settled(|call, _| {
            let has_copied = call.follow_up.borrow().copied.is_some();
            has_copied.then_some(()).ok_or_else(|| {
                Failure::new(
                    "The page got the key, and nothing was copied: nothing is selected, or it is secret",
                )
            })
        });
    }
    forms.conclude(call, "The page got the key.")?;
    Ok(Pressed { key: key.into(), target: named, focused })
}

async fn take_focus(page: &Page, target: &Element) -> Result<(), Failure> {
    if is(target, ":is(html,body):read-only") {
        page.focus.clear();
        return Ok(());
    }
    let is_new = focus::current().as_ref() != Some(target);
    show(page, target).await;
    if !page.focus.give(target) {
        return Err(refusal(page, target, "does not take the focus"));
    }
    // A field that never had the focus has its caret at the start, where no user would leave it.
    if is_new
        && FieldKind::of(target).is_some_and(FieldKind::is_text_control)
        && caret::offsets(target).is_none_or(|(_, end)| end == 0)
    {
        caret::to_end(target);
    }
    page.clock.next_task().await;
    Ok(())
}

fn is_clipboard_key(chord: &Chord, keys: &[&str]) -> bool {
    Modifiers::of(&chord.held).command() && keys.contains(&chord.key.name.as_str())
}

fn browser_shortcut(chord: &Chord) -> Option<&'static str> {
    let held = Modifiers::of(&chord.held);
    let is_browsers = match chord.key.name.as_str() {
        "F5" | "F11" | "F12" => true,
        "ArrowLeft" | "ArrowRight" => held.alt,
        "f" | "l" | "n" | "p" | "r" | "s" | "t" | "w" | "Tab" => held.command(),
        _ => false,
    };
    is_browsers.then_some(
        "The page got the key. The browser's own shortcuts answer only to a person: see browser_tabs.",
    )
}
