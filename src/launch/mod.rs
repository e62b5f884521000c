//! Runs `--launch`: a browser of the command's own, with its own profile, extension copy and socket.

mod chromium;
mod display;
mod firefox;
mod program;
mod setup;
#[cfg_attr(unix, path = "tether_unix.rs")]
#[cfg_attr(windows, path = "tether_windows.rs")]
mod tether;

use std::fs;
use std::fs::File;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use tokio::process::Command;
use wu_core::wire::agent::Launch;

use self::program::Program;
use self::setup::Setup;
use self::tether::Tethered;
use crate::family::Family;
use crate::home::{Home, create_private_dir};
use crate::install::{Registration, launcher};
use crate::options::LaunchOptions;
use crate::socket::{Address, Sockets};
use crate::{extension, install, socket, terminal};

pub struct Launched {
    browser: Tethered,
    /// Firefox has no switch for loading an extension, and is told to once it runs.
    loading: Option<tokio::task::JoinHandle<Result<()>>>,
    setup: Setup,
}

impl Launched {
    pub fn start(home: &Home, mut options: LaunchOptions) -> Result<Self> {
        let program = Program::find(options.browser.as_deref())?;
        let pages = match program.family {
            Family::Chromium => chromium::take_web_pages(&mut options.browser_args),
            Family::Firefox => Vec::new(),
        };
        if !options.headless && display::variables().is_none() {
            terminal::warn("There is no display, so the browser runs headless.");
            options.headless = true;
        }
        create_private_dir(&home.launches())?;
        let dir = tempfile::Builder::new().prefix("launch-").tempdir_in(home.launches())?;
        let profile =
            options.profile.as_deref().map_or(Ok(dir.path().join("profile")), std::path::absolute)?;
        create_private_dir(&profile)?;
        let address =
            Sockets::of(home)?.address(&dir.path().file_name().unwrap_or_default().to_string_lossy());

        let setup = Setup { program, options, dir, profile, address };
        let launch = Launch {
            sites: setup.options.allow.clone(),
            sending: setup.options.sending,
            pages,
            starts_blank: chromium::starts_blank(&setup.options.browser_args),
        };
        extension::unpack_for_launch(&setup.extension(), setup.program.family, &launch)?;
        setup.register_host(home)?;
        let (browser, loading) = (setup.spawn()?, setup.load_extension());
        Ok(Self { browser, loading, setup })
    }

    pub fn address(&self) -> &Address {
        &self.setup.address
    }

    /// Starts the browser again if it has crashed or was closed.
    pub async fn revive(&mut self) -> Result<()> {
        if self.browser.exit_status().is_some() {
            self.browser.stop().await;
            self.browser = self.setup.spawn()?;
            if let Some(earlier) = std::mem::replace(&mut self.loading, self.setup.load_extension()) {
                earlier.abort();
            }
        }
        Ok(())
    }

    /// Fails when there is no point in waiting longer for the browser's host.
    pub async fn check(&mut self, is_late: bool) -> Result<()> {
        let program = self.setup.program.path.display();
        if let Some(status) = self.browser.exit_status() {
            let advice = self.setup.options.profile.as_ref().map(|_| " Is its --profile in use?");
            bail!("{program} ended ({status}).{}{}", advice.unwrap_or_default(), self.setup.last_output());
        }
        if let Some(loading) = self.loading.take_if(|loading| loading.is_finished()) {
            loading.await?.context("Firefox did not load the extension")?;
        }
        ensure!(!is_late, "{program} runs, but its extension did not connect.{}", self.setup.last_output());
        Ok(())
    }

    pub async fn stop(mut self) {
        self.browser.stop().await;
        self.setup.address.remove();
    }
}

impl Setup {
    fn last_output(&self) -> String {
        let output = fs::read(self.output()).unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
        let last = lines.iter().skip(lines.len().saturating_sub(5));
        last.map(|line| format!("\n{}", wu_core::text::cut(line, 300))).collect()
    }

    /// Registers the host where only this browser looks. Some browsers have no such place.
    fn register_host(&self, home: &Home) -> Result<()> {
        let dir = match (self.program.family, std::env::consts::OS) {
            (family, system)
                if system == "windows"
                    || (system == "macos" && (family == Family::Firefox || self.program.is_brave)) =>
            {
                let is_installed = install::receipt(home)?.iter().any(|entry| entry.launcher().is_some());
                ensure!(is_installed, "On this system --launch needs `wu-browser install` first.");
                return Ok(());
            }
            // Brave looks in its default folder whatever its profile, so that folder is moved.
            (Family::Chromium, _) if self.program.is_brave => {
                self.config_home().join(install::BRAVE_DATA).join(install::HOSTS)
            }
            (Family::Chromium, _) => self.profile.join(install::HOSTS),
            (Family::Firefox, _) => self.dir.path().join(install::FIREFOX_HOSTS),
        };
        let script = dir.join("wu-browser-host.sh");
        launcher::write(&script, home)?;
        Registration::in_dir("the launched browser", &dir).write(self.program.family, &script)
    }

    fn spawn(&self) -> Result<Tethered> {
        let mut command = Command::new(&self.program.path);
        match self.program.family {
            Family::Chromium => chromium::configure(&mut command, self)?,
            Family::Firefox => firefox::configure(&mut command, self)?,
        }
        command.envs(display::variables().unwrap_or_default());
        let output = File::create(self.output())?;
        command.env(socket::VARIABLE, &self.address.0);
        // Standard output belongs to MCP.
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        let leftovers: [&Path; 3] = [self.dir.path(), &self.address.socket(), &self.address.marker()];
        Tethered::spawn(command, &leftovers)
            .with_context(|| format!("Cannot start {}", self.program.path.display()))
    }

    fn load_extension(&self) -> Option<tokio::task::JoinHandle<Result<()>>> {
        let is_firefox = self.program.family == Family::Firefox;
        is_firefox.then(|| tokio::spawn(firefox::load_extension(firefox::debugger(self), self.extension())))
    }
}
