//! Writes the files that a call saves, in the `--downloads` folder. A file has a name that ends in `.part` until it is whole.

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use directories::UserDirs;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;
use wu_core::Failure;
use wu_core::file_name;
use wu_core::tools::download::SavedFile;
use wu_core::wire::agent::{FileStep, NameSources};
const MOST_COPIES: u32 = 10_000;

/// The files of one call. Dropping it removes one that was not finished.
pub struct Saver<'a> {
    folder: &'a Path,
    draft: Option<Draft>,
}

struct Draft {
    file: NamedTempFile,
    name: String,
    /// It takes the place of the file that it continues.
    replaces: bool,
}

/// The folder that was named, else the user's own. It is made with its first file.
pub fn folder(named: Option<PathBuf>) -> Result<PathBuf> {
    let usual = || {
        UserDirs::new()
            .map(|dirs| dirs.download_dir().map_or_else(|| dirs.home_dir().join("Downloads"), Path::to_owned))
    };
    let folder = named.or_else(usual).context("This user has no home folder: give --downloads")?;
    ensure!(folder.is_dir() || !folder.exists(), "--downloads {}: not a folder", folder.display());
    Ok(std::path::absolute(folder)?)
}

impl<'a> Saver<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, draft: None }
    }

    pub fn take(&mut self, step: FileStep) -> Result<Option<SavedFile>, Failure> {
        self.try_step(step).map_err(|error| {
            self.draft = None;
            Failure::new(format!("Cannot save a file in {}: {error:#}", self.folder.display()))
        })
    }

    fn try_step(&mut self, step: FileStep) -> Result<Option<SavedFile>> {
        match step {
            FileStep::Begin(sources) => self.draft = Some(self.draft(name_of(&sources))?),
            FileStep::Continue(earlier) => {
                let path = self.folder.join(file_name::safe(&earlier.filename, 0));
                ensure!(
                    path.metadata()?.len() == earlier.bytes,
                    "{} has changed, so the extract cannot go on in it",
                    earlier.filename
                );
                self.draft = Some(Draft { replaces: true, ..self.copy_of(&path)? });
            }
            FileStep::Append { base64 } => self
                .draft
                .as_mut()
                .context("no file was begun")?
                .file
                .write_all(&BASE64_STANDARD.decode(base64)?)?,
            FileStep::MarkUtf8 => {
                let path = self.draft.as_ref().context("no file was begun")?.file.path();
                fs::write(path, ["\u{feff}".as_bytes(), &fs::read(path)?].concat())?;
            }
            FileStep::Finish => {
                return self.draft.take().context("no file was begun")?.finish(self.folder).map(Some);
            }
            FileStep::Adopt { path } => return self.adopt(path.as_ref()).map(Some),
        }
        Ok(None)
    }

    fn draft(&self, name: String) -> Result<Draft> {
        fs::create_dir_all(self.folder)?;
        let create = |path: &Path| File::create_new(path);
        Ok(Draft {
            file: tempfile::Builder::new()
                .prefix(".wu-browser-")
                .suffix(".part")
                .make_in(self.folder, create)?,
            name,
            replaces: false,
        })
    }

    fn copy_of(&self, path: &Path) -> Result<Draft> {
        let mut draft = self.draft(path.file_name().unwrap_or_default().to_string_lossy().into())?;
        io::copy(&mut File::open(path)?, draft.file.as_file_mut())?;
        Ok(draft)
    }

    fn adopt(&self, path: &Path) -> Result<SavedFile> {
        if path.parent().map(fs::canonicalize).transpose()? == self.folder.canonicalize().ok() {
            return described(path);
        }
        let saved = self.copy_of(path)?.finish(self.folder)?;
        fs::remove_file(path)?;
        Ok(saved)
    }
}

impl Draft {
    fn finish(self, folder: &Path) -> Result<SavedFile> {
        let mut file = self.file;
        file.as_file().sync_all()?;
        for copy in 0..MOST_COPIES {
            let path = folder.join(file_name::safe(&self.name, copy));
            match if self.replaces { file.persist(&path) } else { file.persist_noclobber(&path) } {
                Ok(_) => return described(&path),
                Err(refused) if refused.error.kind() == io::ErrorKind::AlreadyExists => file = refused.file,
                Err(refused) => return Err(refused.error.into()),
            }
        }
        bail!("it has too many files of that name")
    }
}

fn described(path: &Path) -> Result<SavedFile> {
    let filename = path.file_name().unwrap_or_default().to_string_lossy().into();
    Ok(SavedFile { filename, path: path.to_string_lossy().into(), bytes: path.metadata()?.len() })
}

fn name_of(sources: &NameSources) -> String {
    let given = content_disposition::parse_content_disposition(&sources.content_disposition).filename_full();
    let names = [given.unwrap_or_default(), sources.proposed.clone(), file_name::of_url(&sources.url)];
    let name =
        file_name::safe(&names.into_iter().find(|name| !name.trim().is_empty()).unwrap_or_default(), 0);
    let extension = match sources.content_type.split(';').next().unwrap_or_default().trim() {
        // These have many extensions, in no order.
        "text/plain" => Some("txt"),
        "image/jpeg" => Some("jpg"),
        "application/octet-stream" => None,
        mime => mime_guess::get_mime_extensions_str(mime)
            .and_then(|all| all.iter().find(|each| mime.ends_with(**each)).or(all.first()).copied()),
    };
    extension.filter(|_| !name.contains('.')).map_or(name.clone(), |extension| format!("{name}.{extension}"))
}
