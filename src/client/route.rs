//! Which browser a client talks to, and how long it waits for one.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, sleep};
use wu_core::Failure;
use wu_core::wire::agent::Hello;

use super::link::HostConnection;
use crate::home::Home;
use crate::launch::Launched;
use crate::options::LaunchOptions;
use crate::socket::{Address, Sockets};

/// Long enough for a host to restart, and short enough to say within 2 s that there is none.
const HOST_RESTART: Duration = Duration::from_millis(1_400);
const BROWSER_START: Duration = Duration::from_secs(45);
const POLL: Duration = Duration::from_millis(20);

pub struct Route {
    home: Home,
    launched: Option<Launched>,
    link: Option<Arc<HostConnection>>,
    /// The browser of the last call. It has the current tab, so the client stays with it.
    chosen: Option<Address>,
}

impl Route {
    pub async fn new(launch: Option<LaunchOptions>) -> Result<Self> {
        let home = Home::find()?;
        Sockets::of(&home)?;
        let launched = launch.map(|options| Launched::start(&home, options)).transpose()?;
        Ok(Self { home, launched, link: None, chosen: None })
    }

    /// The link for a request that was made at `asked`.
    pub async fn link(&mut self, hello: &Hello, asked: Instant) -> Result<Arc<HostConnection>, Failure> {
        if let Some(launched) = &mut self.launched {
            launched.revive().await.map_err(no_browser)?;
        }
        let patience = if self.launched.is_some() { BROWSER_START } else { HOST_RESTART };
        loop {
            let is_late = asked.elapsed() >= patience;
            if is_late {
                self.chosen = None;
            }
            if let Some(link) = self.idle_link(hello).await {
                self.chosen = Some(link.address.clone());
                return Ok(link);
            }
            match &mut self.launched {
                Some(launched) => launched.check(is_late).await.map_err(no_browser)?,
                None if is_late => return Err(Failure::no_browser().with_hint(self.advice())),
                None => {}
            }
            sleep(POLL).await;
        }
    }

    /// A link to the best browser that answers now. It does not bind the client to that browser.
    pub async fn idle_link(&mut self, hello: &Hello) -> Option<Arc<HostConnection>> {
        for address in self.candidates() {
            if let Some(link) = self.link.as_ref().filter(|link| link.is_open() && link.address == address) {
                return Some(Arc::clone(link));
            }
            if let Ok(link) = HostConnection::open(&address, hello).await {
                return Some(Arc::clone(self.link.insert(Arc::new(link))));
            }
        }
        self.link = None;
        None
    }

    pub async fn stop(&mut self) {
        if let Some(launched) = self.launched.take() {
            launched.stop().await;
        }
    }

    fn candidates(&self) -> Vec<Address> {
        match self.launched.as_ref().map(Launched::address).or(self.chosen.as_ref()) {
            Some(address) => vec![address.clone()],
            None => Sockets::of(&self.home).map(|sockets| sockets.addresses()).unwrap_or_default(),
        }
    }

    fn advice(&self) -> &'static str {
        if self.home.launcher().exists() {
            "Open the browser that has the wu-browser extension. If it is open, `wu-browser doctor` says \
             what to mend."
        } else {
            "Run `wu-browser install`, load the extension as it says, and keep that browser open; \
             `wu-browser doctor` checks each step. Or add --launch for a browser of the command's own."
        }
    }
}

fn no_browser(cause: anyhow::Error) -> Failure {
    Failure::no_browser().with_hint(format!("{cause:#}"))
}
