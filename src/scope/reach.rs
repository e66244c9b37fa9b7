//! How far a change to a file reaches, beyond what imports it.

use crate::base::{disk, paths};
use crate::impact::Project;
use crate::source::is_program;
use crate::source::{ending, imports};
use crate::source::{manifests, test_files};
use regex::Regex;
use std::sync::LazyLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Prose, images, and the files of git and editors.
    Inert,
    /// Its importers are known.
    Source,
    /// A manifest, a lock file, or the configuration or set-up of a compiler or of tests.
    Setting,
    /// Source in a language without a graph.
    Foreign,
    Data,
}

/// Data beneath these is read by code elsewhere.
pub const DATA_FOLDERS: [&str; 9] = [
    "src",
    "lib",
    "test",
    "tests",
    "__tests__",
    "fixtures",
    "__fixtures__",
    "testdata",
    "data",
];

const COMPILER_SETTINGS: &str = "{ts,js}config*.json";
#[rustfmt::skip]
const TEST_SETTINGS: &[&str] = &[
    "{jest,vitest,vite,playwright,cypress,karma,ava,wdio,web-test-runner}.{config,conf,workspace,projects}.*", ".mocharc*",
];
#[rustfmt::skip]
const OTHER_SETTINGS: &[&str] = &[
    COMPILER_SETTINGS, "{babel,webpack,rollup,esbuild,next,nuxt,svelte,astro,metro,tsup}.config.*", ".{babelrc,swcrc,env}*",
    "{pnpm-workspace.yaml,.npmrc,.nvmrc,.node-version,bunfig.toml,go.work,build.rs,rust-toolchain*,settings.gradle*}",
    "{pytest.ini,pytest.toml,tox.ini,setup.cfg,noxfile.py,.python-version,requirements*.{txt,in},constraints*.txt,conftest.py,sitecustomize.py}",
    "{jest,vitest,test,tests,global}[.-]{setup,teardown}.*", "{setupTests,globalSetup,globalTeardown,setup-tests,setup-jest}.*",
];
#[rustfmt::skip]
const INERT: &[&str] = &[
    "*.{md,markdown,rst,adoc,pdf,png,jpg,jpeg,gif,svg,ico,webp,avif,bmp}", ".{git*,editorconfig,mailmap,*ignore}",
    "{readme,license,licence,copying,notice,authors,changelog,codeowners}{,.txt,-*}", "blast-radius.config.json",
];

fn fits(globs: &[&str], name: &str) -> bool {
    globs.iter().any(|glob| fast_glob::glob_match(glob, name))
}

pub fn kind_of(path: &str) -> Kind {
    let name = paths::name(path);
    let is_manifest = manifests::NAMES.contains(&name) || !manifests::locked_by(name).is_empty();
    match name {
        _ if is_manifest || fits(TEST_SETTINGS, name) || fits(OTHER_SETTINGS, name) => {
            Kind::Setting
        }
        "config.toml" | "config" if paths::ends_with(paths::folder(path), ".cargo") => {
            Kind::Setting
        }
        _ if paths::name(paths::folder(path)) == "requirements"
            && matches!(ending(name), "txt" | "in") =>
        {
            Kind::Setting
        }
        _ if imports::are_read(path) => Kind::Source,
        _ if fits(INERT, &name.to_lowercase()) => Kind::Inert,
        _ if is_program(path)
            || matches!(
                ending(name),
                "h" | "hpp" | "sql" | "proto" | "css" | "scss" | "less"
            ) =>
        {
            Kind::Foreign
        }
        _ => Kind::Data,
    }
}

/// Tests read these as data, whatever their kind.
pub fn is_fixture(path: &str) -> bool {
    paths::folders_above(path).any(|folder| {
        matches!(
            paths::name(folder),
            "fixtures" | "__fixtures__" | "testdata"
        )
    })
}

/// Django loads these for every test, and through them its routes and views, which a test reaches by URL.
fn django_settings(project: &Project, path: &str) -> Option<String> {
    static MODULE: LazyLock<Regex> =
        crate::pattern!(r#"(?:DJANGO_SETTINGS_MODULE|--ds)["'\]]?\s*[,=]\s*["']?([\w.]+)"#);
    let folder = &path[..path.len() - paths::name(path).len()];
    let stem = MODULE.captures(&project.text_of(path))?[1].replace('.', "/");
    ["", "src/"]
        .into_iter()
        .flat_map(|root| {
            [".py", "/__init__.py"].map(|ending| format!("{folder}{root}{stem}{ending}"))
        })
        .find(|file| project.has(file))
}

/// The files that the project's test runners and compilers load by name, each with the configuration that names it.
pub fn set_up_files(project: &Project) -> Vec<(String, &str)> {
    static NAME: LazyLock<Regex> = crate::pattern!(r"(?:<rootDir>/)?([\w@./-]+)");
    static EXTENDS: LazyLock<Regex> = crate::pattern!(r#""extends"\s*:\s*("[^"]*"|\[[^\]]*)"#);
    const ENDINGS: [&str; 8] = ["", ".js", ".ts", ".cjs", ".mjs", ".jsx", ".tsx", ".json"];
    let mut found = Vec::new();
    for path in &project.files {
        let name = paths::name(path);
        let is_compiler = fits(&[COMPILER_SETTINGS], name);
        let text = match name {
            "manage.py" | "pytest.ini" | "pyproject.toml" | "setup.cfg" | "tox.ini" => {
                found.extend(django_settings(project, path).map(|file| (file, path.as_str())));
                continue;
            }
            "package.json" => {
                let manifest: serde_json::Value =
                    serde_json::from_str(&project.text_of(path)).unwrap_or_default();
                let script = manifest["scripts"]["test"]
                    .as_str()
                    .unwrap_or_default()
                    .split(' ')
                    .collect::<Vec<_>>();
                let loaded = script.windows(2).filter(|pair| {
                    matches!(pair[0], "-r" | "--require" | "--import" | "--config" | "-c")
                });
                let sections = ["jest", "mocha", "ava"].map(|key| manifest[key].to_string());
                loaded
                    .map(|pair| pair[1].to_owned())
                    .chain(sections)
                    .collect::<Vec<_>>()
                    .join(" ")
            }
            // The rest of it is about the build, whose entry is an ordinary file.
            _ if name.starts_with("vite.") => project
                .text_of(path)
                .split_once("test:")
                .unwrap_or_default()
                .1
                .to_owned(),
            _ if fits(TEST_SETTINGS, name) => project.text_of(path),
            _ if is_compiler => EXTENDS
                .captures(&project.text_of(path))
                .map(|found| found[1].to_owned())
                .unwrap_or_default(),
            _ => continue,
        };
        for word in NAME
            .captures_iter(&text)
            .filter(|word| word[0].contains(['.', '/']))
        {
            let Some(stem) =
                disk::collapse(&format!("{}{}", &path[..path.len() - name.len()], &word[1]))
            else {
                continue;
            };
            let file = ENDINGS
                .iter()
                .map(|ending| format!("{stem}{ending}"))
                .find(|file| project.has(file));
            let is_a_test = |file: &String| {
                test_files::subject_of(file) != test_files::stem_of(paths::name(file))
            };
            found.extend(
                file.filter(|file| is_compiler || (imports::are_read(file) && !is_a_test(file)))
                    .map(|file| (file, path.as_str())),
            );
        }
    }
    found
}
