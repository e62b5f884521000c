//! Imitates pointer capture, which the browser grants only to a real pointer. The shim answers the page's
//! requests and reports each as an event, and this sends the pointer's events to the captor.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_events::EventListenerPhase::Capture as CapturePhase;
use web_sys::{Element, Event};

use crate::dom::{event, shadow};

pub struct Capture {
    wanted: Rc<RefCell<Option<Element>>>,
    captor: Option<Element>,
    _listeners: [EventListener; 2],
}

impl Capture {
    pub fn watch(pressed: &Element) -> Self {
        let wanted = Rc::new(RefCell::new(None));
        let listen = |name, is_taken: bool| {
            let (wanted, pressed) = (Rc::clone(&wanted), pressed.clone());
            event::listen(&gloo_utils::window(), name, CapturePhase, move |event: &Event| {
                // From outside a closed shadow root, only its host shows.
                let is_closed = |host: &Element| host.shadow_root().is_none() && shadow::root(host).is_some();
                let asker =
                    event::origin(event).map(|asker| if is_closed(&asker) { pressed.clone() } else { asker });
                wanted.replace(asker.filter(|_| is_taken));
            })
        };
        Self { _listeners: [listen("wu-capture", true), listen("wu-release", false)], wanted, captor: None }
    }

    pub fn captor(&self) -> Option<Element> {
        self.captor.clone()
    }

    pub fn release(&self) {
        self.wanted.take();
    }

    /// Grants what was asked for, and returns the events that say so.
    pub fn update(&mut self) -> Vec<(&'static str, Element)> {
        let wanted = self.wanted.borrow().clone().filter(|wanted| wanted.is_connected());
        if wanted == self.captor {
            return Vec::new();
        }
        let lost =
            std::mem::replace(&mut self.captor, wanted.clone()).map(|lost| ("lostpointercapture", lost));
        lost.into_iter().chain(wanted.map(|got| ("gotpointercapture", got))).collect()
    }
}
