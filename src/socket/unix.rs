//! Makes Unix sockets, in a folder that only this user can enter.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Name, ToFsName};

use interprocess::local_socket::tokio::Listener;

use super::address::{Address, digest};
use crate::home::{Home, create_private_dir};

/// A socket's path has at most 103 bytes on macOS, and its file name takes up to 26.
const LONGEST_DIR: usize = 76;

pub fn private_dir(home: &Home) -> Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    create_private_dir(&home.sockets())?;
    let mut dir = home.sockets().canonicalize()?;
    if dir.as_os_str().len() > LONGEST_DIR {
        // TMPDIR is not used, because the browser and the command may not agree on it.
        dir = format!("/tmp/wu-browser-{user}-{}", digest(&dir)).into();
        create_private_dir(&dir)?;
    }
    let found = dir.symlink_metadata()?;
    ensure!(found.is_dir() && found.uid() == user, "{} belongs to another user: remove it", dir.display());
    fs::set_permissions(&dir, Permissions::from_mode(0o700))?;
    Ok(dir)
}

pub fn name(address: &Address) -> io::Result<Name<'static>> {
    address.socket().to_fs_name::<GenericFilePath>()
}

pub fn listen(address: &Address) -> io::Result<Listener> {
    // A killed host leaves its socket behind.
    let _ = fs::remove_file(address.socket());
    let listener = ListenerOptions::new().name(name(address)?).reclaim_name(false).create_tokio()?;
    fs::set_permissions(address.socket(), Permissions::from_mode(0o600))?;
    Ok(listener)
}

/// The launcher script is replaced by the host, so the parent is the browser.
pub fn browser_id() -> u32 {
    std::os::unix::process::parent_id()
}
