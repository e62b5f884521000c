//! Reads the files that a call uploads, from the folders that the user named with `--files`.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use serde_json::Value;
use wu_core::catalogue::{JobCall, PageToolCall};
use wu_core::failure::Outcome;
use wu_core::limits::UPLOAD_BYTES;
use wu_core::tools::facts::Bulk;
use wu_core::wire::agent::UploadedFile;
use wu_core::{Failure, Tool, ToolCall, text, validate};

use crate::home;

pub struct Folders {
    /// With their links resolved.
    real: Vec<PathBuf>,
    /// As they were given. Windows spells a resolved share in another way.
    given: Vec<PathBuf>,
}

impl Folders {
    pub fn new(folders: &[PathBuf]) -> Result<Self> {
        let resolve = |folder: &PathBuf| {
            let real = folder.canonicalize().with_context(|| format!("--files {}", folder.display()))?;
            ensure!(real.is_dir(), "--files {}: not a folder", folder.display());
            Ok(real)
        };
        let real = folders.iter().map(resolve).collect::<Result<_>>()?;
        Ok(Self { real, given: folders.iter().map(std::path::absolute).collect::<Result<_, _>>()? })
    }

    pub fn read_for(&self, tool: Option<Tool>, params: &Value) -> Result<Vec<UploadedFile>, Failure> {
        let has_steps = tool.is_some_and(|tool| tool.facts().bulk == Bulk::Steps);
        self.read_all(&paths(tool, params))
            .map_err(|refusal| if has_steps { refusal.and("No step ran.") } else { refusal })
    }

    pub fn read_all(&self, paths: &[String]) -> Result<Vec<UploadedFile>, Failure> {
        let found = paths.iter().map(|path| self.find(path)).collect::<Result<Vec<_>, _>>()?;
        if found.iter().fold(0, |total: u64, (_, size)| total.saturating_add(*size)) > UPLOAD_BYTES {
            return Err(Failure::invalid_params("the files are over the limit of 25 MB a call"));
        }
        let mut files: Vec<UploadedFile> = Vec::new();
        for (path, (real, size)) in paths.iter().zip(found) {
            if files.iter().all(|file| file.path != *path) {
                files.push(read(path, &real, size)?);
            }
        }
        Ok(files)
    }

    /// A relative path is tried in each folder, then in the working directory. A missing file and
    /// one that is outside get one answer, so that a caller cannot probe the disk.
    pub fn find(&self, path: &str) -> Result<(PathBuf, u64), Failure> {
        // An accent is one character or two, depending on the system that named the file, and both look the same.
        let spellings = [
            path.into(),
            ComposingNormalizer::new_nfc().normalize(path),
            DecomposingNormalizer::new_nfd().normalize(path),
        ];
        let candidates = spellings.iter().map(|path| Path::new(path.as_ref())).flat_map(|path| {
            self.real.iter().map(move |folder| folder.join(path)).chain(home::with_home_expanded(path))
        });
        let mut allowed = candidates
            .filter(|candidate| {
                !is_remote(candidate)
                    || self.real.iter().chain(&self.given).any(|folder| candidate.starts_with(folder))
            })
            .filter_map(|candidate| candidate.canonicalize().ok())
            .filter(|real| self.real.iter().any(|folder| real.starts_with(folder)));
        let real = allowed.next().ok_or_else(|| self.not_allowed(path))?;
        match real.metadata() {
            Ok(metadata) if metadata.is_file() => Ok((real, metadata.len())),
            _ => Err(Failure::invalid_params(format!("{} is not a regular file", text::quote(path)))),
        }
    }

    fn not_allowed(&self, path: &str) -> Failure {
        let folders: Vec<_> = self.real.iter().map(|folder| folder.display().to_string()).collect();
        let hint = if folders.is_empty() {
            "Uploads are off. The user can allow a folder by starting wu-browser with --files DIR.".into()
        } else {
            format!("Links are resolved. The --files folders are: {}", folders.join(", "))
        };
        let detail = format!("{} is not a file under a --files folder", text::quote(path));
        Failure { outcome: Outcome::Denied, ..Failure::invalid_params(detail).with_hint(hint) }
    }
}

/// Windows signs in to the host of `\\host\share` as soon as it resolves such a path, so that is judged by its text.
fn is_remote(path: &Path) -> bool {
    let text = path.to_string_lossy().replace('/', "\\");
    cfg!(windows) && (text.starts_with("\\\\") || text.starts_with("\\??\\"))
}

/// One byte more than `limit` at most, which is enough to refuse the file by.
pub fn read_at_most(path: &Path, limit: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// Reads no more than the `size` that was counted against the limit.
fn read(path: &str, real: &Path, size: u64) -> Result<UploadedFile, Failure> {
    let mut bytes = Vec::new();
    fs::File::open(real)
        .and_then(|file| file.take(size).read_to_end(&mut bytes))
        .map_err(|error| Failure::new(format!("Cannot read {}: {error}", text::quote(path))))?;
    Ok(UploadedFile {
        path: path.into(),
        name: Path::new(path).file_name().unwrap_or_default().to_string_lossy().into(),
        mime: mime_guess::from_path(path).first_raw().unwrap_or_default().into(),
        base64: BASE64_STANDARD.encode(bytes),
    })
}

/// Invalid parameters name no files: the worker refuses them.
fn paths(tool: Option<Tool>, loose: &Value) -> Vec<String> {
    match tool.and_then(|tool| validate::tool_call(tool, loose).ok()).map(|valid| valid.call) {
        Some(ToolCall::Page(PageToolCall::Upload(upload))) => upload.paths,
        Some(ToolCall::Job(JobCall::Batch(batch))) => batch
            .steps
            .into_iter()
            .flat_map(|step| paths(Tool::from_name(&step.tool), &step.params.into()))
            .collect(),
        // The worker gives a page only the files that were read here, so a tool left out gets none.
        Some(_) | None => Vec::new(),
    }
}
