//! Decides what a run will start: which tools, on which files, in which folder.

use super::changed::{self, ChangedResult, Selection};
use super::tool::{PRESETS, Tool};
use super::{batches, configured, program};
use crate::config::{self, Config};
use crate::disk;
use crate::error::{Error, ErrorCode, Note, NoteCode, Result};
use crate::git::{Repository, StatusEntry};
use crate::glob::GlobList;
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::{Path, PathBuf};

pub enum Tools {
    Command(Vec<String>),
    /// Presets or configured tools, with more arguments for each. No name means all configured ones.
    Named {
        names: Vec<String>,
        arguments: Vec<String>,
    },
}

/// What only the JavaScript side knows.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Environment {
    pub path_variable: String,
    pub node: String,
    pub powershell_script: String,
}

pub struct RunRequest {
    pub tools: Tools,
    pub selection: Selection,
    pub all: bool,
    pub fix: bool,
    pub dry_run: bool,
    pub revert_strays: bool,
    pub environment: Environment,
}

pub struct Step {
    pub name: String,
    pub cwd: PathBuf,
    /// Relative to the repository's root.
    pub files: Vec<String>,
    pub commands: Vec<Vec<String>>,
}

pub struct Plan {
    pub steps: Vec<Step>,
    pub base: Option<String>,
    pub notes: Vec<Note>,
    /// For the tools, so that they find each other as they would under `npm run`.
    pub path_variable: String,
    pub repository: Repository,
    /// The latest status, if no tool has run since.
    pub status: Option<Vec<StatusEntry>>,
}

impl Plan {
    pub fn new(mut request: RunRequest) -> Result<Self> {
        let cwd = disk::working_directory(request.selection.cwd.as_deref())?;
        let repository = Repository::open(&cwd)?;
        let config = Config::find(&cwd, repository.root())?;
        let (tools, folder) = choose_tools(&request, config.as_ref(), &cwd, repository.root())?;
        request.selection.base = request.selection.base.take().or(config.and_then(|config| config.base));
        let (mut set, status) = if request.all {
            (changed::all_in(&repository, &request.selection.globs)?, None)
        } else {
            changed::changed_in(&repository, &request.selection).map(|(set, status)| (set, Some(status)))?
        };
        leave_out_links(&mut set, repository.root());

        let search_path = program::search_path(&cwd, &request.environment.path_variable);
        let prefix = disk::relative_to(repository.root(), &folder)
            .filter(|inside| !inside.is_empty())
            .map_or(String::new(), |inside| inside + "/");
        let mut steps = Vec::new();
        for tool in tools {
            let files: Vec<String> = set
                .files
                .iter()
                .map(|file| &file.path)
                .filter(|path| tool.globs.selects(path, &prefix))
                .cloned()
                .collect();
            let mut command = tool.command.clone();
            match program::locate(&command[0], &folder, &search_path, &request.environment.node, tool.remedy) {
                Ok(program) => drop(command.splice(..1, program)),
                Err(_) if files.is_empty() => {}
                Err(missing) if request.dry_run => set.notes.push(missing.into()),
                Err(missing) => return Err(missing),
            }
            let argument = tool.argument();
            let arguments: Vec<String> = files.iter().map(|path| argument(&seen_from(&prefix, path))).collect();
            let commands = batches::fill(&command, &arguments, batches::MAX_LINE_BYTES)?;
            steps.push(Step { name: tool.name, cwd: folder.clone(), files, commands });
        }
        refuse_silent_pass(&set, &steps)?;
        let joined = std::env::join_paths(search_path).map(|joined| joined.to_string_lossy().into_owned());
        let path_variable = joined.unwrap_or(request.environment.path_variable);
        Ok(Self { steps, base: set.base, notes: set.notes, path_variable, repository, status })
    }
}

/// The tools, and the folder to start them in. A command runs where the user stands, since its
/// arguments may be relative; presets run where their configuration and ignore files are.
fn choose_tools(
    request: &RunRequest,
    config: Option<&Config>,
    cwd: &Path,
    root: &Path,
) -> Result<(Vec<Tool>, PathBuf)> {
    let script = &request.environment.powershell_script;
    let configured =
        config.map(|config| configured::tools(config, request.fix, script)).transpose()?.unwrap_or_default();
    let (names, arguments) = match &request.tools {
        // Alone, `prettier` would print the files, check nothing and succeed.
        Tools::Command(command) if command.len() == 1 && PRESETS.contains(&command[0].as_str()) => {
            (&command[..], &[][..])
        }
        Tools::Command(_) if request.fix => {
            return Err(Error::invalid_argument(
                "--fix applies to presets and configured tools.",
                "Give the tool's own option after its name.",
            ));
        }
        Tools::Command(command) => {
            return Ok((vec![Tool::custom(command[0].clone(), command.clone(), GlobList::default())], cwd.to_owned()));
        }
        Tools::Named { names, arguments } => (&names[..], &arguments[..]),
    };
    let named = |name: &String| match configured.iter().find(|tool| tool.name.eq_ignore_ascii_case(name)) {
        Some(tool) => Ok(tool.clone()),
        None => Tool::preset(name, request.fix, script)?.ok_or_else(|| {
            let cause =
                format!("\"{name}\" is neither a preset ({}) nor a tool in {}.", PRESETS.join(", "), config::FILE_NAME);
            Error::new(ErrorCode::UnknownTool, cause, format!("To run any program, write: blast-radius run -- {name}"))
        }),
    };
    let mut tools =
        if names.is_empty() { configured.clone() } else { names.iter().map(named).collect::<Result<_>>()? };
    if tools.is_empty() {
        let cause = format!("No tool was named, and no {} lists any under \"tools\".", config::FILE_NAME);
        return Err(Error::new(
            ErrorCode::NoTools,
            cause,
            "Name a preset, give a command after --, or add tools to that file.",
        ));
    }
    for tool in &mut tools {
        tool.command.extend_from_slice(arguments);
    }
    Ok((tools, config.map_or(root, Config::folder).to_owned()))
}

/// A formatter would write through a link to a file that did not change, and prettier refuses them.
fn leave_out_links(set: &mut ChangedResult, root: &Path) {
    let links: Vec<String> =
        set.files.extract_if(.., |file| root.join(&file.path).is_symlink()).map(|file| file.path).collect();
    set.notes.extend(Note::about(
        NoteCode::SymbolicLink,
        "Left out, as symbolic links",
        &links,
        "Their targets are checked when they change.",
    ));
}

fn refuse_silent_pass(set: &ChangedResult, steps: &[Step]) -> Result<()> {
    let note = |code: NoteCode| set.notes.iter().find(|note| note.code == code);
    if let Some(note) = note(NoteCode::UnreadableName) {
        return Err(Error::new(ErrorCode::UnreadableName, &note.cause, &note.remedy));
    }
    if let Some(note) = note(NoteCode::NoBase)
        && set.has_commits
        && steps.iter().all(|step| step.files.is_empty())
    {
        let cause = format!("{} Nothing would be checked.", note.cause);
        return Err(Error::new(ErrorCode::NoBase, cause, "Pass --base <branch>, or --all."));
    }
    Ok(())
}

/// `path` relative to the folder `prefix`, both being relative to the root.
fn seen_from(prefix: &str, path: &str) -> String {
    let shared = prefix
        .split_inclusive('/')
        .zip(path.split_inclusive('/'))
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len())
        .sum();
    "../".repeat(prefix[shared..].matches('/').count()) + &path[shared..]
}
