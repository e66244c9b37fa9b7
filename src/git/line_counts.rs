//! How many lines differ between two texts, by git's own diff algorithm.

/// Lines added and removed, or `None` for binary content.
pub fn line_counts(old: &[u8], new: &[u8]) -> Option<(u32, u32)> {
    if old.contains(&0) || new.contains(&0) {
        return None;
    }
    let (_, added, removed) = git2::Patch::from_buffers(old, None, new, None, None).ok()?.line_stats().ok()?;
    Some((added as u32, removed as u32))
}
