//! Finds the folder of the command's own files, and names the paths in it.

use std::fs::DirBuilder;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use directories::BaseDirs;

use crate::family::Family;

pub const VARIABLE: &str = "WU_BROWSER_HOME";

pub struct Home(PathBuf);

impl Home {
    pub fn find() -> Result<Self> {
        let path = match Self::moved_to() {
            Some(path) => with_home_expanded(&path)?,
            None => Self::usual()?,
        };
        Ok(Self(std::path::absolute(path)?.components().collect()))
    }

    /// MCP clients start a server without `XDG_DATA_HOME`, so `install` records the folder in a pointer file.
    fn usual() -> Result<PathBuf> {
        let pointer = pointer()?;
        if std::env::var_os("XDG_DATA_HOME").is_none() && pointer.exists() {
            return Ok(std::fs::read_to_string(&pointer)
                .with_context(|| format!("Cannot read {}", pointer.display()))?
                .trim_end_matches(['\r', '\n'])
                .into());
        }
        Ok(user_dirs()?.data_local_dir().join("wu-browser"))
    }

    /// Writes the pointer file that `usual` reads, or removes it if `is_installed` is false.
    pub fn leave_word(&self, is_installed: bool) -> Result<()> {
        let pointer = pointer()?;
        match (Self::moved_to(), is_installed && cfg!(target_os = "linux") && !pointer.starts_with(&self.0)) {
            (None, true) => write_file(&pointer, self.0.as_os_str().as_encoded_bytes()),
            (None, false) if pointer.exists() => Ok(std::fs::remove_file(pointer)?),
            _ => Ok(()),
        }
    }

    /// What the user set in place of the usual folder.
    pub fn moved_to() -> Option<PathBuf> {
        std::env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn extension(&self, family: Family) -> PathBuf {
        self.0.join("extension").join(family.name())
    }

    /// The script that browsers start as the native host.
    pub fn launcher(&self) -> PathBuf {
        self.0.join(if cfg!(windows) { "host.bat" } else { "host.sh" })
    }

    /// The list of what `install` wrote elsewhere.
    pub fn receipt(&self) -> PathBuf {
        self.0.join("installed.json")
    }

    /// On Windows, the folder of the host manifest that the registry names.
    pub fn manifests(&self, family: Family) -> PathBuf {
        self.0.join(format!("{}-host", family.name()))
    }

    pub fn sockets(&self) -> PathBuf {
        self.0.join("run")
    }

    /// Names the profile in which `call` last opened or selected a tab.
    pub fn called_profile(&self) -> PathBuf {
        self.0.join("called-profile.json")
    }

    /// Holds a folder for each running `--launch`.
    pub fn launches(&self) -> PathBuf {
        self.0.join("launched")
    }
}

fn pointer() -> Result<PathBuf> {
    Ok(user_dirs()?.home_dir().join(".local/share/wu-browser/moved-to"))
}

/// Expands `~` as a shell would, because a client's JSON passes it on as it is.
pub fn with_home_expanded(path: &Path) -> Result<PathBuf> {
    Ok(match path.strip_prefix("~") {
        Ok(rest) => user_dirs()?.home_dir().join(rest),
        Err(_) => path.into(),
    })
}

pub fn user_dirs() -> Result<BaseDirs> {
    BaseDirs::new().with_context(|| format!("This user has no home folder: set HOME or {VARIABLE}"))
}

/// Creates a folder, and any above it, that only this user can enter.
pub fn create_private_dir(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).with_context(|| format!("Cannot create {}", path.display()))
}

pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        std::fs::write(path, contents)
    };
    write().with_context(|| format!("Cannot write {}", path.display()))
}
