//! Unpacks the extension that is built into the command, and derives each browser's manifest.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, DirEntry, include_dir};
use serde_json::{Value, json};
use wu_core::wire::agent::{LAUNCH_FILE, Launch};
use wu_core::wire::ui::COMMAND_FILE;

use crate::family::Family;
use crate::home::write_file;

static FILES: Dir = include_dir!("$OUT_DIR/extension");
const MANIFEST: &str = "manifest.json";
const SHIM: &str = "shim.js";

pub const CHROMIUM_ID: &str = env!("WU_EXTENSION_ID");
pub const FIREFOX_ID: &str = "wu-browser@wu.ai";
const OLDEST_FIREFOX: &str = "140.0";

pub fn unpack(dir: &Path, family: Family) -> Result<()> {
    let mut pending: Vec<_> = FILES.entries().iter().collect();
    while let Some(entry) = pending.pop() {
        match entry {
            DirEntry::Dir(folder) => pending.extend(folder.entries()),
            DirEntry::File(file) if file.path() == Path::new(SHIM) => write_shim(dir, file.contents())?,
            DirEntry::File(file) => write_file(&dir.join(file.path()), file.contents())?,
        }
    }
    let path = std::env::current_exe()?.display().to_string();
    let is_plain = path.chars().all(|letter| letter.is_alphanumeric() || "/\\:._-".contains(letter));
    write_file(
        &dir.join(COMMAND_FILE),
        json!(if is_plain { path } else { format!("\"{path}\"") }).to_string(),
    )?;
    write_manifest(dir, &manifest(family)?)
}

/// Unpacks a copy for `--launch`, with its sites' and the optional permissions, which nobody could grant.
pub fn unpack_for_launch(dir: &Path, family: Family, launch: &Launch) -> Result<()> {
    let mut manifest = manifest(family)?;
    let patterns = launch.sites.iter().map(|(site, _)| site.match_pattern(family == Family::Chromium));
    manifest["host_permissions"] = patterns.collect();
    let optional = manifest["optional_permissions"].take();
    manifest["permissions"] = [&manifest["permissions"], &optional]
        .into_iter()
        .filter_map(Value::as_array)
        .flatten()
        .cloned()
        .collect();
    manifest["optional_permissions"] = json!([]);
    // A separate process unpacks, or the files' megabytes would stay in the MCP server's memory.
    let unpacked = Command::new(std::env::current_exe()?).arg("unpack").arg(dir).output()?;
    ensure!(unpacked.status.success(), "{}", String::from_utf8_lossy(&unpacked.stderr).trim_end());
    write_manifest(dir, &manifest)?;
    write_file(&dir.join(LAUNCH_FILE), serde_json::to_vec(launch)?)
}

/// Reads the version of the unpacked extension in `dir`.
pub fn version_in(dir: &Path) -> Option<String> {
    let manifest: Value = serde_json::from_slice(&std::fs::read(dir.join(MANIFEST)).ok()?).ok()?;
    manifest["version"].as_str().map(str::to_owned)
}

/// The build leaves a place in the shim for the list of built-in tools.
fn write_shim(dir: &Path, shim: &[u8]) -> Result<()> {
    let [before, after] = str::from_utf8(shim)?.split("TOOLS_JSON").collect::<Vec<_>>()[..] else {
        bail!("This build's {SHIM} has no single place for the tools");
    };
    let tools = wu_core::catalogue::listed_in_pages().to_string().replace('\\', r"\\").replace('\'', r"\'");
    write_file(&dir.join(SHIM), format!("{before}'{tools}'{after}"))
}

fn write_manifest(dir: &Path, manifest: &Value) -> Result<()> {
    write_file(&dir.join(MANIFEST), format!("{manifest:#}\n"))
}

fn manifest(family: Family) -> Result<Value> {
    let source = FILES.get_file(MANIFEST).context("This build holds no extension")?;
    let mut manifest: serde_json::Map<_, _> = serde_json::from_slice(source.contents())?;
    if family == Family::Firefox {
        manifest.retain(|key, _| !matches!(key.as_str(), "key" | "minimum_chrome_version"));
        // Firefox runs an event page where Chromium runs a service worker.
        manifest.insert("background".into(), json!({ "scripts": ["background-half.js", "background.js"] }));
        let gecko = json!({
            "id": FIREFOX_ID,
            "strict_min_version": OLDEST_FIREFOX,
            // Mozilla counts what goes to a native application as leaving the browser.
            "data_collection_permissions": { "required": ["websiteContent", "browsingActivity"] },
        });
        manifest.insert("browser_specific_settings".into(), json!({ "gecko": gecko }));
    }
    Ok(manifest.into())
}
