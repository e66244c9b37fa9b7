//! Finds the repository of a folder, as git would, without opening it.

use crate::base::disk;
use crate::base::error::{Error, ErrorCode, Result};
use std::env;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub struct Location {
    /// The top of the working tree, or the git directory of a bare repository.
    pub root: PathBuf,
    pub git_dir: PathBuf,
    /// Where objects and shared refs live; differs from `git_dir` in a linked worktree.
    pub common_dir: PathBuf,
    pub environment: Environment,
}

/// What the `GIT_*` variables of this process, as in a hook, have to do with the repository.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Environment {
    /// They are unset, or describe the repository that was found from the folder.
    Agrees,
    /// The repository is known only through `GIT_DIR`.
    Defines,
    /// They describe another repository.
    Foreign,
}

impl Location {
    /// `folder` is a real path.
    pub fn find(folder: &Path) -> Result<Self> {
        let discovered = discover(folder);
        let (root, git_dir, environment) = match (discovered, variable_path("GIT_DIR")) {
            (Some((root, git_dir)), None) => (root, git_dir, Environment::Agrees),
            (Some((root, git_dir)), Some(named)) if git_dir == named => {
                (root, git_dir, Environment::Agrees)
            }
            (discovered, Some(named)) => {
                let work_tree = variable_path("GIT_WORK_TREE")
                    .map_or_else(|| disk::working_directory(None), Ok)?;
                let is_own = folder.starts_with(&work_tree);
                match discovered.filter(|(root, _)| {
                    !is_own || (*root != work_tree && root.starts_with(&work_tree))
                }) {
                    Some((root, git_dir)) => (root, git_dir, Environment::Foreign),
                    None if is_own => (work_tree, named, Environment::Defines),
                    None => return Err(no_repository(folder)),
                }
            }
            (None, None) => return Err(no_repository(folder)),
        };
        let common_dir = pointer(&git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.clone());
        Ok(Self {
            root,
            git_dir,
            common_dir,
            environment,
        })
    }
}

fn no_repository(folder: &Path) -> Error {
    let cause = format!("{} is not inside a git repository.", folder.display());
    Error::new(
        ErrorCode::NoRepository,
        cause,
        "Run from inside the repository, or name it with cwd (-C).",
    )
}

fn variable_path(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(env::var_os(name).filter(|value| !value.is_empty())?);
    let path = disk::real_path(&path).unwrap_or(path);
    Some(pointer(&path, "gitdir:").unwrap_or(path))
}

fn discover(folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let ceilings: Vec<PathBuf> =
        env::split_paths(&env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default()).collect();
    let mut candidates = folder
        .ancestors()
        .take_while(|&above| above == folder || !ceilings.iter().any(|top| top == above));
    candidates.find_map(|root| {
        let git_dir =
            git_dir_of(root).or_else(|| is_bare_repository(root).then(|| root.to_owned()))?;
        Some((root.to_owned(), git_dir))
    })
}

/// Git checks out nothing that is called `.git`, so a clone's content cannot supply this.
fn git_dir_of(work_tree: &Path) -> Option<PathBuf> {
    let dot_git = work_tree.join(".git");
    if dot_git.join("HEAD").exists() {
        Some(dot_git)
    } else {
        pointer(&dot_git, "gitdir:")
    }
}

/// A folder in a working tree is content, whatever it looks like: its `config` could name any program.
fn is_bare_repository(folder: &Path) -> bool {
    if !(folder.join("HEAD").is_file()
        && folder.join("objects").is_dir()
        && folder.join("refs").is_dir())
    {
        return false;
    }
    let nearest = folder.ancestors().find_map(git_dir_of);
    match nearest {
        Some(git_dir) => folder.starts_with(git_dir),
        // An agent could have written the folder through the server.
        None => disk::confining_roots().is_empty(),
    }
}

/// The folder that a one-line file points to.
fn pointer(file: &Path, label: &str) -> Option<PathBuf> {
    let text = String::from_utf8(disk::read_unconfined(file, 1 << 16).ok()?).ok()?;
    let target = file.parent()?.join(text.strip_prefix(label)?.trim());
    // A dangling pointer must fail in git, not let the search go on to an outer repository.
    Some(disk::real_path(&target).unwrap_or(target))
}
