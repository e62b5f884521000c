//! Registers the native host in one browser: a manifest, and on Windows a registry key that names it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wu_core::wire::agent::HOST_NAME;

use super::browsers::Browser;
use crate::extension::{CHROMIUM_ID, FIREFOX_ID};
use crate::family::Family;
use crate::home::{Home, write_file};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    pub label: String,
    pub manifest: PathBuf,
    registry_key: Option<String>,
}

impl Registration {
    pub fn in_browser(browser: Browser, home: &Home) -> Result<Self> {
        if cfg!(windows) {
            let dir = home.manifests(browser.family());
            let registry_key = Some(format!(r"{}\{HOST_NAME}", browser.registry_key()));
            Ok(Self { registry_key, ..Self::in_dir(browser.label(), &dir) })
        } else {
            Ok(Self::in_dir(browser.label(), &browser.hosts_dir()?))
        }
    }

    pub fn in_dir(label: &str, dir: &Path) -> Self {
        Self { label: label.into(), manifest: dir.join(format!("{HOST_NAME}.json")), registry_key: None }
    }

    pub fn write(&self, family: Family, launcher: &Path) -> Result<()> {
        let (callers, extension) = match family {
            Family::Chromium => ("allowed_origins", format!("chrome-extension://{CHROMIUM_ID}/")),
            Family::Firefox => ("allowed_extensions", FIREFOX_ID.into()),
        };
        let manifest = json!({
            "name": HOST_NAME,
            "description": "Connects the wu-browser extension to the wu-browser command",
            "path": launcher.to_string_lossy(),
            "type": "stdio",
            callers: [extension],
        });
        write_file(&self.manifest, format!("{manifest:#}\n"))?;
        #[cfg(windows)]
        if let Some(key) = &self.registry_key {
            user_registry().create_subkey(key)?.0.set_value("", &self.manifest.as_os_str())?;
        }
        Ok(())
    }

    /// The script that the browser would start.
    pub fn launcher(&self) -> Option<PathBuf> {
        #[cfg(windows)]
        if let Some(key) = &self.registry_key {
            let named: String = user_registry().open_subkey(key).ok()?.get_value("").ok()?;
            (self.manifest == Path::new(&named)).then_some(())?;
        }
        let manifest: Value = serde_json::from_slice(&fs::read(&self.manifest).ok()?).ok()?;
        manifest["path"].as_str().map(PathBuf::from)
    }

    pub fn remove(&self) -> Result<()> {
        #[cfg(windows)]
        if let Some(key) = &self.registry_key {
            // On Windows browsers share the manifest, so it is removed later, with its folder.
            return Ok(user_registry().delete_subkey(key)?);
        }
        Ok(fs::remove_file(&self.manifest)?)
    }
}

#[cfg(windows)]
fn user_registry() -> winreg::RegKey {
    winreg::RegKey::predef(winreg::enums::HKEY_CURRENT_USER)
}
