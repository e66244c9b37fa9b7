//! Every operation. `js/binding.js` is the only caller.

use blast_radius_core::node::{self, Answerer, Listener, Replies};
use napi::bindgen_prelude::{Array, Unknown};
use napi::{Env, Result};
use napi_derive::napi;

#[napi]
pub const VERSION: &str = node::VERSION;

#[napi(catch_unwind)]
pub fn call<'env>(env: &'env Env, name: String, arguments: Array, answerer: Option<Answerer>) -> Result<Unknown<'env>> {
    node::call(env, &name, &arguments, answerer)
}

#[napi(catch_unwind)]
pub fn start(env: &Env, name: String, arguments: Array, view: Option<String>, listener: Listener) -> Result<Replies> {
    node::start(env, &name, &arguments, view.as_deref(), listener)
}

#[napi(catch_unwind)]
pub fn reply(replies: &Replies, json: String, has_failed: bool) {
    node::reply(replies, json, has_failed);
}

#[napi(catch_unwind)]
pub fn finish_writes(is_ending: bool) {
    node::finish_writes(is_ending);
}
