//! Draws an analysis as a tree or as a Mermaid chart.

use super::analysis::Hotspot;
use super::graph::Dependent;
use crate::text::{self, Style, Tone, count};
use serde::Deserialize;
use std::collections::{HashMap, HashSet};

/// Deeper levels are drawn at this one, so that a long chain does not grow as a square.
const MAX_INDENT: usize = 20;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    files: Vec<String>,
    dependents: Vec<Dependent>,
    package_files: Vec<String>,
    tests: HashSet<String>,
    hotspots: Vec<Hotspot>,
    unresolved: Vec<serde::de::IgnoredAny>,
    not_analysed: Vec<String>,
    risk: String,
    guidance: Vec<String>,
}

pub fn tree(picture: &Picture, style: Style) -> String {
    let mut importers: HashMap<&str, Vec<&str>> = HashMap::new();
    picture.dependents.iter().for_each(|dependent| importers.entry(&dependent.via).or_default().push(&dependent.path));
    let mut lines = Vec::new();
    // Each path with what is drawn before it, and before the lines beneath it.
    let mut pending: Vec<(&str, String, String)> =
        picture.files.iter().rev().map(|path| (path.as_str(), String::new(), String::new())).collect();
    while let Some((path, branch, trunk)) = pending.pop() {
        let hotspot = picture.hotspots.iter().find(|hotspot| hotspot.path == path);
        let marks = [
            picture.tests.contains(path).then(|| "test".to_owned()),
            hotspot.map(|hotspot| {
                format!("hotspot: {}, {}", count(hotspot.importers, "importer"), count(hotspot.commits, "commit"))
            }),
            picture.not_analysed.iter().any(|other| other == path).then(|| "not analysed".to_owned()),
        ];
        let marks: String = marks
            .into_iter()
            .flatten()
            .map(|mark| format!(" {}", style.paint(Tone::Notice, &format!("({mark})"))))
            .collect();
        lines.push(format!("{branch}{}{marks}", style.code(path)));
        for (index, importer) in importers.remove(path).unwrap_or_default().into_iter().rev().enumerate() {
            let (corner, below) = if index == 0 { ("└── ", "    ") } else { ("├── ", "│   ") };
            let deeper = if trunk.chars().count() < 4 * MAX_INDENT { below } else { "" };
            pending.push((importer, format!("{trunk}{corner}"), format!("{trunk}{deeper}")));
        }
    }
    lines.extend(
        picture
            .package_files
            .iter()
            .map(|path| format!("{} {}", style.code(path), style.paint(Tone::Quiet, "(same Go package)"))),
    );
    let tone = match picture.risk.as_str() {
        "low" => Tone::Good,
        "medium" => Tone::Caution,
        _ => Tone::Bad,
    };
    let counts = [
        (picture.dependents.len(), "dependent"),
        (picture.tests.len(), "test"),
        (picture.unresolved.len(), "unresolved import"),
    ];
    lines.push(format!(
        "\nRisk {}: {}.",
        style.paint(tone, &picture.risk),
        counts.map(|(number, noun)| count(number, noun)).join(", ")
    ));
    lines.extend(picture.guidance.iter().map(|step| style.text(step)));
    lines.join("\n")
}

/// An arrow points from an importer to what it imports.
pub fn mermaid(picture: &Picture) -> String {
    let paths = || picture.files.iter().chain(picture.dependents.iter().map(|dependent| &dependent.path));
    let ids: HashMap<&String, usize> = paths().zip(0..).collect();
    let escape = |c: char| {
        if c.is_alphanumeric() || "/._- ".contains(c) { c.to_string() } else { format!("#{};", u32::from(c)) }
    };
    let node = |path: &String| {
        format!("  n{}[\"{}\"]", ids[path], text::printable(path).chars().map(escape).collect::<String>())
    };
    let edges = picture
        .dependents
        .iter()
        .filter_map(|dependent| Some(format!("  n{} --> n{}", ids[&dependent.path], ids.get(&dependent.via)?)));
    let changed = picture.files.iter().map(|path| format!("  style n{} stroke-width:3px", ids[path]));
    ["graph LR".to_owned()]
        .into_iter()
        .chain(paths().map(node))
        .chain(edges)
        .chain(changed)
        .collect::<Vec<_>>()
        .join("\n")
}
