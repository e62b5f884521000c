//! The pages' line to the background worker.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_channel::mpsc;
use futures_util::StreamExt;
use gloo_timers::future::TimeoutFuture;
use serde::de::{DeserializeOwned, IgnoredAny};
use webext::{browser, permissions, runtime};
use wu_core::Origin;
use wu_core::audit::Filter;
use wu_core::policy::Change;
use wu_core::wire::ui::{LogPage, Overview, PORT_NAME, RunRequest, UiRequest};

use crate::i18n::say_with;
use crate::problem::{self, Fallible};

/// The least time between two updates of a page, so that a busy agent does not keep it busy too.
const REST_MS: u32 = 100;

thread_local! {
    static WAKE: RefCell<Option<mpsc::Sender<()>>> = const { RefCell::new(None) };
}

/// Sends at once, without waiting to be polled.
pub fn ask<T: DeserializeOwned>(request: UiRequest) -> impl Future<Output = Fallible<T>> {
    let reply = runtime::send_message::<Result<T, String>, _>(&request);
    async { Ok(reply.await??) }
}

pub fn tell(request: UiRequest) -> impl Future<Output = Fallible> {
    let reply = ask::<IgnoredAny>(request);
    async { reply.await.map(drop) }
}

pub fn about_runs<T: DeserializeOwned>(request: RunRequest) -> impl Future<Output = Fallible<T>> {
    ask(UiRequest::Runs(request))
}

pub fn change(change: Change) -> impl Future<Output = Fallible> {
    tell(UiRequest::Change(change))
}

pub async fn log(filter: Filter, before: Option<u64>, limit: u32) -> Fallible<LogPage> {
    ask(UiRequest::Log { filter, before, limit }).await
}

/// Must be called within the user's gesture. The worker is told first, because the browser's
/// prompt for the host can close the popup.
pub fn switch_on(origin: Origin) -> impl Future<Output = Fallible> {
    let told = change(Change::SwitchOn { origin: origin.clone(), permissions: None });
    let granted = permissions::request(&origin.match_pattern(browser::patterns_name_ports()));
    async move {
        told.await?;
        if granted.await? {
            return Ok(());
        }
        // Withdraw the intent, or a later grant of this host would switch the site on.
        change(Change::SwitchOff { origin: origin.clone() }).await?;
        Err(say_with("hostDeclined", &[origin.as_str()]).into())
    }
}

/// Calls `show` now, and again whenever something may have changed. It never returns.
pub async fn follow(mut show: impl AsyncFnMut(Overview) -> Fallible) -> Fallible {
    let (wake, mut woken) = mpsc::channel(0);
    WAKE.set(Some(wake));
    let connected = Rc::new(Cell::new(false));
    let mut failed = false;
    loop {
        if !connected.replace(true) {
            listen(connected.clone())?;
        }
        let outcome = async {
            let overview: Overview = ask(UiRequest::Overview).await?;
            let problem = overview.problems.first().cloned();
            show(overview).await?;
            problem.map_or(Ok(()), |problem| Err(problem.into()))
        }
        .await;
        if std::mem::replace(&mut failed, outcome.is_err()) {
            problem::clear();
        }
        problem::report(outcome);
        TimeoutFuture::new(REST_MS).await;
        woken.next().await;
    }
}

/// Makes [`follow`] show the page again.
pub fn refresh() {
    // A full channel means that an update is already due.
    WAKE.with_borrow_mut(|wake| wake.as_mut().map(|wake| wake.try_send(())));
}

pub fn refresh_on(target: &web_sys::EventTarget, event: &'static str) {
    gloo_events::EventListener::new(target, event, |_| refresh()).forget();
}

fn listen(connected: Rc<Cell<bool>>) -> Fallible {
    let port = runtime::connect(PORT_NAME)?;
    port.on_message(|_| refresh());
    // The worker stopped. Connecting again starts it.
    port.on_disconnect(move |_| {
        connected.set(false);
        refresh();
    });
    Ok(())
}
