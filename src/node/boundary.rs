//! Reads JavaScript values as typed arguments, and turns our errors into JavaScript's.

use crate::error::{Error, INVALID_ARGUMENT, Result};
use napi::bindgen_prelude::{
    Array, AsyncTask, FromNapiValue, Function, JsObjectValue, Object, ToNapiValue, TypeName, Unknown,
};
use napi::{Env, JsValue, Task, ValueType};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// No argument is nested this deep unless it refers to itself.
const MAX_ARGUMENT_DEPTH: usize = 16;

impl From<napi::Error> for Error {
    fn from(error: napi::Error) -> Self {
        Self::invalid_argument(format!("An argument could not be read: {}.", error.reason), "Pass plain data.")
    }
}

/// Runs the body of an export. Its error is thrown with a `code`, and a panic cannot escape.
pub fn export<T>(env: &Env, body: impl FnOnce() -> Result<T>) -> napi::Result<T> {
    contain_panic(body).map_err(|error| to_js_error(env, &error))
}

/// Work for a thread of Node's pool, behind a promise. A bad argument rejects it too.
pub struct Job<T>(Option<Box<dyn FnOnce() -> Result<T> + Send>>);

impl<T: ToNapiValue + TypeName + Send + 'static> Job<T> {
    pub fn start<Input: Send + 'static>(
        env: &Env,
        input: Result<Input>,
        work: fn(Input) -> Result<T>,
    ) -> AsyncTask<Self> {
        take_exception(env);
        AsyncTask::new(Self(Some(Box::new(move || work(input?)))))
    }
}

impl<T: ToNapiValue + TypeName + Send + 'static> Task for Job<T> {
    type Output = Result<T>;
    type JsValue = T;

    fn compute(&mut self) -> napi::Result<Self::Output> {
        self.0.take().map(contain_panic).ok_or_else(|| napi::Error::from_reason("The job ran twice."))
    }

    fn resolve(&mut self, env: Env, output: Self::Output) -> napi::Result<T> {
        output.map_err(|error| to_js_error(&env, &error))
    }
}

fn contain_panic<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let cause = format!("blast-radius-native failed: {}.", message.unwrap_or("unknown cause"));
        Err(Error::new("INTERNAL_ERROR", cause, "This is a bug. Please report it with the input."))
    })
}

/// An exception that the caller's own getter or callback threw is passed on as it is.
fn to_js_error(env: &Env, error: &Error) -> napi::Error {
    let build = || -> napi::Result<Unknown> {
        let class = if error.code == INVALID_ARGUMENT { "TypeError" } else { "Error" };
        let constructor: Function<String, Unknown> = env.get_global()?.get_named_property_unchecked(class)?;
        let thrown = constructor.new_instance(error.to_string())?;
        Object::from_unknown(thrown)?.set_named_property("code", error.code)?;
        Ok(thrown)
    };
    take_exception(env)
        .map_or_else(build, Ok)
        .map_or_else(|failure| failure, napi::Error::from_unknown_without_coercion)
}

/// Clears the pending exception, if there is one.
pub fn take_exception(env: &Env) -> Option<Unknown<'_>> {
    let (mut is_pending, mut exception) = (false, std::ptr::null_mut());
    // SAFETY: `env` belongs to the current call, and both out-pointers outlive the calls.
    unsafe {
        napi::sys::napi_is_exception_pending(env.raw(), &raw mut is_pending);
        is_pending.then(|| {
            napi::sys::napi_get_and_clear_last_exception(env.raw(), &raw mut exception);
            Unknown::from_raw_unchecked(env.raw(), exception)
        })
    }
}

pub fn is_nullish(value: &Unknown) -> Result<bool> {
    Ok(matches!(value.get_type()?, ValueType::Undefined | ValueType::Null))
}

/// A required argument. An error names the key that is wrong, starting from `name`.
pub fn read<T: DeserializeOwned>(value: Unknown, name: &str) -> Result<T> {
    from_json(to_json(value, name, 0)?, name)
}

/// An options object, which may be left out. `null` and `undefined` members count as absent.
pub fn read_options<T: DeserializeOwned + Default>(value: Option<Unknown>) -> Result<T> {
    match value.map(|value| to_json(value, "options", 0)).transpose()? {
        None => Ok(T::default()),
        Some(object @ Value::Object(_)) => from_json(object, "options"),
        Some(other) => Err(Error::invalid_argument(format!("options is {other}."), "Pass an object, or nothing.")),
    }
}

pub fn from_json<T: DeserializeOwned>(value: Value, name: &str) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let key = error.path().to_string();
        let place = match key.as_str() {
            "." => name.to_owned(),
            _ if key.starts_with('[') => format!("{name}{key}"),
            _ => format!("{name}.{key}"),
        };
        let problem = in_javascript_terms(&error.inner().to_string());
        Error::invalid_argument(format!("{place}: {problem}."), "Pass the type that index.d.ts declares.")
    })
}

fn in_javascript_terms(problem: &str) -> String {
    let problem = problem
        .split_once(", expected struct ")
        .map_or(problem.to_owned(), |(found, _)| format!("{found}, expected an object"));
    let terms = [
        ("a sequence", "an array"),
        ("sequence", "array"),
        ("type: map", "type: object"),
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number, 0 or more"),
        ("expected path string", "expected a string"),
    ];
    terms.iter().fold(problem, |text, (rust, javascript)| text.replace(rust, javascript))
}

fn to_json(value: Unknown, name: &str, depth: usize) -> Result<Value> {
    if depth > MAX_ARGUMENT_DEPTH {
        return Err(Error::invalid_argument(
            format!("{name} is nested too deeply, or refers to itself."),
            "Pass plain data.",
        ));
    }
    Ok(match value.get_type()? {
        ValueType::Undefined | ValueType::Null => Value::Null,
        ValueType::Boolean => bool::from_unknown(value)?.into(),
        ValueType::String => well_formed(value)?
            .map_err(|_| {
                Error::invalid_argument(
                    format!("{name} holds half of a surrogate pair, which UTF-8 cannot."),
                    "Do not cut text in the middle of a character.",
                )
            })?
            .into(),
        ValueType::Number => match f64::from_unknown(value)? {
            whole if whole.fract() == 0.0 && whole.abs() < 2f64.powi(53) => (whole as i64).into(),
            number if number.is_nan() => "NaN".into(),
            number => number.clamp(f64::MIN, f64::MAX).into(),
        },
        // YAML readers turn timestamps into dates.
        ValueType::Object if value.is_date()? => {
            let milliseconds = value.coerce_to_number()?.get_double()?;
            let time = jiff::Timestamp::from_millisecond(milliseconds as i64).ok().filter(|_| milliseconds.is_finite());
            time.map_or_else(|| "Invalid Date".to_owned(), |time| time.to_string()).into()
        }
        ValueType::Object if value.is_array()? => {
            let array = Array::from_unknown(value)?;
            let member = |index| to_json(array.get_element(index)?, name, depth + 1);
            (0..array.len()).map(member).collect::<Result<_>>()?
        }
        ValueType::Object => {
            let object = Object::from_unknown(value)?;
            let mut members = serde_json::Map::new();
            for key in Object::keys(&object)?.into_iter().filter(|key| !key.contains('\0')) {
                let member = to_json(object.get_named_property_unchecked(&key)?, name, depth + 1)?;
                members.extend((!member.is_null()).then_some((key, member)));
            }
            members.into()
        }
        // Functions and symbols fit no declared type, and do no harm under a key that is not read.
        _ => Value::Object(serde_json::Map::new()),
    })
}

/// A result that crosses as JSON text. For thousands of objects that is several times quicker.
pub struct ViaJson<T>(pub T);

impl<T: serde::Serialize> ToNapiValue for ViaJson<T> {
    unsafe fn to_napi_value(env: napi::sys::napi_env, value: Self) -> napi::Result<napi::sys::napi_value> {
        let text = serde_json::to_string(&value.0).map_err(|error| napi::Error::from_reason(error.to_string()))?;
        let env = Env::from_raw(env);
        let json: Object = env.get_global()?.get_named_property_unchecked("JSON")?;
        Ok(json.get_named_property_unchecked::<Function<String, Unknown>>("parse")?.call(text)?.raw())
    }
}

/// The string, or its UTF-16 units if it has a lone surrogate, which napi would turn into U+FFFD.
pub fn well_formed(value: Unknown) -> Result<Result<String, Vec<u16>>> {
    let text = String::from_unknown(value)?;
    if memchr::memmem::find(text.as_bytes(), "\u{fffd}".as_bytes()).is_none() {
        return Ok(Ok(text));
    }
    let string = napi::JsString::from_unknown(value)?;
    let units = string.into_utf16()?.as_slice()[..string.utf16_len()?].to_vec();
    Ok(String::from_utf16(&units).map_err(|_| units))
}

/// One string where a list is expected means a list of one.
pub fn one_or_many<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<Vec<String>>, D::Error> {
    match <Value as serde::Deserialize>::deserialize(input)? {
        Value::String(one) => Ok(Some(vec![one])),
        many => serde_json::from_value(many).map_err(serde::de::Error::custom),
    }
}
