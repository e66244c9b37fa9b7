//! Reads `blast-radius.config.json`. Every mistake is named by its key.

use super::tool::{PRESETS, Tool};
use crate::disk;
use crate::error::{Error, Result};
use crate::glob::GlobList;
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "blast-radius.config.json";
const FORMAT_VERSION: u64 = 1;
const MAX_BYTES: usize = 1 << 20;

pub struct Config {
    path: PathBuf,
    pub base: Option<String>,
    tools: Vec<Value>,
}

impl Config {
    /// The nearest one from `cwd` up to `root`.
    pub fn find(cwd: &Path, root: &Path) -> Result<Option<Self>> {
        let mut candidates =
            cwd.ancestors().take_while(|folder| folder.starts_with(root)).map(|folder| folder.join(FILE_NAME));
        candidates.find(|path| path.exists()).map(Self::read).transpose()
    }

    fn read(path: PathBuf) -> Result<Self> {
        let text = disk::read_text(&path, MAX_BYTES)?.content;
        let mut config = Self { path, base: None, tools: Vec::new() };
        let value: Value = serde_json::from_str(&text).map_err(|error| {
            config.mistake(
                "the file",
                &format!("is not valid JSON: {error}"),
                "Comments and trailing commas are not allowed.",
            )
        })?;
        let members = config.object(&value, "", &["$schema", "version", "base", "tools"])?;
        if members.get("version").is_some_and(|version| version.as_u64() != Some(FORMAT_VERSION)) {
            return Err(config.mistake("version", "is not 1", "Upgrade blast-radius-native, or remove the key."));
        }
        config.base =
            members.get("base").filter(|base| !base.is_null()).map(|base| config.text(base, "base")).transpose()?;
        config.tools = match members.get("tools") {
            Some(Value::Array(tools)) => tools.clone(),
            Some(_) => return Err(config.mistake("tools", "is not an array", "Write it like [\"prettier\"].")),
            None => Vec::new(),
        };
        Ok(config)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn tools(&self, fix: bool, script: &str) -> Result<Vec<Tool>> {
        self.tools
            .iter()
            .enumerate()
            .map(|(index, entry)| self.tool(entry, &format!("tools[{index}]"), fix, script))
            .collect()
    }

    fn tool(&self, entry: &Value, key: &str, fix: bool, script: &str) -> Result<Tool> {
        let preset = |name: &str| Tool::preset(name, fix, script);
        if let Some(name) = entry.as_str() {
            let remedy = format!(
                "The presets are {}. Other tools are written as {{ \"name\", \"command\", \"globs\" }}.",
                PRESETS.join(", ")
            );
            return preset(name)?
                .ok_or_else(|| self.mistake(key, &format!("is \"{name}\", which is no preset"), &remedy));
        }
        let members = self.object(entry, key, &["name", "command", "fix", "globs"])?;
        let name = self.text(members.get("name").unwrap_or(&Value::Null), &format!("{key}.name"))?;
        let command =
            |member: &str| members.get(member).map(|value| self.command(value, &format!("{key}.{member}"))).transpose();
        let mut tool = match (command("command")?, command("fix")?.filter(|_| fix)) {
            (Some(check), repair) => Tool::custom(name, repair.unwrap_or(check), GlobList::default()),
            (None, _) => preset(&name)?
                .ok_or_else(|| self.mistake(&format!("{key}.command"), "is missing", "Write it like [\"eslint\"]."))?,
        };
        if let Some(globs) = members.get("globs") {
            let key = format!("{key}.globs");
            let patterns = if globs.is_string() { vec![self.text(globs, &key)?] } else { self.texts(globs, &key)? };
            tool.globs = GlobList::new(&patterns).map_err(|error| {
                self.mistake(&key, &format!("is wrong. {}", error.cause.trim_end_matches('.')), &error.remedy)
            })?;
        }
        Ok(tool)
    }

    /// A string is cut at its spaces. Anything that would need a shell must be an array.
    fn command(&self, value: &Value, key: &str) -> Result<Vec<String>> {
        let words = match value.as_str() {
            Some(line) if line.contains(['"', '\'', '|', '&', ';', '<', '>', '$', '`']) => {
                return Err(self.mistake(
                    key,
                    "has quotes or shell syntax, and no shell is used",
                    "Write it as an array of arguments.",
                ));
            }
            Some(line) => line.split_whitespace().map(str::to_owned).collect(),
            None => self.texts(value, key)?,
        };
        if words.is_empty() { Err(self.mistake(key, "is empty", "Name a program.")) } else { Ok(words) }
    }

    fn object<'v>(&self, value: &'v Value, key: &str, known: &[&str]) -> Result<&'v Map<String, Value>> {
        let remedy = format!("The keys are {}.", known.join(", "));
        let members = value
            .as_object()
            .ok_or_else(|| self.mistake(if key.is_empty() { "the file" } else { key }, "is not an object", &remedy))?;
        match members.keys().find(|name| !known.contains(&name.as_str())) {
            Some(unknown) => {
                Err(self.mistake(format!("{key}.{unknown}").trim_start_matches('.'), "is not a known key", &remedy))
            }
            None => Ok(members),
        }
    }

    fn text(&self, value: &Value, key: &str) -> Result<String> {
        let text = value.as_str().map(str::trim).filter(|text| !text.is_empty());
        text.map(str::to_owned)
            .ok_or_else(|| self.mistake(key, "is missing, empty or not a string", "Give it some text."))
    }

    fn texts(&self, value: &Value, key: &str) -> Result<Vec<String>> {
        serde_json::from_value(value.clone())
            .map_err(|_| self.mistake(key, "is not an array of strings", "Write it like [\"a\", \"b\"]."))
    }

    fn mistake(&self, key: &str, problem: &str, remedy: &str) -> Error {
        Error::new("INVALID_CONFIG", format!("In {}, {key} {problem}.", self.path.display()), remedy)
    }
}
