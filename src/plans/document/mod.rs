//! Markdown in, blocks and tokens out. Pure: knows the shapes of a document, not what any of them means.

pub mod blocks;
mod fences;
pub mod path;
mod skeleton;
mod tags;
pub mod task;
pub mod tokens;
mod words;

pub use fences::{Unclosed, mend};
pub use skeleton::skeleton;
pub use words::{Phrases, Words, differ_by_a_word, is_compound, words_of_name};

use std::borrow::Cow;

pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// What `split('\n')` gives, in a fraction of its time.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    let mut start = 0;
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// Where a slice of `text` starts in it.
pub fn offset_of(slice: &str, text: &str) -> usize {
    slice.as_ptr() as usize - text.as_ptr() as usize
}
