//! Files that the command reads for itself, in whatever encoding they were saved.

use super::boundary::{export, read};
use crate::disk::{self, Text};
use crate::error::Error;
use napi::Env;
use napi::bindgen_prelude::{BufferSlice, Unknown};
use napi_derive::napi;
use std::path::PathBuf;

const MAX_INPUT_BYTES: usize = 256 << 20;

/// @internal
#[napi(catch_unwind, ts_args_type = "path: string")]
pub fn read_text_file(env: &Env, path: Unknown) -> napi::Result<String> {
    export(env, || Ok(disk::read_text(&read::<PathBuf>(path, "path")?, MAX_INPUT_BYTES)?.content))
}

/// @internal
#[napi(catch_unwind, ts_args_type = "bytes: Uint8Array")]
pub fn decode_text(env: &Env, bytes: BufferSlice) -> napi::Result<String> {
    let not_text = || Error::new("NOT_TEXT", "Standard input is not text.", "Send UTF-8 or UTF-16.");
    export(env, || Ok(Text::decode(bytes.to_vec()).ok_or_else(not_text)?.content))
}
