//! Tells a patch that was cut off from a whole one.

use super::Files;
use crate::base::error::{Error, ErrorCode, Result};
use crate::edit::open::SafePath;
use crate::edit::outcome::{EditResult, Outcome};
use crate::edit::request::{Completion, Edit};

impl Files {
    /// A diff that was cut between two hunks, or inside its last line, has the right counts. Its hash gives it away.
    pub fn require_complete(
        &self,
        edit: &Edit,
        path: &SafePath,
        report: &EditResult,
    ) -> Result<()> {
        let Some(Completion {
            blobs,
            is_doubtful,
            is_padded,
            lacks_last_break,
            last_line,
        }) = edit.completion.as_ref().filter(|_| !edit.force)
        else {
            return Ok(());
        };
        let Some(file) = self
            .slots
            .get(&self.current(path))
            .and_then(|slot| slot.now.as_ref())
        else {
            return Ok(());
        };
        let is_result = |bytes: &[u8]| {
            crate::repo::git::blob_name(bytes).is_some_and(|name| name.starts_with(&blobs.new))
        };
        let bytes = file.bytes()?;
        let lacks_last_mark = bytes.strip_suffix(b"\n").is_some_and(is_result);
        let is_cut = match report.outcome {
            Outcome::Matched
                if *is_padded && !has_same_blank_end(file.draft.text(), &edit.replacement) =>
            {
                true
            }
            Outcome::Matched => {
                !is_result(&bytes) && (*is_doubtful || lacks_last_mark || file.is_blob(&blobs.old))
            }
            Outcome::NotFound => {
                (*is_doubtful || *is_padded || *lacks_last_break) && file.is_blob(&blobs.old)
            }
            _ => false,
        };
        if !is_cut {
            return Ok(());
        }
        let cause = format!(
            "The patch ends at line {last_line}, and does not give the {} that its index line names.",
            path.relative
        );
        let remedy = "Send all of it, with its last line break: it may have been cut off. \
            If you wrote or edited it, leave out its index line.";
        Err(Error::new(ErrorCode::InvalidPatch, cause, remedy))
    }
}

/// Whether the text has the last visible line of a hunk, with as many blank lines after it.
fn has_same_blank_end(text: &str, hunk: &str) -> bool {
    let hunk: Vec<&str> = hunk.lines().map(str::trim).collect();
    let end = &hunk[hunk.iter().rposition(|line| !line.is_empty()).unwrap_or(0)..];
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    end.is_empty() || lines.windows(end.len()).any(|window| window == end)
}
