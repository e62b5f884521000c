//! Keeps a browser from outliving the command, in a job that Windows ends when the command's handle closes.

use std::io;
use std::path::Path;
use std::process::ExitStatus;

use tokio::process::{Child, Command};
use win32job::{ExtendedLimitInfo, Job};

pub struct Tethered {
    browser: Child,
    job: Option<Job>,
}

impl Tethered {
    /// If the command is killed, its leftovers stay.
    pub fn spawn(mut command: Command, _leftovers: &[&Path]) -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let browser = command.kill_on_drop(true).spawn()?;
        if let Some(handle) = browser.raw_handle() {
            job.assign_process(handle as isize)?;
        }
        Ok(Self { browser, job: Some(job) })
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.browser.try_wait().ok().flatten()
    }

    pub async fn stop(&mut self) {
        self.job = None;
        let _ = self.browser.wait().await;
    }
}
