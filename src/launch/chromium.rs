//! Builds the command line of a launched Chromium.

use crate::home::write_file;
use anyhow::Result;
use serde_json::json;
use std::ffi::OsString;
use std::path::Path;

use tokio::process::Command;
use wu_core::Origin;

use super::setup::Setup;

const SWITCHES: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--disable-popup-blocking",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    // On Windows, Edge would start a second process in its own place, and end the one that is watched.
    "--edge-skip-compat-layer-relaunch",
    // The system's keyring would ask for a password that nobody is there to give.
    "--password-store=basic",
    "--use-mock-keychain",
];

/// Takes out web addresses for the extension to open, since Chromium can lose a request while it loads rules.
pub fn take_web_pages(arguments: &mut Vec<OsString>) -> Vec<String> {
    let is_web_page = |argument: &mut OsString| argument.to_str().and_then(Origin::of).is_some();
    arguments.extract_if(.., is_web_page).filter_map(|page| page.into_string().ok()).collect()
}

/// Headless Chromium takes only one address.
pub fn starts_blank(arguments: &[OsString]) -> bool {
    arguments.iter().all(|argument| argument.as_encoded_bytes().starts_with(b"-"))
}

pub fn configure(command: &mut Command, setup: &Setup) -> Result<()> {
    let preferences = setup.profile.join("Default/Preferences");
    if !preferences.exists() {
        // A page may download any number of files. The command moves each from this folder to its own.
        let download =
            json!({ "default_directory": setup.profile.join("Downloads"), "prompt_for_download": false });
        write_file(&preferences, json!({ "download": download, "profile": { "default_content_setting_values": { "automatic_downloads": 1 } } }).to_string())?;
    }
    command.args(SWITCHES);
    if setup.program.is_brave {
        command.env("XDG_CONFIG_HOME", setup.config_home());
    }
    command.arg(switch("--user-data-dir=", &setup.profile));
    let extension = setup.extension();
    if extension.to_string_lossy().contains(',') {
        // The switch takes a list, and has no way to escape a comma.
        command.current_dir(&extension).arg("--load-extension=.");
    } else {
        command.arg(switch("--load-extension=", &extension));
    }
    if setup.options.headless {
        // With no mouse, pages would be told that nothing can hover.
        let mouse = "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4";
        // The browser would run pages of its own interface, which nobody sees, at each navigation.
        let interface = "--disable-features=PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup";
        command.args(["--headless", "--window-size=1280,800", mouse, interface]);
    }
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        // Chromium will not start its sandbox as root.
        command.arg("--no-sandbox");
    }
    let own = &setup.options.browser_args;
    command.args(own);
    if starts_blank(own) {
        command.arg("about:blank");
    }
    Ok(())
}

fn switch(name: &str, path: &Path) -> OsString {
    [name.as_ref(), path.as_os_str()].into_iter().collect()
}
