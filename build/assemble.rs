//! Puts the extension's files together in one folder.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use sha2::{Digest, Sha256};

/// Returns the extension's id in Chromium.
pub fn extension(folder: &Path, scripts: &[(&str, String)]) -> Result<String> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    copy_folder(Path::new("extension/static"), folder)?;
    for (name, source) in scripts {
        fs::write(folder.join(name), source)?;
    }
    for name in ["holding.js", "loader.js", "origin.js", "recording.js"] {
        fs::copy(Path::new("content-script").join(name), folder.join(name))?;
    }
    fs::copy("manifest.json", folder.join("manifest.json"))?;

    let manifest: Value = serde_json::from_slice(&fs::read("manifest.json")?)?;
    ensure!(
        manifest["version"] == env!("CARGO_PKG_VERSION"),
        "manifest.json and Cargo.toml differ in version"
    );
    extension_id(manifest["key"].as_str().context("manifest.json has no key")?)
}

/// The first 128 bits of the key's SHA-256, in the digits `a` to `p`.
fn extension_id(key: &str) -> Result<String> {
    let hash = Sha256::digest(BASE64_STANDARD.decode(key)?);
    Ok(hash[..16]
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .map(|digit| char::from(b'a' + digit))
        .collect())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).with_context(|| from.display().to_string())? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
