//! Widens a changed set to the files that import it.

use crate::error::{Note, NoteCode, Result};
use crate::git::Repository;
use crate::impact::{Graph, Project};
use crate::syntax::Language;

/// Fails when the graph is incomplete: running too little would look like a pass.
pub fn of(repository: &Repository, changed: &[String], time_ms: f64) -> Result<(Vec<String>, Vec<Note>)> {
    if changed.is_empty() {
        return Ok(Default::default());
    }
    let project = Project::around(repository.root(), time_ms)?;
    project.incomplete().map_or(Ok(()), Err)?;
    let graph = Graph::new(&project, changed, |_| true);
    let mut found: Vec<String> =
        graph.dependents(changed, u32::MAX).into_iter().map(|dependent| dependent.path).collect();
    found.extend(graph.package_files(&changed.iter().chain(&found).map(String::as_str).collect::<Vec<_>>()));

    let foreign: Vec<String> = changed.iter().filter(|path| !Language::of(path).has_imports()).cloned().collect();
    let mut unsure: Vec<String> = graph.unresolved.iter().map(|import| import.path.clone()).collect();
    unsure.dedup();
    let notes = [
        Note::about(
            NoteCode::NotAnalysed,
            "In another language, so not all their dependents are known",
            &foreign,
            "Use --all if they matter.",
        ),
        Note::about(
            NoteCode::UnresolvedImports,
            "With imports that could not be followed",
            &unsure,
            "blast-radius impact --json lists them.",
        ),
    ];
    Ok((found, notes.into_iter().flatten().collect()))
}
