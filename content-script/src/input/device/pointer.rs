//! Moves and presses the mouse, and sends the events in the order of <https://www.w3.org/TR/pointerevents/>.

use web_sys::Element;
use wu_core::keys::Modifiers;
use wu_core::tools::click::Button;

use super::capture::Capture;
use crate::call::Call;
use crate::dom::event::Synthetic;
use crate::dom::layout::Point;
use crate::dom::tree::{closest, lineage};
use crate::dom::{layout, tree};
use crate::input::defaults::{activation, mouse};

pub struct Pointer<'a> {
    pub call: &'a Call,
    pub point: Point,
    /// Whether a press moves the focus, the caret and a slider's thumb.
    pub has_defaults: bool,
    /// The caller chose the point, so the pointer does not follow an element that moves.
    pub is_fixed: bool,
    previous: Point,
    hovered: Vec<Element>,
    modifiers: Modifiers,
    press: Option<Press>,
}

struct Press {
    button: Button,
    /// The pressed element and its ancestors, of which the page may remove some.
    lineage: Vec<Element>,
    /// A page that cancels `pointerdown` gets no mouse events until the button is up.
    sends_mouse_events: bool,
    has_default: bool,
    capture: Capture,
}

impl<'a> Pointer<'a> {
    pub fn take(call: &'a Call, modifiers: Modifiers) -> Self {
        call.focus.track();
        let (point, hovered) = call.pointer.borrow().clone();
        Self {
            call,
            point,
            has_defaults: true,
            is_fixed: false,
            previous: point,
            hovered,
            modifiers,
            press: None,
        }
    }

    pub async fn move_to(&mut self, point: Point) {
        self.previous = if self.hovered.is_empty() { point } else { self.point };
        self.point = point;
        let Some(target) = self.retarget().await else { return };
        self.pointer_event("pointermove", None).send(self.call, &target).await;
        if self.press.as_ref().is_none_or(|press| press.sends_mouse_events) {
            self.mouse_event("mousemove", None).send(self.call, &target).await;
        }
        self.previous = point;
        if let Some(pressed) =
            self.press.as_ref().filter(|press| press.has_default).and_then(|press| press.lineage.first())
        {
            mouse::drag(self.call, pressed, point).await;
        }
    }

    /// `count` is the place of this press in a run of clicks. Returns whether its default ran.
    pub async fn down(&mut self, button: Button, count: u32) -> bool {
        let Some(target) = self.retarget().await else { return false };
        let capture = Capture::watch(&target);
        self.press = Some(Press {
            button,
            lineage: lineage(&target).collect(),
            sends_mouse_events: true,
            has_default: false,
            capture,
        });
        let sends_mouse_events =
            self.pointer_event("pointerdown", Some(button)).send(self.call, &target).await;
        let target = self.pressed().unwrap_or(target);
        let has_default = sends_mouse_events
            && self
                .mouse_event("mousedown", Some(button))
                .with("detail", count)
                .send(self.call, &target)
                .await
            && self.has_defaults;
        if let Some(press) = &mut self.press {
            (press.sends_mouse_events, press.has_default) = (sends_mouse_events, has_default);
        }
        if has_default {
            mouse::down(self.call, &target, self.point, button, count, self.modifiers).await;
        }
        if button == Button::Right {
            self.pointer_event("contextmenu", Some(button))
                .with("pressure", 0)
                .send(self.call, &target)
                .await;
        }
        has_default
    }

    pub async fn up(&mut self, count: u32) {
        let Some(target) = self.retarget().await else { return };
        let pressed = self.pressed();
        let Some(mut press) = self.press.take() else { return };
        let button = Some(press.button);
        self.pointer_event("pointerup", button).send(self.call, &target).await;
        if press.sends_mouse_events {
            self.mouse_event("mouseup", button).with("detail", count).send(self.call, &target).await;
        }
        if let Some(pressed) = pressed.as_ref().filter(|_| press.has_default) {
            mouse::up(self.call, pressed).await;
        }
        let shared_ancestor = || {
            lineage(&target)
                .find(|outer| pressed.as_ref().is_some_and(|pressed| tree::contains(outer, pressed)))
        };
        let clicked = press.capture.captor().or_else(shared_ancestor);
        press.capture.release();
        self.send_capture_events(press.capture.update()).await;
        let Some(clicked) =
            clicked.filter(|clicked| closest(clicked, "button:disabled,input:disabled").is_none())
        else {
            return;
        };
        let name = if press.button == Button::Left { "click" } else { "auxclick" };
        let click = self.pointer_event(name, button).with("detail", count).with("isPrimary", false);
        activation::click(self.call, click, &clicked, press.button, self.modifiers).await;
        if count == 2 && press.button == Button::Left {
            self.mouse_event("dblclick", button).with("detail", count).send(self.call, &clicked).await;
        }
    }

    /// Gives the pointer up, as the browser does when it takes over for drag and drop.
    pub async fn cancel(&mut self) {
        let pressed = self.pressed();
        if let (Some(mut press), Some(pressed)) = (self.press.take(), pressed) {
            self.pointer_event("pointercancel", None)
                .with("cancelable", false)
                .send(self.call, &pressed)
                .await;
            press.capture.release();
            self.send_capture_events(press.capture.update()).await;
        }
    }

    /// What the button went down on, or its nearest ancestor that is still there.
    pub fn pressed(&self) -> Option<Element> {
        self.press.as_ref()?.lineage.iter().find(|element| element.is_connected()).cloned()
    }

    pub fn event<'n>(&self, interface: &'static str, name: &'n str) -> Synthetic<'n> {
        let Point { x, y } = self.point;
        let buttons = self.press.as_ref().map_or(0, |press| match press.button {
            Button::Left => 1,
            Button::Right => 2,
            Button::Middle => 4,
        });
        let event = Synthetic::input(interface, name).holding(self.modifiers).with("buttons", buttons);
        let event = event.with("clientX", x).with("clientY", y).with("screenX", x).with("screenY", y);
        event.with("movementX", x - self.previous.x).with("movementY", y - self.previous.y)
    }

    fn mouse_event<'n>(&self, name: &'n str, changed: Option<Button>) -> Synthetic<'n> {
        self.event("MouseEvent", name).with("button", changed.map_or(0, number_of))
    }

    fn pointer_event<'n>(&self, name: &'n str, changed: Option<Button>) -> Synthetic<'n> {
        let event = self.event("PointerEvent", name).with("button", changed.map_or(-1, number_of));
        let event = event.with("pointerId", 1).with("pointerType", "mouse").with("isPrimary", true);
        event.with("pressure", if self.press.is_some() { 0.5 } else { 0.0 })
    }

    /// Finds what takes the pointer's events now, and crosses over to it.
    async fn retarget(&mut self) -> Option<Element> {
        let changes = self.press.as_mut().map(|press| press.capture.update()).unwrap_or_default();
        let captor = self.press.as_ref().and_then(|press| press.capture.captor());
        let target = captor
            .or_else(|| layout::element_at(self.point))
            .or_else(|| gloo_utils::document().document_element())?;
        if self.hovered.first() != Some(&target) {
            let left = std::mem::replace(&mut self.hovered, lineage(&target).collect());
            self.call.hover.move_to(&self.hovered);
            self.cross(["pointerout", "pointerleave", "pointerover", "pointerenter"], &left);
            self.cross(["mouseout", "mouseleave", "mouseover", "mouseenter"], &left);
            self.call.focus.react().await;
        }
        self.send_capture_events(changes).await;
        Some(target)
    }

    fn cross(&self, [out, leave, over, enter]: [&str; 4], left: &[Element]) {
        let from = left.iter().find(|element| element.is_connected());
        let to = self.hovered.first();
        let fire = |name: &str, target: &Element, related: Option<&Element>| {
            let event = if name.starts_with("pointer") {
                self.pointer_event(name, None)
            } else {
                self.mouse_event(name, None)
            };
            let spreads = name == out || name == over;
            let event = event.with("bubbles", spreads).with("cancelable", spreads).with("composed", spreads);
            event.with("relatedTarget", related.cloned()).fire(target);
        };
        let shared =
            left.iter().rev().zip(self.hovered.iter().rev()).take_while(|(old, new)| old == new).count();
        left.iter()
            .take(1)
            .filter(|element| element.is_connected())
            .for_each(|element| fire(out, element, to));
        left.iter()
            .take(left.len() - shared)
            .filter(|element| element.is_connected())
            .for_each(|element| fire(leave, element, to));
        to.into_iter().for_each(|element| fire(over, element, from));
        self.hovered.iter().rev().skip(shared).for_each(|element| fire(enter, element, from));
    }

    async fn send_capture_events(&self, changes: Vec<(&'static str, Element)>) {
        for (name, element) in changes {
            self.pointer_event(name, None).with("cancelable", false).send(self.call, &element).await;
        }
    }
}

impl Drop for Pointer<'_> {
    fn drop(&mut self) {
        self.call.pointer.replace((self.point, std::mem::take(&mut self.hovered)));
    }
}

fn number_of(button: Button) -> i32 {
    match button {
        Button::Left => 0,
        Button::Middle => 1,
        Button::Right => 2,
    }
}
