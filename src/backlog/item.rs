//! The files of an item: a folder with `meta.json` and `impact-analysis.md`, or a single plan.

use super::recorded_hash;
use crate::disk::{self, Text};
use crate::error::{Error, Result};
use crate::plan::{self, MAX_DOCUMENT_BYTES, Plan};
use crate::syntax::Language;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub const META: &str = "meta.json";
pub const ANALYSIS: &str = "impact-analysis.md";
pub const MAX_META_BYTES: usize = 16 << 20;

#[derive(Debug, Clone)]
pub struct Item {
    /// The folder or the plan, as a real path.
    pub path: PathBuf,
    pub document: Option<PathBuf>,
    pub meta: Option<PathBuf>,
    pub is_folder: bool,
}

pub struct Contents {
    pub document: Option<Text>,
    pub recorded_hash: Option<String>,
}

impl Item {
    pub fn locate(path: &Path) -> Result<Self> {
        let path = disk::real_path(path)?;
        if path.is_dir() {
            let (document, meta) = (find_in(&path, ANALYSIS)?, find_in(&path, META)?);
            return Ok(Self { path, document, meta, is_folder: true });
        }
        let (folder, name) = (path.parent().unwrap_or(&path), path.file_name().unwrap_or_default());
        if name.eq_ignore_ascii_case(META) {
            return Self::locate(folder);
        }
        // An analysis named by itself still belongs to the `meta.json` beside it.
        let meta = if name.eq_ignore_ascii_case(ANALYSIS) { find_in(folder, META)? } else { None };
        Ok(Self { document: Some(path.clone()), meta, path, is_folder: false })
    }

    pub fn folder(&self) -> &Path {
        if self.is_folder { &self.path } else { self.path.parent().unwrap_or(&self.path) }
    }

    pub fn read(&self) -> Result<Contents> {
        let document = self.document.as_deref().map(read_document).transpose()?;
        let in_meta = match &self.meta {
            Some(meta) => recorded_hash::from_json(&read_meta(meta)?.content, meta)?,
            None => None,
        };
        let recorded_hash = in_meta.or_else(|| recorded_hash::from_front_matter(&document.as_ref()?.content));
        Ok(Contents { document, recorded_hash })
    }
}

pub fn is_item_file(name: &OsStr) -> bool {
    name.eq_ignore_ascii_case(META) || name.eq_ignore_ascii_case(ANALYSIS)
}

pub fn is_markdown(path: &Path) -> bool {
    Language::of(&path.to_string_lossy()) == Language::Markdown
}

fn read_document(path: &Path) -> Result<Text> {
    disk::read_text(path, MAX_DOCUMENT_BYTES)
}

fn read_meta(path: &Path) -> Result<Text> {
    disk::read_text(path, MAX_META_BYTES)
}

/// What the reader finds in a plan or in an item's analysis, and what it passes over.
pub fn explain_document(path: &Path, cwd: Option<&Path>) -> Result<Plan> {
    let item = Item::locate(&disk::working_directory(cwd)?.join(path))?;
    let document = item.document.unwrap_or_else(|| item.path.join(ANALYSIS));
    Ok(plan::explain(&read_document(&document)?.content))
}

/// In any letter case, as on the file systems where many items are written.
fn find_in(folder: &Path, name: &str) -> Result<Option<PathBuf>> {
    let exact = folder.join(name);
    if exact.symlink_metadata().is_ok() {
        return Ok(Some(exact));
    }
    let entries = folder.read_dir().map_err(|error| Error::reading(folder, &error))?;
    Ok(entries.flatten().find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path()))
}
