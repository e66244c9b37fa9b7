//! The files of a project and the imports of each, from the cache where it has them.

use super::cache::{Cache, Entry};
use crate::base::deadline::Deadline;
use crate::base::disk;
use crate::base::disk::Stamp;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::text::count;
use crate::base::{digest, parallel};
use crate::repo::git::Repository;
use crate::repo::project_files;
use crate::source::{self, imports};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Instant, SystemTime};

const MAX_SOURCE_BYTES: usize = 16 << 20;
/// Parsed even when the time is up, so that repeated calls always reach the end.
const MIN_FILES_PARSED: usize = 64;
/// What one of those may take.
const MIN_FILE_MS: f64 = 250.0;
/// The rest of the time is for resolving imports.
const SHARE_FOR_PARSING: f64 = 0.7;

pub struct Project {
    pub root: PathBuf,
    /// Every file, of any kind, sorted and relative to `root`.
    pub files: Vec<String>,
    /// The source files whose imports are known, sorted.
    pub(super) sources: Vec<Entry>,
    /// Source files that are too large or cannot be read.
    pub(super) unreadable: Vec<String>,
    /// The source files that are symbolic links, each with the file that it leads to.
    pub(super) links: Vec<(String, String)>,
    /// How many source files were parsed by this call, and how many it had no time for.
    pub parsed: usize,
    pub pending: usize,
}

enum Outcome {
    Unchanged,
    Read(Entry),
    Gone,
    Unreadable,
    Pending,
}

impl Project {
    /// The repository around `cwd`, or `cwd` itself if git does not see it.
    pub fn around(cwd: &Path, time_ms: f64) -> Result<Self> {
        let deadline = Deadline::new(Instant::now(), time_ms * SHARE_FOR_PARSING);
        let repository = Repository::open(cwd).ok();
        let listed = repository.as_ref().map(Repository::files).transpose()?;
        let (root, mut files) = match repository.as_ref().zip(listed) {
            Some((repository, files))
                if files
                    .iter()
                    .any(|path| path.starts_with(repository.prefix())) =>
            {
                (repository.root().to_owned(), files)
            }
            _ => (
                cwd.to_owned(),
                project_files::walk(cwd, &Deadline::new(Instant::now(), f64::MAX))
                    .unwrap_or_default(),
            ),
        };
        files.retain(|path| !path.split('/').any(|name| name == "node_modules"));
        let copies = vendored_copies(&root, &files);
        files.retain(|path| !copies.iter().any(|folder| path.starts_with(folder)));
        let file = repository.map(|repository| {
            // A process that may read only a part must not shrink the cache of the whole.
            let readable = disk::confining_roots()
                .into_iter()
                .filter(|part| part.starts_with(&root))
                .min_by_key(|part| part.as_os_str().len())
                .unwrap_or(root.clone());
            let inside =
                disk::relative_to(repository.root(), &readable).filter(|inside| !inside.is_empty());
            let suffix = inside
                .map(|inside| format!("-{}", &digest::sha256(inside.as_bytes())[..16]))
                .unwrap_or_default();
            repository
                .private_folder()
                .join(format!("imports{suffix}.cache"))
        });
        let (cache, guaranteed) = (
            Cache {
                file,
                root: root.clone(),
            },
            if time_ms > 0.0 { MIN_FILES_PARSED } else { 0 },
        );
        let mut project = Self {
            root,
            files,
            sources: Vec::new(),
            unreadable: Vec::new(),
            links: Vec::new(),
            parsed: 0,
            pending: 0,
        };
        project.read_sources(&cache, &deadline, guaranteed)?;
        Ok(project)
    }

    fn read_sources(
        &mut self,
        cache: &Cache,
        deadline: &Deadline,
        guaranteed: usize,
    ) -> Result<()> {
        let (mut cached, revision) = (cache.load(), format!("{}:", imports::REVISION));
        cached.retain(|entry| entry.key.starts_with(&revision));
        let links = Mutex::new(Vec::new());
        let by_path: HashMap<&str, usize> = cached
            .iter()
            .enumerate()
            .map(|(index, entry)| (entry.path.as_str(), index))
            .collect();
        let by_key: HashMap<&str, &Entry> = cached
            .iter()
            .map(|entry| (entry.key.as_str(), entry))
            .collect();
        let (now, parsed) = (SystemTime::now(), AtomicUsize::new(0));
        let is_late = || parsed.load(Ordering::Relaxed) >= guaranteed && deadline.check().is_err();

        let read = |&(path, known): &(&String, Option<usize>)| {
            let file = self.root.join(path);
            let mut metadata = file.symlink_metadata();
            if metadata.as_ref().is_ok_and(|found| found.is_symlink()) {
                if disk::require_inside(&file).is_err() {
                    return Outcome::Unreadable;
                }
                metadata = file.metadata();
                let target = disk::relative_to(&self.root, &disk::resolve(&file));
                links
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .extend(target.map(|target| (path.clone(), target)));
            }
            let Some(metadata) = metadata.ok().filter(|found| found.is_file()) else {
                return Outcome::Gone;
            };
            let stamp = Stamp::of(&file, &metadata, now);
            match known {
                Some(index) if stamp.is_some() && cached[index].stamp == stamp => {
                    return Outcome::Unchanged;
                }
                None if is_late() => return Outcome::Pending,
                _ => {}
            }
            let Ok(bytes) = disk::read_capped(&file, MAX_SOURCE_BYTES) else {
                return Outcome::Unreadable;
            };
            let key = format!(
                "{revision}{}:{}",
                source::ending(path),
                &digest::sha256(&bytes)[..32]
            );
            let imports = match by_key.get(key.as_str()) {
                Some(same) => same.imports.clone(),
                None if is_late() => return Outcome::Pending,
                None => {
                    parsed.fetch_add(1, Ordering::Relaxed);
                    let limit = Deadline::after(deadline.remaining_ms().max(MIN_FILE_MS));
                    let imports = imports::read(path, &bytes, &limit);
                    if limit.check().is_err() && imports.contains(&imports::Import::TooComplex) {
                        // With no key it is not found in the cache, so a call with more time reads it again.
                        return Outcome::Read(Entry {
                            path: path.clone(),
                            stamp: None,
                            key: String::new(),
                            imports,
                        });
                    }
                    imports
                }
            };
            Outcome::Read(Entry {
                path: path.clone(),
                stamp,
                key,
                imports,
            })
        };
        let sources = self.files.iter().filter(|path| {
            imports::are_read(path) && !disk::is_out_of_bounds(&self.root.join(path))
        });
        let jobs: Vec<(&String, Option<usize>)> = sources
            .map(|path| (path, by_path.get(path.as_str()).copied()))
            .collect();
        let outcomes = parallel::with_stack(parallel::DEEP_STACK, || parallel::map(&jobs, read))
            .map_err(|error| Error::no_thread(&error))?;

        let mut is_changed = cached.len() != jobs.len();
        let (mut cached, mut gone): (Vec<Option<Entry>>, Vec<String>) =
            (cached.into_iter().map(Some).collect(), Vec::new());
        for (&(path, known), outcome) in jobs.iter().zip(outcomes) {
            let old = known.and_then(|index| cached[index].take());
            match outcome {
                Outcome::Unchanged => self.sources.extend(old),
                Outcome::Read(entry) => {
                    is_changed |= old.as_ref() != Some(&entry);
                    self.sources.push(entry);
                }
                Outcome::Gone => gone.push(path.clone()),
                Outcome::Unreadable => self.unreadable.push(path.clone()),
                Outcome::Pending => self.pending += 1,
            }
        }
        if is_changed {
            cache.save(&self.sources);
        }
        self.files.retain(|path| gone.binary_search(path).is_err());
        self.links = links.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.parsed = parsed.into_inner();
        Ok(())
    }

    /// Why dependents may be missing, if they may.
    pub fn incomplete(&self) -> Option<Error> {
        if self.pending == 0 {
            return None;
        }
        let cause = format!(
            "Time ran out with {} not parsed, so dependents may be missing.",
            count(self.pending, "source file")
        );
        let remedy =
            "What was parsed is kept: run it again, or raise maxImpactTimeMs (--max-impact-time).";
        Some(Error::new(ErrorCode::ImpactDegraded, cause, remedy))
    }

    pub fn has(&self, path: &str) -> bool {
        self.files
            .binary_search_by(|known| known.as_str().cmp(path))
            .is_ok()
    }

    /// A manifest, such as `go.mod`. Empty if it cannot be read.
    pub fn text_of(&self, path: &str) -> String {
        disk::read_settings(&self.root.join(path), MAX_SOURCE_BYTES).unwrap_or_default()
    }

    /// The files with this name, each with its folder.
    pub(super) fn files_named<'p>(
        &'p self,
        name: &'p str,
    ) -> impl Iterator<Item = (&'p str, &'p str)> {
        self.files
            .iter()
            .filter(move |path| file_name(path) == name)
            .map(|path| (path.as_str(), folder_of(path)))
    }
}

/// The folders that `blast-radius vendor` wrote. They are our code, not the project's.
fn vendored_copies(root: &Path, files: &[String]) -> Vec<String> {
    let is_copy = |folder: &&str| {
        let text = disk::read_settings(&root.join(folder).join("package.json"), MAX_SOURCE_BYTES)
            .unwrap_or_default();
        let manifest: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        manifest["name"] == "blast-radius-native" && manifest["vendored"].is_object()
    };
    let folders = files.iter().filter_map(|path| path.strip_suffix("cli.js"));
    folders
        .filter(|folder| folder.ends_with('/'))
        .filter(is_copy)
        .map(str::to_owned)
        .collect()
}

/// Empty, or ending in a slash.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

pub fn file_name(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// The folders above a path, nearest first and the root last.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> + Clone {
    path.rmatch_indices('/')
        .map(|(slash, _)| &path[..=slash])
        .chain([""])
}
