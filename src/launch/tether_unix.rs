//! Keeps a browser from outliving the command. A shell waits on a pipe from the command, which closes however
//! that ends, and then ends the browser and removes its files.

use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tokio::process::{Child, Command};

/// The script's arguments are the browser's process id, then the files to remove.
const WATCHDOG: &str = r#"
read -r _
browser=$1; shift
kill -TERM "$browser"
for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 "$browser" && sleep 0.2; done
kill -KILL "-$browser"
rm -rf -- "$@" || { sleep 1; rm -rf -- "$@"; }
"#;
/// The browser gets this long to save its profile before it is killed.
const GRACE: Duration = Duration::from_millis(1_500);

pub struct Tethered {
    browser: Child,
    /// The browser leads a process group, which holds its helpers and its native host.
    group: Option<Pid>,
    watchdog: Child,
}

impl Tethered {
    pub fn spawn(mut command: Command, leftovers: &[&Path]) -> io::Result<Self> {
        let mut browser = command.process_group(0).spawn()?;
        let id = browser.id().unwrap_or_default();
        let watchdog = Command::new("/bin/sh")
            .args(["-c", WATCHDOG, "watchdog", &id.to_string()])
            .args(leftovers)
            // A signal to the command's group, as from Ctrl+C, must not reach it.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .inspect_err(|_| drop(browser.start_kill()))?;
        Ok(Self { browser, group: i32::try_from(id).ok().and_then(Pid::from_raw), watchdog })
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        let status = self.browser.try_wait().ok().flatten()?;
        self.release();
        Some(status)
    }

    pub async fn stop(&mut self) {
        if let (None, Some(browser)) = (self.exit_status(), self.group) {
            let _ = kill_process(browser, Signal::TERM);
            let _ = tokio::time::timeout(GRACE, self.browser.wait()).await;
            self.release();
            let _ = self.browser.wait().await;
        }
    }

    /// Ends what is left of the group. Its id may then be given out again, so the watchdog goes too.
    fn release(&mut self) {
        if let Some(group) = self.group.take() {
            let _ = kill_process_group(group, Signal::KILL);
            let _ = self.watchdog.start_kill();
        }
    }
}
