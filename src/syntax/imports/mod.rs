//! The imports of one file. Pure: knows nothing of other files.

mod javascript;
mod syntax_tree;

use super::Language;
use crate::disk::Text;
use serde::{Deserialize, Serialize};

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
}

/// Sorted, each once.
pub fn read(path: &str, bytes: &[u8]) -> Vec<Import> {
    // A raw NUL in a string makes a file look binary, but it is source all the same.
    let source =
        Text::decode(bytes.to_vec()).map_or_else(|| String::from_utf8_lossy(bytes), |text| text.content.into());
    let mut imports = match Language::of(path) {
        Language::JavaScript => javascript::imports(path, &source),
        Language::Component => javascript::component_imports(&source),
        Language::Python => syntax_tree::python(&source),
        Language::Rust => syntax_tree::rust(&source),
        Language::Go => syntax_tree::go(&source),
        Language::Markdown | Language::Other(_) => Vec::new(),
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
            &["// import 'NAME';", "/* require('NAME') */", "f(`import 'NAME'`);", "f(/require('NAME')/);"],
        ),
        (
            "a.py",
            "",
            &["import NAME", "import NAME as x", "def f():\n  from NAME import *"],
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
            &["mod NAME;", "use crate::{NAME as x};", "fn f() { m!(super::NAME); }"],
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
            let found = format!("{:?}", read(path, source.as_bytes()));
            for (index, &(is_real, _)) in picks.iter().enumerate() {
                prop_assert_eq!(found.contains(&format!("name{index}")), is_real, "{}", source);
            }
        }
    }
}
