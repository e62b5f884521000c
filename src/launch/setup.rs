//! Holds the program, options and folders that a browser is started with.

use std::path::PathBuf;

use tempfile::TempDir;

use super::program::Program;
use crate::options::LaunchOptions;
use crate::socket::Address;

pub struct Setup {
    pub program: Program,
    pub options: LaunchOptions,
    /// Holds the extension, the browser's output and a throwaway profile.
    pub dir: TempDir,
    pub profile: PathBuf,
    pub address: Address,
}

impl Setup {
    pub fn extension(&self) -> PathBuf {
        self.dir.path().join("extension")
    }

    pub fn config_home(&self) -> PathBuf {
        self.dir.path().join("config")
    }

    pub fn output(&self) -> PathBuf {
        self.dir.path().join("browser.log")
    }
}
