//! The engine's errors as Python's exceptions, with options spelled as keywords.

use heck::ToSnakeCase;
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use springfield::io::Format;
use springfield::{Error, Message, OptionValue, Setting};

/// The text of an error or a note.
pub fn spell(message: &Message) -> String {
    message.spell(keyword)
}

fn keyword(Setting { option, value, .. }: &Setting) -> String {
    let value = match value {
        _ if *option == "no_weights" => return "`weight=None`".into(),
        None => return format!("`{option}`"),
        Some(OptionValue::Bool(is)) => if *is { "True" } else { "False" }.to_owned(),
        Some(OptionValue::Choice(variant)) => match variant.to_snake_case().replace('_', "-").parse::<Format>() {
            Ok(format) if *option == "format" => format!("\"{format}\""),
            _ => format!("{:?}", variant.to_snake_case()),
        },
        Some(value) => value.to_string(),
    };
    format!("`{option}={value}`")
}

/// An exception of one of the package's classes.
pub fn exception<'py>(py: Python<'py>, class: &str, arguments: impl PyCallArgs<'py>) -> PyErr {
    let made = py.import("springfield_graph._errors").and_then(|errors| errors.call_method1(class, arguments));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

pub fn raise(py: Python, error: Error) -> PyErr {
    let class = match &error {
        Error::InvalidArgument { name, reason, .. } => {
            let keyword = if name == "weights" { "weight" } else { name };
            return exception(py, "ArgumentError", (keyword, spell(reason)));
        }
        Error::Io { path, source, .. } => {
            // With its number, Python picks the class, such as FileNotFoundError.
            let (text, path) = (source.to_string(), path.as_os_str().to_owned());
            return match source.raw_os_error().filter(|_| cfg!(unix)) {
                Some(code) => PyOSError::new_err((code, text.replace(&format!(" (os error {code})"), ""), path)),
                None => std::io::Error::new(source.kind(), error.to_string()).into(),
            };
        }
        Error::Parse { .. } => "FormatError",
        Error::TooLarge { .. } | Error::OutOfMemory(_) => "TooLargeError",
        Error::UnsupportedDevice(_) | Error::DeviceLost(_) => "DeviceError",
        Error::Unsolved(_) => "UnsolvedError",
        _ => "Error",
    };
    exception(py, class, (spell(&error.message()),))
}

pub trait OrRaise<T> {
    fn or_raise(self, py: Python) -> PyResult<T>;
}

impl<T> OrRaise<T> for springfield::Result<T> {
    fn or_raise(self, py: Python) -> PyResult<T> {
        self.map_err(|error| raise(py, error))
    }
}
