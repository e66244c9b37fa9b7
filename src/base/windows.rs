//! How Windows reads a path. These rules are on text alone, so that every system can test them.

use std::borrow::Cow;

/// Windows opens a device for these, with any ending.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "conin$", "conout$"];

/// What follows `C:`, if the path starts with a drive.
pub fn after_drive(path: &str) -> Option<&str> {
    match path.as_bytes() {
        [letter, b':', ..] if letter.is_ascii_alphabetic() => Some(&path[2..]),
        _ => None,
    }
}

/// The file that Windows opens for a name: it drops final dots and spaces, and a colon starts a stream.
pub fn opened_name(name: &str) -> &str {
    let file = name.split(':').next().unwrap_or(name);
    file.trim_end_matches(['.', ' '])
}

/// Whether a file can have this name, and is found under it again.
pub fn is_usable_name(name: &str) -> bool {
    let is_forbidden = |c: char| c < ' ' || "<>\"|?*".contains(c);
    opened_name(name) == name && !name.contains(is_forbidden) && !is_device(name)
}

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    let stem = stem.trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    DEVICES.contains(&stem.as_str()) || matches!(port.map(str::as_bytes), Some([b'1'..=b'9']))
}

/// `\\?\C:\a` as `C:\a`, and `\\?\UNC\host\a` as `\\host\a`, which git, Node and people understand.
/// It stays as it is if that would name another file.
pub fn without_verbatim_prefix(path: &str) -> Cow<'_, str> {
    let Some(rest) = path.strip_prefix(r"\\?\") else {
        return path.into();
    };
    let are_usable = |names: &str| names.split('\\').all(is_usable_name);
    match (rest.strip_prefix(r"UNC\"), after_drive(rest)) {
        (Some(share), _) if are_usable(share) => format!(r"\\{share}").into(),
        (_, Some(names)) if are_usable(names) => rest.into(),
        _ => path.into(),
    }
}

/// The part of `path` beneath `root`, if that is a folder on a drive or a share. `path` has forward
/// slashes, and may lack the first. Git Bash's `/c/a` and WSL's `/mnt/c/a` are `C:\a`.
pub fn beneath<'p>(root: &str, path: &'p str) -> Option<&'p str> {
    let root = without_verbatim_prefix(root);
    let mut rest = path.trim_start_matches('/');
    let folders = match after_drive(&root) {
        Some(folders) => {
            let (drive, after) = rest.strip_prefix("mnt/").unwrap_or(rest).split_once('/')?;
            if !drive.trim_end_matches(':').eq_ignore_ascii_case(&root[..1]) {
                return None;
            }
            rest = after;
            folders
        }
        None => root.strip_prefix(r"\\")?,
    };
    for folder in folders.split('\\').filter(|folder| !folder.is_empty()) {
        let (name, after) = rest.split_once('/')?;
        if name.to_lowercase() != folder.to_lowercase() {
            return None;
        }
        rest = after;
    }
    Some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    #[test]
    fn a_path_is_found_beneath_its_root_however_it_is_written() {
        for (root, path, expected) in [
            (r"C:\repo", "C:/repo/src/a.js", Some("src/a.js")),
            (r"C:\Repo", "c:/REPO/Src/a.js", Some("Src/a.js")),
            (r"C:\repo", "/c/repo/a.js", Some("a.js")),
            (r"C:\repo", "mnt/c/repo/a.js", Some("a.js")),
            (r"C:\", "C:/a.js", Some("a.js")),
            (r"\\?\C:\repo", "C:/repo/a.js", Some("a.js")),
            (r"\\host\share\repo", "host/share/repo/a.js", Some("a.js")),
            (r"\\?\UNC\host\share", "//host/share/a.js", Some("a.js")),
            (r"C:\repo", "D:/repo/a.js", None),
            (r"C:\repo", "C:/repository/a.js", None),
            ("/repo", "/repo/a.js", None),
        ] {
            assert_eq!(beneath(root, path), expected, "{path} in {root}");
        }
    }

    #[test]
    fn names_that_windows_would_change_are_not_usable() {
        for name in ["a.", "a ", "a::$DATA", "a?", "NUL", "aux.js", "Com1.d.ts"] {
            assert!(!is_usable_name(name), "{name}");
        }
        for name in [".env", "a b.js", "null.js", "console.js", "com10", "[id]"] {
            assert!(is_usable_name(name), "{name}");
        }
    }

    #[test]
    fn the_verbatim_prefix_stays_only_where_it_is_needed() {
        for (path, expected) in [
            (r"\\?\C:\a\b.js", r"C:\a\b.js"),
            (r"\\?\UNC\host\share\a", r"\\host\share\a"),
            (r"\\?\C:\a.\b.js", r"\\?\C:\a.\b.js"),
            (r"\\?\Volume{1}\a", r"\\?\Volume{1}\a"),
            ("/a/b", "/a/b"),
        ] {
            assert_eq!(without_verbatim_prefix(path), expected);
        }
    }

    proptest! {
        #![proptest_config(seeded(512))]
        #[test]
        fn no_ending_hides_a_name(name in "\\.?[a-z]{1,4}(\\.[a-z]{1,3})?", ending in "[. ]{0,3}(:[a-z:$]{0,4})?") {
            let written = format!("{name}{ending}");
            prop_assert_eq!(opened_name(&written), &name);
            prop_assert!(ending.is_empty() || !is_usable_name(&written));
        }

        #[test]
        fn what_is_joined_to_a_root_is_beneath_it(folders in "(/[a-cÄé ]{1,3}){0,3}", rest in "[a-c]{1,2}(/[a-c]{1,2}){0,2}") {
            let root = format!("C:{}", folders.replace('/', "\\"));
            let path = format!("c:{}/{rest}", folders.to_uppercase());
            prop_assert_eq!(beneath(&root, &path), Some(&*rest));
        }
    }
}
