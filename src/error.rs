//! The one error type of the library.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::message::{Message, message};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that can go wrong. Each message names the cause and, where there is one, the way out.
#[derive(Clone, Debug, thiserror::Error)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect), reflect(opaque, Clone, Debug))]
#[non_exhaustive]
pub enum Error {
    /// An option or an input has a value that cannot be used.
    #[error("invalid {name}: {reason}")]
    #[non_exhaustive]
    InvalidArgument {
        /// The option or input.
        name: String,
        /// What is wrong with it.
        reason: Message,
    },
    /// There is no adapter, or it cannot do this work.
    #[error("{0}")]
    UnsupportedDevice(String),
    /// A graph, an array or a result was asked for before it exists.
    #[error("{0}")]
    NotLoaded(String),
    /// A graph, an array or a job was despawned while it was still needed.
    #[error("{0}")]
    Disposed(String),
    /// The work is past a limit of the device or of the library.
    #[error("{what} is too large: it needs {needed} and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What does not fit, and the unit of the two figures.
        what: String,
        /// The size asked for.
        needed: u64,
        /// The largest size that works.
        limit: u64,
    },
    /// The device ran out of memory.
    #[error("the GPU is out of memory ({0}); free some, or use a smaller graph")]
    OutOfMemory(String),
    /// The device was reset or removed.
    #[error("the GPU device was lost ({0}); open a new one and run the job again")]
    DeviceLost(String),
    /// A kernel does not compile, or a job could not reach a right result.
    #[error("{0}")]
    Compute(String),
    /// The method does not converge on this input, or has no result for it.
    #[error("{0}")]
    Unsolved(Message),
    /// A job was told to stop before it had anything to give.
    #[error("the job was stopped before it had a result")]
    Interrupted,
    /// A file cannot be opened, read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        source: Arc<std::io::Error>,
    },
    /// A file's content is malformed.
    #[error("{}{}: {reason}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    #[non_exhaustive]
    Parse {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, if the fault has one.
        line: Option<u64>,
        /// What is wrong there.
        reason: Message,
    },
}

impl Error {
    /// An [`Error::InvalidArgument`].
    pub fn invalid(name: impl Into<String>, reason: impl Into<Message>) -> Self {
        Self::InvalidArgument { name: name.into(), reason: reason.into() }
    }

    /// The same for an option that each front end spells in its own way.
    pub(crate) fn invalid_option(option: &'static str, reason: impl Into<Message>) -> Self {
        Self::invalid(option, reason.into().about(option))
    }

    /// What it displays, for a front end that spells options in its own way.
    pub fn message(&self) -> Message {
        let text = self.to_string();
        match self {
            Self::InvalidArgument { reason: reason @ Message { subject: Some(option), .. }, .. } => {
                message!("invalid {}: {}", Message::bare(option), reason.clone())
            }
            Self::InvalidArgument { reason, .. } | Self::Parse { reason, .. } | Self::Unsolved(reason) => {
                message!("{}{}", text.strip_suffix(&**reason).unwrap_or_default(), reason.clone())
            }
            _ => text.into(),
        }
    }

    /// An [`Error::TooLarge`].
    pub(crate) fn too_large(what: impl Into<String>, needed: u64, limit: u64) -> Self {
        Self::TooLarge { what: what.into(), needed, limit }
    }

    /// A panic in a driver or in an algorithm's code, which fails one job and not the application.
    pub(crate) fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Self::Compute(format!("the job panicked: {}", text.unwrap_or("no message")))
    }

    pub(crate) fn io(path: &Path, source: std::io::Error) -> Self {
        Self::Io { path: path.to_owned(), source: Arc::new(source) }
    }

    pub(crate) fn parse(path: &Path, line: Option<u64>, reason: impl Into<Message>) -> Self {
        Self::Parse { path: path.to_owned(), line, reason: reason.into() }
    }
}

/// A number of bytes for a message: "1.5 GB".
pub(crate) fn readable_size(bytes: u64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.into_iter().find(|&(unit, _)| bytes as f64 >= unit) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit),
        None => format!("{bytes} bytes"),
    }
}

/// The one of `known` that `found` most likely stands for.
pub(crate) fn nearest<K: AsRef<str>>(found: &str, known: impl IntoIterator<Item = K>) -> Option<K> {
    let likeness = |name: &K| strsim::jaro_winkler(&found.to_lowercase(), &name.as_ref().to_lowercase());
    let scored = known.into_iter().map(|name| (likeness(&name), name)).filter(|(score, _)| *score > 0.8);
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// Says that `found` is not among `known`, and offers the nearest or else all of them.
pub(crate) fn unknown(noun: &str, found: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known: Vec<_> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    match nearest(found, &known) {
        Some(name) => format!("unknown {noun} `{found}`; did you mean `{name}`?"),
        None if known.is_empty() => format!("unknown {noun} `{found}`; there is none to choose from"),
        None => format!("unknown {noun} `{found}`; choose from `{}`", known.join("`, `")),
    }
}
