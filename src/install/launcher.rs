//! Writes the script that a browser starts as the native host. A host's manifest can give neither arguments
//! nor environment, and the host needs both.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::home::{self, Home};
use crate::terminal::shell_word;

/// The script that starts this very program as the host of `home`.
pub fn script(home: &Home) -> Result<String> {
    let (program, variable) = (program()?, home::VARIABLE);
    let text =
        |path: &Path| path.to_str().map(str::to_owned).with_context(|| format!("{path:?} is not UTF-8"));
    let (program, home) = (text(&program)?, text(home.path())?);
    Ok(if cfg!(windows) {
        let program = program.replace('%', "%%");
        // Code page 65001 is UTF-8, which keeps accents in the lines after it. The script lies in the home, so %~dp0 names that.
        format!("@echo off\r\nchcp 65001 >nul <nul\r\nset \"{variable}=%~dp0\"\r\n\"{program}\" host %*\r\n")
    } else {
        format!(
            "#!/bin/sh\nexport {variable}={}\nexec {} host \"$@\"\n",
            shell_word(&home),
            shell_word(&program)
        )
    })
}

/// Replaces the script in one step, since a browser may start it at any time.
pub fn write(path: &Path, home: &Home) -> Result<()> {
    let replace = || {
        let dir = path.parent().context("it has no folder")?;
        std::fs::create_dir_all(dir)?;
        let mut file = tempfile::NamedTempFile::new_in(dir)?;
        file.write_all(script(home)?.as_bytes())?;
        #[cfg(unix)]
        file.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        anyhow::Ok(file.into_temp_path().persist(path)?)
    };
    replace().with_context(|| format!("Cannot write {}", path.display()))
}

pub fn program() -> Result<PathBuf> {
    std::env::current_exe().context("Cannot tell where this program is")
}
