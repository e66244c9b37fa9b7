//! Widens a changed set to the files that depend on it. Where imports cannot tell, it takes too many.

use super::harmless::Harmless;
use super::packages::Packages;
use super::reach::{self, DATA_FOLDERS, Kind};
use crate::base::error::{Note, NoteCode, Result};
use crate::base::glob::GlobList;
use crate::base::paths;
use crate::config::{Config, Edge};
use crate::impact::{Doubts, Graph, Project};
use crate::repo::git::{ObjectId, Repository};
use std::collections::{BTreeSet, HashSet};

/// Fails when the graph is incomplete: running too little would look like a pass.
pub fn of(
    repository: &Repository,
    changed: &[String],
    commits: &[ObjectId],
    time_ms: f64,
) -> Result<(Vec<String>, Vec<Note>)> {
    if changed.is_empty() {
        return Ok(Default::default());
    }
    let project = Project::around(repository.root(), time_ms)?;
    project.incomplete().map_or(Ok(()), Err)?;
    let (graph, edges) = (
        Graph::new(&project, changed, |_| true),
        declared_edges(repository, &project)?,
    );
    let harmless = Harmless::among(repository, &project, changed, commits)?;
    // An edge that the project declares holds for any change.
    let is_declared = |path: &str| {
        edges
            .iter()
            .any(|(prefix, edge)| is_in(&edge.changed, prefix, path))
    };
    let weighty = changed
        .iter()
        .filter(|path| !harmless.files.contains(*path) || is_declared(path));
    let changed = &weighty.cloned().collect::<Vec<_>>()[..];
    let mut found = BTreeSet::new();
    follow(&graph, &edges, &project, changed, &mut found);

    let packages = Packages::new(&project, changed);
    let reached: Vec<String> = found.iter().chain(changed).cloned().collect();
    let Widening {
        mut folders,
        causes,
        mut unplaced,
    } = Widening::of(&project, &graph, &packages, changed, &reached);
    unplaced.retain(|path| !causes.contains(path) && !is_declared(path));
    packages.add_dependents(&mut folders);
    let is_selected =
        |path: &&String| folders.contains(packages.of(path)) && reach::kind_of(path) != Kind::Inert;
    let selected: Vec<String> = if folders.is_empty() {
        Vec::new()
    } else {
        project.files.iter().filter(is_selected).cloned().collect()
    };
    follow(&graph, &edges, &project, &selected, &mut found);
    found.extend(selected);

    let affected: Vec<&str> = found.iter().chain(changed).map(String::as_str).collect();
    let doubts = Doubts::about(&affected);
    let unsure = graph
        .unresolved
        .iter()
        .filter(|import| doubts.concerns(import) && !found.contains(&import.path));
    let mut unsure: Vec<String> = unsure.map(|import| import.path.clone()).collect();
    unsure.dedup();
    let widened = format!(
        "These changed, or load what did. No import shows what they reach, so they select all of {}",
        crate::base::text::count(folders.len(), "package")
    );
    let declare =
        "Declare what they select under \"dependents\" in blast-radius.config.json, or use --all.";
    let notes = [
        Note::about(
            NoteCode::Widened,
            &widened,
            &causes,
            "Leave out --dependents to check only what changed.",
        ),
        Note::about(
            NoteCode::NotAnalysed,
            "Data with no code beside it, so not all its readers are known",
            &unplaced,
            declare,
        ),
        Note::about(
            NoteCode::UnresolvedImports,
            "With imports that could not be followed",
            &unsure,
            "blast-radius impact --json lists them.",
        ),
    ];
    found.extend(harmless.selected.difference(&harmless.files).cloned());
    Ok((
        found.into_iter().collect(),
        notes.into_iter().flatten().collect(),
    ))
}

fn declared_edges(repository: &Repository, project: &Project) -> Result<Vec<(String, Edge)>> {
    let mut edges = Vec::new();
    for path in project
        .files
        .iter()
        .filter(|path| paths::name(path) == crate::config::FILE_NAME)
    {
        let (file, prefix) = (
            repository.root().join(path),
            &path[..path.len() - paths::name(path).len()],
        );
        if file.is_file() {
            edges.extend(
                Config::read(file)?
                    .edges()?
                    .into_iter()
                    .map(|edge| (prefix.to_owned(), edge)),
            );
        }
    }
    Ok(edges)
}

fn is_in(globs: &GlobList, prefix: &str, path: &str) -> bool {
    path.strip_prefix(prefix)
        .is_some_and(|inside| globs.names(inside, ""))
}

/// Adds the importers, the files that may be importers, and what the configuration declares.
fn follow(
    graph: &Graph,
    edges: &[(String, Edge)],
    project: &Project,
    from: &[String],
    found: &mut BTreeSet<String>,
) {
    let mut frontier = from.to_vec();
    while !frontier.is_empty() {
        let importers: Vec<String> = graph
            .dependents(&frontier, u32::MAX)
            .into_iter()
            .map(|dependent| dependent.path)
            .collect();
        let reached: Vec<&str> = frontier
            .iter()
            .chain(&importers)
            .map(String::as_str)
            .collect();
        found.extend(graph.package_files(&reached));
        let doubts = Doubts::about(&reached);
        let mut next: Vec<&String> = graph
            .unresolved
            .iter()
            .filter(|import| doubts.may_be_in(import))
            .map(|import| &import.path)
            .collect();
        for (prefix, Edge { changed, selects }) in edges {
            if reached.iter().any(|path| is_in(changed, prefix, path)) {
                next.extend(
                    project
                        .files
                        .iter()
                        .filter(|path| is_in(selects, prefix, path)),
                );
            }
        }
        found.extend(importers);
        frontier = next
            .into_iter()
            .filter(|path| found.insert((*path).clone()))
            .cloned()
            .collect();
    }
}

/// The packages to select whole, and the files that are the reason.
#[derive(Default)]
struct Widening<'p> {
    folders: BTreeSet<&'p str>,
    causes: Vec<String>,
    /// Data that no package is known to read.
    unplaced: Vec<String>,
}

impl<'p> Widening<'p> {
    /// `reached` has the changed files and their importers.
    fn of(
        project: &'p Project,
        graph: &Graph,
        packages: &Packages<'p>,
        changed: &'p [String],
        reached: &'p [String],
    ) -> Self {
        let mut widening = Self::default();
        let is_code = |path: &&String| crate::source::is_program(path);
        let code_folders: HashSet<&str> = project
            .files
            .iter()
            .filter(is_code)
            .map(|path| paths::folder(path))
            .collect();
        let with_code: HashSet<&str> = project
            .files
            .iter()
            .filter(is_code)
            .map(|path| packages.of(path))
            .collect();
        for path in changed {
            let package = packages.of(path);
            let kind = match reach::kind_of(path) {
                Kind::Inert | Kind::Source
                    if reach::is_fixture(path)
                        && graph.dependents(std::slice::from_ref(path), 1).is_empty() =>
                {
                    Kind::Data
                }
                kind => kind,
            };
            // A package of nothing but data, such as shared settings, is there for those that depend on it.
            let is_shared = !package.is_empty() && !with_code.contains(package);
            let mut around = paths::folders_above(path)
                .filter(|folder| folder.len() > package.len())
                .chain([paths::folder(path)]);
            match kind {
                Kind::Data
                    if !is_shared
                        && !around.any(|folder| {
                            code_folders.contains(folder)
                                || DATA_FOLDERS.contains(&paths::name(folder))
                        }) =>
                {
                    widening.unplaced.push(path.clone());
                }
                Kind::Data | Kind::Foreign => {
                    widening.folders.insert(package);
                    widening.causes.push(path.clone());
                }
                _ => {}
            }
        }
        let set_up = reach::set_up_files(project);
        for path in reached {
            let is_setting = reach::kind_of(path) == Kind::Setting;
            let loaders = set_up
                .iter()
                .filter(|(file, _)| file == path)
                .map(|&(_, configuration)| configuration);
            for setting in loaders.chain(is_setting.then_some(path.as_str())) {
                // A workspace's settings hold for its members too.
                widening.folders.extend(
                    packages
                        .beneath(packages.of(setting))
                        .chain([packages.of(setting)]),
                );
                widening.causes.push(path.clone());
            }
        }
        widening.causes.sort_unstable();
        widening.causes.dedup();
        widening
    }
}
