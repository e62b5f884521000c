//! Chooses the browser that `--launch` starts.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::family::Family;
use crate::install::Browser;

const ADVICE: &str =
    "Install Chromium or Chrome for Testing, and name it with --browser if it is not on PATH.";

pub struct Program {
    pub path: PathBuf,
    pub family: Family,
    pub is_brave: bool,
}

impl Program {
    pub fn find(wanted: Option<&Path>) -> Result<Self> {
        let path = match wanted {
            Some(wanted) => {
                let known = Browser::from_str(&wanted.to_string_lossy(), true).ok();
                let found = known.and_then(Browser::program).or_else(|| which::which(wanted).ok());
                found.with_context(|| format!("The browser {} was not found. {ADVICE}", wanted.display()))?
            }
            None => {
                let choices = [Browser::Chromium, Browser::Edge, Browser::Brave, Browser::Chrome];
                let found = choices.into_iter().find_map(Browser::program);
                found.with_context(|| format!("No browser was found to launch. {ADVICE}"))?
            }
        };
        let product = product(&path).to_lowercase();
        ensure!(
            !product.contains("google chrome") || product.contains("for testing"),
            "Google Chrome ignores --load-extension, so --launch cannot use it. {ADVICE} For your own \
             Chrome, run `wu-browser install` and leave --launch out."
        );
        let family = if product.contains("firefox") { Family::Firefox } else { Family::Chromium };
        Ok(Self { path, family, is_brave: product.contains("brave") })
    }
}

/// The browser's name for itself. Asking costs a start of the program, so a telling file name will do.
fn product(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with("chromium") || name.starts_with("firefox") {
        return name.into();
    }
    if cfg!(windows) {
        // On Windows `--version` opens a window, so the path has to do.
        return path.to_string_lossy().replace('\\', " ");
    }
    let version = Command::new(path).arg("--version").stdin(Stdio::null()).output();
    version.map(|output| String::from_utf8_lossy(&output.stdout).into()).unwrap_or_default()
}
