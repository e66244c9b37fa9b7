//! Files that the command reads for itself, in whatever encoding they were saved.

use super::boundary::{export, read};
use crate::disk;
use napi::Env;
use napi::bindgen_prelude::Unknown;
use napi_derive::napi;
use std::path::PathBuf;

const MAX_INPUT_BYTES: usize = 256 << 20;

/// @internal
#[napi(catch_unwind, ts_args_type = "path: string")]
pub fn read_text_file(env: &Env, path: Unknown) -> napi::Result<String> {
    export(env, || Ok(disk::read_text(&read::<PathBuf>(path, "path")?, MAX_INPUT_BYTES)?.content))
}
