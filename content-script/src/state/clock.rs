//! Waits in ways that also work in a hidden tab. There, timers tick once a second and no frames are drawn,
//! but posted messages and the worker's timers keep their pace.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use futures_channel::oneshot;
use gloo_utils::{document, window};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

use super::link::Link;
use super::shim::Shim;
use crate::waits;

#[wasm_bindgen]
extern "C" {
    /// Milliseconds, on a clock that never goes back.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

pub struct Clock {
    link: &'static Link,
    shim: &'static Shim,
    channel: Option<MessageChannel>,
    awaiting_task: Rc<RefCell<VecDeque<oneshot::Sender<()>>>>,
}

pub fn is_hidden() -> bool {
    document().hidden()
}

impl Clock {
    pub fn new(link: &'static Link, shim: &'static Shim) -> Self {
        let clock = Self { link, shim, channel: MessageChannel::new().ok(), awaiting_task: Rc::default() };
        let awaiting = Rc::clone(&clock.awaiting_task);
        // Dropping a sender resumes its receiver.
        let resume_next = Closure::<dyn Fn()>::new(move || drop(awaiting.borrow_mut().pop_front()));
        if let Some(channel) = &clock.channel {
            channel.port1().set_onmessage(Some(resume_next.into_js_value().unchecked_ref()));
        }
        clock
    }

    /// Lets the page run its microtasks, and the tasks that it has already queued.
    pub async fn next_task(&self) {
        if self.channel.as_ref().is_some_and(|channel| channel.port2().post_message(&JsValue::NULL).is_ok()) {
            let (sender, task) = oneshot::channel();
            self.awaiting_task.borrow_mut().push_back(sender);
            let _ = task.await;
        }
    }

    pub async fn sleep(&self, ms: f64) {
        if !(is_hidden() && self.link.sleep(ms as u32).await) {
            resumed_by(&mut |resume| after(&resume, ms as i32)).await;
        }
    }

    /// Resumes after the page's pending frame callbacks have run.
    pub async fn next_frame(&self) {
        if is_hidden() {
            self.shim.pump();
        } else {
            resumed_by(&mut |resume| {
                let _ = window().request_animation_frame(&resume);
                after(&resume, waits::NEXT_FRAME_MS);
            })
            .await;
        }
        self.next_task().await;
    }
}

fn after(resume: &Function, ms: i32) {
    let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(resume, ms);
}

async fn resumed_by(schedule: &mut dyn FnMut(Function)) {
    let _ = JsFuture::from(Promise::new(&mut |resume, _| schedule(resume))).await;
}
