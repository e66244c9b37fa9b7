//! Python's modules and packages. `sys.path` is unknown, so the usual layouts are tried in turn.

use super::{Files, Targets};
use crate::impact::project::{file_name, folder_of, folders_above};
use std::collections::HashMap;

pub struct Rules {
    /// The folders that hold a top-level package, by its name.
    homes: HashMap<String, Vec<String>>,
}

impl Rules {
    pub fn new(files: &Files) -> Self {
        let mut homes: HashMap<String, Vec<String>> = HashMap::new();
        for package in files.paths.iter().filter_map(|path| path.strip_suffix("/__init__.py")) {
            if !is_package(files, folder_of(package)) {
                homes.entry(file_name(package).to_owned()).or_default().push(folder_of(package).to_owned());
            }
        }
        Self { homes }
    }

    pub fn targets(&self, files: &Files, path: &str, module: &str, name: Option<&str>) -> Targets {
        let dotted = module.trim_start_matches('.');
        let segments: Vec<&str> = dotted.split_terminator('.').collect();
        if let Some(levels_up) = (module.len() - dotted.len()).checked_sub(1) {
            let package = folders_above(path).nth(levels_up)?;
            let mut found = follow(files, package, &segments, name)?;
            if segments.is_empty() {
                found.extend(module_file(files, &format!("{package}__init__")));
            }
            return Some(found).filter(|found| !found.is_empty());
        }
        let first = *segments.first()?;
        let has_first = |root: &String| {
            module_file(files, &format!("{root}{first}")).is_some() || files.has_folder(&format!("{root}{first}/"))
        };
        // Inside a package, a sibling is not importable by its bare name.
        let near = folders_above(path).filter(|folder| folder.is_empty() || !is_package(files, folder));
        let near = near.flat_map(|folder| [folder.to_owned(), format!("{folder}src/"), format!("{folder}lib/")]);
        let homes = self.homes.get(first);
        let mut roots = near.chain(homes.into_iter().flatten().cloned()).filter(has_first);
        let found = roots.find_map(|root| follow(files, &root, &segments, name).filter(|found| !found.is_empty()));
        if found.is_none() && homes.is_none() { Some(Vec::new()) } else { found }
    }
}

/// The module, the `__init__.py` of each package on the way, which runs too, and `name` if it is a module.
fn follow(files: &Files, root: &str, segments: &[&str], name: Option<&str>) -> Targets {
    let (mut found, mut prefix) = (Vec::new(), root.to_owned());
    for segment in segments {
        let file = module_file(files, &format!("{prefix}{segment}"));
        prefix = format!("{prefix}{segment}/");
        // A folder without `__init__.py` is a namespace package.
        if file.is_none() && !files.has_folder(&prefix) {
            return None;
        }
        found.extend(file);
    }
    found.extend(name.and_then(|name| module_file(files, &format!("{prefix}{name}"))));
    Some(found)
}

fn module_file(files: &Files, stem: &str) -> Option<usize> {
    ["/__init__.py", ".py", "/__init__.pyi", ".pyi"].iter().find_map(|ending| files.id(&format!("{stem}{ending}")))
}

fn is_package(files: &Files, folder: &str) -> bool {
    files.id(&format!("{folder}__init__.py")).is_some()
}

/// pytest loads each `conftest.py` above a test.
pub fn fixtures(files: &Files, path: &str) -> Vec<usize> {
    let is_test = path.ends_with("_test.py") || (file_name(path).starts_with("test_") && path.ends_with(".py"));
    if !is_test {
        return Vec::new();
    }
    folders_above(path).filter_map(|folder| files.id(&format!("{folder}conftest.py"))).collect()
}
