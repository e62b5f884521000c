//! Sends the events of a keystroke, each to wherever the focus then is.

use wu_core::keys::{Chord, Key, Modifier, Modifiers};

use crate::call::Call;
use crate::dom::event::Synthetic;
use crate::dom::node::is;
use crate::input::defaults::keys;
use crate::page::Page;
use crate::state::focus;

/// Presses and releases a chord. Returns whether the page left the key to its default.
pub async fn press(call: &Call, chord: &Chord) -> bool {
    hold(call, &chord.held).await;
    let is_left_to_default = stroke(call, &chord.key, Modifiers::of(&chord.held)).await;
    release(call, &chord.held).await;
    is_left_to_default
}

/// Presses a chord that this crate spells itself.
pub async fn press_named(call: &Call, chord: &str) -> bool {
    match Chord::parse(chord) {
        Ok(chord) => press(call, &chord).await,
        Err(_) => false,
    }
}

pub async fn stroke(call: &Call, key: &Key, held: Modifiers) -> bool {
    let held = Modifiers { shift: held.shift || key.is_shifted(), ..held };
    let is_left_to_default = down(call, key, held).await;
    if let Some(target) = focus::key_target().filter(|_| is_left_to_default) {
        keys::down(call, key, held, &target).await;
    }
    let pressed = focus::key_target();
    call.clock.next_task().await;
    if up(call, key, held).await
        && is_left_to_default
        && let Some(target) = focus::key_target().filter(|target| Some(target) == pressed.as_ref())
    {
        keys::up(call, key, held, &target).await;
    }
    is_left_to_default
}

/// Sends `keydown`, and `keypress` for a key that types. Returns whether the page prevented neither.
pub async fn down(page: &Page, key: &Key, held: Modifiers) -> bool {
    page.focus.track();
    let is_down = |modifier| key.modifier() == Some(modifier);
    let held = Modifiers {
        alt: held.alt || is_down(Modifier::Alt),
        control: held.control || is_down(Modifier::Control),
        meta: held.meta || is_down(Modifier::Meta),
        shift: held.shift || is_down(Modifier::Shift),
    };
    if !send(page, "keydown", key, held, key.key_code, 0).await {
        return false;
    }
    // A link is followed on `keydown`, so it gets no `keypress`.
    let is_on_link = || focus::current().is_some_and(|focused| is(&focused, "a[href]"));
    let typed = if key.name == "Enter" && !is_on_link() { Some('\r') } else { key.character() };
    match typed.filter(|_| !held.command() && !held.alt) {
        Some(typed) => send(page, "keypress", key, held, typed as u32, typed as u32).await,
        None => true,
    }
}

pub async fn up(page: &Page, key: &Key, held: Modifiers) -> bool {
    send(page, "keyup", key, held, key.key_code, 0).await
}

pub async fn hold(page: &Page, modifiers: &[Modifier]) {
    for (place, &modifier) in modifiers.iter().enumerate() {
        down(page, &Key::of_modifier(modifier), Modifiers::of(modifiers.split_at(place).0)).await;
    }
}

pub async fn release(page: &Page, modifiers: &[Modifier]) {
    for (place, &modifier) in modifiers.iter().enumerate().rev() {
        up(page, &Key::of_modifier(modifier), Modifiers::of(modifiers.split_at(place).0)).await;
    }
}

async fn send(page: &Page, name: &str, key: &Key, held: Modifiers, key_code: u32, char_code: u32) -> bool {
    let Some(target) = focus::key_target() else { return false };
    let event =
        Synthetic::input("KeyboardEvent", name).holding(held).with("key", &key.name).with("code", &key.code);
    let event = event.with("keyCode", key_code).with("which", key_code).with("charCode", char_code);
    event.with("location", u32::from(key.modifier().is_some())).send(page, &target).await
}
