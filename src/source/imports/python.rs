//! The imports of Python: statements, calls that load a module, and changes to `sys.path`.

use super::{Grammar, Import, field, text, walk};
use crate::base::deadline::Deadline;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;
use tree_sitter::Node;

static STRING: LazyLock<Regex> = crate::pattern!(r#""([^"\n]*)"|'([^'\n]*)'"#);
/// `mock.patch`, pytest's `monkeypatch` and Django's `include` import the module of the dotted name that they are given.
static PATCHED: LazyLock<Regex> = crate::pattern!(
    r#"(?-u:\b)(?:patch(?:\.dict|\.multiple)?|setattr|delattr|include|import_string)\(\s*["']([A-Za-z_][0-9A-Za-z_.]{0,200})["']"#
);
static SETTING: LazyLock<Regex> =
    crate::pattern!(r"^[A-Z][0-9A-Z_]* *(?:\+?=|:|\.(?:append|extend|insert)\()");
static DOTTED: LazyLock<Regex> = crate::pattern!(r#"["']([A-Za-z_][0-9A-Za-z_.]{2,200})["':]"#);
const LOADERS: [&str; 4] = ["import_module", "__import__", "importorskip", "run_module"];
const FILE_LOADERS: [&str; 3] = ["spec_from_file_location", "SourceFileLoader", "run_path"];

pub fn imports(source: &str, deadline: &Deadline) -> Vec<Import> {
    let loads_files = FILE_LOADERS.iter().any(|word| source.contains(word));
    let has_loaders = loads_files
        || LOADERS
            .iter()
            .chain(&["pytest_plugins"])
            .any(|word| source.contains(word));
    let mut imports = walk(Grammar::Python, source, deadline, |node, imports| {
        match node.kind() {
            "import_statement" | "import_from_statement" => statement(node, source, imports),
            "assignment" if field(node, "left", source) == Some("pytest_plugins") => {
                imports.extend(
                    strings(text(node, source)).map(|name| Import::Module(name.to_owned())),
                );
            }
            "expression_statement" if SETTING.is_match(text(node, source)) => {
                imports.extend(named_in_setting(text(node, source)));
                return has_loaders;
            }
            "call" => imports.extend(loaded(node, source)),
            // Imports are statements, so only a loader hides one in an expression.
            kind => return has_loaders || kind != "expression_statement",
        }
        matches!(node.kind(), "call" | "assignment")
    });
    imports.extend(
        patched(source)
            .into_iter()
            .map(|module| Import::Module(module.to_owned()).optional()),
    );
    if loads_files
        || ["sys.path", "addsitedir", "syspath_prepend"]
            .iter()
            .any(|word| source.contains(word))
    {
        let is_about_paths = |line: &&str| {
            ["ath", "__file__", "/", "dir", "DIR"]
                .iter()
                .any(|word| line.contains(word))
        };
        let names = source
            .lines()
            .filter(is_about_paths)
            .flat_map(strings)
            .flat_map(|path| path.split('/'));
        let mut names: Vec<String> = names
            .filter(|name| !name.is_empty() && !name.contains(' '))
            .map(str::to_owned)
            .collect();
        names.sort_unstable();
        names.dedup();
        let files = names
            .iter()
            .filter_map(|name| name.strip_suffix(".py"))
            .filter(|stem| loads_files && *stem != "__init__");
        imports.extend(files.map(|stem| Import::Module(stem.to_owned()).optional()));
        imports.push(Import::SearchPath(names));
    }
    imports
}

/// A framework loads what a setting names, as in `MIDDLEWARE = ["shop.auth.Login"]`.
fn named_in_setting(code: &str) -> impl Iterator<Item = Import> {
    DOTTED
        .captures_iter(code)
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .flat_map(starts)
        // The first word alone would take "config.json" for the module `config`.
        .filter(|module| module.contains('.'))
        .map(|module| Import::Module(module.to_owned()).optional())
}

/// Where the module ends and its attribute starts is not written, so each start of the name is given.
fn starts(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.')
        .map(|(at, _)| &name[..at])
        .chain([name])
}

fn patched(source: &str) -> BTreeSet<&str> {
    let names = PATCHED
        .captures_iter(source)
        .filter_map(|found| Some(found.get(1)?.as_str()));
    let names = names.filter(|name| name.contains('.'));
    names.flat_map(starts).collect()
}

fn strings(code: &str) -> impl Iterator<Item = &str> {
    STRING
        .captures_iter(code)
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
}

fn statement(node: Node, source: &str, imports: &mut Vec<Import>) {
    let dotted = |name: &str| name.replace(|c: char| c.is_whitespace() || c == '\\', "");
    let module = field(node, "module_name", source).map(dotted);
    for name in node.children_by_field_name("name", &mut node.walk()) {
        let name = dotted(field(name, "name", source).unwrap_or(text(name, source)));
        imports.push(
            module
                .clone()
                .map_or(Import::Module(name.clone()), |module| {
                    Import::From(module, name)
                }),
        );
    }
    if node.child_by_field_name("name").is_none() {
        imports.extend(module.map(Import::Module));
    }
}

fn loaded(call: Node, source: &str) -> Option<Import> {
    let function = field(call, "function", source)?;
    let function = function.rsplit('.').next().unwrap_or(function);
    if FILE_LOADERS.contains(&function) {
        return Some(Import::computed(text(call, source)));
    }
    let arguments = call
        .child_by_field_name("arguments")
        .filter(|_| LOADERS.contains(&function))?;
    let literal = |number: usize| {
        let written = text(arguments.named_child(number as u32)?, source);
        let written = written
            .split_once('=')
            .map_or(written, |(_, value)| value.trim());
        strings(written)
            .next()
            .filter(|name| name.len() + 2 == written.len())
    };
    Some(match (literal(0), literal(1)) {
        (Some(name), Some(package)) if name.starts_with('.') && !name.starts_with("..") => {
            Import::Module(format!("{package}{name}"))
        }
        (Some(name), _) => Import::Module(name.to_owned()),
        (None, _) => Import::computed(text(arguments.named_child(0)?, source)),
    })
}
