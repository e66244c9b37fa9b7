//! Rust's module tree, as `mod` declarations build it.

use super::{Files, Targets};
use crate::disk;
use crate::impact::project::{Project, file_name, folder_of, folders_above};
use crate::syntax::imports::Import;
use std::collections::HashMap;

/// Bounds the walk to a crate's root, since `#[path]` can make a cycle.
const MAX_MODULE_DEPTH: usize = 64;

/// A file, and the inline modules within it.
type Module = (usize, Vec<String>);

#[derive(Default)]
pub struct Rules {
    /// The file of each `mod name;`, by the file that declares it and its path in there.
    children: HashMap<Module, usize>,
    parents: HashMap<usize, Module>,
    /// The library root of each of the project's crates, by the name that others use.
    crates: HashMap<String, usize>,
}

impl Rules {
    pub fn new(project: &Project, files: &Files) -> Self {
        let mut rules = Self::default();
        for source in &project.sources {
            for import in &source.imports {
                let Import::Declares(inline, name, file) = import else { continue };
                let Some((parent, child)) =
                    files.id(&source.path).zip(declared(files, &source.path, inline, name, file.as_deref()))
                else {
                    continue;
                };
                rules.children.insert((parent, [inline, std::slice::from_ref(name)].concat()), child);
                rules.parents.entry(child).or_insert((parent, inline.clone()));
            }
        }
        for (path, folder) in project.files_named("Cargo.toml") {
            let manifest: toml::Table = project.text_of(path).parse().unwrap_or_default();
            let setting = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
            let name = setting("lib", "name").or_else(|| setting("package", "name"));
            let root = disk::collapse(&format!("{folder}{}", setting("lib", "path").unwrap_or("src/lib.rs")));
            rules.crates.extend(name.map(|name| name.replace('-', "_")).zip(root.and_then(|root| files.id(&root))));
        }
        rules
    }

    /// The file of the deepest module that the path reaches.
    pub fn targets(&self, files: &Files, file: usize, inline: &[String], segments: &[String]) -> Targets {
        let (first, rest) = segments.split_first()?;
        let here = (file, inline.to_vec());
        let (mut module, rest) = match (first.as_str(), self.crates.get(first)) {
            ("crate", _) => ((self.root_of(files, file), Vec::new()), rest),
            (_, Some(&root))
                if !self.children.contains_key(&(file, [inline, std::slice::from_ref(first)].concat())) =>
            {
                ((root, Vec::new()), rest)
            }
            _ => (here, segments),
        };
        for segment in rest.iter().filter(|segment| *segment != "self") {
            if segment != "super" {
                module.1.push(segment.clone());
                module = self.children.get(&module).map_or(module, |&child| (child, Vec::new()));
            } else if module.1.pop().is_none() {
                module = self.parents.get(&module.0)?.clone();
            }
        }
        Some(vec![module.0])
    }

    /// A file that nothing declares, as when a macro does, goes with the nearest crate root.
    fn root_of(&self, files: &Files, file: usize) -> usize {
        let above = std::iter::successors(Some(file), |file| self.parents.get(file).map(|parent| parent.0));
        let top = above.take(MAX_MODULE_DEPTH).last().unwrap_or(file);
        let path = &files.paths[top];
        let is_root = matches!(file_name(path), "lib.rs" | "main.rs" | "build.rs")
            || ["bin/", "tests/", "examples/", "benches/"].iter().any(|folder| folder_of(path).ends_with(folder));
        let roots = folders_above(path)
            .flat_map(|folder| ["lib.rs", "main.rs"].map(|name| files.id(&format!("{folder}{name}"))));
        if is_root { top } else { roots.flatten().next().unwrap_or(top) }
    }
}

/// The file behind `mod name;`.
pub fn declared(files: &Files, path: &str, inline: &[String], name: &str, file: Option<&str>) -> Option<usize> {
    let inline: String = inline.iter().map(|module| format!("{module}/")).collect();
    // A crate root or `mod.rs` has its modules beside it; any other file, in a folder of its name.
    let own_folder = format!("{}/", path.trim_end_matches(".rs"));
    let is_beside = matches!(file_name(path), "lib.rs" | "main.rs" | "mod.rs") || (file.is_some() && inline.is_empty());
    let folders = if is_beside { vec![folder_of(path)] } else { vec![own_folder.as_str(), folder_of(path)] };
    let names = file.map_or_else(|| vec![format!("{name}.rs"), format!("{name}/mod.rs")], |file| vec![file.to_owned()]);
    let mut candidates = folders
        .into_iter()
        .flat_map(|folder| names.iter().map(|name| format!("{folder}{inline}{name}")).collect::<Vec<_>>());
    candidates.find_map(|candidate| files.id(&disk::collapse(&candidate)?))
}
