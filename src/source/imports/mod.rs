//! The imports of one file. Pure: knows nothing of other files.

mod go;
mod javascript;
mod markup;
mod python;
mod rust;

use super::parsers::{self, Unparsed};
use super::profile::Grammar;
use super::{Language, ending};
use crate::base::deadline::Deadline;
use crate::base::disk::Text;
use serde::{Deserialize, Serialize};
use tree_sitter::Node;

/// Goes up whenever more is read from the same bytes, so that cached imports are read again.
pub const REVISION: u32 = 4;
/// A syntax tree takes a hundred times the memory of its source.
const MAX_PARSED_BYTES: usize = 4 << 20;
const MAX_QUOTED_CHARS: usize = 80;

/// The short names are those of the cache's format.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Import {
    /// A JavaScript specifier, a Go import path, or a Python module with its leading dots.
    #[serde(rename = "m")]
    Module(String),
    /// Python's `from module import name`, where the name may be a module too.
    #[serde(rename = "f")]
    From(String, String),
    /// Rust's `mod name;`: the inline modules around it, its name, and its `#[path]`.
    #[serde(rename = "d")]
    Declares(Vec<String>, String, Option<String>),
    /// A Rust path, with the inline modules around it.
    #[serde(rename = "u")]
    Uses(Vec<String>, Vec<String>),
    /// The text of a specifier that is computed at run time.
    #[serde(rename = "c")]
    Computed(String),
    /// The file has syntax errors, so its other imports are a best effort.
    #[serde(rename = "e")]
    SyntaxError,
    /// The file is past a limit of size, depth or time, so its other imports are a best effort.
    #[serde(rename = "x")]
    TooComplex,
    /// The files that match, from the file's folder. A folder stands for all beneath it.
    #[serde(rename = "g")]
    Glob(String),
    /// A JavaScript module that a test replaces, perhaps by one in `__mocks__`.
    #[serde(rename = "k")]
    Mocked(String),
    /// The file adds to Python's `sys.path`. These names occur in the paths that it builds.
    #[serde(rename = "p")]
    SearchPath(Vec<String>),
    /// A Rust crate by itself, and the name that it gets here.
    #[serde(rename = "r")]
    Crate(String, String),
    /// It need not name a file.
    #[serde(rename = "o")]
    Optional(Box<Import>),
    /// Under Rust's `#[cfg(test)]`, so the file's own importers do not get it.
    #[serde(rename = "t")]
    ForTests(Box<Import>),
}

impl Import {
    /// Without what says when it applies.
    pub fn inner(&self) -> &Self {
        if let Self::Optional(inner) | Self::ForTests(inner) = self {
            inner.inner()
        } else {
            self
        }
    }

    pub fn is_optional(&self) -> bool {
        match self {
            Self::ForTests(inner) => inner.is_optional(),
            other => matches!(other, Self::Optional(_)),
        }
    }

    fn optional(self) -> Self {
        Self::Optional(Box::new(self))
    }

    fn computed(text: &str) -> Self {
        Self::Computed(text.chars().take(MAX_QUOTED_CHARS).collect())
    }

    fn of_failure(failure: Unparsed) -> Self {
        if failure == Unparsed::Invalid {
            Self::SyntaxError
        } else {
            Self::TooComplex
        }
    }
}

pub fn are_read(path: &str) -> bool {
    !matches!(family(path), Language::Markdown | Language::Other)
}

/// The language whose rules resolve a file's imports.
pub fn family(path: &str) -> Language {
    match Language::of(path) {
        Language::Component => Language::JavaScript,
        Language::Markdown if ending(path).eq_ignore_ascii_case("mdx") => Language::JavaScript,
        language => language,
    }
}

/// Calls `visit` on each node in order. It returns whether to go into the node.
fn walk(
    grammar: Grammar,
    source: &str,
    deadline: &Deadline,
    mut visit: impl FnMut(Node, &mut Vec<Import>) -> bool,
) -> Vec<Import> {
    if source.len() > MAX_PARSED_BYTES / 2 {
        return vec![Import::TooComplex];
    }
    let tree = match parsers::tree(grammar, source, deadline) {
        Ok(tree) => tree,
        Err(failure) => return vec![Import::of_failure(failure)],
    };
    let mut imports = Vec::new();
    parsers::visit(&tree, |node| visit(node, &mut imports));
    if tree.root_node().has_error() {
        imports.push(Import::SyntaxError);
    }
    imports
}

fn text<'s>(node: Node, source: &'s str) -> &'s str {
    parsers::text_of(node, source)
}

fn field<'s>(node: Node, name: &str, source: &'s str) -> Option<&'s str> {
    node.child_by_field_name(name)
        .map(|child| text(child, source))
}

/// Sorted, each once.
pub fn read(path: &str, bytes: &[u8], deadline: &Deadline) -> Vec<Import> {
    // A raw NUL in a string makes a file look binary, but it is source all the same.
    let source = Text::decode(bytes.to_vec()).map_or_else(
        || String::from_utf8_lossy(bytes),
        |text| text.content.into(),
    );
    let mut imports = match Language::of(path) {
        Language::JavaScript => javascript::imports(path, &source),
        Language::Component => markup::component(&source),
        Language::Python => python::imports(&source, deadline),
        Language::Rust => rust::imports(&source, deadline),
        Language::Go => go::imports(&source, deadline),
        Language::Markdown if are_read(path) => markup::mdx(&source),
        Language::Markdown | Language::Other => Vec::new(),
    };
    imports.sort_unstable();
    imports.dedup();
    imports
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    /// For each language: a file, its start, an import of `NAME`, and text that only looks like one.
    const FORMS: &[(&str, &str, &[&str], &[&str])] = &[
        (
            "a.ts",
            "",
            &[
                "import 'NAME';",
                "export * from 'NAME';",
                "f(require(`NAME`));",
                "import('NAME');",
                "let x: import('NAME').T;",
            ],
            &[
                "// import 'NAME';",
                "/* require('NAME') */",
                "f(`import 'NAME'`);",
                "f(/require('NAME')/);",
            ],
        ),
        (
            "a.py",
            "",
            &[
                "import NAME",
                "import NAME as x",
                "def f():\n  from NAME import *",
            ],
            &["# import NAME", "'''\nimport NAME\n'''"],
        ),
        (
            "a.go",
            "package a",
            &["import \"NAME\"", "import (\n_ `NAME`\n)"],
            &["// import \"NAME\"", "/* import \"NAME\" */"],
        ),
        (
            "a.rs",
            "",
            &[
                "mod NAME;",
                "use crate::{NAME as x};",
                "fn f() { m!(super::NAME); }",
            ],
            &["// mod NAME;", "const S: &str = \"use crate::NAME;\";"],
        ),
    ];

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn imports_count_and_comments_and_strings_do_not(form in prop::sample::select(FORMS), picks in prop::collection::vec((any::<bool>(), 0..9usize), 0..6)) {
            let (path, start, real, fake) = form;
            let line = |(index, &(is_real, pick)): (usize, &(bool, usize))| {
                let lines = if is_real { real } else { fake };
                format!("\r\n{}", lines[pick % lines.len()].replace("NAME", &format!("name{index}")))
            };
            let source = start.to_owned() + &picks.iter().enumerate().map(line).collect::<String>() + "\n";
            let found = format!("{:?}", read(path, source.as_bytes(), &Deadline::after(f64::MAX)));
            for (index, &(is_real, _)) in picks.iter().enumerate() {
                prop_assert_eq!(found.contains(&format!("name{index}")), is_real, "{}", source);
            }
        }
    }
}
