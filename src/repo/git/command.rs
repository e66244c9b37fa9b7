//! Runs `git` with an argument vector and a time limit.

use super::location::{Environment, Location};
use crate::base::disk;
use crate::base::error::{Error, ErrorCode, Result};
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

/// For reading objects, which the build handler waits on.
pub const QUICK: Duration = Duration::from_secs(5);
/// For walking history or the working tree, which is slow on a cold disk.
pub const PATIENT: Duration = Duration::from_secs(60);

/// The first with `git status --no-renames`.
const OLDEST_GIT: [u32; 2] = [2, 18];

const REPOSITORY_VARIABLES: [&str; 3] =
    ["GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

/// Hooks may be files of the clone, and `update-index` would start one.
const NO_HOOKS: &str = "core.hooksPath=/dev/null";

pub struct Git<'a> {
    command: Command,
    input: Option<File>,
    name: &'a str,
    limit: Duration,
}

struct Finished {
    code: Option<i32>,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl<'a> Git<'a> {
    /// `words` is a fixed subcommand with its options, separated by spaces. Values go in `args`.
    pub fn new(location: &Location, limit: Duration, words: &'a str) -> Self {
        Self::with_settings(location, limit, &["log.follow=false", NO_HOOKS], words)
    }

    /// For reading the user's configuration as it is.
    pub fn as_configured(location: &Location, words: &'a str) -> Self {
        Self::with_settings(location, QUICK, &[], words)
    }

    fn with_settings(
        location: &Location,
        limit: Duration,
        settings: &[&str],
        words: &'a str,
    ) -> Self {
        let mut command = program();
        command.arg("--no-optional-locks");
        // `check-ignore` takes plain paths, and refuses the option.
        if words.starts_with("check-ignore") {
            command.env_remove("GIT_LITERAL_PATHSPECS");
        } else {
            command.arg("--literal-pathspecs");
        }
        for setting in settings {
            command.args(["-c", setting]);
        }
        if location.root != location.git_dir {
            command.args(["-c", "safe.bareRepository=explicit"]);
        }
        command.args(words.split(' '));
        command
            .current_dir(&location.root)
            .env("GIT_TERMINAL_PROMPT", "0");
        for name in [
            "GIT_DIR",
            "GIT_WORK_TREE",
            "GIT_GLOB_PATHSPECS",
            "GIT_NOGLOB_PATHSPECS",
            "GIT_ICASE_PATHSPECS",
        ] {
            command.env_remove(name);
        }
        if location.environment == Environment::Defines {
            command
                .env("GIT_DIR", &location.git_dir)
                .env("GIT_WORK_TREE", &location.root);
        }
        if location.environment == Environment::Foreign {
            for name in REPOSITORY_VARIABLES {
                command.env_remove(name);
            }
        }
        // Without GIT_DIR, a hook's variables may still describe another repository.
        let index = env::var_os("GIT_INDEX_FILE")
            .and_then(|index| disk::real_path(&location.root.join(index)).ok());
        if index.is_none_or(|index| is_foreign_index(&index, location)) {
            command.env_remove("GIT_INDEX_FILE");
        }
        Self {
            command,
            input: None,
            name: words.split(' ').next().unwrap_or(words),
            limit,
        }
    }

    pub fn args<T: ToString>(mut self, args: impl IntoIterator<Item = T>) -> Self {
        self.command
            .args(args.into_iter().map(|arg| arg.to_string()));
        self
    }

    pub fn with_index(mut self, index: &std::path::Path) -> Self {
        self.command.env("GIT_INDEX_FILE", index);
        self
    }

    /// The index file that it will use.
    pub fn index_file(&self, location: &Location) -> std::path::PathBuf {
        let is_removed = self
            .command
            .get_envs()
            .any(|(name, value)| name == "GIT_INDEX_FILE" && value.is_none());
        match env::var_os("GIT_INDEX_FILE") {
            Some(index) if !is_removed => location.root.join(index),
            _ => location.git_dir.join("index"),
        }
    }

    /// Through a file, which cannot fill up as a pipe can.
    pub fn with_input(mut self, bytes: &[u8]) -> Result<Self> {
        let failed = |error| Error::writing(&env::temp_dir(), &error);
        let mut file = tempfile::tempfile().map_err(failed)?;
        file.write_all(bytes)
            .and_then(|()| file.rewind())
            .map_err(failed)?;
        self.input = Some(file);
        Ok(self)
    }

    pub fn output(self) -> Result<Vec<u8>> {
        let name = self.name;
        let finished = self.finish()?;
        if finished.code == Some(0) {
            Ok(finished.stdout)
        } else {
            Err(failure(name, &finished))
        }
    }

    /// For commands that answer "there is none" with exit code 1.
    pub fn answer(self) -> Result<Option<Vec<u8>>> {
        let name = self.name;
        let finished = self.finish()?;
        match finished.code {
            Some(0) => Ok(Some(finished.stdout)),
            Some(1) => Ok(None),
            _ => Err(failure(name, &finished)),
        }
    }

    fn finish(mut self) -> Result<Finished> {
        let input = self.input.take().map_or_else(Stdio::null, Stdio::from);
        let spawned = self
            .command
            .stdin(input)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut child = spawned.map_err(|error| {
            Error::new(
                ErrorCode::GitNotFound,
                format!("Cannot start git: {error}."),
                "Install git and put it on PATH.",
            )
        })?;

        collect(&mut child, Instant::now() + self.limit).ok_or_else(|| {
            let _ = child.kill();
            let _ = child.wait();
            let cause = format!(
                "git {} did not finish within {} seconds.",
                self.name,
                self.limit.as_secs()
            );
            Error::new(
                ErrorCode::GitTimeout,
                cause,
                "Try again; in a partial clone, check that the remote can be reached.",
            )
        })
    }
}

/// An empty or relative entry of `PATH` would find `git`, or a program that it starts, among the clone's files.
fn program() -> Command {
    let mut command = Command::new("git");
    let folders: Vec<_> = env::var_os("PATH")
        .iter()
        .flat_map(env::split_paths)
        .collect();
    if folders.iter().any(|folder| folder.is_relative()) {
        let absolute = env::join_paths(folders.iter().filter(|folder| folder.is_absolute()));
        match absolute {
            Ok(path) if !path.is_empty() => command.env("PATH", path),
            _ => command.env_remove("PATH"),
        };
    }
    hide_window(&mut command);
    command
}

/// An index inside some other repository's `.git`.
fn is_foreign_index(index: &std::path::Path, location: &Location) -> bool {
    !index.starts_with(&location.git_dir)
        && index.components().any(|part| part.as_os_str() == ".git")
}

fn collect(child: &mut Child, deadline: Instant) -> Option<Finished> {
    let (stdout, stderr) = (drain(child.stdout.take()?), drain(child.stderr.take()?));
    let left = || deadline.saturating_duration_since(Instant::now());
    let stdout = stdout.recv_timeout(left()).ok()?;
    let mut pause = Duration::from_micros(20);
    let code = loop {
        match child.try_wait().ok()? {
            Some(status) => break status.code(),
            None if left().is_zero() => return None,
            None => thread::sleep(pause),
        }
        pause = (pause * 2).min(Duration::from_millis(10));
    };
    // A daemon that git started may hold the error pipe open, so wait for it only after a failure.
    let stderr = if code == Some(0) {
        Vec::new()
    } else {
        stderr.recv_timeout(left()).unwrap_or_default()
    };
    Some(Finished {
        code,
        stdout,
        stderr,
    })
}

fn drain(mut pipe: impl Read + Send + 'static) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).is_ok() && sender.send(bytes).is_ok()
    });
    receiver
}

/// Asked only after a failure, since it costs a process.
fn too_old() -> Option<Error> {
    let said = lossy(&program().arg("--version").output().ok()?.stdout);
    let version = said.split_whitespace().nth(2)?;
    let numbers: Vec<u32> = version
        .split('.')
        .map_while(|number| number.parse().ok())
        .collect();
    if numbers.is_empty() || numbers[..] >= OLDEST_GIT[..] {
        return None;
    }
    let oldest = format!("{}.{}", OLDEST_GIT[0], OLDEST_GIT[1]);
    let cause = format!("This is git {version}, and the oldest that works is {oldest}.");
    Some(Error::new(
        ErrorCode::GitTooOld,
        cause,
        format!("Install git {oldest} or later, and put it first on PATH."),
    ))
}

fn failure(name: &str, finished: &Finished) -> Error {
    if let Some(error) = too_old() {
        return error;
    }
    let said = String::from_utf8_lossy(&finished.stderr);
    let said: Vec<&str> = said
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .take(4)
        .collect();
    Error::new(
        ErrorCode::GitFailed,
        format!("git {name} failed: {}", said.join(" ")),
        "Check that git status works in this repository.",
    )
}

#[cfg(windows)]
fn hide_window(command: &mut Command) {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
}

#[cfg(not(windows))]
fn hide_window(_: &mut Command) {}

/// The fields of `-z` output.
pub fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output
        .split(|&byte| byte == 0)
        .filter(|field| !field.is_empty())
}

pub fn lossy(bytes: &[u8]) -> String {
    std::str::from_utf8(bytes).map_or_else(
        |_| String::from_utf8_lossy(bytes).into_owned(),
        str::to_owned,
    )
}
