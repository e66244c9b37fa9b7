//! What a preset needs so that it checks and skips what the project's own run does.

use super::place::Place;
use super::{rust_modules, versions};
use crate::base::{digest, paths};
use crate::scope::tool::{Preset, Tool};
use regex::Regex;
use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

/// Files that can share a command line, and the arguments to put around them.
pub struct Group<'f> {
    pub before: Vec<String>,
    pub files: Vec<&'f str>,
    pub after: Vec<String>,
}

/// For a tool that cannot tell by itself what the project's own run skips.
pub fn leave_out_skipped(tool: &Tool, place: &Place, files: &mut Vec<&str>) {
    if tool.preset == Some(Preset::Eslint) {
        versions::leave_out_unparsed(place, files);
    }
    if tool.preset == Some(Preset::Rustfmt) {
        let mut known = HashMap::new();
        files.retain(|&file| {
            *known
                .entry(paths::folder(file))
                .or_insert_with(|| !is_beyond_cargo(place, file))
                && !rust_modules::is_skipped(place, file)
        });
    }
}

/// A crate that `cargo vendor` copied, or a folder under a package's `tests` that is no target and no module.
fn is_beyond_cargo(place: &Place, file: &str) -> bool {
    let is_fixture_of = |manifest: &String| {
        let package = manifest.trim_end_matches("Cargo.toml");
        let Some((name, _)) = file[package.len()..]
            .strip_prefix("tests/")
            .and_then(|rest| rest.split_once('/'))
        else {
            return false;
        };
        let folder = format!("tests/{name}");
        let has = |entry: &str| {
            place
                .root
                .join(format!("{package}{folder}{entry}"))
                .is_file()
        };
        let is_declared = |text: String| {
            text.lines()
                .any(|line| line.contains(&folder) && !line.contains("exclude"))
        };
        !["/mod.rs", "/main.rs", ".rs"].into_iter().any(has)
            && !place.text_of(manifest).is_some_and(is_declared)
    };
    !place.above(file, ".cargo-checksum.json").is_empty()
        || place.above(file, "Cargo.toml").iter().any(is_fixture_of)
}

pub fn groups<'f>(tool: &Tool, place: &Place, files: Vec<&'f str>) -> Vec<Group<'f>> {
    let is_given = |flag: &str| tool.command.iter().any(|word| word.starts_with(flag));
    let all = |before, after| {
        vec![Group {
            before,
            files: files.clone(),
            after,
        }]
    };
    match tool.preset {
        Some(Preset::Markdownlint) => all(Vec::new(), negated_globs(place)),
        Some(Preset::Prettier) if !is_given("--ignore-path") => {
            by_folder(&files, |file| ignore_files(place, file))
        }
        Some(Preset::Rustfmt) if !is_given("--edition") => {
            by_folder(&files, |file| edition(place, file))
        }
        Some(Preset::ScriptAnalyzer) => {
            let settings = place.above(
                &format!("{}-", place.folder),
                "PSScriptAnalyzerSettings.psd1",
            );
            let given = settings.first().filter(|_| !is_given("-Settings"));
            let flag = given.into_iter().flat_map(|file| {
                [
                    "-Settings".to_owned(),
                    place.root.join(file).to_string_lossy().into_owned(),
                ]
            });
            all(flag.chain(["--files".to_owned()]).collect(), Vec::new())
        }
        Some(Preset::Tsc) if is_given("-p") || is_given("--project") => {
            all(build_info(place, &tool.command.join(" ")), Vec::new())
        }
        Some(Preset::Tsc) => projects(place)
            .into_iter()
            .flat_map(|project| {
                all(
                    [build_info(place, &project), vec!["-p".to_owned(), project]].concat(),
                    Vec::new(),
                )
            })
            .collect(),
        Some(Preset::Oxlint) if versions::is_strict_oxlint(place) => all(
            vec!["--no-error-on-unmatched-pattern".to_owned()],
            Vec::new(),
        ),
        Some(Preset::Eslint) if versions::is_modern_eslint(place) => {
            all(vec!["--no-warn-ignored".to_owned()], Vec::new())
        }
        _ => all(Vec::new(), Vec::new()),
    }
}

/// A composite project must be incremental, and would write this file into itself.
fn build_info(place: &Place, project: &str) -> Vec<String> {
    let name = &digest::sha256(format!("{}{project}", place.folder).as_bytes())[..12];
    vec![
        "--tsBuildInfoFile".to_owned(),
        place
            .scratch
            .join(format!("tsc/{name}.tsbuildinfo"))
            .to_string_lossy()
            .into_owned(),
    ]
}

fn by_folder<'f>(files: &[&'f str], arguments: impl Fn(&str) -> Vec<String>) -> Vec<Group<'f>> {
    let (mut known, mut groups) = (HashMap::new(), BTreeMap::<Vec<String>, Vec<&str>>::new());
    for &file in files {
        let before = known
            .entry(paths::folder(file))
            .or_insert_with(|| arguments(file));
        groups.entry(before.clone()).or_default().push(file);
    }
    groups
        .into_iter()
        .map(|(before, files)| Group {
            before,
            files,
            after: Vec::new(),
        })
        .collect()
}

/// Prettier reads only those of the current folder, and applies each one that it is given to every file.
fn ignore_files(place: &Place, file: &str) -> Vec<String> {
    // Nobody runs it in a folder that is no package, so a `.gitignore` there skips nothing.
    let is_read = |path: &String| {
        let folder = path.trim_end_matches(".gitignore");
        folder == place.folder
            || folder.is_empty()
            || place.root.join(folder).join("package.json").is_file()
    };
    let mut found = place.above(file, ".prettierignore");
    found.extend(place.above(file, ".gitignore").into_iter().filter(is_read));
    let found: Vec<String> = found
        .iter()
        .map(|path| crate::base::paths::seen_from(place.folder, path))
        .collect();
    if found.iter().all(|path| !path.contains('/')) {
        return Vec::new();
    }
    found
        .into_iter()
        .map(|path| format!("--ignore-path={path}"))
        .collect()
}

/// rustfmt does not read `Cargo.toml`, and takes 2015 by default.
fn edition(place: &Place, file: &str) -> Vec<String> {
    let manifests: Vec<toml::Table> = place
        .above(file, "Cargo.toml")
        .iter()
        .filter_map(|path| place.text_of(path)?.parse().ok())
        .collect();
    let own = manifests
        .iter()
        .find_map(|manifest| manifest.get("package"))
        .and_then(|package| package.get("edition"));
    let inherited = || {
        manifests.iter().find_map(|manifest| {
            manifest
                .get("workspace")?
                .get("package")?
                .get("edition")?
                .as_str()
        })
    };
    own.and_then(|own| own.as_str().or_else(inherited))
        .map(|edition| format!("--edition={edition}"))
        .into_iter()
        .collect()
}

/// `--no-globs` drops the exclusions among the configuration's globs too.
fn negated_globs(place: &Place) -> Vec<String> {
    static GLOBS: LazyLock<Regex> =
        crate::pattern!(r#"globs["']?\s*:\s*(\[(?:"[^"]*"|'[^']*'|[^\]])*|(?:\s*-.*)+)"#);
    static NEGATED: LazyLock<Regex> = crate::pattern!(r#"["'][!#]([^"'\n]+)["']"#);
    let mut names = ["jsonc", "yaml", "cjs", "mjs"]
        .map(|ending| format!("{}.markdownlint-cli2.{ending}", place.folder))
        .into_iter();
    let text = names
        .find_map(|name| place.text_of(&name))
        .unwrap_or_default();
    let list = GLOBS
        .captures(&text)
        .and_then(|found| found.get(1))
        .map_or("", |list| list.as_str());
    NEGATED
        .captures_iter(list)
        .map(|found| format!("!{}", &found[1]))
        .collect()
}

/// A `tsconfig.json` that only has references checks nothing by itself.
fn projects(place: &Place) -> Vec<String> {
    static IS_EMPTY: LazyLock<Regex> = crate::pattern!(r#""(files|include)"\s*:\s*\[\s*\]"#);
    static REFERENCE: LazyLock<Regex> =
        crate::pattern!(r#"(?m)^(?:[^/\n]|/[^/\n])*?"path"\s*:\s*"([^"]+)""#);
    let text = place
        .text_of(&format!("{}tsconfig.json", place.folder))
        .unwrap_or_default()
        .replace('{', "{\n");
    let references: Vec<String> = REFERENCE
        .captures_iter(&text)
        .map(|found| format!("./{}", found[1].trim_start_matches("./")))
        .collect();
    if IS_EMPTY.is_match(&text) && !references.is_empty() {
        references
    } else {
        vec![".".to_owned()]
    }
}
