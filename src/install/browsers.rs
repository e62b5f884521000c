//! Lists the browsers that wu-browser knows, and where each keeps its files on each system.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use crate::family::Family;
use crate::home::user_dirs;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Browser {
    Chromium,
    Chrome,
    Edge,
    Brave,
    Firefox,
}

struct Places {
    label: &'static str,
    /// These are the browser's names on PATH.
    commands: &'static [&'static str],
    /// The data folder lies under ~/.config, ~/Library/Application Support or %LOCALAPPDATA%.
    data: [&'static str; 3],
    /// The program lies under /Applications, or under the Windows program folders.
    program: [&'static str; 2],
    /// The registry key lies under HKEY_CURRENT_USER\Software.
    registry: &'static str,
    /// These are the browser's names as a Snap and as a Flatpak.
    sandboxed: [&'static str; 2],
}

impl Browser {
    fn places(self) -> Places {
        match self {
            Self::Chromium => Places {
                label: "Chromium",
                commands: &["chromium", "chromium-browser"],
                data: ["chromium", "Chromium", r"Chromium\User Data"],
                program: ["Chromium.app/Contents/MacOS/Chromium", r"Chromium\Application\chrome.exe"],
                registry: "Chromium",
                sandboxed: ["chromium", "org.chromium.Chromium"],
            },
            Self::Chrome => Places {
                label: "Chrome",
                commands: &["google-chrome", "google-chrome-stable", "chrome"],
                data: ["google-chrome", "Google/Chrome", r"Google\Chrome\User Data"],
                program: [
                    "Google Chrome.app/Contents/MacOS/Google Chrome",
                    r"Google\Chrome\Application\chrome.exe",
                ],
                registry: r"Google\Chrome",
                sandboxed: ["google-chrome", "com.google.Chrome"],
            },
            Self::Edge => Places {
                label: "Edge",
                commands: &["microsoft-edge", "microsoft-edge-stable"],
                data: ["microsoft-edge", "Microsoft Edge", r"Microsoft\Edge\User Data"],
                program: [
                    "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
                    r"Microsoft\Edge\Application\msedge.exe",
                ],
                registry: r"Microsoft\Edge",
                sandboxed: ["microsoft-edge", "com.microsoft.Edge"],
            },
            Self::Brave => Places {
                label: "Brave",
                commands: &["brave-browser", "brave"],
                data: [BRAVE_DATA, BRAVE_DATA, r"BraveSoftware\Brave-Browser\User Data"],
                program: [
                    "Brave Browser.app/Contents/MacOS/Brave Browser",
                    r"BraveSoftware\Brave-Browser\Application\brave.exe",
                ],
                // Brave reads Chrome's key.
                registry: r"Google\Chrome",
                sandboxed: ["brave", "com.brave.Browser"],
            },
            Self::Firefox => Places {
                label: "Firefox",
                commands: &["firefox", "firefox-esr"],
                data: ["mozilla", "Firefox", r"Mozilla\Firefox"],
                program: ["Firefox.app/Contents/MacOS/firefox", r"Mozilla Firefox\firefox.exe"],
                registry: "Mozilla",
                sandboxed: ["firefox", "org.mozilla.firefox"],
            },
        }
    }

    pub fn label(self) -> &'static str {
        self.places().label
    }

    pub fn family(self) -> Family {
        if self == Self::Firefox { Family::Firefox } else { Family::Chromium }
    }

    pub fn program(self) -> Option<PathBuf> {
        let Places { commands, program: [macos, windows], .. } = self.places();
        let installed: Vec<PathBuf> = match env::consts::OS {
            "macos" => vec![PathBuf::from("/Applications").join(macos)],
            "windows" => {
                let roots = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].map(env::var_os);
                roots.into_iter().flatten().map(|root| PathBuf::from(root).join(windows)).collect()
            }
            _ => Vec::new(),
        };
        let on_path = commands.iter().find_map(|command| which::which(command).ok());
        on_path.or_else(|| installed.into_iter().find(|path| path.is_file()))
    }

    /// Whether it is installed, or has been run by this user.
    pub fn is_found(self) -> bool {
        let has_run = |dir: PathBuf| dir.is_dir();
        let has_old_profile = || user_dirs().is_ok_and(|dirs| has_run(dirs.home_dir().join(".mozilla")));
        self.program().is_some()
            || self.data_dir().is_ok_and(has_run)
            || (self == Self::Firefox && has_old_profile())
    }

    /// "Snap" or "Flatpak", if it is on this computer in such a package.
    pub fn sandbox(self) -> Option<&'static str> {
        let ([snap, flatpak], dirs) = (self.places().sandboxed, user_dirs().ok()?);
        let is_snap = dirs.home_dir().join("snap").join(snap).is_dir()
            || self.program().is_some_and(|program| program.starts_with("/snap"));
        if is_snap {
            Some("Snap")
        } else {
            dirs.home_dir().join(".var/app").join(flatpak).is_dir().then_some("Flatpak")
        }
    }

    /// The folder where it looks for native hosts. Windows has [`Self::registry_key`] instead.
    pub fn hosts_dir(self) -> Result<PathBuf> {
        let dirs = user_dirs()?;
        Ok(match (self, cfg!(target_os = "macos")) {
            (Self::Firefox, false) => dirs.home_dir().join(FIREFOX_HOSTS),
            (Self::Firefox, true) => dirs.config_dir().join("Mozilla").join(HOSTS),
            // On macOS, Brave reads Chrome's folder.
            (Self::Brave, true) => Self::Chrome.hosts_dir()?,
            _ => self.data_dir()?.join(HOSTS),
        })
    }

    pub fn registry_key(self) -> String {
        format!(r"Software\{}\{HOSTS}", self.places().registry)
    }

    fn data_dir(self) -> Result<PathBuf> {
        let ([linux, macos, windows], dirs) = (self.places().data, user_dirs()?);
        Ok(match env::consts::OS {
            "macos" => dirs.config_dir().join(macos),
            "windows" => dirs.data_local_dir().join(windows),
            _ => dirs.config_dir().join(linux),
        })
    }
}

pub const BRAVE_DATA: &str = "BraveSoftware/Brave-Browser";
/// Chromium looks for native hosts here, under its user-data folder.
pub const HOSTS: &str = "NativeMessagingHosts";
/// Firefox on Linux looks for native hosts here, under the home folder.
pub const FIREFOX_HOSTS: &str = ".mozilla/native-messaging-hosts";
