//! Words results for people. Takes them as callers hold them, so a drop-in result works too.

use super::dependencies::ChangedDependency;
use super::overlap::Overlap;
use super::verdict::{FallbackReason, Severity};
use crate::error::Note;
use crate::text::{Style, Tone, count};
use serde::Deserialize;
use serde_json::Value;

const MAX_COMMITS_SHOWN: usize = 10;
const MENU: [&str; 3] = [
    "[P] Proceed with the analysis as it is",
    "[Q] Re-scan: a quick scan of what changed",
    "[A] Re-analyze from the start",
];

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Outcome {
    /// Absent on an item that could not be checked.
    pub severity: Option<Severity>,
    path: Option<String>,
    error: Option<Failure>,
    overlapping_files: Vec<String>,
    overlaps: Vec<Overlap>,
    changed_dependencies: Vec<ChangedDependency>,
    blast_radius_file_count: usize,
    original_hash: Value,
    current_hash: Value,
    fallback_reason: Option<FallbackReason>,
    commits_behind: Option<usize>,
    baseline: Baseline,
    notes: Vec<Note>,
}

#[derive(Debug, Default, Deserialize)]
struct Baseline {
    commit: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Failure {
    message: String,
}

/// Empty for `none`.
pub fn staleness(outcome: &Outcome, name: Option<&str>, style: Style) -> String {
    let Some(severity) = outcome.severity.filter(|&severity| severity != Severity::None) else { return String::new() };
    let subject = name.map_or_else(|| "this plan".to_owned(), |name| style.code(name));
    let changed = count(outcome.overlapping_files.len(), "file");
    let behind =
        outcome.commits_behind.map(|commits| format!(", {} behind", count(commits, "commit"))).unwrap_or_default();
    let from = match (&outcome.original_hash, &outcome.baseline.commit) {
        (Value::Null, Some(commit)) => short_hash(&Value::from(commit.as_str()), style),
        (hash, _) => short_hash(hash, style),
    };
    let hashes = format!("Analyzed at {from}, now at {}{behind}.", short_hash(&outcome.current_hash, style));
    let label = |text: &str| style.paint(tone(severity), text);
    let mut parts = match severity {
        Severity::Info if outcome.overlapping_files.is_empty() => {
            vec![format!("{} no file listed in {subject} changed.", label("Note:"))]
        }
        Severity::Info => {
            vec![format!("{} {changed} listed in {subject} changed since it was written.", label("Note:"))]
        }
        Severity::Warning => {
            vec![format!("{} {changed} listed in {subject} changed since it was written.", label("Stale:")), hashes]
        }
        _ => {
            let mut parts =
                vec![format!("{} cannot tell whether {subject} is still current.", label("Unsure:")), hashes];
            parts.extend(
                outcome.fallback_reason.map(|reason| format!("Reason: {} ({}).", explain(reason), reason.name())),
            );
            parts.extend(
                (!outcome.overlapping_files.is_empty())
                    .then(|| "Changed since the plan was committed, as a hint:".to_owned()),
            );
            parts
        }
    };
    parts.extend([
        files(outcome, style),
        dependencies(&outcome.changed_dependencies, style),
        notes(&outcome.notes, style),
    ]);
    if severity != Severity::Info {
        let gap = if style == Style::Markdown { "What next?\n\n" } else { "\n" };
        parts.push(format!("{gap}{}", MENU.map(|choice| style.bullet(0, choice)).join("\n")));
    }
    paragraphs(parts, style)
}

/// Like [`staleness`], but a current plan gets a line too, with its notes.
pub fn check(outcome: &Outcome, name: Option<&str>, style: Style) -> String {
    if outcome.severity != Some(Severity::None) {
        return staleness(outcome, name, style);
    }
    let subject = name.map_or_else(|| "the plan".to_owned(), |name| style.code(name));
    let finding = match outcome.blast_radius_file_count {
        0 => format!("nothing has changed since {subject} was recorded"),
        listed => format!("{subject} lists {} and none has changed", count(listed, "path")),
    };
    paragraphs(vec![format!("{} {finding}.", style.paint(Tone::Good, "Current:")), notes(&outcome.notes, style)], style)
}

pub fn scan(items: &[Outcome], style: Style) -> String {
    let row = |item: &Outcome| {
        let verdict = item
            .severity
            .map_or_else(|| style.paint(Tone::Bad, "error"), |severity| style.paint(tone(severity), severity.name()));
        let changed =
            item.severity.map(|_| format!("{}/{}", item.overlapping_files.len(), item.blast_radius_file_count));
        let behind = item.commits_behind.map(|commits| commits.to_string());
        let [changed, behind] = [changed, behind].map(|cell| cell.unwrap_or_else(|| "-".to_owned()));
        vec![verdict, style.code(item.path.as_deref().unwrap_or_default()), changed, behind, detail(item, style)]
    };
    let rows: Vec<Vec<String>> = items.iter().map(row).collect();
    let tally = |severity: Option<Severity>| {
        let number = items.iter().filter(|item| item.severity == severity).count();
        (number > 0).then(|| format!("{number} {}", severity.map_or("error", Severity::name)))
    };
    let kinds = [None, Some(Severity::Warning), Some(Severity::Fallback), Some(Severity::Info), Some(Severity::None)];
    let tallies: Vec<String> = kinds.into_iter().filter_map(tally).collect();
    let table = style.table(&["Severity", "Item", "Changed", "Behind", "Detail"], &rows);
    format!("{table}\n\n{}: {}", count(items.len(), "item"), tallies.join(", "))
}

fn detail(item: &Outcome, style: Style) -> String {
    if let Some(failure) = &item.error {
        return style.text(&failure.message);
    }
    let mut parts: Vec<String> = item.overlapping_files.iter().take(2).map(|path| style.code(path)).collect();
    parts.extend(
        item.overlapping_files.len().checked_sub(2).filter(|&more| more > 0).map(|more| format!("{more} more")),
    );
    parts.extend(item.changed_dependencies.first().map(|found| format!("imports {}", style.code(&found.path))));
    parts.extend(item.notes.iter().map(|note| style.paint(Tone::Quiet, &style.text(&note.code))));
    parts.dedup();
    parts.join(", ")
}

fn files(outcome: &Outcome, style: Style) -> String {
    let lines: Vec<String> = match outcome.overlaps.is_empty() {
        true => outcome.overlapping_files.iter().map(|path| style.bullet(0, &style.code(path))).collect(),
        false => outcome.overlaps.iter().flat_map(|overlap| overlap_lines(overlap, style)).collect(),
    };
    lines.join("\n")
}

fn dependencies(changed: &[ChangedDependency], style: Style) -> String {
    let line = |found: &ChangedDependency| {
        let importers: Vec<String> = found.imported_by.iter().map(|path| style.code(path)).collect();
        style.bullet(0, &format!("{} (imported by {})", style.code(&found.path), importers.join(", ")))
    };
    let heading = if changed.is_empty() { "" } else { "Changed files that the listed files import:" };
    paragraphs(vec![heading.to_owned(), changed.iter().map(line).collect::<Vec<_>>().join("\n")], style)
}

fn overlap_lines(overlap: &Overlap, style: Style) -> Vec<String> {
    let mut facts = vec![format!("line {}", overlap.line)];
    facts.extend((overlap.entry != overlap.path).then(|| format!("as {}", style.code(&overlap.entry))));
    facts.extend(overlap.uncommitted.then(|| "uncommitted".to_owned()));
    facts.extend(overlap.lines_added.zip(overlap.lines_removed).map(|(added, removed)| format!("+{added} -{removed}")));
    let target = overlap.renamed_to.as_ref().map(|path| format!(" -> {}", style.code(path))).unwrap_or_default();
    let facts = style.paint(Tone::Quiet, &format!("({})", facts.join(", ")));
    let mut lines =
        vec![style.bullet(0, &format!("{:8} {}{target} {facts}", overlap.status.name(), style.code(&overlap.path)))];
    let commits = overlap.commits.as_deref().unwrap_or_default();
    for commit in commits.iter().take(MAX_COMMITS_SHOWN) {
        let hash = short_hash(&Value::from(commit.hash.as_str()), style);
        let day = commit.date.split('T').next().unwrap_or_default();
        lines.push(
            style.bullet(
                1,
                &format!("{hash} {}", style.text(&format!("{} ({}, {day})", commit.subject, commit.author))),
            ),
        );
    }
    if commits.len() > MAX_COMMITS_SHOWN {
        lines.push(style.bullet(1, &format!("and {} more", commits.len() - MAX_COMMITS_SHOWN)));
    }
    lines
}

fn notes(notes: &[Note], style: Style) -> String {
    let line = |note: &Note| {
        let code = style.paint(Tone::Caution, &format!("{}:", style.text(&note.code)));
        format!("{code} {} {}", style.text(&note.cause), style.text(&note.remedy))
    };
    paragraphs(notes.iter().map(line).collect(), style)
}

fn paragraphs(mut parts: Vec<String>, style: Style) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join(if style == Style::Markdown { "\n\n" } else { "\n" })
}

fn short_hash(hash: &Value, style: Style) -> String {
    match hash {
        Value::Null => "an unknown commit".to_owned(),
        Value::String(full) if full.len() >= 40 => style.code(&full.chars().take(7).collect::<String>()),
        Value::String(text) => style.code(text),
        other => style.code(&other.to_string()),
    }
}

fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::None => Tone::Good,
        Severity::Info => Tone::Notice,
        Severity::Fallback => Tone::Caution,
        Severity::Warning => Tone::Bad,
    }
}

fn explain(reason: FallbackReason) -> &'static str {
    match reason {
        FallbackReason::NoImpactAnalysis => "there is no impact analysis",
        FallbackReason::NoParseableTable => "the analysis names no file",
        FallbackReason::GitDiffFailed => "git could not compare the commits",
    }
}

/// What `blast-radius files` shows.
#[derive(Debug, Deserialize)]
pub struct Reading {
    files: Vec<Mention>,
    skipped: Vec<Mention>,
}

#[derive(Debug, Deserialize)]
struct Mention {
    line: u32,
    #[serde(alias = "path")]
    text: String,
    reason: Option<crate::plan::SkipReason>,
}

pub fn reading(reading: &Reading, style: Style) -> String {
    let list = |mentions: &[Mention]| {
        let line = |mention: &Mention| {
            let why = mention.reason.map(|reason| style.paint(Tone::Quiet, &format!(" ({})", reason.explain())));
            style.bullet(
                0,
                &format!("line {:<4} {}{}", mention.line, style.code(&mention.text), why.unwrap_or_default()),
            )
        };
        mentions.iter().map(line).collect::<Vec<_>>().join("\n")
    };
    let mut parts = vec![format!(
        "Read {}{}",
        count(reading.files.len(), "path"),
        if reading.files.is_empty() { "." } else { ":" }
    )];
    parts.push(list(&reading.files));
    if !reading.skipped.is_empty() {
        parts.extend([format!("Skipped {}:", reading.skipped.len()), list(&reading.skipped)]);
    }
    paragraphs(parts, style)
}
