//! rustfmt is given each file alone, so it cannot see what the file's parents say of it.

use super::place::Place;
use crate::base::paths;
use regex::Regex;
use std::sync::LazyLock;

/// Whether the file, or a module above it, is declared under `#[rustfmt::skip]`.
pub fn is_skipped(place: &Place, file: &str) -> bool {
    let module = file.trim_end_matches(".rs").trim_end_matches("/mod");
    let mut modules = paths::folders_above(module).chain([module]);
    modules.any(|module| {
        parents(paths::folder(module))
            .iter()
            .filter_map(|parent| place.text_of(parent))
            .any(|text| skips(&text, paths::name(module)))
    })
}

/// The files that may declare the modules in a folder.
fn parents(folder: &str) -> Vec<String> {
    if folder.is_empty() {
        return vec!["lib.rs".to_owned(), "main.rs".to_owned()];
    }
    [".rs", "/mod.rs", "/lib.rs", "/main.rs"]
        .map(|ending| format!("{folder}{ending}"))
        .into()
}

fn skips(parent: &str, name: &str) -> bool {
    static SKIPPED: LazyLock<Regex> = crate::pattern!(
        r"(?m)^\s*(?:#\[[^\]]*\]\s*)*#\[[^\]]*rustfmt(?:::|_)skip\)?\](?:\s|//.*|#\[[^\]]*\])*(?:pub(?:\([^)]*\))?\s+)?mod\s+(?:r#)?(\w+)\s*;"
    );
    parent.contains("rustfmt") && SKIPPED.captures_iter(parent).any(|found| &found[1] == name)
}

#[cfg(test)]
mod tests {
    use super::skips;

    #[test]
    fn only_the_module_beneath_the_attribute_is_skipped() {
        for (parent, expected) in [
            ("#[rustfmt::skip]\nmod table;", true),
            (
                "#[rustfmt::skip] // made\n#[allow(unused)]\npub(crate) mod table;",
                true,
            ),
            (
                "#[cfg(unix)] #[cfg_attr(rustfmt, rustfmt_skip)] mod table;",
                true,
            ),
            ("#[rustfmt::skip]\nmod other;\nmod table;", false),
            ("// #[rustfmt::skip]\nmod table;", false),
        ] {
            assert_eq!(skips(parent, "table"), expected, "{parent}");
        }
    }
}
