//! A tool to run: a preset, an entry of the configuration, or a command given in full.

use crate::error::Result;
use crate::glob::GlobList;
use std::path::Path;

pub const PRESETS: [&str; 3] = ["markdownlint", "prettier", "psscriptanalyzer"];

#[derive(Debug, Clone)]
pub struct Tool {
    pub name: String,
    pub command: Vec<String>,
    pub globs: GlobList,
    /// How to get it, when it is missing.
    pub remedy: &'static str,
}

impl Tool {
    pub fn custom(name: String, command: Vec<String>, globs: GlobList) -> Self {
        Self { name, command, globs, remedy: "Install it, or give the path to it." }
    }

    /// `script` is the PowerShell file that ships with this package.
    pub fn preset(name: &str, fix: bool, script: &str) -> Result<Option<Self>> {
        let name = name.trim().to_ascii_lowercase();
        let (command, globs, remedy) = match name.as_str() {
            "markdownlint" => (
                // Without this flag it also takes the files that its own configuration names.
                [vec!["markdownlint-cli2", "--no-globs"], if fix { vec!["--fix"] } else { vec![] }].concat(),
                vec!["*.{[mM][dD],markdown}"],
                "Run: npm install --save-dev markdownlint-cli2",
            ),
            "prettier" => (
                vec!["prettier", if fix { "--write" } else { "--check" }, "--ignore-unknown"],
                vec![],
                "Run: npm install --save-dev prettier",
            ),
            "psscriptanalyzer" => (
                // With -File, unlike -Command, PowerShell does not parse the arguments as code.
                vec!["pwsh", "-NoProfile", "-NonInteractive", "-File", script, if fix { "fix" } else { "check" }],
                vec!["*.[pP][sS]{,[mMdD]}1"],
                "Install PowerShell 7, then run in it: Install-Module PSScriptAnalyzer",
            ),
            _ => return Ok(None),
        };
        let owned = |words: Vec<&str>| words.into_iter().map(str::to_owned).collect::<Vec<_>>();
        Ok(Some(Self { name, command: owned(command), globs: GlobList::new(&owned(globs))?, remedy }))
    }

    /// How to write a relative path so that this tool takes it as that one file.
    pub fn argument(&self) -> fn(&str) -> String {
        let is_markdownlint =
            |word: &String| Path::new(word).file_stem().is_some_and(|stem| stem == "markdownlint-cli2");
        if self.command.iter().any(is_markdownlint) {
            // It reads every argument as a glob, so `[id].md` would mean `i.md`.
            return |path| format!(":{path}");
        }
        |path| if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
    }
}
