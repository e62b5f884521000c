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
    /// The browser of the last call. It has the current tab and the user's logins, so the client stays with it.
    chosen: Option<Chosen>,
    /// The name of the only browser that it may use.
    wanted: Option<String>,
    is_noticed: bool,
}

struct Chosen {
    address: Address,
    /// A host that has just started does not know it yet.
    profile: Option<Profile>,
}

impl Chosen {
    /// An address is used again by other profiles, and an id is copied with its profile's folder.
    fn is(&self, (address, profile): &(Address, Profile)) -> bool {
        self.profile
            .as_ref()
            .is_some_and(|own| own.id == profile.id && (own.name == profile.name || self.address == *address))
    }
}

impl Route {
    pub async fn new(launch: Option<LaunchOptions>, wanted: Option<String>) -> Result<Self> {
        let home = Home::find()?;
        Sockets::of(&home)?;
        let launched = launch.map(|options| Launched::start(&home, options)).transpose()?;
        Ok(Self { home, launched, link: None, chosen: None, wanted, is_noticed: false })
    }

    /// The link for a request that was made at `asked`.
    pub async fn link(&mut self, hello: &Hello, asked: Instant) -> Result<Arc<HostConnection>, Failure> {
        if let Some(launched) = &mut self.launched {
            launched.revive().await.map_err(no_browser)?;
        }
        let patience = if self.launched.is_some() { BROWSER_START } else { HOST_RESTART };
        loop {
            let is_late = asked.elapsed() >= patience;
            if let Some(link) = self.idle_link(hello).await {
                self.choose(&link.address).await;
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

    async fn choose(&mut self, address: &Address) {
        let is_known = |chosen: &Chosen| chosen.address == *address && chosen.profile.is_some();
        if self.launched.is_none() && !self.chosen.as_ref().is_some_and(is_known) {
            let profile = address.profile().await.ok().flatten();
            self.chosen = Some(Chosen { address: address.clone(), profile });
        }
    }

    /// A link to the best browser that answers now. It does not bind the client to that browser.
    pub async fn idle_link(&mut self, hello: &Hello) -> Option<Arc<HostConnection>> {
        let is_chosen =
            |address: &Address| self.chosen.as_ref().is_some_and(|chosen| chosen.address == *address);
        if let Some(link) = self.link.as_ref().filter(|link| link.is_open() && is_chosen(&link.address)) {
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
        let chosen = self.chosen.as_ref().filter(|_| self.wanted.is_none() && !self.is_noticed)?;
        self.is_noticed = true;
        let sockets = Sockets::of(&self.home).ok().filter(|sockets| sockets.addresses().len() > 1)?;
        let (own, others): (Vec<_>, Vec<_>) =
            sockets.browsers().await.into_iter().partition(|(address, _)| *address == chosen.address);
        (!own.is_empty() && !others.is_empty()).then(|| {
            format!(
                "# This is the browser {}. The user can pick another with --use: {}",
                names(&own),
                names(&others)
            )
        })
    }

    async fn candidates(&self) -> Vec<Address> {
        let chosen = self.chosen.as_ref().filter(|chosen| chosen.profile.is_some());
        let mut fitting: Vec<_> = match (&self.launched, &self.wanted, chosen) {
            (Some(launched), ..) => return vec![launched.address().clone()],
            (_, Some(name), _) => {
                self.browsers().await.into_iter().filter(|(_, profile)| profile.is_named(name)).collect()
            }
            (.., Some(chosen)) => {
                self.browsers().await.into_iter().filter(|browser| chosen.is(browser)).collect()
            }
            _ => return Sockets::of(&self.home).map(|sockets| sockets.addresses()).unwrap_or_default(),
        };
        // Two sessions may each have forwarded one browser.
        fitting.dedup_by(|one, other| {
            one.1 == other.1 && !one.0.marker().exists() && !other.0.marker().exists()
        });
        if let [(address, _)] = &fitting[..] { vec![address.clone()] } else { Vec::new() }
    }

    async fn browsers(&self) -> Vec<(Address, Profile)> {
        let Ok(sockets) = Sockets::of(&self.home) else { return Vec::new() };
        sockets.browsers().await
    }

    async fn advice(&self) -> String {
        let open = self.browsers().await;
        match (&self.wanted, self.chosen.as_ref().and_then(|chosen| chosen.profile.as_ref())) {
            (Some(name), _) if !open.is_empty() => format!(
                "--use needs just one browser named {}, and these are connected: {}. Open that profile, or change a name in \
                 the extension's manager.",
                text::quote(name),
                names(&open)
            ),
            (_, Some(own)) if !open.is_empty() => format!(
                "This client works in the browser {}, which is not connected. The user can open it, or restart this client to \
                 use another: {}.",
                text::quote(&own.name),
                names(&open)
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
