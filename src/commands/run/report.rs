//! A run's report: CSV that is written as it goes, and that says after any crash which rows must not run again.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use wu_core::outline::table::csv_line;
use wu_core::recipe::run::Status;
use wu_core::recipe::table::Table;
use wu_core::text;

const COLUMNS: [&str; 3] = ["row", "status", "reason"];
const CUT_OFF: &str = "The run was cut off after this row may have sent something. Look at the site, then set this to done or failed.";

pub struct Report {
    path: PathBuf,
    file: File,
    rows: BTreeMap<usize, (Status, String)>,
    /// Where the lines that are final end.
    end: u64,
    /// The length of the line after them, which says `unknown` for the row that is running.
    provisional: usize,
}

fn line(row: usize, status: Status, reason: &str) -> String {
    csv_line(&format!("{row}\t{}\t{}", status.name(), text::squeeze(reason))) + "\n"
}

impl Report {
    /// `total` is the number of rows in the table. A resumed report keeps all but its failed rows.
    pub fn open(path: &Path, resumes: bool, total: usize) -> Result<Self> {
        let file = File::options().read(true).write(true).create(!resumes).truncate(false).open(path)?;
        ensure!(file.metadata()?.is_file(), "it is not a regular file");
        file.try_lock().context("another run is using it")?;
        let mut rows = read(&file)?;
        ensure!(
            resumes || rows.is_empty(),
            "it has the rows of an earlier run. Add --resume to go on with that, or name another file"
        );
        ensure!(
            rows.keys().all(|row| (1..=total).contains(row)),
            "it has rows that the table, of {total}, does not: it is of another run"
        );
        rows.retain(|_, (status, _)| *status != Status::Failed);
        let mut report = Self { path: fs::canonicalize(path)?, file, rows, end: 0, provisional: 0 };
        report.rewrite().map(|()| report)
    }

    pub fn status(&self, row: usize) -> Option<Status> {
        self.rows.get(&row).map(|(status, _)| *status)
    }

    /// On the disk before the row sends anything.
    pub fn mark_sending(&mut self, row: usize) -> Result<()> {
        if self.provisional == 0 {
            let line = line(row, Status::Unknown, CUT_OFF);
            self.write_at_end(&line)?;
            self.provisional = line.len();
            self.file.sync_data()?;
        }
        Ok(())
    }

    /// The line covers the provisional one in a single write, so that the row is never without one.
    pub fn conclude(&mut self, row: usize, status: Status, reason: &str) -> Result<()> {
        let line = line(row, status, reason);
        let padding = "\n".repeat(std::mem::take(&mut self.provisional).saturating_sub(line.len()));
        self.write_at_end(&format!("{line}{padding}"))?;
        self.end += line.len() as u64;
        self.rows.insert(row, (status, reason.into()));
        Ok(self.file.set_len(self.end)?)
    }

    /// Puts the rows in order, in a new file that takes this one's place.
    pub fn rewrite(&mut self) -> Result<()> {
        let lines: String =
            self.rows.iter().map(|(row, (status, reason))| line(*row, *status, reason)).collect();
        let content = format!("{}\n{lines}", COLUMNS.join(","));
        let mut next = tempfile::NamedTempFile::new_in(self.path.parent().unwrap_or(&self.path))?;
        next.write_all(content.as_bytes())?;
        next.as_file().set_permissions(self.file.metadata()?.permissions())?;
        next.as_file().sync_data()?;
        next.as_file().try_lock()?;
        (self.file, self.end) = (next.persist(&self.path)?, content.len() as u64);
        Ok(())
    }

    /// Empty lines take the room first, so that a full disk cuts off only those.
    fn write_at_end(&mut self, text: &str) -> Result<()> {
        let room = self.file.seek(SeekFrom::End(0))?.saturating_sub(self.end);
        self.file.write_all(&b"\n".repeat(text.len().saturating_sub(room.try_into()?)))?;
        self.file.seek(SeekFrom::Start(self.end))?;
        Ok(self.file.write_all(text.as_bytes())?)
    }
}

/// A person may have edited it in a spreadsheet.
fn read(mut file: &File) -> Result<BTreeMap<usize, (Status, String)>> {
    let (mut bytes, mut rows) = (Vec::new(), BTreeMap::new());
    std::io::Read::read_to_end(&mut file, &mut bytes)?;
    if bytes.is_empty() {
        return Ok(rows);
    }
    let table = Table::read_any(&bytes, &COLUMNS.map(String::from))
        .map_err(anyhow::Error::msg)
        .context("it is no report")?;
    for cells in table.iter() {
        let [row, status, reason] = COLUMNS.map(|column| cells[column].as_str().unwrap_or_default());
        let (Ok(number), Some(status)) =
            (row.parse(), Status::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(status)))
        else {
            bail!("its line for row {} needs a number, and done, failed or unknown", text::quote(row));
        };
        ensure!(rows.insert(number, (status, reason.to_owned())).is_none(), "it has row {number} twice");
    }
    Ok(rows)
}
