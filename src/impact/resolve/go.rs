//! The packages of the project's Go modules.

use super::{Files, Targets};
use crate::impact::project::{Project, folder_of};
use regex::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

pub struct Rules {
    /// Each module's path and folder, the longest path first.
    modules: Vec<(String, String)>,
    /// The files of each folder that importers get, which are not its tests.
    packages: HashMap<String, Vec<usize>>,
}

impl Rules {
    pub fn new(project: &Project, files: &Files) -> Self {
        static MODULE: LazyLock<Regex> = crate::pattern!(r#"(?m)^\s*module[ \t]+"?([^\s"]+)"#);
        let module = |(path, folder): (&str, &str)| {
            Some((MODULE.captures(&project.text_of(path))?[1].to_owned(), folder.to_owned()))
        };
        let mut modules: Vec<(String, String)> = project.files_named("go.mod").filter_map(module).collect();
        modules.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        let mut packages: HashMap<String, Vec<usize>> = HashMap::new();
        for (id, path) in
            files.paths.iter().enumerate().filter(|(_, path)| path.ends_with(".go") && !path.ends_with("_test.go"))
        {
            packages.entry(folder_of(path).to_owned()).or_default().push(id);
        }
        Self { modules, packages }
    }

    pub fn targets(&self, package: &str) -> Targets {
        let with_slash = format!("{package}/");
        let inside = |(name, folder): &(String, String)| {
            Some(format!("{folder}{}", with_slash.strip_prefix(name)?.strip_prefix('/')?))
        };
        match self.modules.iter().find_map(inside) {
            Some(folder) => self.packages.get(&folder).cloned(),
            // Without a go.mod, our packages cannot be told from others.
            None if self.modules.is_empty() && package.contains('/') => None,
            None => Some(Vec::new()),
        }
    }
}
