//! Which files an import names, by the rules of each language.

mod go;
mod javascript;
mod python;
mod rust;

use super::project::{Project, folders_above};
use crate::syntax::Language;
use crate::syntax::imports::Import;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

/// The files that imports may name: those of the project, and deleted ones that are asked about.
pub struct Files {
    pub paths: Vec<String>,
    ids: HashMap<String, usize>,
    folders: HashSet<String>,
}

impl Files {
    pub fn new(project: &Project, extra: &[String]) -> Self {
        let mut paths: Vec<String> = project.files.iter().chain(extra).cloned().collect();
        paths.sort();
        paths.dedup();
        let folders: HashSet<&str> = paths.iter().flat_map(|path| folders_above(path)).collect();
        let folders = folders.into_iter().map(str::to_owned).collect();
        Self { ids: paths.iter().cloned().zip(0..).collect(), folders, paths }
    }

    pub fn id(&self, path: &str) -> Option<usize> {
        self.ids.get(path).copied()
    }

    fn has_folder(&self, folder: &str) -> bool {
        self.folders.contains(folder)
    }
}

/// The files that an import names: none if it is from outside the project. `None` if it cannot be followed.
type Targets = Option<Vec<usize>>;

/// Each language's rules are set up when its first file comes.
pub struct Resolver<'p> {
    project: &'p Project,
    files: Arc<Files>,
    javascript: OnceLock<javascript::Rules>,
    python: OnceLock<python::Rules>,
    rust: OnceLock<rust::Rules>,
    go: OnceLock<go::Rules>,
}

impl<'p> Resolver<'p> {
    pub fn new(project: &'p Project, files: Arc<Files>) -> Self {
        Self {
            project,
            files,
            javascript: OnceLock::new(),
            python: OnceLock::new(),
            rust: OnceLock::new(),
            go: OnceLock::new(),
        }
    }

    pub fn targets(&self, path: &str, import: &Import) -> Targets {
        let (project, files) = (self.project, &self.files);
        let python = || self.python.get_or_init(|| python::Rules::new(files));
        let rust = || self.rust.get_or_init(|| rust::Rules::new(project, files));
        match (Language::of(path), import) {
            (Language::JavaScript | Language::Component, Import::Module(specifier)) => {
                self.javascript.get_or_init(|| javascript::Rules::new(project, files)).targets(path, specifier)
            }
            (Language::Python, Import::Module(module)) => python().targets(files, path, module, None),
            (Language::Python, Import::From(module, name)) => python().targets(files, path, module, Some(name)),
            (Language::Go, Import::Module(package)) => {
                self.go.get_or_init(|| go::Rules::new(project, files)).targets(package)
            }
            (_, Import::Declares(inline, name, file)) => {
                rust::declared(files, path, inline, name, file.as_deref()).map(|id| vec![id])
            }
            (_, Import::Uses(inline, segments)) => rust().targets(files, files.id(path)?, inline, segments),
            _ => None,
        }
    }

    /// What a file depends on without importing it.
    pub fn implied(&self, path: &str) -> Vec<usize> {
        python::fixtures(&self.files, path)
    }
}
