//! `wu-browser browsers` lists the browser profiles that are connected.

use anyhow::{Result, ensure};

use crate::home::Home;
use crate::socket::Sockets;
use crate::terminal;

/// Each line has a name, and after a tab the socket to forward, if the browser is on this machine and has one.
pub async fn run(home: &Home) -> Result<()> {
    let sockets = Sockets::of(home)?;
    let browsers = sockets.browsers().await;
    ensure!(!browsers.is_empty(), "No browser connected. `wu-browser doctor` says what to mend.");
    browsers.iter().try_for_each(|(address, profile)| {
        let path = sockets.lasting_path(address, profile);
        terminal::print(
            &path.map_or(profile.name.clone(), |path| format!("{}\t{}", profile.name, path.display())),
        )
    })
}
