//! Waiting for time to pass, or for the worker's state to change.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use futures_channel::oneshot;
use futures_util::future::{Either, select};
use gloo_timers::future::TimeoutFuture;

/// Whatever changes the state calls [`Waiters::wake_all`], and each waiter then looks for itself.
#[derive(Clone, Default)]
pub struct Waiters(Rc<RefCell<Vec<oneshot::Sender<()>>>>);

/// Milliseconds since 1970, which pages can compare with their own clock.
pub fn now() -> f64 {
    js_sys::Date::now()
}

pub fn sleep(ms: f64) -> TimeoutFuture {
    TimeoutFuture::new(ms as u32)
}

/// None if `work` takes longer than `ms`.
pub async fn at_most<T>(ms: f64, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), sleep(ms)).await {
        Either::Left((done, _)) => Some(done),
        Either::Right(_) => None,
    }
}

impl Waiters {
    pub fn wake_all(&self) {
        drop(self.0.take());
    }

    /// Waits until `look` finds something. None if `deadline` comes first.
    pub async fn until<T>(&self, deadline: f64, mut look: impl FnMut() -> Option<T>) -> Option<T> {
        if let Some(found) = look() {
            return Some(found);
        }
        let mut timer = pin!(sleep(deadline - now()));
        loop {
            let (sender, woken) = oneshot::channel();
            self.0.borrow_mut().push(sender);
            let is_late = matches!(select(woken, timer.as_mut()).await, Either::Right(_));
            match look() {
                None if !is_late => {}
                found => return found,
            }
        }
    }
}
