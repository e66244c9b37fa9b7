//! Tells whether a tool that checks a whole project, such as tsc, failed only on what the user left there.

use crate::base::paths::{self, PathIndex};
use std::collections::BTreeSet;

/// The drafts that the output names, if it names no other file of the project.
pub fn only_drafts_named<'i>(
    output: &str,
    files: &'i PathIndex,
    drafts: &BTreeSet<String>,
) -> Option<BTreeSet<&'i str>> {
    let output = output.replace('\\', "/");
    let mut named = BTreeSet::new();
    for word in output.split(|c: char| c.is_whitespace() || ":(),'\"`".contains(c)) {
        let word = word.trim_start_matches("./").trim_end_matches('.');
        if !paths::name(word).contains('.') {
            continue;
        }
        // A tool may write a path from its own folder, or from the top of the disk.
        let is_meant = |file: &&str| paths::ends_with(file, word) || paths::ends_with(word, file);
        named.extend(files.files_ending(paths::name(word)).filter(is_meant));
    }
    let are_drafts = !named.is_empty() && named.iter().all(|&file| drafts.contains(file));
    are_drafts.then_some(named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_the_drafts_only_if_no_other_file_is_named() {
        let files = PathIndex::of_unsorted(["web/draft.ts", "web/own.ts"].map(String::from).into());
        let drafts = BTreeSet::from(["web/draft.ts".to_owned()]);
        for (output, expected) in [
            ("draft.ts(1,7): error TS2322: Type 'a.b' is wrong.", true),
            ("C:\\shop\\web\\draft.ts:1:7 error", true),
            ("web/draft.ts:1: error\n./own.ts:2: error", false),
            ("error: out of memory", false),
        ] {
            let named = only_drafts_named(output, &files, &drafts);
            assert_eq!(named.is_some(), expected, "{output}");
        }
    }
}
