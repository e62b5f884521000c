//! Makes Unix sockets, in a folder that only this user can enter.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Name, ToFsName};

use interprocess::local_socket::tokio::Listener;

use super::address::{Address, digest};
use crate::home::{Home, create_private_dir};

/// A socket's path has at most 103 bytes on macOS, and its file name takes up to 26.
const LONGEST_DIR: usize = 76;

pub fn private_dir(home: &Home) -> Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    create_private_dir(&home.sockets()).context(
        "The folder for sockets is missing. Mount the browser's own there, or set WU_BROWSER_HOME",
    )?;
    let mut dir = home.sockets().canonicalize()?;
    if dir.as_os_str().len() > LONGEST_DIR {
        // TMPDIR is not used, because the browser and the command may not agree on it.
        dir = format!("/tmp/wu-browser-{user}-{}", digest(&dir)).into();
        create_private_dir(&dir)?;
    }
    let found = dir.symlink_metadata()?;
    ensure!(
        found.is_dir() && found.uid() == user,
        "{} belongs to the user with id {}, and this command runs as {user}. Run it as that user, such as with a container's \
         --user, or set WU_BROWSER_HOME to a folder of your own",
        dir.display(),
        found.uid()
    );
    // A folder that is mounted read-only serves as long as nothing about it must change.
    if found.mode() & 0o077 != 0 {
        fs::set_permissions(&dir, Permissions::from_mode(0o700)).with_context(|| {
            format!("Others can enter {}. Run `chmod 700` on it, where it can be written", dir.display())
        })?;
    }
    Ok(dir)
}

pub fn is_mounted(dir: &Path) -> bool {
    let device = |path: &Path| path.metadata().map(|found| found.dev()).ok();
    rustix::fs::access(dir, rustix::fs::Access::WRITE_OK) == Err(rustix::io::Errno::ROFS)
        || dir.parent().is_some_and(|parent| device(parent) != device(dir))
}

pub fn name(address: &Address) -> io::Result<Name<'static>> {
    address.socket().to_fs_name::<GenericFilePath>()
}

pub fn listen(address: &Address) -> io::Result<Listener> {
    let listener = ListenerOptions::new().name(name(address)?).reclaim_name(false).create_tokio()?;
    fs::set_permissions(address.socket(), Permissions::from_mode(0o600))?;
    Ok(listener)
}

/// Makes `path` lead to a host's socket. The link is relative, so it holds wherever the folder is mounted.
pub fn link(address: &Address, path: &Path) -> io::Result<()> {
    let _ = fs::remove_file(path);
    std::os::unix::fs::symlink(address.socket().file_name().unwrap_or_default(), path)
}

/// A new host must not be taken for the profile of a dead one that had its address.
pub fn remove_dead_links(dir: &Path) {
    let paths = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.is_symlink() && !path.exists()).for_each(|path| drop(fs::remove_file(path)));
}

/// The launcher script is replaced by the host, so the parent is the browser.
pub fn browser_id() -> u32 {
    std::os::unix::process::parent_id()
}
