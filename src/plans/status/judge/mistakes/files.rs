//! A file that the plan edits or relies on is not there, or one that it creates is.

use super::{Mistake, others};
use crate::base::error::Result;
use crate::base::paths::{self, RepoPath};
use crate::plans::backlog::is_record;
use crate::plans::claims::{Certainty, Claim, Demand, Stance, Subject, WrittenPath};
use crate::plans::document::path::{self, Setting};
use crate::plans::document::{differ_by_a_word, is_compound};
use crate::plans::observe::{Resolution, Sureness};
use crate::plans::progress::Extent;
use crate::plans::status::judge::discrepancy::Discrepancy;
use crate::plans::status::judge::file::Case;
use crate::plans::status::judge::finding::FindingKind::{AlreadyExists, Missing};
use crate::repo::changes::Version;
use crate::source::outline::Kind;
use crate::source::test_files::is_test;
use crate::source::{Source, ending, is_program};
use rustc_hash::FxHashSet;

const MAX_SUGGESTIONS: usize = 3;
const MIN_NAME_SIMILARITY: f64 = 0.7;

pub fn find(case: &Case) -> Result<Vec<Mistake>> {
    let plan = case.plan;
    let reading = &plan.claims.reading;
    let mut mistakes = Vec::new();
    let mut seen = FxHashSet::default();
    for claim in reading
        .claims
        .iter()
        .filter(|claim| case.work.is_due(claim))
    {
        if claim.stance == Stance::Adds && matches!(claim.subject, Subject::Path(_)) {
            mistakes.extend(
                already_there(case, claim)?.filter(|mistake| seen.insert(mistake.path.clone())),
            );
        } else if let Some(written) = unknown_path(case, claim)
            && !seen.contains(paths::name(&written.path))
            && is_assumed(case, claim, &written)?
        {
            seen.insert(paths::name(&written.path).to_owned());
            mistakes.extend(missing(case, claim, &written)?);
        }
    }
    Ok(mistakes)
}

/// The path of a claim, if no file is known by it. Notes on the work come and go with it.
fn unknown_path(case: &Case, claim: &Claim) -> Option<WrittenPath> {
    let plan = case.plan;
    let written = match &claim.subject {
        Subject::Path(written) if claim.stance == Stance::Edits => written.clone(),
        Subject::Reference(word, _)
            if word.contains('/') && plan.named.files_of(claim).is_empty() =>
        {
            WrittenPath::new(&path::recognise(
                word.trim_start_matches('@'),
                Setting::Prose,
            )?)
        }
        _ => return None,
    };
    let is_file = !written.is_wide() && !path::is_directory(&written.path);
    (is_file && !is_record(&written.path) && !plan.is_file(&written.path)).then_some(written)
}

fn is_assumed(case: &Case, claim: &Claim, written: &WrittenPath) -> Result<bool> {
    let reading = &case.plan.claims.reading;
    let is_listed = matches!(claim.subject, Subject::Path(_))
        && claim.certainty >= Certainty::Implied
        && reading.demand(claim) == Demand::Required;
    // A bare name is as often that of a file which the program reads or writes.
    let is_placed = written.path.contains('/')
        || is_program(&written.path)
        || claim.certainty == Certainty::Listed;
    let is_modified = || reading.plainly_modifies(claim) || reading.alters_name_in(claim);
    if is_placed && (reading.assumes_file(claim) || (is_listed && is_modified())) {
        return Ok(true);
    }
    // A design gives the "location" of what is to come as well.
    if reading.locates(claim)
        && !reading.may_make(claim)
        && !nearest(case, &written.path)?.is_empty()
    {
        return Ok(written.path.contains('/') && is_program(&written.path));
    }
    is_slip_for_another(case, claim, written)
}

/// Whether the plan never speaks of making the file, and puts a definition in it that a file of nearly that name has.
fn is_slip_for_another(case: &Case, claim: &Claim, written: &WrittenPath) -> Result<bool> {
    let plan = case.plan;
    let reading = &plan.claims.reading;
    let mut naming = reading.claims.iter().filter(|other| match &other.subject {
        Subject::Path(path) => path == written,
        Subject::Reference(word, _) => word.ends_with(&written.path),
        _ => false,
    });
    if !written.path.contains('/') || naming.any(|claim| reading.may_make(claim)) {
        return Ok(false);
    }
    let section = reading.passage_of(claim).section;
    let mut names = Vec::new();
    for other in reading
        .claims
        .iter()
        .filter(|other| reading.passage_of(other).section == section)
    {
        if let Subject::Name(name) = other.subject
            && is_compound(name.text)
        {
            names.push(name.text);
        }
    }
    for other in nearest(case, &written.path)?.into_iter().map(RepoPath::new) {
        let is_alike =
            is_test(&other) == is_test(&written.path) && ending(&other) == ending(&written.path);
        let is_named = plan
            .claims
            .contents
            .documents
            .iter()
            .any(|document| document.text.contains(other.as_str()));
        if is_alike && !is_named {
            let defines = |source: &Source, name: &str| {
                source
                    .definitions(None, name)
                    .any(|symbol| matches!(symbol.kind, Kind::Function | Kind::Type))
            };
            if case
                .both_ends(&other)?
                .first()
                .is_some_and(|source| names.iter().any(|name| defines(source, name)))
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn missing(case: &Case, claim: &Claim, written: &WrittenPath) -> Result<Option<Mistake>> {
    let plan = case.plan;
    let context = plan.context;
    let session = context.session;
    let starts = plan.claims.contents.item.starts(session);
    let resolution: Resolution = context.with_resolver(
        &starts,
        &plan.claims.entries,
        plan.chosen.oldest.commit,
        |resolver| resolver.resolve(written, false),
    )?;
    let place = &resolution.places[0];
    let name = paths::name(&written.path);
    let is_listed = matches!(claim.subject, Subject::Path(_));
    // Where not even its first folder is there, a path that is only cited may be another project's.
    let top = place.split('/').next().unwrap_or_default();
    let is_foreign = (!is_listed || claim.certainty < Certainty::Listed && place.contains('/'))
        && resolution.sureness == Sureness::Unplaced
        && context
            .files()?
            .index
            .places_ending(top, |_| true)
            .is_empty();
    if !resolution.is_nowhere()
        || is_foreign
        || written.is_absolute && resolution.sureness == Sureness::Unplaced
        || place.contains("..")
        || !context.counts(place)
        || session.repository.on_disk(place.as_str()).exists()
        || !case.blame.history.touches(place).is_empty()
        || is_brought(case, name, place)
        || others::bring_file(plan, name)
        || session.repository.ignores(place)?
    {
        return Ok(None);
    }
    let nearest = nearest(case, &written.path)?;
    let offer = if nearest.is_empty() {
        String::new()
    } else {
        format!(". Nearest: {}", nearest.join(", "))
    };
    let message = format!(
        "{} does not exist, and did not at the baseline{offer}",
        written.path
    );
    Ok(Some(Mistake {
        path: written.path.clone(),
        found: Discrepancy::new(Missing, claim.span.at, message),
    }))
}

/// Whether the plan creates or moves a file of that name, or the folder that it lies in.
fn is_brought(case: &Case, name: &str, place: &RepoPath) -> bool {
    case.plan
        .claims
        .reading
        .claims
        .iter()
        .any(|claim| match (&claim.subject, claim.stance) {
            (Subject::Path(other), Stance::Adds | Stance::Renames(_)) => {
                let other = other.path.trim_end_matches('/');
                paths::name(other) == name
                    || paths::folders_above(place).any(|folder| paths::ends_with(folder, other))
            }
            _ => false,
        })
}

fn nearest<'c>(case: &'c Case, path: &str) -> Result<Vec<&'c str>> {
    let context = case.plan.context;
    let files = context.files()?;
    let name = paths::name(path);
    let siblings = files
        .index
        .candidates(
            paths::folder(path)
                .split('/')
                .filter(|name| !name.is_empty()),
        )
        .unwrap_or_default();
    let mut nearest: Vec<&str> = siblings
        .iter()
        .map(|&number| files.index.paths()[number as usize].as_str())
        .chain(files.index.files_ending(name))
        .chain(files.with_stem(paths::stem(name)))
        .filter(|other| is_near(paths::name(other), name) && context.exists(other))
        .collect();
    nearest.sort_by_cached_key(|other| (strsim::levenshtein(other, path), *other));
    nearest.dedup();
    nearest.truncate(MAX_SUGGESTIONS);
    Ok(nearest)
}

fn is_near(name: &str, other: &str) -> bool {
    strsim::normalized_levenshtein(name, other) >= MIN_NAME_SIMILARITY
        || differ_by_a_word(name, other)
}

fn already_there(case: &Case, claim: &Claim) -> Result<Option<Mistake>> {
    let plan = case.plan;
    let context = plan.context;
    let [path] = plan.named.files_of(claim)[..] else {
        return Ok(None);
    };
    let origin = plan.origin_of(path).commit;
    if claim.certainty < Certainty::Implied
        || is_record(path)
        || context.version_at(origin, path)? == Version::Absent
        || !plan.claims.reading.plainly_creates(claim)
    {
        return Ok(None);
    }
    // It came with the plan, or with its work.
    let is_own = case
        .work
        .history
        .touches(path)
        .iter()
        .any(|touch| touch.before().is_none())
        || case.work.extent != Extent::Unbuilt;
    let is_replaced = plan.named.files[path]
        .claims
        .iter()
        .any(|other| other.span.at != claim.span.at && plan.claims.reading.may_remove(other));
    let ends = case.both_ends(path)?;
    if is_own || is_replaced || ends.is_empty() || ends.iter().any(|source| source.is_placeholder())
    {
        return Ok(None);
    }
    let message = format!("{path}, which the plan creates, was there before the plan");
    Ok(Some(Mistake {
        path: path.to_string(),
        found: Discrepancy::new(AlreadyExists, claim.span.at, message),
    }))
}
