//! Runs `wu-browser install` and `uninstall`. Neither touches the policy or the log, which the browser keeps.

mod browsers;
pub mod launcher;
mod registration;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, ValueHint};
use serde_json::json;

use crate::family::Family;
use crate::home::{self, Home, create_private_dir, write_file};
use crate::terminal::{self, shell_word};
use crate::{extension, options};

pub use self::browsers::{BRAVE_DATA, Browser, FIREFOX_HOSTS, HOSTS};
pub use self::registration::Registration;
/// Where to register the native host. With none named, it is every browser found.
#[derive(Args)]
pub struct Targets {
    /// Register with this browser only, even if it is not found (repeatable)
    #[arg(long, value_enum, ignore_case = true, value_name = "NAME")]
    pub browser: Vec<Browser>,
    /// Register in this Chromium user-data folder only (repeatable)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, value_parser = options::path())]
    pub profile: Vec<PathBuf>,
}

pub fn install(home: &Home, targets: &Targets) -> Result<()> {
    let wanted = registrations(home, targets)?;
    create_private_dir(home.path())?;
    launcher::write(&home.launcher(), home)?;
    home.leave_word(true)?;
    for family in Family::ALL {
        // The folder keeps its path, so the browser takes the new files for an update.
        remove_extension(&home.extension(family))?;
        extension::unpack(&home.extension(family), family)?;
    }

    let mut receipt = receipt(home)?;
    let mut report = String::new();
    let families: Vec<_> = wanted.iter().map(|(family, _)| *family).collect();
    let mut failures = Vec::new();
    for (family, registration) in wanted {
        if let Err(error) = registration.write(family, &home.launcher()) {
            failures.push(format!("Not registered with {}: {error:#}", registration.label));
            continue;
        }
        report += &format!("Registered with {}: {}\n", registration.label, registration.manifest.display());
        if !receipt.contains(&registration) {
            receipt.push(registration);
        }
        write_file(&home.receipt(), serde_json::to_vec_pretty(&receipt)?)?;
    }
    if families.is_empty() {
        report += "No browser was found, so none is registered. Install one and run this again, or name \
                   one with --browser or --profile.\n";
    }
    for browser in Browser::value_variants() {
        report.extend(browser.sandbox().map(|kind| {
            format!("{} is here as a {kind}, whose sandbox keeps it from the native host. Use the browser from another package.\n", browser.label())
        }));
    }
    terminal::print(&(report + &next_steps(home, &families)?))?;
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

pub fn uninstall(home: &Home) -> Result<()> {
    let mut report = String::new();
    for registration in receipt(home)? {
        // Another home's install may have taken the entry over.
        if registration.launcher() == Some(home.launcher()) {
            let manifest = registration.manifest.display();
            registration.remove().with_context(|| format!("Cannot remove {manifest}"))?;
            report += &format!("Unregistered from {}: {manifest}\n", registration.label);
        }
    }
    home.leave_word(false)?;
    let was_installed = home.launcher().exists() || !report.is_empty();
    for family in Family::ALL {
        remove_extension(&home.extension(family))?;
        if cfg!(windows) && home.manifests(family).exists() {
            fs::remove_dir_all(home.manifests(family))?;
        }
    }
    // Each of these may be missing, and a folder that holds anything else stays.
    for file in [home.launcher(), home.receipt(), home.called_profile(), home.sockets().join("lock")] {
        let _ = fs::remove_file(file);
    }
    for dir in [home.path().join("extension"), home.sockets(), home.launches()] {
        let _ = fs::remove_dir(dir);
    }
    let _ = fs::remove_dir(home.path());

    report += if was_installed {
        "Now remove the extension on the browser's extensions page. That deletes its policy and its log."
    } else {
        "Nothing is installed."
    };
    terminal::print(&report)
}

pub fn receipt(home: &Home) -> Result<Vec<Registration>> {
    let path = home.receipt();
    let read =
        || anyhow::Ok(if path.exists() { serde_json::from_slice(&fs::read(&path)?)? } else { Vec::new() });
    read().with_context(|| format!("Cannot read {}. Remove it, and run `wu-browser install`", path.display()))
}

pub fn how_to_load(home: &Home, family: Family) -> String {
    let dir = home.extension(family);
    match family {
        Family::Chromium => format!(
            "Open chrome://extensions, turn on Developer mode, press \"Load unpacked\" and choose\n     {}",
            dir.display()
        ),
        Family::Firefox => format!(
            "In Firefox, open about:debugging#/runtime/this-firefox, press \"Load Temporary Add-on\" and \
             choose\n     {}",
            dir.join("manifest.json").display()
        ),
    }
}

fn registrations(home: &Home, targets: &Targets) -> Result<Vec<(Family, Registration)>> {
    ensure!(!cfg!(windows) || targets.profile.is_empty(), "Windows registers by browser: use --browser");
    let mut browsers = targets.browser.clone();
    if browsers.is_empty() && targets.profile.is_empty() {
        browsers.extend(Browser::value_variants().iter().filter(|browser| browser.is_found()));
    }
    let in_browser = |browser: &Browser| Ok((browser.family(), Registration::in_browser(*browser, home)?));
    let in_profile = |dir: &std::path::PathBuf| {
        Ok((Family::Chromium, Registration::in_dir("a profile", &std::path::absolute(dir)?.join(HOSTS))))
    };
    browsers.iter().map(in_browser).chain(targets.profile.iter().map(in_profile)).collect()
}

fn remove_extension(dir: &Path) -> Result<()> {
    if extension::version_in(dir).is_none() {
        return Ok(());
    }
    fs::remove_dir_all(dir).with_context(|| format!("Cannot remove {}", dir.display()))
}

fn next_steps(home: &Home, families: &[Family]) -> Result<String> {
    let shown = Family::ALL.into_iter().filter(|family| families.is_empty() || families.contains(family));
    let load: Vec<_> = shown.map(|family| how_to_load(home, family)).collect();
    let (program, home_path) = (launcher::program()?, home.path().to_string_lossy());
    let program = program.to_string_lossy();

    let mut server = json!({ "command": program, "args": ["mcp"] });
    let mut env = String::new();
    if Home::moved_to().is_some() {
        server["env"] = json!({ home::VARIABLE: home_path });
        env = format!(" --env {}={}", home::VARIABLE, shell_word(&home_path));
    }
    Ok(format!(
        "
1. Load the extension, or reload it after an upgrade.
   {load}
2. Open a site, and switch it on in the extension's popup.
3. Connect an MCP client. For Claude Code:
     claude mcp add --scope user wu-browser{env} -- {program} mcp
   For others:
     {config}
4. Check every link:
     {run}{program} doctor",
        // Without `&`, PowerShell takes a quoted path for text and does not run it.
        run = if cfg!(windows) && shell_word(&program).starts_with('"') { "& " } else { "" },
        load = load.join("\n   "),
        program = shell_word(&program),
        config = json!({ "mcpServers": { "wu-browser": server } }),
    ))
}
