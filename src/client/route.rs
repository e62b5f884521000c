//! Which browser a client talks to, and how long it waits for one.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, sleep};
use wu_core::profile::Profile;
use wu_core::wire::agent::Hello;
use wu_core::{Failure, text};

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
    /// The name of the only browser that it may use.
    wanted: Option<String>,
    /// The browser that the client knows it has.
    noticed: Option<Address>,
}

impl Route {
    pub async fn new(launch: Option<LaunchOptions>, wanted: Option<String>) -> Result<Self> {
        let home = Home::find()?;
        Sockets::of(&home)?;
        let launched = launch.map(|options| Launched::start(&home, options)).transpose()?;
        Ok(Self { home, launched, link: None, chosen: None, wanted, noticed: None })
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
                None if is_late => return Err(Failure::no_browser().with_hint(self.advice().await)),
                None => {}
            }
            sleep(POLL).await;
        }
    }

    /// A link to the best browser that answers now. It does not bind the client to that browser.
    pub async fn idle_link(&mut self, hello: &Hello) -> Option<Arc<HostConnection>> {
        let bound = self.link.as_ref().filter(|link| link.is_open() && self.wanted.is_some());
        if let Some(link) = bound {
            return Some(Arc::clone(link));
        }
        for address in self.candidates().await {
            if let Some(link) = self.link.as_ref().filter(|link| link.is_open() && link.address == address) {
                return Some(Arc::clone(link));
            }
            // A forwarded socket takes a connection even when no browser is behind it.
            let is_forwarded = self.launched.is_none() && !address.marker().exists();
            if is_forwarded && address.profile().await.is_err() {
                continue;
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

    pub async fn notice(&mut self) -> Option<String> {
        if self.wanted.is_some() || self.launched.is_some() || self.noticed == self.chosen {
            return None;
        }
        self.noticed = Some(self.chosen.clone()?);
        let sockets = Sockets::of(&self.home).ok().filter(|sockets| sockets.addresses().len() > 1)?;
        let (own, others): (Vec<_>, Vec<_>) = sockets
            .browsers()
            .await
            .into_iter()
            .partition(|(address, _)| Some(address) == self.chosen.as_ref());
        (!own.is_empty() && !others.is_empty()).then(|| {
            format!(
                "# This is the browser {}. The user can pick another with --use: {}",
                names(&own),
                names(&others)
            )
        })
    }

    async fn candidates(&self) -> Vec<Address> {
        match (&self.wanted, self.launched.as_ref().map(Launched::address).or(self.chosen.as_ref())) {
            (Some(name), _) => {
                let mut named = self.browsers().await;
                named.retain(|(_, profile)| profile.is_named(name));
                Vec::from_iter(named.pop().filter(|_| named.is_empty()).map(|(address, _)| address))
            }
            (None, Some(address)) => vec![address.clone()],
            (None, None) => Sockets::of(&self.home).map(|sockets| sockets.addresses()).unwrap_or_default(),
        }
    }

    async fn browsers(&self) -> Vec<(Address, Profile)> {
        let Ok(sockets) = Sockets::of(&self.home) else { return Vec::new() };
        sockets.browsers().await
    }

    async fn advice(&self) -> String {
        match (&self.wanted, self.browsers().await) {
            (Some(name), all) if !all.is_empty() => format!(
                "--use needs just one browser named {}, and these are connected: {}. Open that profile, or change a name in \
                 the extension's manager.",
                text::quote(name),
                names(&all)
            ),
            _ => self.general_advice().into(),
        }
    }

    fn general_advice(&self) -> &'static str {
        if self.home.launcher().exists() {
            "Open the browser that has the wu-browser extension. If it is open, `wu-browser doctor` says \
             what to mend."
        } else {
            "Run `wu-browser install`, load the extension as it says, and keep that browser open; \
             `wu-browser doctor` checks each step. Or add --launch for a browser of the command's own."
        }
    }
}

fn names(browsers: &[(Address, Profile)]) -> String {
    browsers.iter().map(|(_, profile)| text::quote(&profile.name)).collect::<Vec<_>>().join(", ")
}

fn no_browser(cause: anyhow::Error) -> Failure {
    Failure::no_browser().with_hint(format!("{cause:#}"))
}
