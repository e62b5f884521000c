//! Makes named pipes that only their owner can open.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use interprocess::local_socket::{GenericNamespaced, ListenerOptions, Name, ToNsName};
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::SecurityDescriptor;

use interprocess::local_socket::tokio::Listener;

use super::address::{Address, digest};
use crate::home::{Home, create_private_dir};

pub fn private_dir(home: &Home) -> Result<PathBuf> {
    create_private_dir(&home.sockets())?;
    Ok(home.sockets().canonicalize()?)
}

pub fn is_mounted(_: &Path) -> bool {
    false
}

pub fn name(address: &Address) -> io::Result<Name<'static>> {
    format!("wu-browser-{}", digest(&address.0)).to_ns_name::<GenericNamespaced>()
}

pub fn listen(address: &Address) -> io::Result<Listener> {
    let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
    ListenerOptions::new().name(name(address)?).security_descriptor(owner_only).create_tokio()
}

/// A pipe has no path, and is not forwarded: an agent elsewhere runs the Windows command itself.
pub fn link(_: &Address, _: &Path) -> io::Result<()> {
    Ok(())
}

pub fn remove_dead_links(_: &Path) {}

/// A shell stands between the browser and the host, so the host's own id has to do.
pub fn browser_id() -> u32 {
    std::process::id()
}
