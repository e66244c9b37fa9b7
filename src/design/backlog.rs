//! Checks many task files, and fetches each design once.

use super::check::{DesignCheckResult, Outcome, Settings};
use super::fetching::{self, Source};
use super::task_file;
use crate::base::disk::{self, Ignored};
use crate::base::error::{Error, ErrorCode, Result};
use crate::source::is_markdown;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Serialize, JsonSchema)]
pub struct CheckedTasks {
    /// Those with a design, sorted by path.
    pub tasks: Vec<CheckedTask>,
    pub summary: TaskCounts,
}

#[derive(Serialize, JsonSchema)]
pub struct CheckedTask {
    /// Relative to `cwd`.
    pub path: String,
    #[serde(flatten)]
    pub result: DesignCheckResult,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TaskCounts {
    pub checked: usize,
    pub changed: usize,
    pub need_person: usize,
    pub errors: usize,
    /// Markdown files without a design.
    pub skipped: usize,
}

/// `paths` are files and folders. A task that fails is a result like any other.
pub fn check(
    cwd: &Path,
    paths: &[PathBuf],
    settings: &Settings,
    source: &dyn Source,
) -> Result<CheckedTasks> {
    let files = list(cwd, paths)?;
    let (mut results, total) = (BTreeMap::new(), files.len());
    let mut waiting: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    let fetch = |url: &str| fetching::one(source, url, &settings.cache_folder);
    for (file, listed) in files {
        let checked = match listed.and_then(|()| task_file::with_design(&file)) {
            Ok(None) => continue,
            Ok(Some(task)) => {
                if let Some(url) = task.url_to_extract(settings.ttl) {
                    waiting.entry(url.to_owned()).or_default().push(file);
                    continue;
                }
                task_file::check(&file, settings, fetch)
            }
            Err(error) => Err(error),
        };
        results.insert(file, checked);
    }
    let urls: Vec<&str> = waiting.keys().map(String::as_str).collect();
    fetching::all(
        source,
        &urls,
        &settings.cache_folder,
        &mut |url, fetched| {
            for file in &waiting[url] {
                // The task may have been given another design since it was read.
                let checked = task_file::check(file, settings, |now| {
                    if now == url {
                        fetched.clone()
                    } else {
                        fetch(now)
                    }
                });
                results.insert(file.clone(), checked);
            }
        },
    );
    let task = |(file, checked): (PathBuf, Result<_>)| CheckedTask {
        path: disk::display_path(cwd, &file),
        result: checked.unwrap_or_else(DesignCheckResult::of_error),
    };
    let tasks: Vec<CheckedTask> = results.into_iter().map(task).collect();
    let count = |fits: fn(&DesignCheckResult) -> bool| {
        tasks.iter().filter(|task| fits(&task.result)).count()
    };
    let summary = TaskCounts {
        checked: tasks.len(),
        changed: count(|result| result.changed),
        need_person: count(DesignCheckResult::needs_person),
        errors: count(|result| result.action == Outcome::Error),
        skipped: total - tasks.len(),
    };
    Ok(CheckedTasks { tasks, summary })
}

/// A folder that cannot be listed may hold tasks, so it comes with its error. Links in one are not followed.
fn list(cwd: &Path, paths: &[PathBuf]) -> Result<BTreeMap<PathBuf, Result<()>>> {
    let mut files = BTreeMap::new();
    for path in paths.iter().map(|path| disk::resolve(&cwd.join(path))) {
        if !path.is_dir() {
            files.insert(path, Ok(()));
            continue;
        }
        let is_task = |file: &Path| is_markdown(&file.to_string_lossy()) && !file.is_symlink();
        files.extend(
            disk::walk(&path, Ignored::Include).filter_map(|found| match found {
                Ok(file) => is_task(&file).then_some((file, Ok(()))),
                Err(unlisted) => Some((unlisted.folder, Err(unlisted.error))),
            }),
        );
    }
    if files.is_empty() {
        let cause = "No markdown file was found there, so nothing was checked.";
        return Err(Error::new(
            ErrorCode::PathNotFound,
            cause,
            "Name task files, or the folders that hold them.",
        ));
    }
    Ok(files)
}

#[derive(Default, Serialize, JsonSchema)]
pub struct AcceptedTasks {
    /// Whether any change was waiting.
    pub accepted: bool,
    /// Of several, the tasks that had one, relative to `cwd`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<String>,
    /// One for each task that could not be read or written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Error>,
}

/// Clears the pending demands among some files and folders. A task that fails stops no other.
pub fn accept(cwd: &Path, paths: &[PathBuf]) -> Result<AcceptedTasks> {
    if let [only] = paths
        && !cwd.join(only).is_dir()
    {
        let accepted = task_file::accept(&cwd.join(only))?;
        return Ok(AcceptedTasks {
            accepted,
            ..AcceptedTasks::default()
        });
    }
    let mut result = AcceptedTasks::default();
    for (file, listed) in list(cwd, paths)? {
        let task = listed.and_then(|()| task_file::with_design(&file));
        match task.and_then(|task| task.map_or(Ok(false), |_| task_file::accept(&file))) {
            Ok(true) => result.tasks.push(disk::display_path(cwd, &file)),
            Ok(false) => {}
            Err(error) => result.errors.push(error),
        }
    }
    result.accepted = !result.tasks.is_empty();
    Ok(result)
}
