//! The design cache.

use super::boundary::{export, read};
use super::design::{json_text, ttl};
use crate::design::{cache, json};
use crate::disk;
use crate::error::Result;
use napi::Env;
use napi::bindgen_prelude::Unknown;
use napi_derive::napi;
use std::path::PathBuf;

pub(super) fn cache_folder(given: Option<String>) -> PathBuf {
    given.map_or_else(|| cache::DEFAULT_FOLDER.into(), PathBuf::from)
}

fn folder(cache_dir: Option<Unknown>) -> Result<PathBuf> {
    Ok(cache_folder(cache_dir.map(|folder| read(folder, "cacheDir")).transpose()?))
}

/// The file of an entry that is named by its URL or by that file, and the URL if it was given.
fn entry(name: Unknown, cache_dir: Option<Unknown>) -> Result<(PathBuf, Option<String>)> {
    let name: String = read(name, "entry")?;
    let is_file = cache_dir.is_none() && !name.contains("://");
    Ok(if is_file { (name.into(), None) } else { (cache::entry_path(&name, &folder(cache_dir)?), Some(name)) })
}

/// The file for a URL: `<cacheDir>/<16 hex digits of its SHA-256>/blast-radius.json`.
#[napi(catch_unwind, ts_args_type = "url: string, cacheDir?: string | null")]
pub fn get_cache_path(env: &Env, url: Unknown, cache_dir: Option<Unknown>) -> napi::Result<String> {
    export(env, || Ok(disk::with_slashes(&cache::entry_path(&read::<String>(url, "url")?, &folder(cache_dir)?))))
}

/// Creates the cache's folder if needed, and returns it.
#[napi(catch_unwind, ts_args_type = "cacheDir?: string | null")]
pub fn ensure_cache_dir(env: &Env, cache_dir: Option<Unknown>) -> napi::Result<String> {
    export(env, || {
        folder(cache_dir).and_then(|folder| cache::ensure_folder(&folder).map(|()| disk::with_slashes(&folder)))
    })
}

/// Removes a URL's entry. Returns whether there was one.
#[napi(catch_unwind, ts_args_type = "url: string, cacheDir?: string | null")]
pub fn invalidate_cache(env: &Env, url: Unknown, cache_dir: Option<Unknown>) -> napi::Result<bool> {
    export(env, || cache::invalidate(&read::<String>(url, "url")?, &folder(cache_dir)?))
}

/// Removes this package's expired entries, and nothing else. Returns how many.
#[napi(catch_unwind, ts_args_type = "cacheDir?: string | null, ttlSeconds?: number | null")]
pub fn clean_expired_caches(env: &Env, cache_dir: Option<Unknown>, ttl_seconds: Option<Unknown>) -> napi::Result<u32> {
    export(env, || cache::clean(&folder(cache_dir)?, ttl(ttl_seconds)?))
}

/// @internal
#[napi(catch_unwind, ts_args_type = "entry: string, text: string, cacheDir?: string | null")]
pub fn save_cache_text(env: &Env, name: Unknown, text: Unknown, cache_dir: Option<Unknown>) -> napi::Result<String> {
    export(env, || {
        let (file, url) = entry(name, cache_dir)?;
        cache::save(&file, url.as_deref(), &json::parse(&json_text(text)?)?)?;
        Ok(disk::with_slashes(&file))
    })
}

/// @internal
#[napi(catch_unwind, ts_args_type = "entry: string, cacheDir?: string | null")]
pub fn load_cache_text(env: &Env, name: Unknown, cache_dir: Option<Unknown>) -> napi::Result<Option<String>> {
    export(env, || Ok(cache::load(&entry(name, cache_dir)?.0, |entry| Some(entry.strict()))))
}
