//! The only code that knows napi. A binding converts, delegates and converts back.
//!
//! The types here are the wire format, and their doc comments become `index.d.ts`. An export
//! marked `@internal` is for `js/` and `cli/` only, and is left out of it.

mod boundary;
mod design;
mod design_cache;
mod drop_in;
mod edit;
mod edit_request;
mod impact;
mod input;
mod items;
mod reports;
mod scope;

use napi_derive::napi;

/// Something that limits a result without preventing it.
#[napi(object, object_from_js = false)]
pub struct Note {
    pub code: String,
    pub cause: String,
    pub remedy: String,
}

fn notes(notes: Vec<crate::error::Note>) -> Vec<Note> {
    notes.into_iter().map(|note| Note { code: note.code, cause: note.cause, remedy: note.remedy }).collect()
}
