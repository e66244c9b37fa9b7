//! Follows one line of a document back through history, to the commit that wrote it.

use crate::base::error::Result;
use crate::repo::Session;
use crate::repo::changes::Version;
use crate::repo::git::ObjectId;
use crate::source::is_prose;

/// How many other documents of a commit are searched for a line that was moved.
const MAX_SEARCHED: usize = 40;

pub struct Written {
    pub commit: ObjectId,
    /// The document was there before, without the line.
    pub is_revision: bool,
}

/// `has_line` is asked of the text of each version. `None` if the line is not committed.
pub fn written_in(
    session: &Session,
    path: &str,
    has_line: impl Fn(&str) -> bool,
) -> Result<Option<Written>> {
    let holds = |path: &str, blob: ObjectId| {
        session
            .source(path, Version::Blob(blob))
            .is_some_and(|source| has_line(&source.text))
    };
    let Some(mut blob) = session
        .blob_in_head(path)?
        .filter(|&blob| holds(path, blob))
    else {
        return Ok(None);
    };
    let mut path = path.to_owned();
    let mut from = session.head;
    loop {
        let log = session.log_of(&path)?;
        let Some(touch) = log.last_write(&path, blob, from) else {
            return Ok(Some(Written {
                commit: from,
                is_revision: false,
            }));
        };
        let node = log.node(touch.commit);
        let parents: Vec<ObjectId> = node
            .parents
            .iter()
            .map(|&parent| log.node(parent).id)
            .collect();
        let earlier = touch
            .old
            .iter()
            .zip(&parents)
            .find_map(|(old, &parent)| Some((old.filter(|&old| holds(&path, old))?, parent)));
        if let Some(earlier) = earlier {
            (blob, from) = earlier;
            continue;
        }
        // The document was moved, or the line was taken over from another.
        let others = match parents[..] {
            [parent] => session.repository.changes(parent, node.id)?,
            _ => Vec::new(),
        };
        let source = others
            .into_iter()
            .filter(|other| other.path != path && is_prose(&other.path))
            .filter_map(|other| Some((other.path, other.old?)))
            .take(MAX_SEARCHED)
            .find(|(other, old)| holds(other, *old));
        let Some(source) = source else {
            return Ok(Some(Written {
                commit: node.id,
                is_revision: touch.before().is_some(),
            }));
        };
        (path, blob) = source;
        from = parents[0];
    }
}
