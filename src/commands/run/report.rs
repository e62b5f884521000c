//! A run's report: CSV that is written as it goes, and that says after any crash which rows must not run again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use wu_core::outline::table::csv_of_cells;
use wu_core::recipe::identity::{self, RowKey};
use wu_core::recipe::run::Status;
use wu_core::recipe::table::{Reading, Source, Table};
use wu_core::recipe::template::key;
use wu_core::text;

/// A column for each kept value stands between these and the last three. A report of 0.2.0 has only the first three.
const FIRST_COLUMNS: [&str; 5] = ["row", "status", "reason", "line", "url"];
const LAST_COLUMNS: [&str; 3] = ["browser", "recipe", "key"];
const CUT_OFF: &str = "The run was cut off after this row may have sent something. Look at the site, then set this to done or failed.";
const NOT_AGAIN: &str = "The run was stopped before this row had run again.";

/// What a report is of.
pub struct Subject {
    /// The name of the browser profile. It is empty if none could be reached, and then no row runs.
    pub browser: String,
    /// The recipe's name and its site.
    pub recipe: String,
    /// The names of the values that it keeps.
    pub kept: Vec<String>,
    /// For each row of the table, its key and its number in the sheet.
    pub keys: Vec<RowKey>,
    pub lines: Vec<Option<u32>>,
    /// The table repeats its header, which 0.2.0 counted as a row.
    pub repeats_header: bool,
}

pub struct Line {
    pub status: Status,
    pub reason: String,
    pub url: String,
    pub kept: Vec<(String, String)>,
    /// The profile in which an earlier command ran it.
    pub browser: Option<String>,
}

pub struct Report {
    path: PathBuf,
    file: File,
    subject: Subject,
    /// By the number that each row has in the table now, from 1.
    rows: BTreeMap<usize, Line>,
    /// Where the lines that are final end.
    end: u64,
    /// The length of the line after them, which the next one covers.
    provisional: usize,
    /// That line says `unknown` for the row that is running.
    is_marked: bool,
    /// All its earlier rows had failed, so that none of them would be left to name the profile.
    had_only_failed: bool,
}

impl Line {
    pub fn new(status: Status, reason: &str) -> Self {
        Self { status, reason: text::squeeze(reason), url: String::new(), kept: Vec::new(), browser: None }
    }
}

/// A kept value must not pass for one of the report's own columns.
fn heading(kept: &str) -> String {
    let is_own = FIRST_COLUMNS.iter().chain(&LAST_COLUMNS).any(|own| *own == key(kept));
    if is_own { format!("kept {kept}") } else { kept.into() }
}

fn csv(cells: impl Iterator<Item = String>) -> String {
    let cells: Vec<_> = cells.collect();
    csv_of_cells(&cells.iter().map(String::as_str).collect::<Vec<_>>()) + "\n"
}

impl Subject {
    fn header(&self) -> String {
        let kept = self.kept.iter().map(|name| heading(name));
        csv(FIRST_COLUMNS.map(String::from).into_iter().chain(kept).chain(LAST_COLUMNS.map(String::from)))
    }

    fn line(&self, row: usize, Line { status, reason, url, kept, browser }: &Line) -> String {
        let line = self.lines[row - 1].map(|line| line.to_string()).unwrap_or_default();
        let value = |name: &String| {
            kept.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone()).unwrap_or_default()
        };
        let first = [row.to_string(), status.name().into(), reason.clone(), line, url.clone()];
        csv(first.into_iter().chain(self.kept.iter().map(value)).chain([
            browser.as_ref().unwrap_or(&self.browser).clone(),
            self.recipe.clone(),
            self.keys[row - 1].clone(),
        ]))
    }

    /// Gives each earlier line that is not `failed` the number that its row has now.
    fn placed(&self, mut earlier: Vec<(usize, Option<RowKey>, Line)>) -> Result<BTreeMap<usize, Line>> {
        ensure!(
            !self.repeats_header || earlier.iter().all(|(_, key, _)| key.is_some()),
            "it knows its rows only by number, and a line that repeats the header no longer counts as one. Remove the rows that are done \
             from the table, and name another report"
        );
        earlier.retain(|(.., line)| line.status != Status::Failed);
        let sought: Vec<_> =
            earlier.iter().map(|(row, key, _)| (row.wrapping_sub(1), key.as_ref())).collect();
        let places = identity::places(&self.keys, &sought);
        let lost: Vec<_> = earlier
            .iter()
            .zip(&places)
            .filter(|(_, place)| place.is_none())
            .map(|((row, ..), _)| row.to_string())
            .collect();
        // A row that was changed after it was done would look like a new one, and be done twice.
        ensure!(
            lost.is_empty(),
            "the table has no row with the values that these rows of the report were run with: {}. If you or a spreadsheet \
             changed them, or a --set, put the values back. If you removed them, remove their lines from the report too. For another table, \
             name another report",
            text::cut(&lost.join(", "), 100)
        );
        Ok(places.into_iter().flatten().zip(earlier).map(|(place, (.., line))| (place + 1, line)).collect())
    }
}

impl Report {
    /// A resumed report keeps all but its failed rows. The file stays as it is until `rewrite`.
    pub fn open(path: &Path, resumes: bool, subject: Subject) -> Result<Self> {
        let file = File::options().read(true).write(true).create(!resumes).truncate(false).open(path)?;
        ensure!(file.metadata()?.is_file(), "it is not a regular file");
        file.try_lock().context("another run is using it")?;
        let earlier = read(&file, &subject)?;
        ensure!(
            resumes || earlier.is_empty(),
            "it has the rows of an earlier run. Add --resume to go on with that, or name another file"
        );
        let had_rows = !earlier.is_empty();
        let rows = subject.placed(earlier)?;
        Ok(Self {
            path: fs::canonicalize(path)?,
            file,
            had_only_failed: had_rows && rows.is_empty(),
            rows,
            subject,
            end: 0,
            provisional: 0,
            is_marked: false,
        })
    }

    pub fn status(&self, row: usize) -> Option<Status> {
        self.rows.get(&row).map(|line| line.status)
    }

    /// On the disk before the row sends anything.
    pub fn mark_sending(&mut self, row: usize) -> Result<()> {
        if !self.is_marked {
            self.cover(&self.subject.line(row, &Line::new(Status::Unknown, CUT_OFF)))?;
            self.is_marked = true;
            self.file.sync_data()?;
        }
        Ok(())
    }

    pub fn conclude(&mut self, row: usize, line: Line) -> Result<()> {
        let text = self.subject.line(row, &line);
        self.cover(&text)?;
        (self.provisional, self.is_marked) = (0, false);
        self.end += text.len() as u64;
        self.rows.insert(row, line);
        Ok(self.file.set_len(self.end)?)
    }

    /// Puts the rows in order, in a new file that takes this one's place.
    pub fn rewrite(&mut self) -> Result<()> {
        let lines: String = self.rows.iter().map(|(row, line)| self.subject.line(*row, line)).collect();
        let stand_in = if self.had_only_failed && lines.is_empty() {
            self.subject.line(1, &Line::new(Status::Failed, NOT_AGAIN))
        } else {
            String::new()
        };
        let content = self.subject.header() + &lines + &stand_in;
        let mut next = tempfile::NamedTempFile::new_in(self.path.parent().unwrap_or(&self.path))?;
        next.write_all(content.as_bytes())?;
        next.as_file().set_permissions(self.file.metadata()?.permissions())?;
        next.as_file().sync_data()?;
        next.as_file().try_lock()?;
        if cfg!(windows) {
            // Not every file system there lets an open file be replaced.
            self.file = next.as_file().try_clone()?;
        }
        (self.file, self.end) = (next.persist(&self.path)?, (content.len() - stand_in.len()) as u64);
        self.provisional = stand_in.len();
        Ok(())
    }

    /// Covers the provisional line in a single write, so that a row is never without one. Empty lines take the room first, so
    /// that a full disk cuts off only those.
    fn cover(&mut self, line: &str) -> Result<()> {
        let text = format!("{line}{}", "\n".repeat(self.provisional.saturating_sub(line.len())));
        self.provisional = text.len();
        let room = self.file.seek(SeekFrom::End(0))?.saturating_sub(self.end);
        self.file.write_all(&b"\n".repeat(text.len().saturating_sub(room.try_into()?)))?;
        self.file.seek(SeekFrom::Start(self.end))?;
        Ok(self.file.write_all(text.as_bytes())?)
    }
}

/// The browser profiles in which a report's rows ran. `Report::open` tells what is wrong with one that cannot be read.
pub fn browsers_of(path: &Path) -> BTreeSet<String> {
    let table = path.is_file().then(|| table_of(&fs::read(path)?)).and_then(Result::ok);
    let names = table.iter().flat_map(|table| (0..table.row_count()).map(|row| cell(table, row, "browser")));
    names.filter(|name| !name.is_empty()).map(String::from).collect()
}

fn table_of(bytes: &[u8]) -> Result<Table> {
    let (needed, reading) = (["row", "status", "reason"].map(String::from), Reading::default());
    Source::read(bytes, &needed, &reading)
        .and_then(|source| Table::of(source.into(), &needed, &[], &reading))
        .context("it is no report")
}

fn cell<'a>(table: &'a Table, row: usize, heading: &str) -> &'a str {
    let column = table.headings.iter().position(|own| key(own) == key(heading));
    column.map_or("", |column| table.cell(row, column).trim())
}

/// Each line with its row's number and key. A person may have edited it in a spreadsheet, and added lines with no key.
fn read(mut file: &File, subject: &Subject) -> Result<Vec<(usize, Option<RowKey>, Line)>> {
    let (mut bytes, mut lines) = (Vec::new(), Vec::new());
    std::io::Read::read_to_end(&mut file, &mut bytes)?;
    if bytes.is_empty() {
        return Ok(lines);
    }
    let table = table_of(&bytes)?;
    let mut numbers = BTreeSet::new();
    for row in 0..table.row_count() {
        let cell = |heading: &str| cell(&table, row, heading);
        let (Ok(number), Some(status)) = (
            cell("row").parse(),
            Status::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(cell("status"))),
        ) else {
            bail!(
                "its line for row {} needs a number, and done, failed or unknown",
                text::quote(cell("row"))
            );
        };
        ensure!(numbers.insert(number), "it has row {number} twice");
        ensure!(
            ["", &subject.recipe].iter().any(|own| own.eq_ignore_ascii_case(cell("recipe"))),
            "it is of the recipe {}, and this is {}. Name another report",
            text::quote(cell("recipe")),
            text::quote(&subject.recipe)
        );
        let kept = subject.kept.iter().map(|name| (name.clone(), cell(&heading(name)).into())).collect();
        let browser = Some(cell("browser").into());
        let line = Line { url: cell("url").into(), kept, browser, ..Line::new(status, cell("reason")) };
        lines.push((number, Some(cell("key").to_lowercase()).filter(|key| !key.is_empty()), line));
    }
    Ok(lines)
}
