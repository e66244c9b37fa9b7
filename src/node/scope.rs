//! The changed set, and the steps of a scoped run for `js/run-scoped.js`.

use super::boundary::{ViaJson, export, one_or_many, read, read_options};
use super::reports::FormatOptions;
use super::{Note, notes};
use crate::disk;
use crate::error::{Error, Result};
use crate::glob::GlobList;
use crate::scope::{self, Host, Run, RunRequest, Selection, Source, Tools, report};
use napi::Env;
use napi::bindgen_prelude::{External, Unknown};
use napi_derive::napi;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::path::PathBuf;

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ChangedOptions {
    /// A folder in the repository. Default: the current directory.
    pub cwd: Option<String>,
    /// The branch to compare with. Default: the remote's HEAD, `origin/main`, `origin/master`, `main`, `master`.
    pub base: Option<String>,
    /// Default: all four.
    #[napi(ts_type = "Array<'unstaged' | 'staged' | 'untracked' | 'branch'>")]
    pub include: Option<Vec<Source>>,
    /// `*.md` matches at any depth; `*.{json,yaml}` and `!` exclusions work.
    #[serde(deserialize_with = "one_or_many")]
    pub globs: Option<Vec<String>>,
    /// Default: false. A tool is never given a deleted file.
    pub include_deleted: Option<bool>,
    /// Also the files that import a changed one, directly or not. Throws if that cannot be known in time.
    pub dependents: Option<bool>,
    /// How long their import graph may take. Default: 30000.
    pub max_impact_time_ms: Option<f64>,
}

impl ChangedOptions {
    fn read(options: Option<Unknown>) -> Result<Selection> {
        let options: Self = read_options(options)?;
        if options.include.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::invalid_argument(
                "options.include is empty, so no file could be found.",
                "Name a source, or leave it out.",
            ));
        }
        Ok(Selection {
            cwd: options.cwd.map(PathBuf::from),
            base: options.base,
            include: options.include.unwrap_or(Source::ALL.to_vec()),
            globs: GlobList::new(&options.globs.unwrap_or_default())?,
            include_deleted: options.include_deleted.unwrap_or(false),
            impact_time_ms: options
                .dependents
                .unwrap_or(false)
                .then_some(super::impact::time_limit(options.max_impact_time_ms)?),
        })
    }
}

#[napi(object, object_from_js = false)]
#[derive(Serialize)]
pub struct ChangedFile {
    pub path: String,
    /// A renamed file is one deleted and one added. Only a dependent is `unchanged`.
    #[napi(ts_type = "'added' | 'modified' | 'deleted' | 'unchanged'")]
    pub status: &'static str,
    #[napi(ts_type = "Array<'unstaged' | 'staged' | 'untracked' | 'branch' | 'dependent'>")]
    pub sources: Vec<&'static str>,
}

#[napi(object, object_from_js = false, use_nullable = true)]
pub struct ChangedResult {
    /// Sorted, relative to the repository's root.
    #[napi(ts_type = "Array<ChangedFile>")]
    pub files: ViaJson<Vec<ChangedFile>>,
    /// The branch that was compared with, such as `origin/main`.
    pub base: Option<String>,
    pub merge_base: Option<String>,
    pub notes: Vec<Note>,
}

/// The files that are unstaged, staged, untracked or changed on this branch.
///
/// ```ts
/// const { files } = changedFiles({ globs: ['*.md', '!vendor'] });
/// ```
#[napi(catch_unwind, ts_args_type = "options?: ChangedOptions | null")]
pub fn changed_files(env: &Env, options: Option<Unknown>) -> napi::Result<ChangedResult> {
    export(env, || {
        let scope::ChangedSet { files, base, notes: remarks, .. } =
            scope::changed_files(ChangedOptions::read(options)?)?;
        let files = files.into_iter().map(|file| ChangedFile {
            path: file.path,
            status: if file.sources == [Source::Dependent] { "unchanged" } else { file.status.name() },
            sources: file.sources.into_iter().map(Source::name).collect(),
        });
        let merge_base = base.as_ref().map(|base| base.merge_base.to_string());
        Ok(ChangedResult {
            files: ViaJson(files.collect()),
            base: base.map(|base| base.name),
            merge_base,
            notes: notes(remarks),
        })
    })
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ToolOptions {
    /// Presets or configured tools, by name. `argv` then holds more arguments for them.
    #[serde(deserialize_with = "one_or_many")]
    pub tools: Option<Vec<String>>,
    /// Let presets and configured tools repair, not only check.
    pub fix: Option<bool>,
    /// Every file in the repository, changed or not.
    pub all: Option<bool>,
    /// Work out the commands and start none.
    pub dry_run: Option<bool>,
    /// Restore the strays that were clean before the run, keeping a copy of the tool's version.
    pub revert_strays: Option<bool>,
}

/// @internal
#[napi(object, object_from_js = false)]
pub struct RunStep {
    pub name: String,
    pub cwd: String,
    pub files: Vec<String>,
    pub commands: Vec<Vec<String>>,
}

/// @internal
#[napi(object, object_from_js = false, use_nullable = true)]
pub struct RunPlan {
    #[napi(ts_type = "object")]
    pub handle: External<RefCell<Run>>,
    pub steps: Vec<RunStep>,
    pub base: Option<String>,
    pub notes: Vec<Note>,
    pub path_variable: String,
}

/// @internal
#[napi(
    catch_unwind,
    ts_args_type = "argv: readonly string[], options: unknown, host: [pathVariable: string, node: string, script: string]"
)]
pub fn plan_run(env: &Env, argv: Unknown, options: Option<Unknown>, host: Unknown) -> napi::Result<RunPlan> {
    export(env, || {
        let (argv, settings): (Vec<String>, ToolOptions) = (read(argv, "argv")?, read_options(options)?);
        let (path_variable, node, powershell_script) = read(host, "host")?;
        let run = Run::plan(RunRequest {
            tools: match settings.tools {
                None if !argv.is_empty() => Tools::Command(argv),
                names => Tools::Named { names: names.unwrap_or_default(), arguments: argv },
            },
            selection: Selection { include_deleted: false, ..ChangedOptions::read(options)? },
            all: settings.all.unwrap_or(false),
            fix: settings.fix.unwrap_or(false),
            dry_run: settings.dry_run.unwrap_or(false),
            host: Host { path_variable, node, powershell_script },
        })?;
        let steps = run.steps.iter().map(|step| RunStep {
            name: step.name.clone(),
            cwd: disk::with_slashes(&step.cwd),
            files: step.files.clone(),
            commands: step.commands.clone(),
        });
        let (steps, base, remarks, path_variable) =
            (steps.collect(), run.base.clone(), run.notes.clone(), run.path_variable.clone());
        Ok(RunPlan { handle: External::new(RefCell::new(run)), steps, base, notes: notes(remarks), path_variable })
    })
}

/// @internal
#[napi(catch_unwind, ts_args_type = "handle: object, step: number")]
pub fn watch_step(env: &Env, handle: &External<RefCell<Run>>, step: u32) -> napi::Result<()> {
    export(env, || handle.borrow_mut().watch(step as usize))
}

/// A file that a tool changed outside its list.
#[napi(object, object_from_js = false, use_nullable = true)]
pub struct Stray {
    pub path: String,
    #[napi(ts_type = "'added' | 'modified' | 'deleted'")]
    pub status: &'static str,
    pub reverted: bool,
    /// Where the tool's version was kept.
    pub backup: Option<String>,
}

/// @internal
#[napi(catch_unwind, ts_args_type = "handle: object, step: number, revert: boolean")]
pub fn find_strays(env: &Env, handle: &External<RefCell<Run>>, step: u32, revert: bool) -> napi::Result<Vec<Stray>> {
    let convert =
        |scope::Stray { path, status, reverted, backup }| Stray { path, status: status.name(), reverted, backup };
    export(env, || Ok(handle.borrow_mut().strays(step as usize, revert)?.into_iter().map(convert).collect()))
}

/// @internal
#[napi(
    catch_unwind,
    ts_args_type = "tools: object[], options: FormatOptions",
    ts_return_type = "[summary: string, commands: string]"
)]
pub fn format_run(env: &Env, tools: Unknown, options: Option<Unknown>) -> napi::Result<(String, String)> {
    export(env, || {
        let (tools, style): (Vec<_>, _) = (read(tools, "tools")?, read_options::<FormatOptions>(options)?.style()?);
        Ok((report::summary(&tools, style), report::commands(&tools, style)))
    })
}
