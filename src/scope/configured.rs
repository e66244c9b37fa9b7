//! The tools that the configuration describes.

use super::tool::{PRESETS, Tool};
use crate::config::{CommandLine, Config, ToolDescription, ToolEntry};
use crate::error::Result;
use crate::glob::GlobList;

/// `script` is the PowerShell file that ships with this package.
pub fn tools(config: &Config, fix: bool, script: &str) -> Result<Vec<Tool>> {
    let tool = |(key, entry): (String, ToolEntry)| match entry {
        ToolEntry::Described(description) => described(config, &key, description, fix, script),
        ToolEntry::Preset(name) => Tool::preset(&name, fix, script)?.ok_or_else(|| {
            let remedy = format!(
                "The presets are {}. Other tools are written as {{ \"name\", \"command\", \"globs\" }}.",
                PRESETS.join(", ")
            );
            config.mistake(&key, &format!("is \"{name}\", which is no preset"), &remedy)
        }),
    };
    config.tools()?.into_iter().map(tool).collect()
}

fn described(config: &Config, key: &str, description: ToolDescription, fix: bool, script: &str) -> Result<Tool> {
    let name = description.name.trim();
    if name.is_empty() {
        return Err(config.mistake(&format!("{key}.name"), "is empty", "Give it some text."));
    }
    let read = |line: Option<CommandLine>, member| line.map(|line| words(config, &format!("{key}.{member}"), line));
    let mut tool = match (read(description.command, "command").transpose()?, read(description.fix, "fix").transpose()?)
    {
        (Some(_), Some(repair)) if fix => Tool::custom(name.to_owned(), repair, GlobList::default()),
        (Some(check), _) => Tool::custom(name.to_owned(), check, GlobList::default()),
        (None, _) => Tool::preset(name, fix, script)?
            .ok_or_else(|| config.mistake(&format!("{key}.command"), "is missing", "Write it like [\"eslint\"]."))?,
    };
    if let Some(globs) = description.globs {
        tool.globs = config.globs(&format!("{key}.globs"), &globs)?;
    }
    Ok(tool)
}

/// Anything that would need a shell must be an array.
fn words(config: &Config, key: &str, line: CommandLine) -> Result<Vec<String>> {
    let words = match line {
        CommandLine::Words(words) => words,
        CommandLine::Line(line) if line.contains(['"', '\'', '|', '&', ';', '<', '>', '$', '`']) => {
            let problem = "has quotes or shell syntax, and no shell is used";
            return Err(config.mistake(key, problem, "Write it as an array of arguments."));
        }
        CommandLine::Line(line) => line.split_whitespace().map(str::to_owned).collect(),
    };
    if words.is_empty() { Err(config.mistake(key, "is empty", "Name a program.")) } else { Ok(words) }
}
